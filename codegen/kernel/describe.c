/* A group as the struct rt_group that the runtime schedules. */
#include "codegen/kernel/describe.h"

#include "codegen/kernel/box.h"
#include "codegen/kernel/workload.h"
#include "hpf/support/options.h"
#include "sets/domain.h"

#include <inttypes.h>

struct describer {
    struct emitter *emitter;
    struct arena *arena;
    struct c_block *block;
    const struct region *region;
    const struct group *group;
    GHashTable *boxes;     /* isl_set -> the name of its struct rt_box */
    GPtrArray *parameters; /* of the windows */
};

static const struct c_expr *bits(const struct describer *d, uint64_t value)
{
    return c_name(d->arena, arena_printf(d->arena, "%#" PRIx64, value));
}

static const struct c_expr *per_axis(const struct describer *d, const int *values)
{
    struct c_expr *list = c_braces(d->arena, NULL);

    for (int g = 0; g < d->region->grid.rank; g++)
        c_item(list, c_int(d->arena, values[g]));
    return list;
}

static const struct c_expr *values(const struct describer *d, const char *type, int n,
                                   const struct expr *const *exprs)
{
    struct c_expr *list = c_braces(d->arena, type);

    for (int e = 0; e < n; e++)
        c_item(list, emit_expr(d->emitter, d->block, exprs[e]));
    return list;
}

static const struct c_expr *describe_box(const struct describer *d, const struct box *box)
{
    const int rank = d->region->grid.rank;

    return c_list(d->arena, NULL,
                  C_LIST(values(d, NULL, rank, box->lower), values(d, NULL, rank, box->upper)));
}

static void describe_alignment(const struct describer *d, struct c_expr *fields,
                               const struct alignment *alignment)
{
    const struct expr *offsets[MAX_RANK] = {0};
    bool has_offset = false;

    for (int g = 0; g < d->region->grid.rank; g++) {
        offsets[g] = linear_expr(d->arena, &alignment->offset[g]);
        has_offset = has_offset || !linear_equal(&alignment->offset[g], &(struct linear){0});
    }
    c_field(fields, "axis", per_axis(d, alignment->axis));
    if (has_offset)
        c_field(fields, "offset", values(d, NULL, d->region->grid.rank, offsets));
}

static bool is_in_chain(const struct describer *d)
{
    const GPtrArray *groups = d->region->groups;
    guint position = 0;

    g_ptr_array_find((GPtrArray *)groups, d->group, &position);
    return d->region->steps || d->group->is_chained ||
           (position + 1 < groups->len &&
            ((struct group *)groups->pdata[position + 1])->is_chained);
}

static const struct c_expr *describe_readers(const struct describer *d,
                                             const struct operand *window)
{
    const struct plan *plan = d->region->plan;
    const struct box box = box_of_domain(
        plan, domain_intern(plan->sets, isl_map_domain(isl_map_copy(window->window))));

    return describe_box(d, &box);
}

static const struct c_expr *describe_operand(const struct describer *d,
                                             const struct operand *operand)
{
    static const char *const kinds[] = {[OPERAND_ALIGNED] = "RT_ALIGNED",
                                        [OPERAND_WINDOW] = "RT_WINDOW",
                                        [OPERAND_SCRATCH] = "RT_SCRATCH"};
    struct c_expr *fields = c_braces(d->arena, NULL);

    c_field(fields, "kind", c_name(d->arena, kinds[operand->kind]));
    if (operand->array)
        c_field(fields, "array", emit_mapped(d->emitter, operand->array));
    if (operand->reads)
        c_field(fields, "reads", bits(d, operand->reads));
    if (operand->writes)
        c_field(fields, "writes", bits(d, operand->writes));
    if (operand->kind == OPERAND_ALIGNED) {
        describe_alignment(d, fields, operand->alignment);
        if (d->group->is_staged && (operand->reads || operand->writes))
            c_field(fields, "is_staged", c_name(d->arena, "true"));
        if (d->group->is_staged && operand->reads && !operand->writes && operand->last_kernel == 0)
            c_field(fields, "is_brief", c_name(d->arena, "true"));
    } else if (operand->kind == OPERAND_WINDOW) {
        c_field(fields, "window",
                c_name(d->arena, describe_window(d->emitter, d->region, operand, d->parameters)));
        if (is_in_chain(d))
            c_field(fields, "readers", describe_readers(d, operand));
    } else {
        c_field(fields, "element_size", c_sizeof(d->arena, emit_type(d->emitter, operand->type)));
        c_field(fields, "n_fields", c_int(d->arena, operand->fields->len));
        if (operand->is_sparse)
            c_field(fields, "is_sparse", c_name(d->arena, "true"));
    }
    return fields;
}

static const struct c_expr *describe_kernel(const struct describer *d, const struct kernel *kernel)
{
    const struct box box = box_of_kernel(d->region->plan, kernel);

    return c_list(d->arena, NULL, C_LIST(describe_box(d, &box), per_axis(d, kernel->direction.on)));
}

static const struct c_expr *describe_need(const struct describer *d, const struct need *need)
{
    static const char *const timings[] = {[BEFORE_GROUP] = "RT_BEFORE_GROUP",
                                          [BEFORE_KERNEL] = "RT_BEFORE_KERNEL",
                                          [IN_SWEEP] = "RT_IN_SWEEP"};
    const struct c_expr *domain = g_hash_table_lookup(d->boxes, need->domain);

    if (!domain) {
        const struct box box = box_of_domain(d->region->plan, need->domain);

        domain = emit_temporary(d->emitter, d->block, "const struct rt_box", "domain",
                                describe_box(d, &box));
        g_hash_table_insert(d->boxes, need->domain, (void *)domain);
    }
    return c_list(d->arena, NULL,
                  C_LIST(c_int(d->arena, need->operand->index), c_int(d->arena, need->kernel),
                         c_name(d->arena, timings[need->timing]), bits(d, need->components),
                         per_axis(d, need->distance.on), domain));
}

void describe_table(struct c_expr *fields, const char *name, const struct c_expr *table)
{
    if (table->n_args == 0)
        return;
    c_field(fields, arena_printf(table->arena, "n_%s", name), c_int(table->arena, table->n_args));
    c_field(fields, name, table);
}

static void add_disabled(const struct describer *d, struct c_expr *fields)
{
    const struct options *options = d->emitter->program->options;
    const struct {
        bool is_on;
        const char *flag;
    } switches[] = {{options->eliminate, "RT_NO_ELIMINATION"},
                    {options->coalesce, "RT_NO_COALESCE"},
                    {options->direct_buffers, "RT_NO_DIRECT_BUFFERS"},
                    {options->overlap, "RT_NO_OVERLAP"}};
    const struct c_expr *disabled = NULL;

    for (size_t s = 0; s < G_N_ELEMENTS(switches); s++) {
        const struct c_expr *flag = c_name(d->arena, switches[s].flag);

        if (!switches[s].is_on)
            disabled = disabled ? c_binary(C_BIT_OR, disabled, flag) : flag;
    }
    if (disabled)
        c_field(fields, "disabled", disabled);
}

const struct c_expr *describe_group(struct emitter *emitter, struct c_block *block,
                                    const struct region *region, const struct group *group)
{
    struct arena *arena = emitter->arena;
    g_autoptr(GHashTable) boxes = g_hash_table_new(NULL, NULL);
    const struct describer d = {emitter, arena, block, region, group, boxes, arena_list(arena)};
    const struct kernel *first = group->kernels->pdata[0];
    struct c_expr *fields = c_braces(arena, NULL);
    struct c_expr *operands = c_braces(arena, "const struct rt_operand[]");
    struct c_expr *kernels = c_braces(arena, "const struct rt_kernel[]");
    struct c_expr *needs = c_braces(arena, "const struct rt_need[]");

    FOR_EACH (const struct operand, operand, group->traffic->operands)
        c_item(operands, describe_operand(&d, operand));
    FOR_EACH (const struct kernel, kernel, group->kernels)
        c_item(kernels, describe_kernel(&d, kernel));
    FOR_EACH (const struct need, need, group->traffic->needs)
        c_item(needs, describe_need(&d, need));
    c_field(fields, "where", c_text(arena, emit_position(emitter, first->span)));
    c_field(fields, "rank", c_int(arena, region->grid.rank));
    c_field(fields, "lane_axis", c_int(arena, group->lane_axis));
    c_field(fields, "independent_axes", bits(&d, group->independent_axes));
    add_disabled(&d, fields);
    workload_describe(emitter, fields, region, group);
    describe_table(fields, "operands", operands);
    describe_table(fields, "kernels", kernels);
    describe_table(fields, "needs", needs);
    describe_table(fields, "parameters",
                   values(&d, "const int64_t[]", (int)d.parameters->len,
                          (const struct expr **)d.parameters->pdata));
    return emit_temporary(emitter, block, "const struct rt_group", "group", fields);
}
