/* An irregular nest as a struct rt_irregular, and a loop over the stints that the runtime deals. */
#include "codegen/kernel/irregular.h"

#include "codegen/kernel/describe.h"
#include "codegen/kernel/results.h"
#include "codegen/kernel/team.h"
#include "codegen/kernel/workload.h"
#include "hpf/ir/build.h"
#include "sets/members.h"
#include "sets/selection.h"

struct describer {
    struct emitter *emitter;
    struct arena *arena;
    struct c_block *block;
    const struct region *region;
    const struct irregular *irregular;
    struct limits *limits;
};

static const struct c_expr *value_of(const struct describer *d, const struct expr *expr)
{
    return emit_expr(d->emitter, d->block, expr);
}

static const struct expr *settle(const struct describer *d, const char *name,
                                 const struct expr *value)
{
    if (value->kind == EXPR_INTEGER)
        return expr_convert(d->arena, TYPE_INT8, value);

    struct symbol *symbol = symbol_new(d->emitter->program, name, TYPE_INT8);

    c_declare(d->block, "const int64_t", emit_name(d->emitter, symbol), value_of(d, value));
    return expr_variable(d->arena, symbol);
}

static void settle_limits(const struct describer *d)
{
    const struct nest *nest = d->irregular->nest;

    for (const struct scope *loop = d->irregular->inner; loop->parent; loop = loop->parent) {
        if (!irregular_can_share(nest, loop))
            continue;
        d->limits[loop->id].first = settle(d, "first", loop->stmt->exprs[1]);
        d->limits[loop->id].last = settle(d, "last", loop->stmt->exprs[2]);
    }
}

/* ---- The group ---- */

static const struct c_expr *describe_aligned(const struct describer *d,
                                             const struct aligned *aligned, bool is_used)
{
    struct c_expr *fields = c_braces(d->arena, NULL);
    struct c_expr *axes = c_braces(d->arena, NULL), *offsets = c_braces(d->arena, NULL);

    c_field(fields, "kind", c_name(d->arena, "RT_ALIGNED"));
    if (!aligned->array)
        return fields;
    c_field(fields, "array", emit_mapped(d->emitter, aligned->array));
    if (is_used)
        c_field(fields, "reads", c_name(d->arena, "UINT64_MAX"));
    if (aligned->is_written)
        c_field(fields, "writes", c_name(d->arena, "UINT64_MAX"));
    for (int g = 0; g < d->irregular->rank; g++) {
        c_item(axes, c_int(d->arena, aligned->alignment.axis[g]));
        c_item(offsets, value_of(d, linear_expr(d->arena, &aligned->alignment.offset[g])));
    }
    c_field(fields, "axis", axes);
    c_field(fields, "offset", offsets);
    return fields;
}

static const struct c_expr *describe_domain(const struct describer *d)
{
    struct c_expr *lower = c_braces(d->arena, NULL), *upper = c_braces(d->arena, NULL);
    struct c_expr *kernel = c_braces(d->arena, "const struct rt_kernel");

    for (int g = 0; g < d->irregular->rank; g++) {
        const struct scope *loop = d->irregular->loops[g];
        const bool rises = loop->stmt->exprs[3]->integer > 0;

        c_item(rises ? lower : upper, value_of(d, d->limits[loop->id].first));
        c_item(rises ? upper : lower, value_of(d, d->limits[loop->id].last));
    }
    c_field(kernel, "domain", c_list(d->arena, NULL, C_LIST(lower, upper)));
    return c_address(kernel);
}

static gboolean has_value(void *key G_GNUC_UNUSED, void *value, void *wanted)
{
    return value == wanted;
}

static const struct c_expr *describe_iterations(const struct describer *d)
{
    const struct irregular *irregular = d->irregular;
    struct c_expr *fields = c_braces(d->arena, NULL);
    struct c_expr *operands = c_braces(d->arena, "const struct rt_operand[]");

    FOR_EACH (struct aligned, aligned, irregular->aligned)
        c_item(operands,
               describe_aligned(d, aligned,
                                g_hash_table_find(irregular->aligned_of, has_value, aligned)));
    c_field(fields, "where",
            c_text(d->arena, emit_position(d->emitter, irregular->nest->original->span)));
    c_field(fields, "rank", c_int(d->arena, irregular->rank));
    describe_table(fields, "operands", operands);
    c_field(fields, "n_kernels", c_int(d->arena, 1));
    c_field(fields, "kernels", describe_domain(d));
    workload_describe(d->emitter, fields, d->region, NULL);
    return emit_temporary(d->emitter, d->block, "const struct rt_group", "group", fields);
}

/* ---- The rest ---- */

static const struct c_expr *describe_members(const struct describer *d,
                                             const struct variable *variable)
{
    struct c_expr *members = c_braces(d->arena, "const struct rt_member_bytes[]");
    struct symbol *model = symbol_new(d->emitter->program, "model", variable->symbol->type);
    const struct expr *whole = expr_variable(d->arena, model);
    const uint64_t written = members_written(variable);
    const struct c_expr *start =
        c_cast("char *", c_address(c_declare(d->block, emit_type(d->emitter, model->type),
                                             emit_name(d->emitter, model), NULL)));

    FOR_EACH (struct symbol, component, model->type.derived->components) {
        const struct expr *member = expr_component(d->arena, whole, component);

        if (written & members_bit(component_index))
            c_item(members,
                   c_list(d->arena, NULL,
                          C_LIST(c_subtract(c_cast("char *",
                                                   emit_data(d->emitter, d->block, member, NULL)),
                                            start),
                                 results_bytes_of(d->emitter, d->block, member))));
    }
    return members;
}

static const struct c_expr *describe_indirect(const struct describer *d,
                                              const struct indirect *indirect)
{
    static const char *const treatments[] = {[TREAT_GATHER] = "RT_GATHER",
                                             [TREAT_UPDATE] = "RT_UPDATE",
                                             [TREAT_ACCUMULATE] = "RT_ACCUMULATE",
                                             [TREAT_STORE] = "RT_STORE",
                                             [TREAT_STORE_IN_ORDER] = "RT_STORE_IN_ORDER",
                                             [TREAT_TALLY] = "RT_TALLY"};
    struct c_expr *fields = c_braces(d->arena, NULL);
    const struct c_expr *zero = c_int(d->arena, 0);

    c_item(fields, c_name(d->arena, treatments[indirect->treatment]));
    c_item(fields, emit_mapped(d->emitter, indirect->variable->symbol));
    c_item(fields, c_int(d->arena, (int64_t)indirect->inspectors));
    if (indirect->treatment != TREAT_ACCUMULATE && indirect->treatment != TREAT_TALLY)
        return fields;
    c_item(fields,
           results_describe_reduction(indirect->variable->op, indirect->number, zero, zero));
    if (indirect->variable->symbol->type.derived)
        describe_table(fields, "members", describe_members(d, indirect->variable));
    return fields;
}

static const struct c_expr *describe_input(const struct describer *d, const struct expr *input)
{
    const bool is_plain = input->rank == 0 && input->type.base < TYPE_CHARACTER;

    return c_list(d->arena, NULL,
                  C_LIST(emit_data(d->emitter, d->block, input, NULL),
                         results_bytes_of(d->emitter, d->block, input),
                         c_name(d->arena, is_plain ? "false" : "true")));
}

static void describe_turns(const struct describer *d, struct c_expr *fields)
{
    const struct nest *nest = d->irregular->nest;
    struct c_expr *carried = c_braces(d->arena, "const struct rt_value[]");

    FOR_EACH (const struct variable, variable, nest->variables) {
        const struct expr *whole = expr_variable(d->arena, variable->symbol);

        if (variable->role == ROLE_CARRIED &&
            (selection_of(nest, variable->symbol) ||
             !g_ptr_array_find(nest->locals, variable->symbol, NULL)))
            c_item(carried, c_list(d->arena, NULL,
                                   C_LIST(emit_data(d->emitter, d->block, whole, NULL),
                                          results_bytes_of(d->emitter, d->block, whole))));
    }
    c_field(fields, "direction",
            c_int(d->arena, d->irregular->inner->stmt->exprs[3]->integer > 0 ? 1 : -1));
    describe_table(fields, "carried", carried);
}

static const struct c_expr *describe_loop(const struct describer *d, const struct c_expr *group)
{
    const struct inspection *inspection = d->irregular->inspection;
    struct c_expr *fields = c_braces(d->arena, NULL);
    struct c_expr *indirects = c_braces(d->arena, "const struct rt_indirect[]");
    struct c_expr *inputs = c_braces(d->arena, "const struct rt_input[]");
    struct c_expr *index_arrays = c_braces(d->arena, "const struct rt_index_array[]");

    c_field(
        fields, "site",
        c_address(emit_temporary(d->emitter, d->block, "static struct rt_site *", "site", NULL)));
    c_field(fields, "group", group);
    if (d->irregular->nest->is_serial)
        describe_turns(d, fields);
    if (inspection->scout)
        c_field(fields, "step", c_int(d->arena, d->irregular->inner->stmt->exprs[3]->integer));
    if (inspection->has_hidden_inputs)
        c_field(fields, "has_hidden_inputs", c_name(d->arena, "true"));
    FOR_EACH (const struct indirect, indirect, d->irregular->indirects)
        c_item(indirects, describe_indirect(d, indirect));
    FOR_EACH (const struct expr, input, inspection->inputs)
        c_item(inputs, describe_input(d, input));
    FOR_EACH (const struct index_array, index, inspection->index_arrays)
        c_item(index_arrays, c_list(d->arena, NULL,
                                    C_LIST(emit_mapped(d->emitter, index->array),
                                           c_int(d->arena, (int64_t)index->members))));
    describe_table(fields, "indirects", indirects);
    describe_table(fields, "inputs", inputs);
    describe_table(fields, "index_arrays", index_arrays);
    return emit_temporary(d->emitter, d->block, "const struct rt_irregular", "loop", fields);
}

static bool may_pack(const struct irregular *irregular)
{
    FOR_EACH (const struct indirect, indirect, irregular->indirects)
        if (indirect->inspectors)
            return true;
    return false;
}

struct c_block *irregular_emit_bypass(struct emitter *emitter, struct c_block *block,
                                      const struct stmt *stmt)
{
    struct arena *arena = emitter->arena;
    const struct irregular *irregular = irregular_of(stmt->region);

    if (!irregular)
        return block;
    FOR_EACH (const struct scope, scope, irregular->nest->scopes)
        if (scope->depth > 1 || (scope->stmt && scope->stmt->kind == STMT_LOOP))
            return block;

    const struct expr *const *header = irregular->nest->original->exprs;
    const struct c_expr *habit =
        emit_temporary(emitter, block, "static struct rt_habit", "habit", NULL);
    const struct c_expr *trips =
        c_call(arena, "rt_trips", emit_expr(emitter, block, header[1]),
               emit_expr(emitter, block, header[2]), emit_expr(emitter, block, header[3]));
    struct c_stmt *test =
        c_if(block, c_call(arena, "rt_irregular_bypass", c_address(habit), trips));

    emit_stmts(emitter, test->body, stmt->body);
    return test->orelse;
}

void irregular_emit(struct emitter *emitter, struct c_block *block, const struct region *region)
{
    struct arena *arena = emitter->arena;
    const struct irregular *irregular = irregular_of(region);
    const struct describer d = {
        emitter, arena,     block,
        region,  irregular, ARENA_NEW(arena, struct limits, irregular->nest->scopes->len)};

    settle_limits(&d);

    const struct c_expr *group = c_address(describe_iterations(&d));
    const struct c_expr *run =
        emit_temporary(emitter, block, "struct rt_irregular_run *", "run",
                       c_call(arena, "rt_irregular_begin", c_address(describe_loop(&d, group))));
    const struct team team =
        team_open(emitter, block, region,
                  &(struct dealer){"irregular", "stint", run,
                                   .n_threads = c_call(arena, "rt_group_threads", group)});
    const struct c_expr *stint = team.item;
    struct c_block *cases = c_switch(team.body, c_arrow(stint, "version"));

    stint_emit(emitter, c_scope(c_case(cases, c_name(arena, "RT_PLAIN_EXECUTOR"))), irregular,
               d.limits, stint, NULL, false);
    if (may_pack(irregular))
        stint_emit(emitter, c_scope(c_case(cases, c_name(arena, "RT_PACKED_EXECUTOR"))), irregular,
                   d.limits, stint, NULL, true);
    if (irregular->inspection->scout)
        stint_emit(emitter, c_scope(c_case(cases, c_name(arena, "RT_SCOUT"))), irregular, d.limits,
                   stint, irregular->inspection->scout, true);
    FOR_EACH (const struct inspector, inspector, irregular->inspection->inspectors)
        stint_emit(emitter, c_scope(c_case(cases, c_int(arena, inspector_index + 1))), irregular,
                   d.limits, stint, inspector, true);
    team_close(emitter, &team, region);
}
