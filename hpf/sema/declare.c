/* A specification part in, entities that record what it says of each name out. */
#include "hpf/sema/declare.h"
#include "hpf/sema/procedure_pointer.h"

static void set_bounds(struct entity *entity, const GPtrArray *bounds, struct span span)
{
    if (!bounds)
        return;
    if (entity->bounds)
        scope_error(entity->scope, span, "'%s' already has its dimensions", entity->name);
    entity->bounds = bounds;
}

static void apply_attribute(struct entity *entity, const struct syn *attribute)
{
    entity_give(entity, attribute->code);
    if (attribute->code == SYN_BIND)
        entity->bind = attribute;
    if (attribute->code == SYN_DIMENSION && !entity->bounds)
        entity->bounds = attribute->items;
    if (attribute->code == SYN_EXTERNAL && entity->kind == ENTITY_OBJECT)
        entity->kind = ENTITY_PROCEDURE;
    if (attribute->code == SYN_INTRINSIC && entity->kind == ENTITY_OBJECT)
        entity->kind = ENTITY_INTRINSIC;
}

static bool is_access(const struct syn *attribute)
{
    return attribute->code == SYN_PUBLIC || attribute->code == SYN_PRIVATE;
}

static void apply_attributes(struct entity *entity, const GPtrArray *attributes)
{
    FOR_EACH (const struct syn, attribute, attributes) {
        if (is_access(attribute))
            g_hash_table_insert(entity->scope->access, (char *)entity->name, (void *)attribute);
        else
            apply_attribute(entity, attribute);
    }
}

/* Mark the variables that a DATA object names, since that saves them. */
static void mark_data_object(struct scope *scope, const struct syn *object)
{
    while (object->kind == SYN_APPLY || object->kind == SYN_MEMBER)
        object = object->left;
    if (object->kind == SYN_IMPLIED_DO)
        FOR_EACH (const struct syn, item, object->items)
            mark_data_object(scope, item);
    if (object->kind == SYN_NAME && !scope_find_local(scope, object->text))
        scope_declare(scope, object);
    if (object->kind == SYN_NAME)
        scope_find_local(scope, object->text)->has_data = true;
}

static void add_data(struct scope *scope, const struct syn *set)
{
    g_ptr_array_add(scope->data, (void *)set);
    FOR_EACH (const struct syn, object, set->items)
        mark_data_object(scope, object);
}

/* real a(2) /1, 2/ */
static void add_old_initializer(struct scope *scope, const struct syn *item)
{
    struct syn *nodes = ARENA_NEW(scope->arena, struct syn, 2);

    nodes[0] = (struct syn){.kind = SYN_NAME, .span = item->span, .text = item->text};
    nodes[1] = (struct syn){.kind = SYN_DATA,
                            .span = item->span,
                            .left = item->right,
                            .items = arena_list(scope->arena)};
    g_ptr_array_add(nodes[1].items, nodes);
    add_data(scope, nodes + 1);
}

static bool is_spelt_alike(const struct syn *a, const struct syn *b)
{
    if (!a || !b)
        return a == b;
    bool is_same = a->kind == b->kind && a->code == b->code && g_strcmp0(a->text, b->text) == 0 &&
                   is_spelt_alike(a->left, b->left) && is_spelt_alike(a->right, b->right) &&
                   syn_count(a->items) == syn_count(b->items);
    FOR_EACH (const struct syn, item, a->items)
        is_same = is_same && is_spelt_alike(item, syn_at(b->items, (int)item_index));
    return is_same;
}

static void declare_entity(struct scope *scope, const struct syn_stmt *stmt, const struct syn *item)
{
    struct entity *entity = scope_declare(scope, item);

    if (stmt->expr && entity->type && is_spelt_alike(entity->type, stmt->expr))
        diag_warning(scope->diags, WARN_GENERAL, item->span, "'%s' is declared twice", item->text);
    else if (stmt->expr && (entity->type || entity->inner))
        scope_error(scope, item->span, "'%s' already has a type", item->text);
    else if (stmt->expr)
        entity->type = stmt->expr;
    if (stmt->expr && stmt->expr->code == SYN_TYPE_PROCEDURE)
        entity->kind = ENTITY_PROCEDURE;
    if (stmt->expr)
        entity->span = item->span;
    if (item->left)
        entity->length = item->left;
    set_bounds(entity, item->items, item->span);
    apply_attributes(entity, stmt->attributes);
    if (item->code == SYN_ENTITY_DATA)
        add_old_initializer(scope, item);
    else if (item->right)
        entity->initializer = item->right;
}

/* An attribute statement that lists no entity. */
static void declare_bare_attribute(struct scope *scope, const struct syn *attribute)
{
    if (attribute->code == SYN_PARAMETER && attribute->items) {
        FOR_EACH (const struct syn, item, attribute->items) {
            if (item->kind != SYN_KEYWORD) {
                scope_error(scope, item->span, "expected a name, '=' and a constant");
                continue;
            }
            struct entity *entity = scope_declare(scope, item);
            entity_give(entity, SYN_PARAMETER);
            entity->initializer = item->left;
        }
    } else if (attribute->code == SYN_POINTER && attribute->items) {
        scope_unsupported(scope, attribute->span, "a Cray pointer");
        scope->is_broken = true;
    } else if (attribute->code == SYN_SAVE) {
        scope->saves_all = true;
    } else if (is_access(attribute)) {
        scope->is_private = attribute->code == SYN_PRIVATE;
    } else {
        scope_error(scope, attribute->span, "this statement needs a list of names");
    }
}

static void declare_entities(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct syn *attribute = stmt->expr ? NULL : syn_at(stmt->attributes, 0);

    if (!stmt->items)
        declare_bare_attribute(scope, attribute);
    FOR_EACH (const struct syn, item, stmt->items) {
        const struct entity *known = scope_find(scope, item->text);

        if (item->kind == SYN_GROUP && attribute && attribute->code == SYN_BIND)
            g_hash_table_insert(scope->access, arena_printf(scope->arena, "/%s/", item->text),
                                (void *)attribute);
        else if (attribute && is_access(attribute))
            g_hash_table_insert(scope->access, (char *)item->text, (void *)attribute);
        else if (attribute && attribute->code == SYN_VOLATILE && known)
            entity_give((struct entity *)known, SYN_VOLATILE);
        else if (item->kind != SYN_GROUP)
            declare_entity(scope, stmt, item);
    }
}

static void declare_implicit(struct scope *scope, const struct syn_stmt *stmt)
{
    scope->is_implicit_none |= !stmt->items;
    FOR_EACH (const struct syn, rule, stmt->items) {
        FOR_EACH (const struct syn, letters, rule->items) {
            bool is_range = letters->kind == SYN_OPERATOR && letters->code == OP_SUBTRACT;
            const struct syn *first = is_range ? letters->left : letters;
            const struct syn *last = is_range ? letters->right : letters;

            if (first->kind != SYN_NAME || last->kind != SYN_NAME || first->text[1] ||
                last->text[1]) {
                scope_error(scope, letters->span, "expected a letter or a range of letters");
                continue;
            }
            for (int letter = first->text[0] - 'a'; letter <= last->text[0] - 'a'; letter++)
                scope->implicit_types[letter] = rule->left;
        }
    }
}

static void declare_common(struct scope *scope, const struct syn *group)
{
    g_ptr_array_add(scope->commons, (void *)group);
    FOR_EACH (const struct syn, item, group->items) {
        struct entity *entity = scope_declare(scope, item);

        if (entity->is_in_common)
            scope_error(scope, item->span, "'%s' is already in a COMMON block", item->text);
        entity->is_in_common = true;
        set_bounds(entity, item->items, item->span);
    }
}

static void declare_equivalence(struct scope *scope, const struct syn *set)
{
    g_ptr_array_add(scope->equivalences, (void *)set);
    FOR_EACH (const struct syn, object, set->items) {
        while (object->kind == SYN_APPLY)
            object = object->left;
        if (object->kind == SYN_NAME)
            scope_declare(scope, object)->is_equivalenced = true;
    }
}

/* The entity of "name", which becomes of "kind" unless it is declared as something else. */
static struct entity *declare_as(struct scope *scope, const struct syn *name, enum entity_kind kind)
{
    struct entity *entity = scope_declare(scope, name);

    if (entity->kind != ENTITY_OBJECT || entity->type || entity->bounds || entity->is_dummy) {
        scope_error(scope, name->span, "'%s' is already declared", name->text);
        entity = entity_new(scope, name->text, name->span);
    }
    entity->kind = kind;
    entity->members = arena_list(scope->arena);
    return entity;
}

static void declare_namelist(struct scope *scope, const struct syn *group)
{
    struct entity *entity = scope_find_local(scope, group->text);

    if (!entity || entity->kind != ENTITY_NAMELIST)
        entity = declare_as(scope, group, ENTITY_NAMELIST);
    g_ptr_array_extend(entity->members, group->items, NULL, NULL);
}

/* The scope's own generic, which extends one from a module and hides a type or procedure. */
static struct entity *declare_generic(struct scope *scope, const struct syn *name)
{
    struct entity *known = scope_find_local(scope, name->text);

    if (known && known->kind == ENTITY_GENERIC && known->scope == scope)
        return known;
    if (known && known->kind != ENTITY_OBJECT)
        g_hash_table_remove(scope->names, name->text);
    struct entity *generic = declare_as(scope, name, ENTITY_GENERIC);
    if (known && known->kind == ENTITY_GENERIC) {
        g_ptr_array_extend(generic->members, known->members, NULL, NULL);
        generic->hidden = known->hidden;
    } else if (known && known->kind != ENTITY_OBJECT && known->kind != ENTITY_INTRINSIC) {
        generic->hidden = known;
    }
    return generic;
}

static void declare_interface(struct scope *scope, const struct syn_stmt *block)
{
    struct entity *generic = block->name ? declare_generic(scope, block->name) : NULL;

    FOR_EACH (const struct syn_stmt, body, block->body) {
        if (body->kind == S_MODULE_PROCEDURE)
            continue;
        struct entity *specific = units_add_procedure(scope, SCOPE_INTERFACE_BODY, body);
        FOR_EACH (const struct syn_stmt, stmt, body->body)
            if (stmt->kind == S_IMPORT)
                specific->inner->host = scope;
        if (generic)
            g_ptr_array_add(generic->members, specific);
    }
}

static void add_specifics(struct scope *scope, struct entity *generic, const GPtrArray *names)
{
    FOR_EACH (const struct syn, name, names) {
        struct entity *specific = scope_find(scope, name->text);

        if (specific && specific->kind == ENTITY_GENERIC)
            specific = specific->hidden;
        if (specific && specific->kind == ENTITY_PROCEDURE && specific->inner)
            g_ptr_array_add(generic->members, specific);
        else
            scope_error(scope, name->span, "'%s' is not a module procedure", name->text);
    }
}

void declare_specifics(struct scope *scope)
{
    FOR_EACH (const struct syn_stmt, block, scope->stmt->body) {
        struct entity *generic = block->kind == S_INTERFACE && block->name
                                     ? scope_find_local(scope, block->name->text)
                                     : NULL;

        if (!generic || generic->kind != ENTITY_GENERIC || scope->is_broken)
            continue;
        FOR_EACH (const struct syn_stmt, stmt, block->body)
            if (stmt->kind == S_MODULE_PROCEDURE)
                add_specifics(scope, generic, stmt->items);
    }
}

static void declare_type(struct scope *scope, const struct syn_stmt *stmt)
{
    struct entity *generic = scope_find_local(scope, stmt->name->text), *entity = NULL;

    if (generic && generic->kind == ENTITY_GENERIC && generic->scope == scope)
        entity = generic->hidden = entity_new(scope, stmt->name->text, stmt->name->span);
    else
        entity = declare_as(scope, stmt->name, ENTITY_TYPE);
    entity->kind = ENTITY_TYPE;
    entity->stmt = stmt;
    entity->inner = scope_new(scope, SCOPE_TYPE, stmt);
    apply_attributes(entity, stmt->attributes);
    if (stmt->args)
        scope_unsupported(scope, stmt->span, "a parameterised type");
    declare_specifications(entity->inner);
}

static void declare_enumerators(struct scope *scope, const struct syn_stmt *block)
{
    struct syn *type = ARENA_NEW(scope->arena, struct syn, 1);
    const struct entity *previous = NULL;

    *type = (struct syn){.kind = SYN_TYPE, .span = block->span, .code = SYN_TYPE_INTEGER};
    FOR_EACH (const struct syn_stmt, stmt, block->body) {
        FOR_EACH (const struct syn, item, stmt->kind == S_ENUMERATOR ? stmt->items : NULL) {
            struct entity *entity = scope_declare(scope, item);

            entity_give(entity, SYN_PARAMETER);
            entity->stmt = stmt;
            entity->type = type;
            entity->initializer = item->right;
            entity->previous = previous;
            previous = entity;
        }
    }
}

/* "f(x, y) = ..." defines a function if "f" is no array. */
static bool declare_statement_function(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct syn *head = stmt->name;

    if (stmt->kind != S_ASSIGNMENT || head->kind != SYN_APPLY || head->left->kind != SYN_NAME)
        return false;
    const struct entity *known = scope_find(scope, head->left->text);
    if (scope->kind != SCOPE_UNIT || (known && (known->bounds || known->is_dummy)))
        return false;
    FOR_EACH (const struct syn, arg, head->items)
        if (arg->kind != SYN_NAME)
            return false;
    struct entity *entity = scope_declare(scope, head->left);
    entity->kind = ENTITY_STATEMENT_FUNCTION;
    entity->stmt = stmt;
    return true;
}

static void declare_groups(struct scope *scope, const struct syn_stmt *stmt,
                           void (*declare)(struct scope *, const struct syn *))
{
    FOR_EACH (const struct syn, group, stmt->items)
        declare(scope, group);
}

static void declare_statement(struct scope *scope, const struct syn_stmt *stmt)
{
    switch (stmt->kind) {
    case S_USE:
        use_declare(scope, stmt);
        break;
    case S_IMPLICIT:
        declare_implicit(scope, stmt);
        break;
    case S_DECLARE:
        declare_entities(scope, stmt);
        break;
    case S_COMMON:
        declare_groups(scope, stmt, declare_common);
        break;
    case S_EQUIVALENCE:
        declare_groups(scope, stmt, declare_equivalence);
        break;
    case S_NAMELIST:
        declare_groups(scope, stmt, declare_namelist);
        break;
    case S_INTERFACE:
        declare_interface(scope, stmt);
        break;
    case S_TYPE:
        declare_type(scope, stmt);
        break;
    case S_ENUM:
        declare_enumerators(scope, stmt);
        break;
    case S_MAP:
        g_ptr_array_add(scope->directives, (void *)stmt);
        mapping_declare_spaces(scope, stmt);
        break;
    case S_SEQUENCE:
        if (scope->kind != SCOPE_TYPE)
            scope_error(scope, stmt->span, "SEQUENCE belongs in a type definition");
        break;
    case S_ENUMERATOR:
        scope_error(scope, stmt->span, "ENUMERATOR belongs in an ENUM");
        break;
    default:
        break;
    }
}

/* DATA may stand anywhere, but a BLOCK has its own. */
static void collect_data(struct scope *scope, const GPtrArray *stmts)
{
    FOR_EACH (const struct syn_stmt, stmt, stmts) {
        if (stmt->kind == S_DATA)
            declare_groups(scope, stmt, add_data);
        if (stmt->kind >= S_IF && stmt->kind != S_BLOCK) {
            collect_data(scope, stmt->body);
            collect_data(scope, stmt->arms);
        }
    }
}

bool declare_is_specification(const struct syn_stmt *stmt)
{
    return stmt->kind < S_DATA;
}

void declare_specifications(struct scope *scope)
{
    const GPtrArray *body = scope->stmt->body;
    guint index = 0;

    for (; index < body->len; index++) {
        const struct syn_stmt *stmt = body->pdata[index];

        if (stmt->kind < S_IF)
            declare_statement(scope, stmt);
        else if (scope->is_broken || !declare_statement_function(scope, stmt))
            break;
    }
    scope->first_executable = index;
    /* Declarations that come too late draw one error each, and none for their uses. */
    for (; index < body->len; index++)
        if (declare_is_specification(body->pdata[index]))
            declare_statement(scope, body->pdata[index]);
    collect_data(scope, body);
    procedure_pointer_declare(scope);
    if (scope->kind == SCOPE_UNIT && scope->stmt->kind != S_MODULE &&
        scope->stmt->kind != S_BLOCK_DATA)
        return;
    if (scope->kind != SCOPE_BLOCK && scope->first_executable < body->len && !scope->is_broken)
        scope_error(scope, ((struct syn_stmt *)body->pdata[scope->first_executable])->span,
                    "an executable statement cannot stand here");
}
