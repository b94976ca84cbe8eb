/* WHERE and FORALL: masks and index spaces are fixed, then each assignment gets a nest. */
#include "hpf/lower/lowerer.h"

static bool is_construct(const struct stmt *stmt)
{
    return stmt->kind == STMT_WHERE || stmt->kind == STMT_FORALL;
}

static bool add_target(struct stmt *stmt, void *targets)
{
    if (!is_construct(stmt))
        g_ptr_array_add(targets, (void *)lower_assignment_of(stmt).target);
    return true;
}

/* What the assignments in a construct assign to, in their order. */
static GPtrArray *targets_in(struct lowerer *l, const struct stmt *construct)
{
    GPtrArray *targets = arena_list(l->arena);

    stmts_walk(construct->body, add_target, targets);
    stmts_walk(construct->orelse, add_target, targets);
    return targets;
}

static bool is_changed_by(struct lowerer *l, const struct expr *expr, const GPtrArray *targets)
{
    FOR_EACH (const struct expr, target, targets)
        if (lower_may_ever_read(l, expr, target))
            return true;
    return false;
}

static bool is_single_assignment(const struct stmt *construct)
{
    return construct->body->len == 1 && !is_construct(construct->body->pdata[0]) &&
           (!construct->orelse || construct->orelse->len == 0);
}

/* ---- A WHERE as one nest ---- */

/* Emit the statements for one element. Return false if any needs something to run before it. */
static bool fuse_stmts(struct lowerer *l, const GPtrArray *stmts, const struct position *at);

static bool fuse_branches(struct lowerer *l, const struct stmt *where, const struct expr *mask,
                          const struct position *at)
{
    const struct cursor outside = l->at;
    const struct stmt *test = lower_enter_if(l, lower_element(l, mask, at));
    bool is_fused = fuse_stmts(l, where->body, at);

    lower_enter(l, test->orelse);
    is_fused = is_fused && fuse_stmts(l, where->orelse, at);
    l->at = outside;
    return is_fused;
}

static bool fuse_stmts(struct lowerer *l, const GPtrArray *stmts, const struct position *at)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_WHERE) {
            if (!lower_is_prepared(l, stmt->exprs[0]) ||
                !fuse_branches(l, stmt, stmt->exprs[0], at))
                return false;
            continue;
        }

        const struct assignment assignment = lower_assignment_of(stmt);

        if (!lower_is_prepared(l, assignment.target) || !lower_is_prepared(l, assignment.value))
            return false;
        l->span = stmt->span;
        lower_assign_element(l, &assignment, at);
    }
    return true;
}

static bool fuse_where(struct lowerer *l, const struct level *space, const struct stmt *where,
                       const struct expr *model)
{
    if (!lower_is_prepared(l, model))
        return false;

    const struct draft draft = lower_begin_nest(l, space, ANY_ORDER);
    const struct expr *mask = lower_prepare(l, where->exprs[0]);
    struct position at[MAX_RANK];

    lower_enter_array(l, model, mask, ANY_ORDER, at);

    const bool is_fused = fuse_branches(l, where, mask, at);
    struct stmt *nest = lower_end_nest(l, space, draft);

    l->span = where->span;
    if (!is_fused || !lower_is_pointwise(l, nest))
        return false;
    lower_emit(l, nest);
    return true;
}

/* ---- A WHERE statement by statement ---- */

static void lower_where(struct lowerer *l, const struct level *space, const struct stmt *where,
                        const struct expr *control);

static void lower_controlled(struct lowerer *l, const struct level *space, const GPtrArray *stmts,
                             const struct expr *control)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        l->span = stmt->span;
        if (stmt->kind == STMT_WHERE) {
            lower_where(l, space, stmt, control);
        } else {
            struct assignment assignment = lower_assignment_of(stmt);

            assignment.mask = control;
            lower_assign(l, space, assignment);
        }
    }
}

/* "control" is the mask of the enclosing WHERE, or NULL. */
static void lower_where(struct lowerer *l, const struct level *space, const struct stmt *where,
                        const struct expr *control)
{
    const GPtrArray *targets = targets_in(l, where);
    const struct expr *model = targets->len > 0 ? targets->pdata[0] : NULL;
    const struct expr *mask = where->exprs[0];
    const struct cursor outside = l->at;

    if (!control && is_single_assignment(where)) {
        lower_controlled(l, space, where->body, mask);
        return;
    }
    if (!model || (!control && fuse_where(l, space, where, model)))
        return;
    if (!space && !control)
        model = mask = lower_prepare(l, mask);

    const struct expr *saved =
        lower_expanded(l, space, mask->type, mask->rank, control ? control : model);

    if (control)
        lower_assign(l, space,
                     (struct assignment){saved, .value = expr_zero(l->arena, mask->type)});
    lower_assign(l, space, (struct assignment){saved, mask, .mask = control});
    lower_controlled(l, space, where->body, saved);
    lower_controlled(l, space, where->orelse,
                     control ? apply(l, control, OP_AND, negation(l, saved)) : negation(l, saved));
    l->at = outside;
}

/* ---- FORALL ---- */

static const struct expr *fixed_bound(struct lowerer *l, const struct level *space,
                                      const struct expr *bound, const GPtrArray *targets)
{
    bound = space ? bound : lower_prepare(l, bound);
    return is_changed_by(l, bound, targets) ? lower_save(l, space, bound, NULL, NULL) : bound;
}

static void lower_forall(struct lowerer *l, const struct level *outer, const struct stmt *forall)
{
    const GPtrArray *targets = targets_in(l, forall);
    const struct expr *mask = forall->exprs[0];
    const struct level *space = outer;
    const struct cursor outside = l->at;

    for (int i = forall->n_exprs - 4; i > 0; i -= 4) {
        struct level *level = ARENA_NEW(l->arena, struct level, 1);

        level->outer = space;
        level->index = forall->exprs[i]->symbol;
        level->range.first = fixed_bound(l, outer, forall->exprs[i + 1], targets);
        level->range.last = fixed_bound(l, outer, forall->exprs[i + 2], targets);
        level->range.step = fixed_bound(l, outer, forall->exprs[i + 3], targets);
        level->directive = forall->independent;
        space = level;
    }
    if (mask) {
        struct level *level = ARENA_NEW(l->arena, struct level, 1);
        const bool is_lost = !is_single_assignment(forall) && is_changed_by(l, mask, targets);

        level->outer = space;
        level->condition = is_lost ? lower_save(l, space, mask, targets->pdata[0], NULL) : mask;
        space = level;
    }
    FOR_EACH (const struct stmt, stmt, forall->body)
        lower_masked(l, space, stmt);
    l->at = outside;
}

void lower_masked(struct lowerer *l, const struct level *space, const struct stmt *stmt)
{
    l->span = stmt->span;
    if (stmt->kind == STMT_FORALL)
        lower_forall(l, space, stmt);
    else if (stmt->kind == STMT_WHERE)
        lower_where(l, space, stmt, NULL);
    else
        lower_assign(l, space, lower_assignment_of(stmt));
}
