/* The function that gives the box of a window for any tile:
 *
 *     the bounds of  { x : exists p : tile.lo <= p <= tile.hi, and p -> x in the window }.
 *
 * Any rank can call it for any tile, so owners know what to send without being asked.
 */
#include "codegen/kernel/describe.h"

#include "hpf/ir/build.h"
#include "sets/bounds.h"

struct window_function {
    struct emitter *emitter;
    struct sets *sets;
    struct c_block *body;
};

/* A local of the function, as a parameter of the sets. */
static __isl_give isl_id *local(const struct window_function *f, const char *name,
                                const struct c_expr *value)
{
    struct symbol *symbol = symbol_new(f->emitter->program, name, TYPE_INT8);

    c_declare(f->body, "const int64_t", emit_name(f->emitter, symbol), value);
    return sets_parameter(f->sets, expr_variable(f->emitter->arena, symbol));
}

static const struct c_expr *bound_of(struct arena *arena, const char *box, const char *side,
                                     int axis)
{
    return c_index(c_arrow(c_name(arena, box), side), c_int(arena, axis));
}

static __isl_give isl_map *with_local_parameters(const struct window_function *f,
                                                 __isl_take isl_map *window, GPtrArray *parameters)
{
    struct arena *arena = f->emitter->arena;

    window = isl_map_drop_unused_params(window);
    for (int p = 0; p < isl_map_dim(window, isl_dim_param); p++) {
        isl_id *id = isl_map_get_dim_id(window, isl_dim_param, (unsigned)p);
        guint position = parameters->len;

        if (!g_ptr_array_find(parameters, isl_id_get_user(id), &position))
            g_ptr_array_add(parameters, isl_id_get_user(id));
        window = isl_map_set_dim_id(
            window, isl_dim_param, (unsigned)p,
            local(f, "size", c_index(c_name(arena, "parameters"), c_int(arena, position))));
        isl_id_free(id);
    }
    return window;
}

static __isl_give isl_set *tile_points(const struct window_function *f, int rank)
{
    struct arena *arena = f->emitter->arena;
    isl_set *all = isl_set_universe(isl_space_set_alloc(f->sets->ctx, 0, (unsigned)rank));
    isl_multi_aff *point = isl_multi_aff_identity_on_domain_space(isl_set_get_space(all));
    isl_set *tile = isl_set_copy(all);

    for (int g = 0; g < rank; g++) {
        isl_pw_aff *x = isl_pw_aff_from_aff(isl_multi_aff_get_at(point, g));
        isl_pw_aff *first = isl_pw_aff_param_on_domain_id(
            isl_set_copy(all), local(f, "first", bound_of(arena, "tile", "lo", g)));
        isl_pw_aff *last = isl_pw_aff_param_on_domain_id(
            isl_set_copy(all), local(f, "last", bound_of(arena, "tile", "hi", g)));

        tile = isl_set_intersect(tile, isl_pw_aff_ge_set(isl_pw_aff_copy(x), first));
        tile = isl_set_intersect(tile, isl_pw_aff_le_set(x, last));
    }
    isl_multi_aff_free(point);
    isl_set_free(all);
    return tile;
}

static void assign_bounds(const struct window_function *f, __isl_keep isl_set *elements,
                          const struct symbol *array)
{
    struct arena *arena = f->emitter->arena;
    isl_set *is_read = isl_set_from_params(
        isl_set_coalesce(isl_set_remove_divs(isl_set_params(isl_set_copy(elements)))));
    const struct c_expr *condition =
        emit_expr(f->emitter, f->body, bounds_membership(f->sets, is_read, NULL));
    struct c_stmt *test = c_if(f->body, condition);
    int dim = 0;

    isl_set_free(is_read);
    for (int a = 0; a < array->rank; a++) {
        if (array->mapping->component_axes >> a & 1)
            continue;
        for (int is_upper = 0; is_upper <= 1; is_upper++) {
            const struct expr *bound = bounds_extreme(f->sets, elements, dim, is_upper);
            const struct c_expr *target = bound_of(arena, "box", is_upper ? "hi" : "lo", a);

            c_assign(test->body, target,
                     bound ? emit_expr(f->emitter, test->body, bound)
                           : c_name(arena, is_upper ? "INT64_MAX / 4" : "INT64_MIN / 4"));
            c_assign(test->orelse, target, c_int(arena, !is_upper));
        }
        dim++;
    }
}

const char *describe_window(struct emitter *emitter, const struct region *region,
                            const struct operand *window, GPtrArray *parameters)
{
    struct c_stmt *function = emit_function(
        emitter, "void", arena_printf(emitter->arena, "%s_window", window->array->name));
    const struct window_function f = {emitter, region->plan->sets, function->body};

    c_declare(function->parameters, "const int64_t *", "parameters", NULL);
    c_declare(function->parameters, "const struct rt_box *", "tile", NULL);
    c_declare(function->parameters, "struct rt_box *", "box", NULL);

    isl_map *reads = with_local_parameters(&f, isl_map_copy(window->window), parameters);
    isl_set *elements = isl_set_coalesce(isl_set_apply(tile_points(&f, region->grid.rank), reads));

    assign_bounds(&f, elements, window->array);
    isl_set_free(elements);
    return function->name;
}
