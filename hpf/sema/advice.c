/* ON, LOCAL, RESIDENT and REFLECT in, the probes of hpf/ir/advice.h out. */
#include "hpf/ir/advice.h"

#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"
#include "hpf/support/options.h"

static bool has_only_known_names(const struct scope *scope, const struct syn *syn)
{
    if (!syn)
        return true;
    if (syn->kind == SYN_NAME)
        return scope_find(scope, syn->text) != NULL;
    FOR_EACH (const struct syn, item, syn->items)
        if (!has_only_known_names(scope, item))
            return false;
    return has_only_known_names(scope, syn->left) && has_only_known_names(scope, syn->right) &&
           has_only_known_names(scope, syn->step);
}

static bool is_vector(const struct expr *expr)
{
    for (int a = 1; expr->kind == EXPR_INDEX && a < expr->n_args; a++)
        if (expr->args[a]->rank > 0 && expr->args[a]->kind != EXPR_RANGE)
            return true;
    return false;
}

/* The array, or the element or section of one, that "syn" names; or NULL. */
static const struct expr *named_data(struct scope *scope, const struct syn *syn)
{
    const struct syn *name = syn->kind == SYN_APPLY ? syn->left : syn;
    const struct entity *entity = name->kind == SYN_NAME ? scope_find(scope, name->text) : NULL;

    if (!entity || entity->kind != ENTITY_OBJECT || !entity->bounds)
        return NULL;
    /* An index that is still to come is declared by its first use, if its type is implicit. */
    if (scope->unit->is_implicit_none && !has_only_known_names(scope, syn))
        return NULL;

    const struct expr *data = designator_expr(scope, syn);

    return data && expr_base(data) && !expr_has_call(data) && !expr_contains(data, is_vector)
               ? data
               : NULL;
}

static void emit(struct scope *scope, struct span span, const char *function, int n_args,
                 const struct expr *const *args)
{
    stmt_emit(scope, probe_new(scope->arena, &(struct stmt){.span = span}, function, n_args, args));
}

struct advice {
    bool is_block;
    enum advice_claim claim;
    enum advice_home home_kind;
    const struct expr *home;
    GPtrArray *objects;
};

static void read_home(struct scope *scope, struct advice *advice, const struct syn *clause)
{
    FOR_EACH (const struct syn, item, clause->items) {
        advice->home = advice->home_kind == HOME_OUTER ? named_data(scope, item) : NULL;
        advice->home_kind = !advice->home                  ? HOME_UNKNOWN
                            : clause->code == SYN_EXT_HOME ? HOME_EXTENDED
                                                           : HOME_OWNERS;
    }
}

static void read_clause(struct scope *scope, struct advice *advice, const struct syn *clause)
{
    const bool claims = clause->code == SYN_LOCAL || clause->code == SYN_RESIDENT;

    advice->is_block |= clause->code == SYN_BEGIN;
    if (clause->code == SYN_HOME || clause->code == SYN_EXT_HOME)
        read_home(scope, advice, clause);
    FOR_EACH (const struct syn, item,
              claims || clause->code == SYN_REFLECT ? clause->items : NULL) {
        const struct expr *data =
            named_data(scope, !claims && item->kind == SYN_APPLY ? item->left : item);

        if (data && claims)
            g_ptr_array_add(advice->objects, (void *)data);
        else if (data)
            emit(scope, clause->span, REFLECT_PROBE, 1, &data);
    }
    if (claims && (advice->objects->len > 0 || syn_count(clause->items) == 0))
        advice->claim = clause->code == SYN_LOCAL ? CLAIM_LOCAL : CLAIM_RESIDENT;
}

void advice_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    struct arena *arena = scope->arena;
    struct advice advice = {.objects = arena_list(arena)};
    g_autoptr(GPtrArray) args = g_ptr_array_new();

    if (!(scope->sema->program->options->checks & CHECKS_ASSERTIONS) ||
        scope->diags->n_errors > 0 || scope->unit->flow->n_array_contexts > 0)
        return;
    if (stmt->kind == S_END_ADVICE)
        emit(scope, stmt->span, ADVICE_END_PROBE, 0, NULL);
    FOR_EACH (const struct syn, clause, stmt->attributes)
        read_clause(scope, &advice, clause);
    if (!advice.is_block && advice.claim == CLAIM_NONE && advice.home_kind == HOME_OUTER)
        return;
    g_ptr_array_add(args, (void *)expr_logical(arena, advice.is_block));
    g_ptr_array_add(args, (void *)expr_int4(arena, advice.claim));
    g_ptr_array_add(args, (void *)expr_int4(arena, advice.home_kind));
    g_ptr_array_add(args, (void *)(advice.home ? advice.home : expr_int4(arena, 0)));
    g_ptr_array_extend(args, advice.objects, NULL, NULL);
    emit(scope, stmt->span, ADVICE_PROBE, (int)args->len, (const struct expr **)args->pdata);
}
