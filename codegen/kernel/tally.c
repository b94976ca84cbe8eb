/* The emitter's "tallies" tell, for each symbol whose updates are diverted, where they go. */
#include "codegen/kernel/tally.h"

#include "codegen/kernel/results.h"
#include "codegen/kernel/vector.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/reduction.h"

struct diversion {
    enum reduction_op op;
    bool is_open, is_indirect;
    const struct c_expr *tallied;  /* a struct rt_tallied */
    const struct c_expr *own;      /* the tallies of the first element */
    const struct c_expr *lanes[2]; /* of an accumulator's parts: struct rt_lane_tally; or NULL */
};

static struct diversion *diversion_of(const struct emitter *emitter, const struct symbol *symbol)
{
    return g_hash_table_lookup(emitter->tallies, symbol);
}

static struct diversion *divert(struct emitter *emitter, const struct symbol *symbol,
                                struct diversion model)
{
    struct diversion *diversion = ARENA_NEW(emitter->arena, struct diversion, 1);

    *diversion = model;
    g_hash_table_insert(emitter->tallies, (void *)symbol, diversion);
    return diversion;
}

bool tally_is_needed(const struct region *region, const struct variable *variable)
{
    return variable->role == ROLE_REDUCTION && !variable->selection &&
           reduction_needs_tally(region->plan->program, variable->op, variable->symbol->type);
}

/* ---- Opening and closing ---- */

void tally_emit_region(struct emitter *emitter, const struct region *region, struct c_block *before,
                       struct c_block *after)
{
    struct arena *arena = emitter->arena;
    struct c_expr *items = c_braces(arena, NULL);
    const struct c_expr *list = NULL;

    FOR_EACH (const struct variable, variable, region->reductions) {
        const struct expr *whole = results_whole(region, variable);

        if (!tally_is_needed(region, variable))
            continue;
        list = list ? list : c_name(arena, emit_fresh(emitter, "tallied"));
        divert(emitter, whole->symbol,
               (struct diversion){variable->op,
                                  .tallied = c_index(list, c_int(arena, items->n_args))});
        c_item(items, c_list(arena, NULL,
                             C_LIST(results_describe_whole(emitter, before, variable->op, whole))));
    }
    if (!list)
        return;
    c_declare_array(before, "struct rt_tallied", list->text, c_name(arena, ""), items);
    c_evaluate(before, c_call(arena, "rt_tallied_begin", list, c_int(arena, items->n_args)));
    c_evaluate(after, c_call(arena, "rt_tallied_end", list, c_int(arena, items->n_args)));
}

void tally_enter(struct emitter *emitter, struct c_block *block, const struct region *region)
{
    FOR_EACH (const struct variable, variable, region->reductions) {
        if (!tally_is_needed(region, variable))
            continue;

        struct diversion *diversion =
            diversion_of(emitter, results_whole(region, variable)->symbol);

        diversion->is_open = true;
        diversion->own =
            emit_temporary(emitter, block, "struct rt_tally *const", "tallies",
                           c_call(emitter->arena, "rt_tallied_own", c_address(diversion->tallied)));
    }
}

void tally_leave(struct emitter *emitter, const struct region *region)
{
    FOR_EACH (const struct variable, variable, region->reductions)
        if (tally_is_needed(region, variable))
            diversion_of(emitter, results_whole(region, variable)->symbol)->is_open = false;
}

static int tallies_each(const struct diversion *diversion, struct type type)
{
    return diversion->op == REDUCE_PRODUCT || type.base == TYPE_COMPLEX ? 2 : 1;
}

static const struct c_expr *tallies_of(struct emitter *emitter, struct c_block *block,
                                       const struct expr *element)
{
    const struct diversion *diversion = diversion_of(emitter, expr_base(element));

    if (element->kind == EXPR_VARIABLE)
        return diversion->own;

    const struct c_expr *first =
        c_cast(arena_printf(emitter->arena, "%s *", emit_type(emitter, element->type)),
               c_member(c_member(diversion->tallied, "variable"), "data"));
    const struct c_expr *position =
        c_subtract(c_address(emit_expr(emitter, block, element)), first);

    return c_add(
        diversion->own,
        c_multiply(position, c_int(emitter->arena, tallies_each(diversion, element->type))));
}

void tally_accumulators(struct emitter *emitter, const struct body *body, struct c_block *before,
                        struct c_block *after)
{
    struct arena *arena = emitter->arena;

    FOR_EACH (const struct binding, accumulator, body->accumulators) {
        const struct expr *outer = accumulator->outer;

        if (!tally_takes(emitter, expr_base(outer)))
            continue;

        struct diversion *own =
            divert(emitter, accumulator->local, *diversion_of(emitter, expr_base(outer)));
        const bool has_lanes = body->kernel->is_vector && own->op == REDUCE_SUM;

        own->own = tallies_of(emitter, before, outer);
        for (int part = 0; has_lanes && part < tallies_each(own, outer->type); part++) {
            const struct c_expr *tally = c_offset(own->own, part);

            own->lanes[part] = emit_temporary(emitter, before, "struct rt_lane_tally", "lane_tally",
                                              c_call(arena, "rt_lanes_for", tally));
            c_evaluate(after, c_call(arena, "rt_lanes_flush", tally, own->lanes[part]));
        }
    }
}

void tally_indirect(struct emitter *emitter, const struct symbol *view, enum reduction_op op)
{
    divert(emitter, view, (struct diversion){op, .is_open = true, .is_indirect = true});
}

/* ---- Updates ---- */

bool tally_takes(const struct emitter *emitter, const struct symbol *symbol)
{
    return diversion_of(emitter, symbol) && diversion_of(emitter, symbol)->is_open;
}

const struct expr *tally_term(const struct emitter *emitter, const struct expr *target,
                              const struct expr *value)
{
    if (!tally_takes(emitter, expr_base(target)))
        return NULL;
    return reduction_term(emitter->arena, diversion_of(emitter, expr_base(target))->op, target,
                          value);
}

static bool is_plain_sum(const struct diversion *diversion, struct type type)
{
    return tallies_each(diversion, type) == 1 && type.kind <= (int)sizeof(double);
}

static void take(struct c_block *block, const struct diversion *diversion, struct type type,
                 const struct c_expr *tallies, const struct c_expr *term)
{
    struct arena *arena = block->arena;

    if (is_plain_sum(diversion, type))
        c_evaluate(block, c_call(arena, "rt_tally_add", tallies, term));
    else
        c_evaluate(block,
                   c_call(arena, "rt_tallies_take",
                          c_address(c_member(diversion->tallied, "variable")), tallies, term));
}

static const struct c_expr *offset_in_view(struct emitter *emitter, struct c_block *block,
                                           const struct expr *element)
{
    const struct symbol *view = expr_base(element);
    const struct c_expr *offset = c_int(emitter->arena, 0);

    for (int a = 0; a < view->rank; a++)
        offset = c_add(offset, c_multiply(emit_expr(emitter, block, element->args[a + 1]),
                                          emit_expr(emitter, block, view->strides[a])));
    return offset;
}

void tally_emit(struct emitter *emitter, struct c_block *block, const struct expr *target,
                const struct c_expr *term)
{
    const struct diversion *diversion = diversion_of(emitter, expr_base(target));

    if (diversion->is_indirect && is_plain_sum(diversion, target->type))
        c_evaluate(block, c_call(emitter->arena, "rt_add_term",
                                 c_name(emitter->arena, emit_name(emitter, expr_base(target))),
                                 offset_in_view(emitter, block, target), term,
                                 c_int(emitter->arena, target->type.kind)));
    else if (diversion->is_indirect)
        c_assign(block, emit_expr(emitter, block, target), term);
    else
        take(block, diversion, target->type, tallies_of(emitter, block, target), term);
}

static void add_vector(struct c_block *block, const struct diversion *diversion, struct type type,
                       const struct c_expr *tallies, struct lane_terms terms)
{
    struct arena *arena = block->arena;

    for (int part = 0; part < tallies_each(diversion, type); part++) {
        const struct c_expr *reals =
            type.base == TYPE_COMPLEX ? c_member(terms.vector, part ? "im" : "re") : terms.vector;
        const struct c_expr *on =
            c_call(arena, "rt_select_f64", terms.mask,
                   c_call(arena, "rt_convert", c_name(arena, "rt_vf64"), reals),
                   c_call(arena, "rt_f64", c_int(arena, 0)));
        const struct c_expr *tally = c_offset(tallies, part);

        c_evaluate(block, diversion->lanes[part] ? c_call(arena, "rt_lanes_add", tally,
                                                          c_address(diversion->lanes[part]), on)
                                                 : c_call(arena, "rt_tally_add_vector", tally, on));
    }
}

void tally_emit_lanes(struct emitter *emitter, struct c_block *block, const struct expr *target,
                      struct lane_terms terms)
{
    struct arena *arena = emitter->arena;
    const struct diversion *diversion = diversion_of(emitter, expr_base(target));
    const struct c_expr *tallies = tallies_of(emitter, block, target);
    const int step =
        target->kind == EXPR_INDEX && terms.are_spread ? tallies_each(diversion, target->type) : 0;

    terms.vector =
        emit_temporary(emitter, block, vector_type(emitter, target->type), "terms", terms.vector);
    if (diversion->op == REDUCE_SUM && step == 0) {
        add_vector(block, diversion, target->type, tallies, terms);
        return;
    }

    const struct c_expr *lane = c_name(arena, emit_fresh(emitter, "lane"));

    block = c_for(block, "int", lane->text, c_int(arena, 0),
                  c_binary(C_LT, lane, c_name(arena, "RT_LANES")), c_unary(C_INCREMENT, lane));
    take(c_if(block, c_index(terms.mask, lane))->body, diversion, target->type,
         c_add(tallies, c_multiply(lane, c_int(arena, step))),
         vector_lane(emitter, target->type, terms.vector, lane));
}
