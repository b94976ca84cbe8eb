/* From a call with mapped actuals to a call of a clone with mapped dummies.
 *
 * A clone depends on which axes are distributed and on the layout. The rest of a mapping counts too
 * if it is constant and the procedure is not recursive. If not, the dummy is the model of a
 * template of its own, and the arrays that are aligned with it find their places at run time.
 */
#include "hpf/opt/clone.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/instance.h"

/* Beyond the first count, clones no longer depend on constants. */
enum { MAX_SPECIAL_CLONES = 4, MAX_CLONES = 64 };

/* How a dummy gets a mapped array. */
struct passage {
    const struct symbol *array; /* NULL if it does not */
    struct mapping place;       /* of the array, as if its lower bounds were zero */
    bool is_constant;
    int model; /* if it is not: the first dummy that lies just as this one */
};

struct request {
    struct program *program;
    struct association *association;
    bool is_general, takes_only_allocatables;
    GString *signature;
    struct passage *passages; /* per dummy */
    const struct expr *test;
};

static bool is_constant(struct mapping *place, int rank)
{
    bool varies = place->is_dynamic || mapping_uses_locals(place, rank);

    for (int axis = 0; axis < rank; axis++)
        varies |= place->axes[axis].template_axis >= 0 &&
                  (place->axes[axis].stride->kind != EXPR_INTEGER ||
                   place->axes[axis].offset->kind != EXPR_INTEGER);
    return !varies;
}

static bool lie_alike(const struct passage *a, const struct passage *b)
{
    bool is_alike = a->array && !a->is_constant && a->array->rank == b->array->rank &&
                    a->place.template == b->place.template && !a->place.is_dynamic &&
                    !b->place.is_dynamic && a->array->shape != SHAPE_DEFERRED;

    for (int axis = 0; is_alike && axis < a->array->rank; axis++) {
        const struct mapping_axis *x = &a->place.axes[axis], *y = &b->place.axes[axis];

        is_alike = x->template_axis == y->template_axis &&
                   (x->template_axis < 0 ||
                    (expr_equal(x->stride, y->stride) && expr_equal(x->offset, y->offset)));
    }
    return is_alike;
}

/* What must hold for the actual to be all of its array, with the dummy's shape; or NULL. */
static const struct expr *wholeness(struct request *request, const struct binding *binding)
{
    struct arena *arena = request->program->arena;
    const struct symbol *dummy = binding->dummy;
    const struct symbol *array = expr_base(binding->actual);
    const struct expr *test = binding->test;

    if (dummy->rank != array->rank || expr_is_intrinsic(binding->present, INTRINSIC_ALLOCATED) ||
        (dummy->attributes & ATTR_VOLATILE))
        return NULL;
    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *holds[] = {
            expr_binary(arena, OP_EQ, binding->step[axis], expr_int4(arena, 1)),
            expr_binary(arena, OP_EQ, binding->first[axis],
                        expr_lower_bound(arena, binding->actual, axis)),
            expr_binary(arena, OP_EQ, binding->last[axis],
                        expr_upper_bound(arena, binding->actual, axis))};
        bool is_component = array->mapping->component_axes >> axis & 1;

        if (holds[0]->kind != EXPR_LOGICAL || binding->first[axis]->kind == EXPR_OPERATOR ||
            (is_component && dummy->lower[axis]->kind != EXPR_INTEGER) ||
            (is_component && axis + 1 == array->rank && dummy->upper[axis] &&
             symbol_constant_extent(dummy, axis) != symbol_constant_extent(array, axis)))
            return NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(holds); i++)
            test = expr_binary(arena, OP_AND, test, holds[i]);
    }
    return test->kind == EXPR_LOGICAL && !test->integer ? NULL : test;
}

static bool is_allocatable(const struct symbol *symbol)
{
    return symbol->attributes & ATTR_ALLOCATABLE;
}

static void sign(struct request *request, int position)
{
    const struct passage *passage = &request->passages[position];
    const struct mapping *place = &passage->place;
    GString *signature = request->signature;

    g_string_append_printf(signature, "; %d as %d on %p %d", position, passage->model,
                           passage->is_constant ? (const void *)place->template : NULL,
                           place->is_dynamic);
    for (int axis = 0; axis < passage->array->rank; axis++) {
        const struct mapping_axis *own = &place->axes[axis];

        g_string_append_printf(signature, " axis %d", mapping_distributes(place, axis));
        if (is_allocatable(request->association->bindings[position].dummy))
            g_string_append_printf(signature, " format %d", mapping_format(place, axis));
        if (place->component_axes >> axis & 1)
            g_string_append_printf(signature, " of %" G_GINT64_FORMAT ":%" G_GINT64_FORMAT,
                                   passage->array->lower[axis]->integer,
                                   passage->array->upper[axis]->integer);
        if (passage->is_constant && own->template_axis >= 0)
            g_string_append_printf(signature, " %d at %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                   own->template_axis, own->stride->integer, own->offset->integer);
    }
}

static void describe(struct request *request, int position)
{
    struct arena *arena = request->program->arena;
    const struct binding *binding = &request->association->bindings[position];
    const struct expr *actual = binding->actual;
    struct passage *passage = &request->passages[position];
    bool is_held = binding->kind == BIND_DIRECT && is_allocatable(binding->dummy);

    if (((binding->kind != BIND_BY_AXIS || request->takes_only_allocatables) && !is_held) ||
        actual->kind != EXPR_VARIABLE || !actual->symbol->mapping ||
        (binding->dummy->mapping && binding->dummy->mapping->is_fixed))
        return;

    const struct expr *test = is_held ? binding->test : wholeness(request, binding);

    if (!test)
        return;
    request->test = expr_binary(arena, OP_AND, request->test, test);
    *passage = (struct passage){actual->symbol, *actual->symbol->mapping, false, position};
    for (int axis = 0; axis < actual->rank; axis++) {
        struct mapping_axis *own = &passage->place.axes[axis];

        if (own->template_axis >= 0)
            own->offset = expr_binary(arena, OP_ADD, own->offset,
                                      expr_binary(arena, OP_MULTIPLY, own->stride,
                                                  expr_lower_bound(arena, actual, axis)));
    }
    passage->is_constant =
        !request->is_general && !is_held && is_constant(&passage->place, actual->rank);
    for (int other = position - 1; other >= 0 && !passage->is_constant && !is_held; other--)
        if (lie_alike(&request->passages[other], passage))
            passage->model = request->passages[other].model;
    sign(request, position);
}

static struct mapping place_of_dummy(const struct request *request, const struct procedure *clone,
                                     int position)
{
    struct arena *arena = request->program->arena;
    const struct passage *passage = &request->passages[position];
    struct symbol *dummy = clone->dummies->pdata[position];
    const struct symbol *model = clone->dummies->pdata[passage->model];
    struct mapping place = passage->place;

    if (!passage->is_constant) {
        place = mapping_with_formats(arena, dummy, &passage->place);
        place.component_axes = passage->place.component_axes;
        place.is_dynamic = passage->place.is_dynamic;
    }
    if (model != dummy)
        place.template = model->mapping->template;
    for (int axis = 0; axis < dummy->rank && (passage->is_constant || model != dummy); axis++) {
        struct mapping_axis *own = &place.axes[axis];

        if (own->template_axis >= 0)
            own->offset =
                expr_binary(arena, OP_SUBTRACT, model != dummy ? model->lower[axis] : own->offset,
                            expr_binary(arena, OP_MULTIPLY, own->stride, dummy->lower[axis]));
    }
    return place;
}

/* The layout needs constant bounds on the component axes. */
static void fix_component_bounds(struct arena *arena, struct symbol *dummy,
                                 const struct symbol *array)
{
    for (int axis = 0; axis < dummy->rank; axis++) {
        if (!(array->mapping->component_axes >> axis & 1))
            continue;
        if (is_allocatable(dummy))
            dummy->lower[axis] = array->lower[axis];
        dummy->upper[axis] =
            expr_offset(arena, dummy->lower[axis], symbol_constant_extent(array, axis) - 1);
    }
}

static struct procedure *make_clone(struct request *request)
{
    const struct association *association = request->association;
    struct arena *arena = request->program->arena;
    struct procedure *clone = instance_copy(request->program, association->callee, NULL);
    struct mapping *places =
        ARENA_NEW(association->scratch, struct mapping, association->n_bindings);

    clone->link_name = NULL;
    clone->is_bind_c = false;
    FOR_EACH (struct symbol, dummy, clone->dummies) {
        const struct symbol *array = request->passages[dummy_index].array;

        if (!array) {
            instance_unmap(dummy);
            continue;
        }
        fix_component_bounds(arena, dummy, array);
        if (!is_allocatable(dummy) || !dummy->mapping || dummy->mapping->is_inherited) {
            dummy->mapping = ARENA_NEW(arena, struct mapping, 1);
            *dummy->mapping = place_of_dummy(request, clone, (int)dummy_index);
        }
        dummy->mapping->component_axes = array->mapping->component_axes;
        places[dummy_index] = *dummy->mapping;
    }
    instance_realign(request->program, association->callee, clone->body, places);
    return clone;
}

static const struct expr *call_of(const struct request *request, const struct expr *call,
                                  struct procedure *clone)
{
    struct expr *redirected = call_with_callee(request->program->arena, call, clone, 0);

    for (int i = 1; i < call->n_args; i++)
        if (request->passages[i - 1].array)
            redirected->args[i] = request->association->bindings[i - 1].actual;
    return redirected;
}

static struct procedure *find_clone(struct clones *clones, struct request *request, int count)
{
    struct procedure *clone = g_hash_table_lookup(clones->by_signature, request->signature->str);

    if (clone || count >= MAX_CLONES)
        return clone;
    clone = make_clone(request);
    g_hash_table_insert(clones->by_signature,
                        arena_printf(clones->program->arena, "%s", request->signature->str), clone);
    g_hash_table_insert(clones->counts, (void *)request->association->callee,
                        GINT_TO_POINTER(count + 1));
    g_ptr_array_add(clones->made, clone);
    return clone;
}

struct clone_call clone_redirect(struct clones *clones, const struct expr *call,
                                 bool only_allocatables)
{
    struct association *association = association_new(clones->program, call, NULL);
    const struct procedure *callee = association->callee;
    g_autoptr(GString) signature = g_string_new(NULL);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(clones->counts, callee));
    struct request request = {
        clones->program,
        association,
        callee->is_recursive || count >= MAX_SPECIAL_CLONES,
        only_allocatables,
        signature,
        ARENA_NEW(association->scratch, struct passage, association->n_bindings),
        expr_logical(clones->program->arena, true)};
    struct procedure *clone = NULL;

    for (int i = 0; i < association->n_bindings; i++)
        describe(&request, i);
    if (signature->len > 0 && !association->is_unresolved) {
        g_string_append_printf(signature, " of %p", (const void *)callee);
        clone = find_clone(clones, &request, count);
    }

    struct clone_call result = {clone ? call_of(&request, call, clone) : NULL, request.test};

    association_free(association);
    return result;
}
