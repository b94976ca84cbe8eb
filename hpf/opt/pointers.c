/* Decides which pointers, targets and components are distributed.
 *
 * Arrays that may come to be one object form a CLASS: a pointer and its targets, and the dummies
 * that they reach. If a member has a mapping, all get one, which holds in every instance of their
 * procedures. If some use needs plain memory, all are replicated.
 */
#include "hpf/opt/pointers.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/callgraph.h"
#include "hpf/opt/edit.h"

struct class
{
    struct class *parent; /* NULL at the root, where the rest counts */
    const struct symbol *mapped;
    bool is_held; /* it has a pointer or a component, or members that MOVE_ALLOC joins */
    const char *obstacle;
    struct span where;
};

struct survey {
    struct program *program;
    struct arena *scratch;
    GHashTable *classes; /* symbol -> struct class */
    GPtrArray *members;
    const struct procedure *procedure;
    struct span span;
    bool has_changed;
};

static struct class *class_of(struct survey *survey, struct symbol *symbol)
{
    struct class *class = g_hash_table_lookup(survey->classes, symbol);

    if (!class) {
        class = ARENA_NEW(survey->scratch, struct class, 1);
        class->mapped = symbol->mapping ? symbol : NULL;
        class->is_held = symbol->attributes & ATTR_POINTER ||
                         (symbol->storage == STORAGE_COMPONENT && symbol->mapping);
        g_hash_table_insert(survey->classes, symbol, class);
        g_ptr_array_add(survey->members, symbol);
    }
    while (class->parent)
        class = class->parent = class->parent->parent ? class->parent->parent : class->parent;
    return class;
}

static void spoil(struct survey *survey, struct symbol *symbol, const char *obstacle)
{
    struct class *class = symbol->rank > 0 ? class_of(survey, symbol) : NULL;

    if (class && !class->obstacle) {
        class->obstacle = obstacle;
        class->where = survey->span;
        survey->has_changed = true;
    }
}

/* What "designator" is part of. */
static void spoil_path(struct survey *survey, const struct expr *designator, const char *obstacle)
{
    for (const struct expr *part = designator; part && expr_base(part); part = part->args[0]) {
        if (part->kind == EXPR_VARIABLE || part->kind == EXPR_COMPONENT) {
            spoil(survey, part->symbol, obstacle);
            if (part->symbol->rank > 0)
                class_of(survey, part->symbol)->is_held = true;
            if (part->kind == EXPR_VARIABLE || part->symbol->attributes & ATTR_POINTER)
                return;
        }
    }
}

static void spoil_components(struct survey *survey, struct type type, const char *obstacle)
{
    FOR_EACH (struct symbol, component, type.derived ? type.derived->components : NULL) {
        spoil(survey, component, obstacle);
        if (!(component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE)))
            spoil_components(survey, component->type, obstacle);
    }
}

static void unite(struct survey *survey, struct symbol *first, struct symbol *second)
{
    struct class *a = class_of(survey, first), *b = class_of(survey, second);

    survey->has_changed |= a != b || !a->is_held;
    a->is_held = true;
    if (a == b)
        return;
    b->parent = a;
    a->mapped = a->mapped ? a->mapped : b->mapped;
    if (!a->obstacle) {
        a->obstacle = b->obstacle;
        a->where = b->where;
    }
}

/* The array that "expr" is all of, or with "may_be_part" a block of; or NULL. */
static struct symbol *holder_of(const struct expr *expr, bool may_be_part)
{
    for (int i = 1; may_be_part && expr->kind == EXPR_INDEX && i < expr->n_args; i++)
        if (expr->args[i]->kind != EXPR_RANGE || !expr_is_integer(expr->args[i]->args[2], 1))
            return NULL;
    if (may_be_part && expr->kind == EXPR_INDEX)
        expr = expr->args[0];
    return expr->rank > 0 && (expr->kind == EXPR_VARIABLE ||
                              (expr->kind == EXPR_COMPONENT && expr->args[0]->rank == 0))
               ? expr->symbol
               : NULL;
}

/* "name" comes to stand for "object". */
static void associate(struct survey *survey, struct symbol *name, const struct expr *object,
                      bool may_be_part)
{
    static const char obstacle[] = "a pointer takes a part of it that is not a block of full rank";
    struct symbol *holder = holder_of(object, may_be_part);
    const struct procedure *function = object->kind == EXPR_CALL ? call_callee(object) : NULL;

    if (expr_is_intrinsic(object, INTRINSIC_NULL))
        return;
    if (function && function->body && function->result)
        holder = function->result;
    if (holder && holder->rank == name->rank) {
        unite(survey, name, holder);
        /* An array of structures that holds the target must stay where pointers can reach. */
        if (object->kind != EXPR_CALL && holder->storage == STORAGE_COMPONENT &&
            expr_base(object)->mapping)
            spoil_path(survey, object, obstacle);
        return;
    }
    spoil(survey, name, obstacle);
    spoil_path(survey, object, obstacle);
}

/* ---- Uses ---- */

static void survey_argument(struct survey *survey, const struct expr *call, int position)
{
    static const char unknown[] = "a procedure without source, or a dummy one, may point to it";
    const struct expr *actual = call->args[position];
    struct symbol *dummy = call_dummy(call, position);
    const struct procedure *callee = call_callee(call);
    const struct symbol *holder = holder_of(actual, false);
    bool is_own = callee && callee->body && callee->model == MODEL_GLOBAL;
    unsigned attributes = dummy ? dummy->attributes : 0;

    if (callee && !callee->body)
        spoil_components(survey, actual->type, "a procedure without source gets its structure");
    if (!is_own && attributes & (ATTR_POINTER | ATTR_TARGET))
        spoil_path(survey, actual, unknown);
    if (!is_own && attributes & ATTR_ALLOCATABLE && holder && holder->storage == STORAGE_COMPONENT)
        spoil_path(survey, actual, unknown);
    if (!is_own || !dummy || (dummy->rank == 0 && !(attributes & (ATTR_POINTER | ATTR_TARGET))))
        return;
    if (dummy->rank == 0) {
        if (attributes & ATTR_POINTER)
            spoil_path(survey, holder_of(actual, false) ? NULL : actual,
                       "a pointer takes an element of it");
        return;
    }
    if (!class_of(survey, dummy)->is_held &&
        !(attributes & ATTR_ALLOCATABLE && holder && holder->storage == STORAGE_COMPONENT))
        return;
    if (dummy->shape == SHAPE_EXPLICIT || dummy->shape == SHAPE_ASSUMED_SIZE)
        spoil(survey, dummy, "a pointer takes it through a dummy argument of explicit shape");
    associate(survey, dummy, actual, attributes & ATTR_POINTER);
}

static void survey_move(struct survey *survey, const struct expr *from, const struct expr *to)
{
    if (from->rank > 0 &&
        (from->kind != EXPR_VARIABLE || to->kind != EXPR_VARIABLE ||
         !from->symbol->mapping != !to->symbol->mapping ||
         class_of(survey, from->symbol)->is_held || class_of(survey, to->symbol)->is_held))
        unite(survey, from->symbol, to->symbol);
}

static void survey_structure(struct survey *survey, const struct expr *structure)
{
    FOR_EACH (struct symbol, component, structure->type.derived->components) {
        const struct expr *value = structure->args[component_index];

        if (!value || expr_is_intrinsic(value, INTRINSIC_NULL))
            continue;
        spoil(survey, component, "a structure constructor or an initial value sets it");
        if (component->attributes & ATTR_POINTER)
            spoil_path(survey, value, "a structure constructor points to it");
    }
}

static bool survey_expr(const struct expr *expr, void *user)
{
    struct survey *survey = user;

    if (expr->kind == EXPR_STRUCTURE)
        survey_structure(survey, expr);
    if (expr->kind == EXPR_COMPONENT && expr->symbol->rank > 0)
        class_of(survey, expr->symbol);
    if (expr->kind == EXPR_COMPONENT && expr->args[0]->rank > 0)
        spoil(survey, expr->symbol, "it is taken from a section of structures");
    if (expr->kind == EXPR_COMPONENT && survey->procedure &&
        survey->procedure->model == MODEL_LOCAL)
        spoil(survey, expr->symbol, "a local procedure uses it");
    for (int i = 1; expr->kind == EXPR_CALL && i < expr->n_args; i++)
        if (expr->args[i] && expr->args[i]->kind != EXPR_PROCEDURE)
            survey_argument(survey, expr, i);
    if (expr_is_intrinsic(expr, INTRINSIC_MOVE_ALLOC))
        survey_move(survey, expr->args[0], expr->args[1]);
    if (expr_is_intrinsic(expr, INTRINSIC_LOC))
        spoil_path(survey, expr->args[0], "its address is taken");
    if (expr_is_intrinsic(expr, INTRINSIC_LOC) || expr_is_intrinsic(expr, INTRINSIC_TRANSFER) ||
        expr_is_intrinsic(expr, INTRINSIC_SIZEOF) ||
        expr_is_intrinsic(expr, INTRINSIC_STORAGE_SIZE))
        spoil_components(survey, expr->args[0]->type, "the bytes of its structure are used");
    if (expr_is_intrinsic(expr, INTRINSIC_TRANSFER))
        spoil_components(survey, expr->type, "the bytes of its structure are used");
    return true;
}

static void survey_pointer_assignment(struct survey *survey, const struct stmt *stmt)
{
    if (stmt->is_address || (stmt->n_exprs > 3 && stmt->exprs[3])) {
        spoil_path(survey, stmt->exprs[0], "a pointer gives it another shape");
        spoil_path(survey, stmt->is_address ? NULL : stmt->exprs[1],
                   "a pointer gives it another shape");
    } else {
        associate(survey, stmt->exprs[0]->symbol, stmt->exprs[1], true);
    }
}

static bool survey_stmt(struct stmt *stmt, void *user)
{
    struct survey *survey = user;
    const struct expr *first = stmt->n_exprs > 0 ? stmt->exprs[0] : NULL;

    survey->span = stmt->span;
    for (int i = 0; i < stmt->n_exprs; i++)
        expr_walk(stmt->exprs[i], survey_expr, survey);
    if (stmt->kind == STMT_POINTER_ASSIGN)
        survey_pointer_assignment(survey, stmt);
    if (stmt->kind == STMT_IO_ITEM && first)
        spoil_components(survey, first->type, "its structure is read or written whole");
    if (stmt->kind == STMT_ASSIGN && holder_of(first, false) &&
        (first->kind == EXPR_COMPONENT || class_of(survey, first->symbol)->is_held) &&
        first->symbol->attributes & ATTR_ALLOCATABLE)
        spoil(survey, first->symbol, "an external function allocates it");
    return true;
}

static bool holds_addresses(struct type type)
{
    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        if (component->mapping || component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
            holds_addresses(component->type))
            return true;
    return false;
}

static void survey_declaration(struct survey *survey, struct symbol *symbol)
{
    survey->span = symbol->span;
    if (symbol->storage == STORAGE_COMPONENT && symbol->mapping &&
        mapping_uses_locals(symbol->mapping, symbol->rank))
        spoil(survey, symbol, "its directives use variables of a procedure");
    if (symbol->overlay || symbol->shape == SHAPE_ASSUMED_SIZE ||
        symbol->attributes & ATTR_CONSTANT)
        spoil(survey, symbol, "it is associated with an array that needs Fortran's storage order");
    if (holds_addresses(symbol->type)) {
        spoil(survey, symbol, "its type has pointer, allocatable or distributed components");
        class_of(survey, symbol)->is_held = true;
    }
}

static void survey_symbol(struct symbol *symbol, void *user)
{
    struct survey *survey = user;

    survey->span = symbol->span;
    expr_walk(symbol->initial, survey_expr, survey);
    if (symbol->overlay)
        spoil_components(survey, symbol->type, "its structure shares storage");
    if (symbol->mapping)
        class_of(survey, symbol);
}

/* Callers that are not known pass plain arrays. */
static void survey_interface(struct survey *survey, const struct call_node *node)
{
    static const char obstacle[] = "a procedure that is passed as an argument, or is EXTRINSIC, "
                                   "points to it";
    const struct procedure *procedure = node->procedure;

    if (!node->is_address_taken && procedure->model == MODEL_GLOBAL)
        return;
    survey->span = procedure->span;
    FOR_EACH (struct symbol, dummy, procedure->dummies)
        if (dummy->rank > 0 && class_of(survey, dummy)->is_held)
            spoil(survey, dummy, obstacle);
    if (procedure->result && procedure->result->attributes & ATTR_POINTER)
        spoil(survey, procedure->result, obstacle);
}

static void survey_program(struct survey *survey)
{
    const struct call_graph *graph = call_graph_new(survey->scratch, survey->program);

    program_visit_symbols(survey->program, survey_symbol, survey);
    for (survey->has_changed = true; survey->has_changed;) {
        survey->has_changed = false;
        FOR_EACH (const struct call_node, node, graph->order) {
            survey->procedure = node->procedure;
            if (!node->procedure)
                continue;
            stmts_walk(node->procedure->body, survey_stmt, survey);
            survey_interface(survey, node);
        }
    }
    FOR_EACH (struct symbol, member, survey->members)
        survey_declaration(survey, member);
}

/* ---- The outcome ---- */

static void give_mapping(struct arena *arena, struct symbol *member, const struct symbol *model)
{
    if (!member->mapping) {
        member->mapping = ARENA_NEW(arena, struct mapping, 1);
        *member->mapping = mapping_with_formats(arena, member, model->mapping);
    }
    member->mapping->is_fixed = true;
    member->mapping->request = MAPPING_INHERITED;
    /* A component of explicit shape is allocated when it is first used. */
    if (member->storage == STORAGE_COMPONENT && member->shape == SHAPE_EXPLICIT) {
        member->shape = SHAPE_DEFERRED;
        member->attributes |= ATTR_ALLOCATABLE | ATTR_TEMPORARY;
    }
}

void opt_distribute_pointers(struct program *program)
{
    if (!program_has_mappings(program))
        return;
    dissolve_section_pointers(program);

    struct arena *scratch = arena_new();
    struct survey survey = {.program = program,
                            .scratch = scratch,
                            .classes = edit_table(scratch),
                            .members = arena_list(scratch)};
    GHashTable *classes = edit_table(scratch);

    survey_program(&survey);
    FOR_EACH (struct symbol, member, survey.members) {
        struct class *class = class_of(&survey, member);

        if (!class->is_held || !class->mapped)
            continue;
        if (!class->obstacle) {
            give_mapping(program->arena, member, class->mapped);
            g_hash_table_insert(classes, member, class);
        } else if (member->mapping && !member->mapping->is_inherited &&
                   !(member->attributes & ATTR_TEMPORARY)) {
            diag_warning(program->diags, WARN_DIRECTIVE, member->mapping->span,
                         "'%s' is replicated, because %s", member->name, class->obstacle);
            if (class->where.line != member->span.line)
                diag_note(program->diags, class->where, "that is here");
        }
        if (class->obstacle)
            member->mapping = NULL;
    }
    if (g_hash_table_size(classes) > 0)
        views_insert(program, classes);
    arena_free(scratch);
}
