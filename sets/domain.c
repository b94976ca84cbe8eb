/* Sets of grid points, interned, with memoised operations. */
#include "sets/domain.h"

#include "hpf/ir/walk.h"
#include "sets/bounds.h"

enum { KEY_SIZE = 160 };

__isl_keep isl_set *domain_intern(struct sets *sets, __isl_take isl_set *set)
{
    set = isl_set_coalesce(isl_set_detect_equalities(isl_set_coalesce(set)));
    set = isl_set_drop_unused_params(isl_set_remove_redundancies(set));
    if (!set)
        return NULL;

    /* Sets that are equal but hash differently cost only a repeated guard. */
    void *hash = GUINT_TO_POINTER(isl_set_get_hash(set));
    GPtrArray *bucket = g_hash_table_lookup(sets->domains, hash);

    FOR_EACH (isl_set, known, bucket) {
        if (isl_set_is_equal(known, set) == isl_bool_true) {
            isl_set_free(set);
            return known;
        }
    }
    if (!bucket)
        g_hash_table_insert(sets->domains, hash, bucket = arena_list(sets->arena));
    g_ptr_array_add(bucket, set);
    return sets_keep_set(sets, set);
}

bool domain_recall(const struct sets *sets, const char *key, void *result)
{
    return g_hash_table_lookup_extended(sets->domain_memos, key, NULL, result);
}

void *domain_remember(struct sets *sets, const char *key, const void *result)
{
    /* An answer that isl gave up on must not outlive the nest that it spoiled. */
    if (isl_ctx_last_error(sets->ctx) == isl_error_none)
        g_hash_table_insert(sets->domain_memos, arena_printf(sets->arena, "%s", key),
                            (void *)result);
    return (void *)result;
}

static __isl_keep isl_set *combine(struct sets *sets, char name,
                                   isl_set *(*operation)(isl_set *, isl_set *),
                                   __isl_keep isl_set *a, __isl_keep isl_set *b)
{
    char key[KEY_SIZE];
    isl_set *result = NULL;

    g_snprintf(key, sizeof key, "%c%p%p", name, (void *)a, (void *)b);
    if (domain_recall(sets, key, &result))
        return result;
    return domain_remember(sets, key,
                           domain_intern(sets, operation(isl_set_copy(a), isl_set_copy(b))));
}

bool domain_is_subset(struct sets *sets, __isl_keep isl_set *a, __isl_keep isl_set *b)
{
    char key[KEY_SIZE];
    void *result = NULL;

    if (!a || a == b)
        return true;
    if (!b)
        return false;
    g_snprintf(key, sizeof key, "<%p%p", (void *)a, (void *)b);
    if (domain_recall(sets, key, &result))
        return result;
    return domain_remember(sets, key, isl_set_is_subset(a, b) == isl_bool_true ? a : NULL);
}

__isl_keep isl_set *domain_union(struct sets *sets, __isl_keep isl_set *a, __isl_keep isl_set *b)
{
    if (domain_is_subset(sets, b, a))
        return a;
    return domain_is_subset(sets, a, b) ? b : combine(sets, '+', isl_set_union, a, b);
}

__isl_keep isl_set *domain_intersect(struct sets *sets, __isl_keep isl_set *a,
                                     __isl_keep isl_set *b)
{
    if (domain_is_subset(sets, a, b))
        return a;
    return domain_is_subset(sets, b, a) ? b : combine(sets, '*', isl_set_intersect, a, b);
}

bool domain_meets(struct sets *sets, __isl_keep isl_set *a, __isl_keep isl_set *b)
{
    return isl_set_is_empty(domain_intersect(sets, a, b)) != isl_bool_true;
}

__isl_give isl_map *domain_translation(isl_ctx *ctx, int rank, int sign, const int *distance)
{
    isl_multi_aff *shift =
        isl_multi_aff_identity(isl_space_alloc(ctx, 0, (unsigned)rank, (unsigned)rank));

    for (int g = 0; g < rank; g++)
        shift = isl_multi_aff_set_at(
            shift, g, isl_aff_add_constant_si(isl_multi_aff_get_at(shift, g), sign * distance[g]));
    return isl_map_from_multi_aff(shift);
}

__isl_keep isl_set *domain_shift(struct sets *sets, __isl_keep isl_set *set, int sign,
                                 const int *distance)
{
    const int rank = isl_set_dim(set, isl_dim_set);
    char key[KEY_SIZE];
    int length = g_snprintf(key, sizeof key, ">%p", (void *)set);
    bool moves = false;
    isl_set *result = NULL;

    for (int g = 0; g < rank; g++) {
        length += g_snprintf(key + length, sizeof key - (size_t)length, " %d", sign * distance[g]);
        moves = moves || distance[g] != 0;
    }
    if (!moves)
        return set;
    if (domain_recall(sets, key, &result))
        return result;
    result = isl_set_apply(isl_set_copy(set), domain_translation(sets->ctx, rank, sign, distance));
    return domain_remember(sets, key, domain_intern(sets, result));
}

const struct expr *domain_extreme(struct sets *sets, __isl_keep isl_set *set, int axis,
                                  bool is_upper)
{
    char key[KEY_SIZE];
    const struct expr *result = NULL;

    g_snprintf(key, sizeof key, "%c%p %d", is_upper ? ']' : '[', (void *)set, axis);
    if (domain_recall(sets, key, (void *)&result))
        return result;
    return domain_remember(sets, key, bounds_extreme(sets, set, axis, is_upper));
}

unsigned domain_flat_axes(struct sets *sets, __isl_keep isl_set *set)
{
    unsigned axes = 0;

    for (int g = 0; g < isl_set_dim(set, isl_dim_set); g++)
        if (expr_equal(domain_extreme(sets, set, g, false), domain_extreme(sets, set, g, true)))
            axes |= 1U << g;
    return axes;
}
