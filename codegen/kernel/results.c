/* The calls of rt/reduce.h and rt/merge.h around a region. */
#include "codegen/kernel/results.h"

#include "codegen/kernel/tally.h"
#include "cp/steps.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/members.h"
#include "sets/selection.h"

const struct c_expr *results_describe_reduction(enum reduction_op op, struct type type,
                                                const struct c_expr *data,
                                                const struct c_expr *count)
{
    static const char *const ops[] = {
        [REDUCE_SUM] = "RT_SUM", [REDUCE_PRODUCT] = "RT_PRODUCT", [REDUCE_MAX] = "RT_MAX",
        [REDUCE_MIN] = "RT_MIN", [REDUCE_AND] = "RT_AND",         [REDUCE_OR] = "RT_OR",
        [REDUCE_EQV] = "RT_EQV", [REDUCE_NEQV] = "RT_NEQV",       [REDUCE_IAND] = "RT_IAND",
        [REDUCE_IOR] = "RT_IOR", [REDUCE_IEOR] = "RT_IEOR"};
    static const char *const numbers[] = {[TYPE_INTEGER] = "RT_INTEGER",
                                          [TYPE_REAL] = "RT_REAL",
                                          [TYPE_COMPLEX] = "RT_COMPLEX",
                                          [TYPE_LOGICAL] = "RT_LOGICAL"};
    struct arena *arena = data->arena;

    return c_list(arena, NULL,
                  C_LIST(data, count, c_name(arena, numbers[type.base]), c_int(arena, type.kind),
                         c_name(arena, ops[op])));
}

const struct c_expr *results_describe_whole(struct emitter *emitter, struct c_block *block,
                                            enum reduction_op op, const struct expr *whole)
{
    return results_describe_reduction(op, whole->type, emit_data(emitter, block, whole, block),
                                      emit_element_count(emitter, block, whole));
}

const struct expr *results_whole(const struct region *region, const struct variable *reduction)
{
    struct arena *arena = region->plan->arena;
    const struct expr *total = expr_variable(arena, reduction->symbol);

    return expr_variable(arena, expr_base(steps_resolve(arena, region->steps, total)));
}

static void emit_reductions(struct emitter *emitter, const struct region *region,
                            struct c_block *block, struct c_block *after)
{
    struct arena *arena = emitter->arena;
    struct c_expr *list = c_braces(arena, NULL);

    FOR_EACH (const struct variable, variable, region->reductions)
        if (!variable->selection && !tally_is_needed(region, variable))
            c_item(list, results_describe_whole(emitter, block, variable->op,
                                                results_whole(region, variable)));
    if (list->n_args == 0)
        return;

    const struct c_expr *count = c_int(arena, list->n_args);
    const struct c_expr *reductions =
        c_declare_array(block, "const struct rt_reduction", emit_fresh(emitter, "reductions"),
                        c_name(arena, ""), list);

    c_evaluate(block, c_call(arena, "rt_reduce_begin", reductions, count));
    c_evaluate(after, c_call(arena, "rt_reduce_end", reductions, count));
}

static void emit_selection(struct emitter *emitter, const struct selection *selection,
                           struct c_block *after)
{
    struct arena *arena = emitter->arena;
    struct c_expr *keys = c_braces(arena, "const long double[]");
    struct c_expr *values = c_braces(arena, "const struct rt_value[]");

    FOR_EACH (struct symbol, symbol, selection->symbols) {
        const struct c_expr *value = emit_expr(emitter, after, expr_variable(arena, symbol));
        const struct c_expr *key = c_cast("long double", value);

        if (symbol_index < selection->n_keys)
            c_item(keys, symbol_index == 0 && selection->is_min ? c_unary(C_NEGATE, key) : key);
        c_item(values,
               c_list(arena, NULL,
                      C_LIST(c_address(value), c_sizeof(arena, emit_type(emitter, symbol->type)))));
    }
    c_evaluate(after, c_call(arena, "rt_select", c_int(arena, keys->n_args), keys,
                             c_int(arena, values->n_args), values));
}

static struct c_block *on_several_ranks(struct c_block *block)
{
    struct arena *arena = block->arena;

    return c_if(block, c_binary(C_GT, c_apply(c_name(arena, "rt_size"), 0, NULL), c_int(arena, 1)))
        ->body;
}

const struct c_expr *results_bytes_of(struct emitter *emitter, struct c_block *block,
                                      const struct expr *section)
{
    return c_multiply(emit_element_count(emitter, block, section),
                      emit_element_size(emitter, block, section));
}

static void emit_merge(struct emitter *emitter, const struct expr *section, struct c_block *before,
                       struct c_block *after)
{
    struct arena *arena = emitter->arena;
    const struct c_expr *snapshot =
        emit_temporary(emitter, before, "void *", "snapshot", c_name(arena, "NULL"));

    for (int is_end = 0; is_end <= 1; is_end++) {
        struct c_block *block = on_several_ranks(is_end ? after : before);
        struct c_block *copy_back = c_block_new(arena);
        const struct c_expr *data = emit_data(emitter, block, section, copy_back);
        const struct c_expr *bytes = results_bytes_of(emitter, block, section);

        if (is_end)
            c_evaluate(block, c_call(arena, "rt_merge_end", snapshot, data, bytes));
        else
            c_assign(block, snapshot, c_call(arena, "rt_merge_begin", data, bytes));
        c_append(block, copy_back);
    }
}

/* Tell the runtime which members of structures stay as they are, so that it keeps its schedules. */
static void emit_confinements(struct emitter *emitter, const struct region *region,
                              struct c_block *before, struct c_block *after)
{
    struct arena *arena = emitter->arena;

    FOR_EACH (const struct band, band, region->bands) {
        FOR_EACH (const struct variable, variable, band->nest->variables) {
            if (variable->role != ROLE_MAPPED || !variable->is_written ||
                !variable->symbol->type.derived)
                continue;

            const struct c_expr *array = emit_mapped(emitter, variable->symbol);

            c_evaluate(before, c_call(arena, "rt_array_begin_changing", array,
                                      c_int(arena, (int64_t)members_written(variable))));
            c_evaluate(after, c_call(arena, "rt_array_end_changing", array));
        }
    }
}

void results_emit(struct emitter *emitter, const struct region *region, struct c_block *before,
                  struct c_block *after)
{
    emit_reductions(emitter, region, before, after);
    tally_emit_region(emitter, region, before, after);
    emit_confinements(emitter, region, before, after);
    FOR_EACH (const struct band, band, region->bands) {
        FOR_EACH (const struct selection, selection, band->nest->selections)
            emit_selection(emitter, selection, after);
        FOR_EACH (const struct expr, section, band->merged)
            emit_merge(emitter, section, before, after);
    }
}
