/* The bounding box of some domains, and the guards that pick a domain out of it. */
#include "codegen/kernel/box.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/domain.h"

enum { MOST_SLANTED_DOMAINS = 4 };

/* The least or greatest bound of the domains. Those that differ by a constant are compared now. */
static const struct expr *outermost(const struct plan *plan, const GPtrArray *domains, int g,
                                    bool is_upper)
{
    g_autoptr(GArray) rivals = g_array_new(FALSE, FALSE, sizeof(struct linear));
    const struct expr *result = NULL;

    FOR_EACH (isl_set, domain, domains) {
        const struct linear bound =
            linear_of(plan->arena, domain_extreme(plan->sets, domain, g, is_upper));
        int64_t difference = 0;
        guint r = 0;

        while (r < rivals->len &&
               !linear_differ_by_constant(&bound, &g_array_index(rivals, struct linear, r),
                                          &difference))
            r++;
        if (r == rivals->len)
            g_array_append_val(rivals, bound);
        else if ((difference > 0) == is_upper)
            g_array_index(rivals, struct linear, r) = bound;
    }
    for (guint r = 0; r < rivals->len; r++) {
        const struct expr *bound =
            linear_expr(plan->arena, &g_array_index(rivals, struct linear, r));

        result = result ? expr_intrinsic(plan->arena, is_upper ? INTRINSIC_MAX : INTRINSIC_MIN,
                                         TYPE_INT8, 2, (const struct expr *[]){result, bound})
                        : bound;
    }
    return result;
}

static struct box box_of_domains(const struct plan *plan, const GPtrArray *domains)
{
    g_autoptr(GString) name = g_string_new("box");
    struct box *known = NULL;

    FOR_EACH (isl_set, domain, domains)
        g_string_append_printf(name, "%p", (void *)domain);
    if (domain_recall(plan->sets, name->str, &known))
        return *known;

    struct box box = {.name = arena_printf(plan->arena, "%s", name->str)};

    for (int g = 0; g < isl_set_dim(domains->pdata[0], isl_dim_set); g++) {
        box.lower[g] = outermost(plan, domains, g, false);
        box.upper[g] = outermost(plan, domains, g, true);
    }
    known = domain_remember(plan->sets, box.name, ARENA_NEW(plan->arena, struct box, 1));
    return *known = box;
}

struct box box_of_domain(const struct plan *plan, __isl_keep isl_set *domain)
{
    g_autoptr(GPtrArray) domains = g_ptr_array_new();

    g_ptr_array_add(domains, domain);
    return box_of_domains(plan, domains);
}

static GPtrArray *domains_of(const struct kernel *kernel)
{
    GPtrArray *domains = g_ptr_array_new();

    FOR_EACH (const struct unit, unit, kernel->units)
        if (!g_ptr_array_find(domains, unit->domain, NULL))
            g_ptr_array_add(domains, unit->domain);
    return domains;
}

struct box box_of_kernel(const struct plan *plan, const struct kernel *kernel)
{
    g_autoptr(GPtrArray) domains = domains_of(kernel);

    return box_of_domains(plan, domains);
}

static __isl_keep isl_set *convex_hull(const struct plan *plan, __isl_keep isl_set *domain)
{
    g_autofree char *key = g_strdup_printf("hull%p", (void *)domain);
    isl_set *hull = NULL;

    if (domain_recall(plan->sets, key, &hull))
        return hull;
    hull = isl_set_from_basic_set(isl_set_simple_hull(isl_set_remove_divs(isl_set_copy(domain))));
    return domain_remember(plan->sets, key, domain_intern(plan->sets, hull));
}

struct line box_row(const struct plan *plan, __isl_keep isl_set *convex, int lane_axis)
{
    g_autofree char *key = g_strdup_printf("row%d%p", lane_axis, (void *)convex);
    struct line *row = NULL;

    if (!domain_recall(plan->sets, key, &row)) {
        row = domain_remember(plan->sets, key, ARENA_NEW(plan->arena, struct line, 1));
        *row = bounds_line(plan->sets, convex, plan->point, lane_axis);
    }
    return *row;
}

int box_count_domains(const struct kernel *kernel)
{
    g_autoptr(GPtrArray) domains = domains_of(kernel);

    return (int)domains->len;
}

__isl_keep isl_set *box_core(const struct plan *plan, const struct kernel *kernel)
{
    g_autoptr(GPtrArray) domains = domains_of(kernel);
    unsigned common_planes = ~0U;
    isl_set *core = NULL;

    FOR_EACH (isl_set, domain, domains)
        common_planes &= domain_flat_axes(plan->sets, domain);
    FOR_EACH (isl_set, domain, domains) {
        isl_set *hull = convex_hull(plan, domain);

        if (domain_flat_axes(plan->sets, domain) == common_planes &&
            (!core || domain_meets(plan->sets, core, hull)))
            core = core ? domain_intersect(plan->sets, core, hull) : hull;
    }
    return core;
}

struct line box_slanted_row(const struct plan *plan, const struct kernel *kernel, int lane_axis)
{
    g_autoptr(GPtrArray) domains = domains_of(kernel);
    isl_set *all = NULL;

    if (domains->len > MOST_SLANTED_DOMAINS)
        return (struct line){0};
    FOR_EACH (isl_set, domain, domains)
        all = domain_union(plan->sets, all, domain);

    const struct line row = box_row(plan, convex_hull(plan, all), lane_axis);

    for (int g = 0; row.first && row.last && g < isl_set_dim(all, isl_dim_set); g++)
        if (expr_mentions(row.first, plan->point[g]) || expr_mentions(row.last, plan->point[g]))
            return row;
    return (struct line){0};
}

/* Return { x : lower <= x <= upper }. A bound that is a choice is one parameter, and tells little.
 */
static __isl_give isl_set *box_set(const struct plan *plan, const struct box *box, int rank)
{
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    const struct affine_space space = {plan->sets, rank, plan->point, varying};
    isl_set *set = isl_set_universe(isl_space_set_alloc(plan->sets->ctx, 0, (unsigned)rank));

    for (int g = 0; g < rank; g++) {
        const struct expr *x = expr_variable(plan->arena, plan->point[g]);

        set = isl_set_intersect(
            set, isl_pw_aff_ge_set(affine_value(&space, x), affine_value(&space, box->lower[g])));
        set = isl_set_intersect(
            set, isl_pw_aff_le_set(affine_value(&space, x), affine_value(&space, box->upper[g])));
    }
    return set;
}

/* With  rows = { x : exists a lane coordinate that puts x in the domain },  the guards are
 *
 *     gist(rows, box)   and   gist(domain, box and rows).
 */
static struct guard find_guard(const struct plan *plan, const struct box *box,
                               __isl_keep isl_set *domain, int lane_axis)
{
    isl_set *context = box_set(plan, box, isl_set_dim(domain, isl_dim_set));
    isl_set *rows = isl_set_coalesce(
        isl_set_eliminate(isl_set_remove_divs_involving_dims(isl_set_copy(domain), isl_dim_set,
                                                             (unsigned)lane_axis, 1),
                          isl_dim_set, (unsigned)lane_axis, 1));
    isl_set *of_row = isl_set_gist(isl_set_copy(rows), isl_set_copy(context));
    isl_set *of_lane = isl_set_gist(isl_set_copy(domain), isl_set_intersect(context, rows));
    const struct guard guard = {bounds_membership(plan->sets, of_row, plan->point),
                                bounds_membership(plan->sets, of_lane, plan->point)};

    isl_set_free(of_row);
    isl_set_free(of_lane);
    return guard;
}

struct guard box_guard(const struct plan *plan, const struct box *box, __isl_keep isl_set *domain,
                       int lane_axis)
{
    g_autofree char *key = g_strdup_printf("guard%d%p%s", lane_axis, (void *)domain, box->name);
    struct guard *guard = NULL;

    if (!domain_recall(plan->sets, key, &guard)) {
        guard = domain_remember(plan->sets, key, ARENA_NEW(plan->arena, struct guard, 1));
        *guard = find_guard(plan, box, domain, lane_axis);
    }
    return *guard;
}
