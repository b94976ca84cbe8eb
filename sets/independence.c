/* Values that certainly pass between the iterations of a loop. */
#include "sets/independence.h"

#include "hpf/ir/walk.h"
#include "sets/cover.h"
#include "sets/linear.h"
#include "sets/selection.h"

/* Whether the access is made at every point of its domain, whenever "loop" runs. */
static bool is_certain(const struct access *access, const struct scope *loop)
{
    const struct scope *scope = access->scope;

    while (scope && scope != loop && scope->is_affine)
        scope = scope->parent;
    return scope == loop && !access->is_opaque;
}

static bool carries_scalar(const struct nest *nest, const GPtrArray *accesses,
                           const struct scope *loop)
{
    const struct access *first = accesses->pdata[0];
    bool is_set = false, is_only_updated = true;

    FOR_EACH (const struct access, access, accesses) {
        is_set = is_set || (access->is_write && is_certain(access, loop));
        is_only_updated = is_only_updated && access->stmt->kind == STMT_ASSIGN &&
                          expr_base(access->stmt->exprs[0]) == first->symbol;
    }
    return !first->is_write && is_certain(first, loop) && is_set && !is_only_updated &&
           !selection_of(nest, first->symbol) && !cover_is_new_around(first->scope, first->symbol);
}

/* Whether all subscripts differ by constants, and one with the loop's index by more than 0. */
static bool lie_apart(struct arena *arena, const struct access *a, const struct access *b,
                      const struct symbol *index)
{
    bool is_apart = false;

    for (int s = 1; s < a->ref->n_args; s++) {
        const struct linear of_a = linear_of(arena, a->ref->args[s]);
        const struct linear of_b = linear_of(arena, b->ref->args[s]);
        int64_t difference = 0;

        if (!linear_differ_by_constant(&of_a, &of_b, &difference))
            return false;
        is_apart = is_apart || (difference != 0 && linear_factor(&of_a, index));
    }
    return is_apart;
}

/* Decide whether  { i -> j : "write" at i and "read" at j touch one element, and i and j first
 * differ in "loop" }  has members.
 */
static bool meet_across(const struct nest *nest, const struct access *write,
                        const struct access *read, const struct scope *loop)
{
    const int d = loop->depth - 1;
    bool is_exact = true;
    isl_map *pairs = isl_map_apply_range(nest_elements(nest, write, 0, &is_exact),
                                         isl_map_reverse(nest_elements(nest, read, 0, &is_exact)));

    for (int outer = 0; outer < d; outer++)
        pairs = isl_map_equate(pairs, isl_dim_in, outer, isl_dim_out, outer);
    pairs =
        isl_map_subtract(pairs, isl_map_equate(isl_map_copy(pairs), isl_dim_in, d, isl_dim_out, d));

    const bool exists = is_exact && isl_map_is_empty(pairs) == isl_bool_false;

    isl_map_free(pairs);
    return exists;
}

static const struct access *carried_element(const struct nest *nest, const GPtrArray *accesses,
                                            const struct scope *loop)
{
    FOR_EACH (const struct access, write, accesses)
        FOR_EACH (const struct access, read,
                  write->is_write && is_certain(write, loop) ? accesses : NULL)
            if (!read->is_write && is_certain(read, loop) &&
                lie_apart(nest->sets->arena, write, read, loop->stmt->exprs[0]->symbol) &&
                meet_across(nest, write, read, loop))
                return read;
    return NULL;
}

const struct access *independence_refute(const struct nest *nest, struct scope *loop)
{
    g_autoptr(GHashTable) accesses_of =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) lists = g_ptr_array_new();

    FOR_EACH (struct access, access, nest->accesses) {
        if (!scope_contains(loop, access->scope))
            continue;
        if (!g_hash_table_contains(accesses_of, access->symbol)) {
            g_ptr_array_add(lists, g_ptr_array_new());
            g_hash_table_insert(accesses_of, access->symbol, lists->pdata[lists->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(accesses_of, access->symbol), access);
    }
    FOR_EACH (const GPtrArray, accesses, lists) {
        const struct access *first = accesses->pdata[0];
        const struct access *carried = NULL;

        if (first->symbol->rank == 0)
            carried = carries_scalar(nest, accesses, loop) ? first : NULL;
        else if (first->symbol->mapping && !cover_is_new_around(first->scope, first->symbol))
            carried = carried_element(nest, accesses, loop);
        if (carried)
            return carried;
    }
    return NULL;
}
