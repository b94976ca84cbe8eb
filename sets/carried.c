/* From a loop to the variables that tie its iterations together. */
#include "sets/carried.h"

#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "sets/cover.h"
#include "sets/reduction.h"

/* The elements that an access touches in each iteration of the outermost loop. */
struct footprint {
    const struct access *access;
    isl_map *elements;
    bool is_exact;
};

static bool repeats(const GArray *footprints, const struct access *access)
{
    for (guint f = footprints->len; f-- > 0;) {
        const struct access *other = g_array_index(footprints, struct footprint, f).access;
        bool is_same = other->scope == access->scope && other->is_write == access->is_write &&
                       other->ref->n_args == access->ref->n_args;

        for (int a = 1; is_same && a < access->ref->n_args; a++)
            is_same = expr_equal(other->ref->args[a], access->ref->args[a]);
        if (is_same)
            return true;
    }
    return false;
}

static GArray *footprints_of(const struct nest *nest, const struct variable *variable)
{
    GArray *footprints = g_array_new(FALSE, FALSE, sizeof(struct footprint));

    FOR_EACH (const struct access, access, variable->accesses) {
        if (repeats(footprints, access))
            continue;

        struct footprint footprint = {access, NULL, !access->is_partial};
        isl_map *elements = nest_elements(nest, access, 0, &footprint.is_exact);

        for (const struct scope *scope = access->scope; scope; scope = scope->parent)
            footprint.is_exact &= scope->is_affine || access->symbol->rank == 0;
        footprint.elements =
            sets_keep_map(nest->sets, isl_map_project_out(elements, isl_dim_in, 1,
                                                          (unsigned)access->scope->depth - 1));
        g_array_append_val(footprints, footprint);
    }
    return footprints;
}

/* Decide whether  { i -> j : i runs before j, and a(i) and b(j) share an element }  has members. */
static bool meet(const struct stmt *loop, const struct footprint *a, const struct footprint *b)
{
    const struct expr *step = loop->exprs[3];
    isl_map *pairs =
        isl_map_apply_range(isl_map_copy(a->elements), isl_map_reverse(isl_map_copy(b->elements)));

    pairs = (step->kind == EXPR_INTEGER && step->integer < 0 ? isl_map_order_gt : isl_map_order_lt)(
        pairs, isl_dim_in, 0, isl_dim_out, 0);

    const bool exists = isl_map_is_empty(pairs) != isl_bool_true;

    isl_map_free(pairs);
    return exists;
}

/* Whether, on some axis, every access has the loop's index and nothing else. This spares isl the
 * thousands of accesses in an unrolled line solve.
 */
static bool follows_index(const struct variable *variable, const struct stmt *loop)
{
    unsigned axes = (1U << variable->symbol->rank) - 1;

    FOR_EACH (const struct access, access, variable->accesses)
        for (int a = 0; a < variable->symbol->rank; a++)
            if (access->ref->kind != EXPR_INDEX ||
                !expr_equal(access->ref->args[a + 1], loop->exprs[0]))
                axes &= ~(1U << a);
    return axes != 0;
}

/* A value that flows between iterations explains most, and a certain dependence more than that. */
static int merit(const struct carried *carried)
{
    if (!carried->from)
        return 0;
    return 1 + 4 * (carried->kind == CARRIED_CERTAIN) + 2 * !carried->to->is_write +
           !carried->from->is_write;
}

static struct carried best_pair(const struct nest *nest, const struct variable *variable)
{
    g_autoptr(GArray) footprints = footprints_of(nest, variable);
    const struct footprint *all = (const struct footprint *)footprints->data;
    struct carried best = {0};

    for (guint a = 0; a < footprints->len; a++) {
        for (guint b = 0; b < footprints->len; b++) {
            const struct carried pair = {all[a].is_exact && all[b].is_exact ? CARRIED_CERTAIN
                                                                            : CARRIED_POSSIBLE,
                                         all[a].access, all[b].access};

            if ((pair.from->is_write || pair.to->is_write) && merit(&pair) > merit(&best) &&
                meet(nest->original, &all[a], &all[b]))
                best = pair;
        }
    }
    return best;
}

/* An array that is only written is a result, whose elements belong to one iteration each. */
static bool is_private(struct coverage *coverage, const struct variable *variable)
{
    bool is_read = false, is_new = true;

    FOR_EACH (const struct access, access, variable->accesses) {
        is_read |= !access->is_write;
        is_new &= cover_is_new_around(access->scope, variable->symbol);
    }
    if (variable->symbol->rank > 0 && (is_new || variable->symbol->mapping || !is_read))
        return is_new;
    return cover_all_reads(coverage, variable);
}

static void add_carried(struct nest *nest, struct coverage *coverage, struct scope *body,
                        GPtrArray *accesses, GPtrArray *found)
{
    struct variable *variable = variable_new(nest->sets->arena, accesses);

    variable->level = body;
    if (!variable->is_written || g_ptr_array_find(nest->locals, variable->symbol, NULL) ||
        follows_index(variable, nest->original) || is_private(coverage, variable))
        return;

    struct carried *carried = ARENA_NEW(nest->sets->arena, struct carried, 1);

    *carried = best_pair(nest, variable);
    if (carried->from && reduction_recognise(variable))
        carried->kind = CARRIED_REDUCTION;
    if (carried->from)
        g_ptr_array_add(found, carried);
}

static GPtrArray *find_in_nest(struct nest *nest)
{
    struct arena *arena = nest->sets->arena;
    g_autoptr(GHashTable) accesses_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    struct coverage *coverage = cover_new(nest);
    GPtrArray *found = arena_list(arena);
    struct scope *body = NULL;

    FOR_EACH (struct access, access, nest->accesses) {
        if (access->scope->depth == 0)
            continue;
        for (body = access->scope; body->parent->depth > 0;)
            body = body->parent;
        if (!g_hash_table_contains(accesses_of, access->symbol))
            g_ptr_array_add(symbols, access->symbol);
        g_ptr_array_add(table_list(arena, accesses_of, access->symbol), access);
    }
    if (!variables_are_visible(nest, symbols))
        return NULL;
    FOR_EACH (const struct symbol, symbol, symbols)
        add_carried(nest, coverage, body, g_hash_table_lookup(accesses_of, symbol), found);
    return found;
}

GPtrArray *carried_find(const struct surroundings *around, const struct stmt *loop,
                        const char **obstacle)
{
    sets_begin_budget(around->sets);

    struct nest *nest = nest_new(around, loop, NEST_PLAIN, NULL);
    GPtrArray *found = nest->obstacle ? NULL : find_in_nest(nest);

    *obstacle = nest->obstacle;
    if (sets_end_budget(around->sets))
        return found;
    *obstacle = "its sets are too complex";
    return NULL;
}
