/* --check=consistency for what only declarations tell: each COMMON block against its leading
 * declaration, and the mapping of each dummy against that of its actual.
 *
 * All of this is certain when compiling. So it draws a warning, and a check that fails as soon as
 * the procedure that differs is entered or called.
 */
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/mapping.h"
#include "hpf/sema/stmt.h"
#include "hpf/support/options.h"

/* ---- COMMON ---- */

/* What one scope declares of one block. */
struct declaration {
    const struct scope *scope;
    const struct syn *group; /* the first that names the block */
    GPtrArray *members;      /* struct entity */
};

static void add_declarations(const struct scope *scope, GPtrArray *declarations)
{
    const guint first = declarations->len;

    FOR_EACH (const struct syn, group, scope->commons) {
        struct declaration *own = NULL;

        for (guint d = first; d < declarations->len; d++)
            if (g_str_equal(((struct declaration *)declarations->pdata[d])->group->text,
                            group->text))
                own = declarations->pdata[d];
        if (!own) {
            own = ARENA_NEW(scope->arena, struct declaration, 1);
            *own = (struct declaration){scope, group, arena_list(scope->arena)};
            g_ptr_array_add(declarations, own);
        }
        FOR_EACH (const struct syn, item, group->items)
            g_ptr_array_add(own->members, scope_find_local(scope, item->text));
    }
}

/* Type and shape, as text that is equal just if they are. */
static const char *form_of(const struct entity *member)
{
    struct arena *arena = member->scope->arena;
    struct symbol *symbol = member->symbol;
    const char *text = types_name(arena, symbol->type);

    if (symbol->type.length)
        text = arena_printf(arena, "%s(%s)", text, expr_text(arena, symbol->type.length));
    for (int axis = 0; axis < symbol->rank; axis++)
        text = arena_printf(
            arena, "%s%s%s%s", text, axis == 0 ? " with the shape (" : ", ",
            symbol->shape == SHAPE_EXPLICIT
                ? expr_text(arena, expr_extent(arena, expr_variable(arena, symbol), axis))
                : ":",
            axis + 1 == symbol->rank ? ")" : "");
    return text;
}

/* A member without a directive takes the mapping that other declarations give it. */
static const char *member_difference(const struct entity *own, const struct entity *other)
{
    struct arena *arena = own->scope->arena;
    const char *is = form_of(own), *but = form_of(other);

    if (g_str_equal(is, but) && own->own_mapping && other->symbol->mapping) {
        is = arena_printf(arena, "mapped %s",
                          mapping_text(arena, own->own_mapping, own->symbol->rank));
        but = arena_printf(
            arena, "mapped %s",
            mapping_text(arena, other->own_mapping ? other->own_mapping : other->symbol->mapping,
                         own->symbol->rank));
    }
    if (g_str_equal(is, but))
        return NULL;
    return arena_printf(arena, "'%s' (%s) is %s, but '%s' (%s) is %s", own->name,
                        span_text(arena, own->span), is, other->name, span_text(arena, other->span),
                        but);
}

static bool is_sequential(const struct declaration *declaration)
{
    FOR_EACH (const struct entity, member, declaration->members)
        if (!member->map || !member->map->is_sequential)
            return false;
    return true;
}

/* SEQUENCE allows any difference, and blank COMMON may be shorter in some places than in others. */
static const char *difference(const struct declaration *own, const struct declaration *leader)
{
    if (is_sequential(own) || is_sequential(leader))
        return NULL;
    for (guint m = 0; m < MIN(own->members->len, leader->members->len); m++) {
        const char *text = member_difference(own->members->pdata[m], leader->members->pdata[m]);

        if (text)
            return text;
    }
    if (own->members->len == leader->members->len || !*own->group->text)
        return NULL;
    return arena_printf(own->scope->arena, "it has %u members here, but %u at %s",
                        own->members->len, leader->members->len,
                        span_text(own->scope->arena, leader->group->span));
}

static const char *unit_name(const struct scope *scope)
{
    return scope->stmt->name ? scope->stmt->name->text : "main";
}

static void report(const struct declaration *own, const struct declaration *leader,
                   const char *text)
{
    const struct scope *scope = own->scope;
    const struct program *program = scope->sema->program;
    const struct procedure *procedure =
        scope->procedure ? scope->procedure->procedure : program->main;
    struct stmt *check = check_new(
        scope->arena, &(struct stmt){.span = own->group->span}, expr_logical(scope->arena, true),
        arena_printf(scope->arena, "COMMON /%s/ differs between '%s' and '%s': %s",
                     own->group->text, unit_name(scope), unit_name(leader->scope), text),
        0, NULL);

    check_warn(program, check);
    if (procedure && procedure->body)
        g_ptr_array_insert(procedure->body, 0, check);
}

void consistency_of_commons(const struct sema *sema)
{
    g_autoptr(GPtrArray) declarations = g_ptr_array_new();
    g_autoptr(GHashTable) leaders = g_hash_table_new(g_str_hash, g_str_equal);

    if (!(sema->program->options->checks & CHECKS_CONSISTENCY) ||
        sema->program->diags->n_errors > 0)
        return;
    FOR_EACH (const struct scope, scope, sema->scopes)
        if (scope->kind == SCOPE_UNIT && !scope->original && !scope->source->modules_only)
            add_declarations(scope, declarations);
    /* The main program leads if it declares the block, else the first that does. */
    FOR_EACH (struct declaration, own, declarations)
        if (own->scope->stmt->kind == S_PROGRAM ||
            !g_hash_table_contains(leaders, own->group->text))
            g_hash_table_insert(leaders, (void *)own->group->text, own);
    FOR_EACH (const struct declaration, own, declarations) {
        const struct declaration *leader = g_hash_table_lookup(leaders, own->group->text);
        const char *text = own == leader ? NULL : difference(own, leader);

        if (text)
            report(own, leader, text);
    }
}

/* ---- Arguments ---- */

/* How the axes of a whole array or a section lie, as text; NULL if only the run tells. */
static const char *actual_mapping(struct arena *arena, const struct expr *actual)
{
    const struct expr *array = actual->kind == EXPR_INDEX ? actual->args[0] : actual;
    const struct mapping *whole = array->kind == EXPR_VARIABLE ? array->symbol->mapping : NULL;

    if (!whole || whole->is_dynamic || whole->is_inherited || whole->template->model)
        return NULL;

    struct mapping part = *whole;

    for (int along = 0, axis = 0; along < array->rank; along++)
        if (array == actual || actual->args[along + 1]->rank > 0)
            part.axes[axis++] = whole->axes[along];
    return mapping_text(arena, &part, actual->rank);
}

static bool has_variable_format(const struct template *template)
{
    for (int t = 0; t < template->rank; t++)
        if (template->axes[t].argument && template->axes[t].argument->kind != EXPR_INTEGER)
            return true;
    return template->model != NULL;
}

void consistency_of_mappings(struct scope *scope, const struct procedure *callee, bool is_explicit,
                             const struct symbol *dummy, const struct expr *actual)
{
    struct arena *arena = scope->arena;
    const struct mapping *wanted = dummy->mapping;
    const struct flow *flow = scope->unit->flow;

    if (!(scope->sema->program->options->checks & CHECKS_CONSISTENCY) || !wanted || !flow ||
        flow->n_array_contexts > 0 || dummy->rank != actual->rank || wanted->is_inherited ||
        wanted->request == MAPPING_INHERITED ||
        (is_explicit && wanted->request != MAPPING_DESCRIBED))
        return;

    const char *is = mapping_text(arena, wanted, dummy->rank), *but = actual_mapping(arena, actual);
    const struct symbol *array = expr_base(actual);

    if (!but || g_str_equal(is, but) || has_variable_format(wanted->template) ||
        has_variable_format(array->mapping->template))
        return;

    struct stmt *check = check_new(
        arena, &(struct stmt){.span = actual->span}, expr_logical(arena, true),
        arena_printf(
            arena,
            "the argument '%s' of '%s' (%s) is %s %s, but the actual '%s' (%s) is mapped %s%s",
            dummy->name, callee->name, span_text(arena, wanted->span),
            wanted->request == MAPPING_DESCRIBED ? "described as" : "mapped", is, array->name,
            span_text(arena, array->mapping->span), but,
            wanted->request == MAPPING_DESCRIBED ? "" : ", and the call has no explicit interface"),
        0, NULL);

    check_warn(scope->sema->program, check);
    stmt_emit(scope, check);
}
