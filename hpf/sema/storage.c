/* COMMON and EQUIVALENCE in, static symbols and overlays out.
 *
 * Members of a COMMON block that every declaration gives the same place, type and shape become one
 * symbol. Those that overlap in any other way share an overlay.
 */
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/support/options.h"

enum { MAX_ALIGNMENT = 16, POINTER_SIZE = 8 };

/* A variable at its place in a block. */
struct member {
    struct entity *entity;
    int64_t offset, size;
    struct block *block;
};

/* A COMMON block, or a set of variables that EQUIVALENCE alone ties together. */
struct block {
    const char *name; /* NULL unless it is COMMON */
    const char *link_name;
    bool is_bind_c;
    GPtrArray *members;
};

static int64_t round_up(int64_t offset, int64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static bool is_indirect(const struct symbol *symbol)
{
    return symbol->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE);
}

static int64_t alignment_of(struct type type)
{
    int64_t alignment = type.kind > 8 ? MAX_ALIGNMENT : MAX(type.kind, 1);

    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        alignment =
            MAX(alignment, is_indirect(component) ? POINTER_SIZE : alignment_of(component->type));
    return alignment;
}

/* A pointer counts for one word. Nothing can overlap it but the same pointer declared again. */
static int64_t symbol_size(const struct symbol *symbol)
{
    return is_indirect(symbol) ? POINTER_SIZE
                               : storage_size(symbol->type) * variable_element_count(symbol);
}

int64_t storage_size(struct type type)
{
    int64_t size = 0;

    if (type.base == TYPE_CHARACTER)
        return type.length ? type.length->integer : 0;
    if (!type.derived)
        return alignment_of(type) * (type.base == TYPE_COMPLEX ? 2 : 1);
    FOR_EACH (const struct symbol, component, type.derived->components)
        size =
            round_up(size, is_indirect(component) ? POINTER_SIZE : alignment_of(component->type)) +
            symbol_size(component);
    return round_up(size, alignment_of(type));
}

int64_t storage_element_index(const struct scope *scope, const struct expr *element)
{
    const struct symbol *array = designator_symbol(element->args[0]);
    int64_t index = 0;

    for (int axis = array->rank - 1; axis >= 0; axis--) {
        const struct expr *subscript = constant_evaluate(scope->arena, element->args[1 + axis]);
        int64_t lower = array->lower[axis]->integer, upper = array->upper[axis]->integer;

        if (!subscript || subscript->kind != EXPR_INTEGER)
            return -1;
        index = index * (upper - lower + 1) + subscript->integer - lower;
    }
    return index;
}

static struct block *new_block(struct arena *arena, GPtrArray *blocks)
{
    struct block *block = ARENA_NEW(arena, struct block, 1);

    block->members = arena_list(arena);
    g_ptr_array_add(blocks, block);
    return block;
}

struct layout {
    struct sema *sema;
    GHashTable *commons; /* name -> struct block */
    GHashTable *members; /* struct entity -> struct member */
    GPtrArray *blocks;
};

static struct member *add_member(struct layout *layout, struct block *block, struct entity *entity,
                                 int64_t offset)
{
    struct member *member = ARENA_NEW(entity->scope->arena, struct member, 1);

    *member = (struct member){entity, offset, symbol_size(entity->symbol), block};
    g_ptr_array_add(block->members, member);
    g_hash_table_insert(layout->members, entity, member);
    return member;
}

/* ---- COMMON ---- */

static struct block *common_block(struct layout *layout, struct scope *scope, const char *name)
{
    struct block *block = g_hash_table_lookup(layout->commons, name);
    const struct syn *bind =
        g_hash_table_lookup(scope->access, arena_printf(scope->arena, "/%s/", name));

    if (!block) {
        block = new_block(scope->arena, layout->blocks);
        block->name = name;
        block->link_name = *name ? arena_printf(scope->arena, "%s_", name) : "__BLNK__";
        g_hash_table_insert(layout->commons, (char *)name, block);
        g_ptr_array_add(layout->sema->common_blocks, block);
    }
    if (bind) {
        block->link_name = procedure_binding_label(scope, bind, name);
        block->is_bind_c = true;
    }
    return block;
}

static void place_commons(struct layout *layout, struct scope *scope)
{
    g_autoptr(GHashTable) last_members = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct syn, group, scope->commons) {
        struct block *block = common_block(layout, scope, group->text);

        FOR_EACH (const struct syn, item, group->items) {
            struct entity *entity = scope_find_local(scope, item->text);
            const struct member *last = g_hash_table_lookup(last_members, block);

            if (entity->kind != ENTITY_OBJECT || entity_has(entity, SYN_PARAMETER) ||
                entity_has(entity, SYN_ALLOCATABLE))
                scope_error(scope, item->span, "'%s' cannot be in a COMMON block", item->text);
            else if (variable_resolve(entity))
                g_hash_table_insert(last_members, block,
                                    add_member(layout, block, entity,
                                               round_up(last ? last->offset + last->size : 0,
                                                        alignment_of(entity->symbol->type))));
        }
    }
}

/* ---- EQUIVALENCE ---- */

/* Set the offset in bytes of a designator within its variable. */
static bool offset_of(const struct scope *scope, const struct expr *object, int64_t *offset)
{
    *offset = 0;
    if (object->kind == EXPR_SUBSTRING && object->args[1]->kind == EXPR_INTEGER) {
        *offset = object->args[1]->integer - 1;
        object = object->args[0];
    }
    if (object->kind != EXPR_INDEX)
        return object->kind == EXPR_VARIABLE;
    int64_t index =
        object->args[0]->kind == EXPR_VARIABLE ? storage_element_index(scope, object) : -1;
    *offset += index * storage_size(object->type);
    return index >= 0;
}

/* The member that "syn" is part of. Set the place of that part in the member's block. */
static struct member *equivalenced(struct layout *layout, struct scope *scope,
                                   const struct syn *syn, int64_t *place)
{
    const struct expr *object = designator_expr(scope, syn);
    const struct symbol *symbol = object ? expr_base(object) : NULL;

    if (!object)
        return NULL;
    if (!symbol || symbol->attributes & (ATTR_CONSTANT | ATTR_POINTER | ATTR_ALLOCATABLE) ||
        !offset_of(scope, object, place))
        return scope_error(scope, syn->span,
                           "EQUIVALENCE takes variables, with constant subscripts");
    struct entity *entity = scope_entity_of(scope, symbol);
    struct member *member = g_hash_table_lookup(layout->members, entity);
    if (!member)
        member = add_member(layout, new_block(scope->arena, layout->blocks), entity, 0);
    *place += member->offset;
    return member;
}

/* Move all members of "from" into "to", "shift" bytes on. */
static void absorb(struct block *to, struct block *from, int64_t shift)
{
    FOR_EACH (struct member, member, from->members) {
        member->offset += shift;
        member->block = to;
        g_ptr_array_add(to->members, member);
    }
    g_ptr_array_set_size(from->members, 0);
}

/* COMMON keeps its offsets. Otherwise the smaller block moves, which keeps the time near linear. */
static bool should_stay(const struct block *block, const struct block *other)
{
    return block->name || (!other->name && block->members->len > other->members->len);
}

static void place_equivalence(struct layout *layout, struct scope *scope, const struct syn *set)
{
    const struct member *anchor = NULL;
    int64_t within_anchor = 0;

    FOR_EACH (const struct syn, syn, set->items) {
        int64_t place = 0;
        struct member *member = equivalenced(layout, scope, syn, &place);

        if (member && !anchor) {
            anchor = member;
            within_anchor = place - member->offset;
        }
        if (!member)
            continue;
        int64_t shift = anchor->offset + within_anchor - place;
        if (member->block == anchor->block ? shift != 0
                                           : member->block->name && anchor->block->name)
            scope_error(scope, syn->span,
                        "this EQUIVALENCE contradicts another, or the layout of COMMON");
        else if (member->block != anchor->block && should_stay(member->block, anchor->block))
            absorb(member->block, anchor->block, -shift);
        else if (member->block != anchor->block)
            absorb(anchor->block, member->block, shift);
    }
}

/* ---- Symbols and overlays ---- */

static int compare_members(const void *a, const void *b)
{
    const struct member *x = *(struct member *const *)a, *y = *(struct member *const *)b;

    return (x->offset > y->offset) - (x->offset < y->offset);
}

static bool agree(const struct member *a, const struct member *b)
{
    const struct symbol *x = a->entity->symbol, *y = b->entity->symbol;
    bool same = a->offset == b->offset && a->size == b->size && types_match(x->type, y->type) &&
                x->rank == y->rank && is_indirect(x) == is_indirect(y);

    for (int axis = 0; same && axis < x->rank && !is_indirect(x); axis++)
        same = x->lower[axis]->integer == y->lower[axis]->integer &&
               x->upper[axis]->integer == y->upper[axis]->integer;
    return same;
}

/* Whether each call of a recursive procedure has the block anew. */
static bool is_automatic(const struct block *block)
{
    FOR_EACH (const struct member, member, block->members) {
        const struct entity *entity = member->entity;

        if (!scope_is_recursive(entity->scope) || !scope_is_procedure(entity->scope) ||
            scope_saves_all(entity->scope) || entity->has_data || entity->initializer ||
            entity_has(entity, SYN_SAVE))
            return false;
        FOR_EACH (const struct syn_stmt, stmt, entity->scope->stmt->body)
            if (stmt->kind == S_ENTRY)
                return false;
    }
    return !block->name;
}

/* Give members that agree one symbol, and keep only the first of them in the block. */
static void merge_members(const struct sema *sema, struct block *block)
{
    const bool is_local = is_automatic(block);
    int n_kept = 0;

    FOR_EACH (struct member, member, block->members) {
        struct member *twin = NULL;
        struct symbol *symbol = member->entity->symbol;

        for (int i = n_kept - 1;
             i >= 0 && !twin &&
             ((struct member *)block->members->pdata[i])->offset == member->offset;
             i--)
            twin = agree(block->members->pdata[i], member) ? block->members->pdata[i] : NULL;
        if (!twin) {
            block->members->pdata[n_kept++] = member;
            if (is_local)
                symbol->storage = STORAGE_LOCAL;
            g_ptr_array_add(is_local ? member->entity->scope->locals : sema->program->statics,
                            symbol);
            continue;
        }
        member->entity->symbol = twin->entity->symbol;
        twin->entity->symbol->attributes |= symbol->attributes;
        if (symbol->initial)
            twin->entity->symbol->initial = symbol->initial;
    }
    g_ptr_array_set_size(block->members, n_kept);
}

/* Put the members [first, end) of the block in one overlay that starts at "origin". */
static struct overlay *overlay_members(struct arena *arena, const struct block *block, guint first,
                                       guint end, int64_t origin)
{
    struct overlay *overlay = ARENA_NEW(arena, struct overlay, 1);

    overlay->symbols = arena_list(arena);
    for (guint i = first; i < end; i++) {
        const struct member *member = block->members->pdata[i];
        struct symbol *symbol = member->entity->symbol;

        if (is_indirect(symbol))
            scope_unsupported(member->entity->scope, member->entity->span,
                              "a pointer in a COMMON block whose declarations differ");
        symbol->overlay = overlay;
        symbol->overlay_offset = member->offset - origin;
        overlay->size = MAX(overlay->size, symbol->overlay_offset + member->size);
        g_ptr_array_add(overlay->symbols, symbol);
    }
    return overlay;
}

static void settle_block(const struct sema *sema, struct block *block)
{
    g_ptr_array_sort(block->members, compare_members);
    merge_members(sema, block);
    for (guint first = 0, end = 0; first < block->members->len; first = end) {
        const struct member *member = block->members->pdata[first];
        int64_t start = member->offset, limit = start + member->size;

        if (block->name && start < 0)
            scope_error(member->entity->scope, member->entity->span,
                        "EQUIVALENCE puts '%s' before the start of a COMMON block",
                        member->entity->name);
        for (end = first + 1;
             end < block->members->len && (member = block->members->pdata[end])->offset < limit;
             end++)
            limit = MAX(limit, member->offset + member->size);
        if (end - first > 1)
            overlay_members(sema->program->arena, block, first, end, start & -MAX_ALIGNMENT);
    }
}

void storage_associate(struct sema *sema)
{
    g_autoptr(GHashTable) commons = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    struct layout layout = {sema, commons, members, blocks};

    FOR_EACH (struct scope, scope, sema->scopes) {
        if (scope_is_broken(scope) || scope->original)
            continue;
        place_commons(&layout, scope);
        FOR_EACH (const struct syn, set, scope->equivalences)
            place_equivalence(&layout, scope, set);
    }
    FOR_EACH (struct block, block, blocks)
        settle_block(sema, block);
}

/* Whether the program calls Fortran that another compiler made, or is called by it. */
static bool has_foreign_fortran(const struct program *program)
{
    FOR_EACH (const struct procedure, procedure, program->procedures)
        if (!procedure->body && !procedure->is_bind_c)
            return true;
    return !program->main;
}

/* A block with a distributed member has no storage sequence. An array of one element at the end
 * of a declaration is an old way to reach all that follows it.
 */
static bool needs_storage_sequence(const struct block *block, bool is_shared)
{
    FOR_EACH (const struct member, member, block->members) {
        const struct symbol *symbol = member->entity->symbol;

        if (symbol->mapping || is_indirect(symbol))
            return false;
        is_shared |= symbol->rank > 0 && variable_element_count(symbol) == 1;
    }
    return is_shared;
}

void storage_export(struct sema *sema)
{
    GHashTable *symbols = sema->program->options->foreign_symbols;
    bool is_mixed = has_foreign_fortran(sema->program);

    FOR_EACH (const struct block, block, sema->common_blocks)
        if (needs_storage_sequence(block, symbols ? g_hash_table_contains(symbols, block->link_name)
                                                  : is_mixed || block->is_bind_c))
            overlay_members(sema->program->arena, block, 0, block->members->len, 0)->link_name =
                block->link_name;
}
