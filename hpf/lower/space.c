/* Nests over the index space of a FORALL, and temporaries that have a value at each point of it. */
#include "hpf/lower/lowerer.h"

/* ---- Nests ---- */

static void enter_levels(struct lowerer *l, const struct level *level, struct stmt *block,
                         enum loop_order order)
{
    if (!level)
        return;
    enter_levels(l, level->outer, block, order);
    if (!level->index) {
        lower_enter_if(l, lower_prepare(l, level->condition));
        return;
    }

    const struct range range = {lower_prepare(l, level->range.first),
                                lower_prepare(l, level->range.last),
                                lower_prepare(l, level->range.step)};

    g_ptr_array_add(block->locals, level->index);

    struct stmt *loop = lower_enter_do(l, level->index, range, order);

    if (level->directive && loop->independent)
        loop->independent = level->directive;
}

struct draft lower_begin_nest(struct lowerer *l, const struct level *space, enum loop_order order)
{
    struct draft draft = {l->at, NULL};

    draft.block = lower_enter_draft(l);
    enter_levels(l, space, draft.block, order);
    return draft;
}

static struct stmt *only_stmt(const GPtrArray *stmts, enum stmt_kind kind)
{
    struct stmt *stmt = stmts->len == 1 ? stmts->pdata[0] : NULL;

    return stmt && stmt->kind == kind ? stmt : NULL;
}

static bool find_target(struct stmt *stmt, void *target)
{
    if (stmt->kind == STMT_ASSIGN && stmt->exprs[0]->kind == EXPR_INDEX)
        *(const struct expr **)target = stmt->exprs[0];
    return true;
}

/* The first axis of "target" that the loop runs along. */
static int axis_of(const struct stmt *loop, const struct expr *target)
{
    int axis = 1;

    while (axis < target->n_args && !expr_mentions(target->args[axis], loop->exprs[0]->symbol))
        axis++;
    return axis;
}

/* The loop that is all of the body of "loop". Indices declared in between move to "block". */
static struct stmt *inner_loop(struct stmt *block, struct stmt *loop)
{
    const struct stmt *between = only_stmt(loop->body, STMT_BLOCK);

    if (between && only_stmt(between->body, STMT_DO)) {
        g_ptr_array_extend(block->locals, between->locals, NULL, NULL);
        loop->body = between->body;
    }
    return only_stmt(loop->body, STMT_DO);
}

static bool may_interchange(const struct stmt *outer, const struct stmt *inner)
{
    for (int i = 1; i < inner->n_exprs; i++)
        if (expr_mentions(inner->exprs[i], outer->exprs[0]->symbol))
            return false;
    return outer->independent && inner->independent;
}

/* Sort a perfect nest so that the first axis of what it assigns is innermost. */
static void order_loops(struct stmt *block)
{
    const struct expr *target = NULL;
    bool is_sorted = false;

    stmts_walk(block->body, find_target, (void *)&target);
    while (target && !is_sorted) {
        struct stmt *inner = NULL;

        is_sorted = true;
        for (struct stmt *outer = only_stmt(block->body, STMT_DO);
             outer && (inner = inner_loop(block, outer)); outer = inner) {
            if (axis_of(outer, target) < axis_of(inner, target) && may_interchange(outer, inner)) {
                const struct expr **header = outer->exprs;

                outer->exprs = inner->exprs;
                inner->exprs = header;
                is_sorted = false;
            }
        }
    }
}

struct stmt *lower_end_nest(struct lowerer *l, const struct level *space, struct draft draft)
{
    l->at = draft.outside;
    if (!space)
        return draft.block;
    order_loops(draft.block);
    return stmt_copy(l->program, draft.block, NULL, NULL);
}

/* ---- Temporaries ---- */

/* A value that "expr" nowhere in "space" lies beyond. */
static const struct expr *limit(struct lowerer *l, const struct level *space,
                                const struct expr *expr, bool is_upper)
{
    const struct expr *extreme = lower_extreme(l, space, expr, is_upper);

    if (extreme)
        return lower_prepare(l, extreme);
    extreme = lower_variable(l, "limit", expr_integer(l->arena, expr->type, is_upper ? 0 : 1));

    const struct draft draft = lower_begin_nest(l, space, IN_ORDER);

    lower_set(l, extreme,
              (is_upper ? expr_max : expr_min)(l->arena, extreme, lower_prepare(l, expr)));
    lower_emit(l, lower_end_nest(l, space, draft));
    return extreme;
}

static struct range enclosure(struct lowerer *l, const struct level *space, struct range range)
{
    const struct expr *rises = apply(l, range.step, OP_GT, number(l, 0));
    const struct expr *low = expr_merge(l->arena, range.first, range.last, rises);
    const struct expr *high = expr_merge(l->arena, range.last, range.first, rises);

    low = limit(l, space, low, false);
    return (struct range){low, limit(l, space, high, true), number(l, 1)};
}

const struct expr *lower_expanded(struct lowerer *l, const struct level *space, struct type type,
                                  int rank, const struct expr *model)
{
    const struct expr *subscripts[MAX_RANK];
    struct range bounds[MAX_RANK];

    if (type.length)
        type.length = limit(l, space, type.length, true);
    if (rank > 0)
        lower_ranges(l, model, NULL, bounds);

    struct mapping *mapping =
        model && model->rank == rank ? lower_mapping_like(l, model, bounds, space) : NULL;

    for (int axis = 0; axis < rank; axis++) {
        subscripts[axis] =
            expr_range(l->arena, bounds[axis].first, bounds[axis].last, bounds[axis].step);
        bounds[axis] = enclosure(l, space, bounds[axis]);
    }
    for (const struct level *level = space; level; level = level->outer) {
        if (!level->index)
            continue;
        if (rank == MAX_RANK) {
            diag_unsupported(l->program->diags, l->span,
                             "a FORALL that needs a temporary of more than %d dimensions",
                             MAX_RANK);
            break;
        }
        subscripts[rank] = expr_variable(l->arena, level->index);
        bounds[rank++] = enclosure(l, level->outer, level->range);
    }

    const struct expr *temporary = lower_mapped_array(l, "saved", type, rank, bounds, mapping);

    return rank ? expr_index(l->arena, temporary, subscripts) : temporary;
}

const struct expr *lower_save(struct lowerer *l, const struct level *space,
                              const struct expr *value, const struct expr *model,
                              const struct expr *mask)
{
    const struct type type = lower_type(l, value);
    const struct expr *saved = lower_expanded(l, space, type, value->rank, model);

    lower_assign(
        l, space,
        (struct assignment){.target = saved, .value = value, .mask = value->rank ? mask : NULL});
    return type.length ? expr_substring(l->arena, saved, number(l, 1), type.length) : saved;
}
