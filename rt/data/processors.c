/* The processor grid with the least cut surface, and generalized multipartitioning (Darte,
 * Mellor-Crummey, Fowler and Chavarria-Miranda).
 */
#include "rt/data/processors.h"

#include "rt/base/box.h"

#include <math.h>
#include <string.h>

/* A cut of the first axis shortens rows and leaves faces that are not contiguous. */
static const double first_axis_weight = 1.25;
/* Ranks that would own nothing cost more than any surface. */
static const double idle_weight = 1e6;
static const double tie_margin = 1e-9;

struct search {
    const struct rt_template *template;
    int n_ranks;
    int count[RT_MAX_RANK], best[RT_MAX_RANK];
    double best_cost;
};

/* The surface, per element, of cutting an axis into "count" parts. */
static double cut_cost(const struct rt_template *template, int axis, int count)
{
    double surface = (count - 1) / (double)rt_larger(template->extent[axis], 1);
    double excess = count / (double)rt_larger(template->blocks[axis], 1) - 1;

    return surface * (axis == 0 ? first_axis_weight : 1) +
           (excess > 0 && !template->is_multi ? idle_weight * excess : 0);
}

/* The part of n_ranks that the counts of the axes before "end", without "skipped", do not cover. */
static int uncovered(const struct search *search, int end, int skipped)
{
    int rest = search->n_ranks;

    for (int a = 0; a < end; a++)
        if (a != skipped)
            rest /= (int)rt_gcd(rest, search->count[a]);
    return rest;
}

/* The least count that completes the others, or 0. Under MULTI, n_ranks must divide the number of
 * tiles in every slab.
 */
static int last_count(const struct search *search, int last)
{
    int count = uncovered(search, last, -1);

    if (!search->template->is_multi)
        return count;
    if (count > 1)
        return 0;
    for (int a = 0; a < last; a++) {
        int factor = uncovered(search, last, a);

        count *= factor / (int)rt_gcd(count, factor);
    }
    return count;
}

/* Smaller counts are tried first and win ties, so later axes are cut first. */
static void search_counts(struct search *search, int axis, double cost)
{
    const struct rt_template *template = search->template;

    if (cost >= search->best_cost * (1 - tie_margin))
        return;
    if (axis == template->rank || axis == RT_MAX_RANK) {
        search->best_cost = cost;
        memcpy(search->best, search->count, sizeof search->best);
        return;
    }

    bool is_last = axis == template->rank - 1;
    int most = is_last              ? last_count(search, axis)
               : template->is_multi ? search->n_ranks
                                    : uncovered(search, axis, -1);

    for (int count = is_last && most ? most : 1; count <= most; count++) {
        if (most % count != 0)
            continue;
        search->count[axis] = count;
        search_counts(search, axis + 1, cost + cut_cost(template, axis, count));
    }
}

static bool fits_as_declared(const struct rt_template *template, int n_ranks)
{
    double product = 1;

    for (int a = 0; a < template->rank; a++)
        product *= (double)template->processors[a];
    return !template->is_multi && product == n_ranks;
}

/* The modular mapping that gives each rank an equal share of every slab, and one neighbour in each
 * direction.
 */
static void multipartition(struct rt_arrangement *arrangement, int rank, int n_ranks)
{
    int rest = n_ranks;

    for (int i = rank - 1; i >= 0; i--) {
        arrangement->radix[i] = (int)rt_gcd(rest, arrangement->count[i]);
        rest /= arrangement->radix[i];
    }
    for (int i = 0; i < rank; i++) {
        int *row = arrangement->weight[i];
        int64_t r = arrangement->radix[i];

        row[0] = row[i] = 1;
        for (int j = i - 1; j > 0; j--) {
            int64_t t = r / rt_gcd(r, arrangement->count[j]);

            for (int k = 0; k < i; k++)
                row[k] -= (int)t * arrangement->weight[j][k];
            r = rt_gcd(t * arrangement->radix[j], r);
        }
    }
    for (int i = 0; i < rank; i++)
        for (int k = 0; k < rank; k++)
            arrangement->weight[i][k] -=
                (int)rt_round_down(arrangement->weight[i][k], arrangement->radix[i]);
}

struct rt_arrangement rt_arrange(const struct rt_template *template, int n_ranks)
{
    struct rt_arrangement arrangement = {0};
    struct search search = {.template = template, .n_ranks = n_ranks, .best_cost = INFINITY};
    bool is_declared = fits_as_declared(template, n_ranks);

    if (!is_declared)
        search_counts(&search, 0, 0);
    for (int a = 0; a < template->rank; a++) {
        arrangement.count[a] = is_declared ? (int)template->processors[a] : search.best[a];
        arrangement.radix[a] = arrangement.count[a];
        arrangement.weight[a][a] = 1;
    }
    if (template->is_multi)
        multipartition(&arrangement, template->rank, n_ranks);
    return arrangement;
}
