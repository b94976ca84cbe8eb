/* How an irregular nest treats each mapped array, and whether its iterations are independent. */
#include "cp/irregular.h"

#include "cp/unit.h"
#include "hpf/ir/walk.h"
#include "sets/cover.h"
#include "sets/members.h"
#include "sets/reduction.h"

/* The bounds of the outer loop are computed before the nest starts. */
static bool is_inside(const struct nest *nest, const struct access *access)
{
    return access->scope != nest->root;
}

struct indirect *irregular_indirect_of(const struct irregular *irregular,
                                       const struct access *access)
{
    if (is_inside(irregular->nest, access) &&
        !g_hash_table_contains(irregular->aligned_of, access->ref))
        FOR_EACH (struct indirect, indirect, irregular->indirects)
            if (indirect->variable == access->variable)
                return indirect;
    return NULL;
}

/* ---- Aligned references ---- */

static void add_aligned(const struct irregular *irregular, const struct access *access,
                        const struct alignment *alignment)
{
    struct aligned *found = NULL;

    FOR_EACH (struct aligned, aligned, irregular->aligned)
        if (aligned->array == access->symbol &&
            alignments_equal(&aligned->alignment, alignment, irregular->rank))
            found = aligned;
    if (!found) {
        found = ARENA_NEW(irregular->nest->sets->arena, struct aligned, 1);
        *found = (struct aligned){access->symbol, *alignment, false};
        g_ptr_array_add(irregular->aligned, found);
    }
    found->is_written = found->is_written || access->is_write;
    g_hash_table_insert(irregular->aligned_of, (void *)access->ref, found);
}

static bool touch_other_parts(const struct access *a, const struct access *b)
{
    const int64_t of_a = access_component(a), of_b = access_component(b);

    return (of_a >= 0 && of_b >= 0 && of_a != of_b) || !(members_of(a) & members_of(b));
}

/* Other points write other elements, so only the loops that one point runs can carry a value. */
bool irregular_may_see_write(const struct irregular *irregular, const struct access *read)
{
    FOR_EACH (const struct access, write, read->variable->accesses) {
        if (!write->is_write || touch_other_parts(write, read))
            continue;
        if (write->index < read->index)
            return true;
        for (const struct scope *scope = scope_common(write->scope, read->scope); scope->parent;
             scope = scope->parent)
            if (scope->kind != SCOPE_BRANCH && !irregular_is_grid_loop(irregular, scope))
                return true;
    }
    return false;
}

static bool lies_at(const struct irregular *irregular, const struct access *access,
                    const struct alignment *place)
{
    struct alignment alignment;

    return irregular_align(irregular, access, &alignment) &&
           alignments_equal(place, &alignment, irregular->rank);
}

/* An array that is written can be aligned at one place only. Reads elsewhere get copies, so they
 * must not depend on the writes.
 */
static bool may_be_aligned(const struct irregular *irregular, const struct variable *variable,
                           struct alignment *place)
{
    struct alignment alignment;

    FOR_EACH (const struct access, write, variable->accesses)
        if (write->is_write && !irregular_align(irregular, write, place))
            return false;
    FOR_EACH (const struct access, access, variable->accesses) {
        if (!is_inside(irregular->nest, access))
            continue;
        if (!scope_contains(irregular->inner, access->scope) &&
            irregular_align(irregular, access, &alignment))
            return false;
        if (variable->is_written && !lies_at(irregular, access, place) &&
            (access->is_write || irregular_may_see_write(irregular, access)))
            return false;
    }
    return true;
}

/* ---- Dependences ---- */

static bool is_certain(const struct access *access)
{
    for (const struct scope *scope = access->scope; scope; scope = scope->parent)
        if (!scope->is_affine)
            return false;
    return !access->is_opaque;
}

/* Decide whether
 *
 *     { i -> j : i precedes j, they differ in a grid loop, and a[i] and b[j] are one element }
 *
 * has members. INDEPENDENT is believed unless the sets are exact.
 */
static bool may_meet(const struct irregular *irregular, const struct access *a,
                     const struct access *b)
{
    bool is_exact = is_certain(a) && is_certain(b);
    isl_map *of_a = nest_elements(irregular->nest, a, 0, &is_exact);
    isl_map *of_b = nest_elements(irregular->nest, b, 0, &is_exact);
    const bool trusts = !is_exact && !cover_is_shared_new(irregular->nest, a->symbol);
    isl_map *meets = isl_map_intersect(
        isl_map_apply_range(of_a, isl_map_reverse(of_b)),
        nest_precedes(a->scope, b->scope, (struct precedence){0, a->index < b->index, trusts}));
    isl_map *together = isl_map_copy(meets);
    const bool are_inside =
        scope_contains(irregular->inner, a->scope) && scope_contains(irregular->inner, b->scope);

    for (int g = 0; are_inside && g < irregular->rank; g++) {
        const int d = irregular->loops[g]->depth - 1;

        together = isl_map_equate(together, isl_dim_in, d, isl_dim_out, d);
    }

    const isl_bool is_safe =
        are_inside ? isl_map_is_subset(meets, together) : isl_map_is_empty(meets);

    isl_map_free(meets);
    isl_map_free(together);
    return is_safe != isl_bool_true;
}

static gboolean is_like(const struct access *a, const struct access *b)
{
    return a->scope == b->scope && a->is_write == b->is_write && expr_equal(a->ref, b->ref) &&
           members_of(a) == members_of(b);
}

static bool has_dependence(const struct irregular *irregular, const struct variable *variable)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();

    FOR_EACH (struct access, access, variable->accesses)
        if (is_inside(irregular->nest, access) &&
            !g_ptr_array_find_with_equal_func(distinct, access, (GEqualFunc)is_like, NULL))
            g_ptr_array_add(distinct, access);
    FOR_EACH (const struct access, a, distinct)
        FOR_EACH (const struct access, b, distinct)
            if ((a->is_write || b->is_write) && !touch_other_parts(a, b) &&
                may_meet(irregular, a, b))
                return true;
    return false;
}

/* ---- Indirect arrays ---- */

static bool is_only_stored(const struct variable *variable)
{
    FOR_EACH (const struct access, access, variable->accesses)
        if (!access->is_write || access->is_opaque)
            return false;
    return true;
}

/* Whether the iterations can be numbered in their order before the nest starts. */
static bool has_numbered_iterations(const struct irregular *irregular)
{
    const struct nest *nest = irregular->nest;

    for (const struct scope *scope = irregular->inner; scope != nest->root; scope = scope->parent)
        if (scope->kind == SCOPE_DO ? !irregular_can_share(nest, scope)
                                    : scope->kind == SCOPE_JUMPS)
            return false;
    return true;
}

static bool is_declared_reduction(const struct nest *nest, const struct symbol *array)
{
    FOR_EACH (const struct scope, scope, nest->scopes)
        if (scope->kind == SCOPE_DO && scope->stmt->independent)
            FOR_EACH (const struct reduction_clause, clause, scope->stmt->independent->reductions)
                if (clause->variable == array)
                    return true;
    return false;
}

/* With "has_place", all writes are aligned. */
static bool choose_treatment(const struct irregular *irregular, struct indirect *indirect,
                             bool has_place)
{
    struct variable *variable = indirect->variable;
    const char *name = variable->symbol->name;

    if (irregular->nest->is_serial) {
        indirect->treatment = TREAT_STORE;
        return is_only_stored(variable);
    }
    if (!variable->is_written)
        indirect->treatment = TREAT_GATHER;
    else if (!has_place &&
             (reduction_recognise(variable) || members_accumulate(variable, &indirect->number)))
        indirect->treatment =
            reduction_needs_tally(irregular->nest->program, variable->op, indirect->number)
                ? TREAT_TALLY
                : TREAT_ACCUMULATE;
    else if (is_declared_reduction(irregular->nest, variable->symbol))
        return nest_refuse(irregular->nest, "the updates of '%s' are not those of one reduction",
                           name);
    else if (!has_dependence(irregular, variable))
        indirect->treatment = has_place                  ? TREAT_GATHER
                              : is_only_stored(variable) ? TREAT_STORE
                                                         : TREAT_UPDATE;
    else if (is_only_stored(variable) && has_numbered_iterations(irregular))
        indirect->treatment = TREAT_STORE_IN_ORDER;
    else
        return nest_refuse(irregular->nest,
                           "one iteration may use an element of '%s' that another sets", name);
    return indirect->treatment != TREAT_TALLY ||
           reduction_may_reorder(irregular->nest, variable, indirect->number);
}

static bool treat_array(const struct irregular *irregular, struct variable *variable)
{
    struct alignment place, alignment;
    const bool may_align = may_be_aligned(irregular, variable, &place);
    bool is_indirect = false;

    FOR_EACH (const struct access, access, variable->accesses) {
        if (!is_inside(irregular->nest, access))
            continue;
        if (may_align && irregular_align(irregular, access, &alignment) &&
            (!variable->is_written || lies_at(irregular, access, &place)))
            add_aligned(irregular, access, &alignment);
        else
            is_indirect = true;
    }
    if (!is_indirect)
        return true;

    struct indirect *indirect = ARENA_NEW(irregular->nest->sets->arena, struct indirect, 1);

    *indirect = (struct indirect){.variable = variable, .number = variable->symbol->type};
    g_ptr_array_add(irregular->indirects, indirect);
    return choose_treatment(irregular, indirect, may_align);
}

bool irregular_treat_arrays(struct irregular *irregular)
{
    FOR_EACH (struct variable, variable, irregular->nest->variables) {
        if (variable->role == ROLE_MERGED && has_dependence(irregular, variable))
            return nest_refuse(irregular->nest,
                               "'%s' is not distributed, and an element that one iteration sets "
                               "may be used by another",
                               variable->symbol->name);
        if (variable->role == ROLE_MAPPED && !treat_array(irregular, variable))
            return false;
    }
    return true;
}
