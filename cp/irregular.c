/* Choosing the home of an irregular nest. */
#include "cp/irregular.h"

#include "cp/merged.h"
#include "cp/place.h"
#include "hpf/ir/walk.h"

bool irregular_is_grid_loop(const struct irregular *irregular, const struct scope *scope)
{
    for (int g = 0; g < irregular->rank; g++)
        if (irregular->loops[g] == scope)
            return true;
    return false;
}

/* Whether the subscript on axis "a" is the loop's index plus something that does not change. */
static bool follows(const struct nest *nest, const struct access *access, int a,
                    const struct scope *loop, struct linear *offset)
{
    struct arena *arena = nest->sets->arena;
    const struct affine_space space = nest_space(nest, access->scope);
    const struct linear subscript = linear_of(arena, access->ref->args[a + 1]);
    const struct linear index = linear_of(arena, loop->stmt->exprs[0]);

    *offset = linear_combine(arena, &subscript, -1, &index);
    for (int t = 0; t < offset->n_terms; t++)
        if (!affine_is_invariant(&space, offset->terms[t].atom))
            return false;
    return !(access->symbol->mapping->component_axes >> a & 1);
}

bool irregular_align(const struct irregular *irregular, const struct access *access,
                     struct alignment *alignment)
{
    unsigned left = place_distributed_axes(access->symbol);

    *alignment = (struct alignment){0};
    for (int g = 0; g < irregular->rank; g++) {
        int a = 0;

        while (a < access->symbol->rank &&
               !follows(irregular->nest, access, a, irregular->loops[g], &alignment->offset[g]))
            a++;
        if (a == access->symbol->rank)
            return false;
        alignment->axis[g] = a;
        left &= ~(1U << a);
    }
    return left == 0;
}

bool irregular_can_share(const struct nest *nest, const struct scope *loop)
{
    const struct affine_space space = nest_space(nest, loop);
    const struct expr *const *header = loop->kind == SCOPE_DO ? loop->stmt->exprs : NULL;

    return header && header[0]->type.base == TYPE_INTEGER && header[3]->kind == EXPR_INTEGER &&
           header[3]->integer != 0 &&
           (loop->parent == nest->root ||
            (affine_is_invariant(&space, header[1]) && affine_is_invariant(&space, header[2])));
}

static bool take_loops_from(struct irregular *irregular, const struct access *home)
{
    const struct nest *nest = irregular->nest;

    for (int a = 0; a < home->symbol->rank; a++) {
        struct scope *loop = home->scope;

        if (!(place_distributed_axes(home->symbol) >> a & 1))
            continue;
        while (loop && !(irregular_can_share(nest, loop) &&
                         follows(nest, home, a, loop, &(struct linear){0})))
            loop = loop->parent;
        if (!loop || irregular_is_grid_loop(irregular, loop))
            return false;
        irregular->loops[irregular->rank++] = loop;
        if (!irregular->inner || scope_contains(irregular->inner, loop))
            irregular->inner = loop;
    }
    return irregular->rank > 0;
}

/* Outside the grid loops every rank runs every statement, so those may only set private variables.
 */
static bool holds_all_effects(const struct irregular *irregular)
{
    /* Stamps do not tell apart the points that run among jumps. */
    for (const struct scope *scope = irregular->inner; scope; scope = scope->parent)
        if (scope->kind == SCOPE_JUMPS && irregular->nest->selections->len > 0)
            return false;
    FOR_EACH (const struct access, access, irregular->nest->accesses) {
        const struct variable *variable = access->variable;
        const bool is_inside = scope_contains(irregular->inner, access->scope);

        if (!access->is_write || variable->role == ROLE_INDEX)
            continue;
        if (variable->role == ROLE_PRIVATE
                ? is_inside && !scope_contains(irregular->inner, variable->level)
                : !is_inside)
            return nest_refuse(irregular->nest, "'%s' at line %d ties its iterations together",
                               variable->symbol->name, access->stmt->span.line);
    }
    return true;
}

/* "home" is NULL to share out the outer loop evenly. */
static struct irregular *try_home(struct nest *nest, const struct access *home, bool is_last_resort)
{
    struct arena *arena = nest->sets->arena;
    struct irregular *irregular = ARENA_NEW(arena, struct irregular, 1);
    struct aligned *anchor = ARENA_NEW(arena, struct aligned, 1);
    struct scope *outer = ((const struct item *)nest->root->items->pdata[0])->body;

    *irregular = (struct irregular){.nest = nest,
                                    .aligned = arena_list(arena),
                                    .aligned_of = arena_table(arena, expr_hash, expr_equal),
                                    .indirects = arena_list(arena)};
    g_ptr_array_add(irregular->aligned, anchor);
    if (home) {
        anchor->array = home->symbol;
        if (!take_loops_from(irregular, home) ||
            !irregular_align(irregular, home, &anchor->alignment))
            return NULL;
    } else if (irregular_can_share(nest, outer)) {
        irregular->loops[irregular->rank++] = irregular->inner = outer;
    } else {
        return NULL;
    }
    if (nest->is_serial && irregular->inner != outer)
        return NULL;
    if (!is_last_resort && !(home && irregular_is_grid_loop(irregular, outer)) &&
        !irregular_has_scattered_access(nest))
        return NULL;
    return holds_all_effects(irregular) && irregular_treat_arrays(irregular) ? irregular : NULL;
}

/* The fewer accesses are indirect the better, and writes most of all. */
static int cost_of(const struct irregular *irregular)
{
    int cost = 0;

    FOR_EACH (const struct access, access, irregular->nest->accesses)
        if (irregular_indirect_of(irregular, access))
            cost += access->is_write ? 2 : 1;
    return cost;
}

static struct irregular *choose_home(struct nest *nest, bool is_last_resort)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(expr_hash, expr_equal);
    struct irregular *best = NULL;

    for (int is_write = 1; is_write >= 0; is_write--) {
        FOR_EACH (const struct access, access, nest->accesses) {
            if (!access->symbol->mapping || access->is_write != is_write ||
                access->scope == nest->root || !g_hash_table_add(tried, (void *)access->ref))
                continue;

            struct irregular *irregular = try_home(nest, access, is_last_resort);

            if (irregular && (!best || cost_of(irregular) < cost_of(best)))
                best = irregular;
        }
    }
    return best ? best : try_home(nest, NULL, is_last_resort);
}

static bool has_only_plain_uses(struct nest *nest)
{
    FOR_EACH (const struct access, access, nest->accesses) {
        const struct symbol *symbol = access->symbol;

        if (symbol->mapping && (access->ref->kind != EXPR_INDEX ||
                                (symbol->type.base == TYPE_CHARACTER && !symbol->type.length)))
            return nest_refuse(nest, "line %d uses more than an element of '%s'",
                               access->stmt->span.line, symbol->name);
        if (g_ptr_array_find(nest->locals, symbol, NULL) &&
            (symbol->mapping || !nest_has_fixed_size(nest, symbol)))
            return nest_refuse(nest, "the size of '%s' changes", symbol->name);
    }
    return true;
}

struct band *irregular_band(struct plan *plan, struct nest *nest, bool is_last_resort)
{
    struct irregular *irregular =
        has_only_plain_uses(nest) ? choose_home(nest, is_last_resort) : NULL;
    GPtrArray *merged = irregular ? merged_sections(nest) : NULL;

    if (!merged)
        return NULL;

    struct arena *arena = plan->arena;
    const struct aligned *home = irregular->aligned->pdata[0];
    struct band *band = ARENA_NEW(arena, struct band, 1);

    nest->obstacle = NULL;
    *band = (struct band){.nest = nest,
                          .grid = {.rank = irregular->rank,
                                   .anchor = home->array ? home->array : place_choose_anchor(nest),
                                   .alignment = home->alignment},
                          .units = arena_list(arena),
                          .edges = arena_list(arena),
                          .kernels = arena_list(arena),
                          .fields = arena_list(arena),
                          .merged = merged,
                          .irregular = irregular};
    return band;
}
