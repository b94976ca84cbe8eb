/* From a call with mapped actuals to a call of a clone with mapped dummies.
 *
 * The clone depends on the formats, the axes and the constants of the mappings. Their other values
 * arrive as further arguments, so that it can create arrays aligned with its dummies.
 */
#include "hpf/opt/clone.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/instance.h"

/* Beyond the first count, clones no longer depend on constants, and so recursion ends. */
enum { MAX_SPECIAL_CLONES = 6, MAX_CLONES = 32 };

struct request {
    struct program *program;
    struct arena *scratch;
    struct association *association;
    bool is_general;
    GString *signature;
    GPtrArray *values;      /* the further actuals */
    GPtrArray *parameters;  /* their dummies, if the clone is yet to be made */
    GHashTable *templates;  /* the caller's -> the clone's */
    struct mapping *places; /* per dummy, as if its lower bounds were zero */
    const struct expr *test;
};

static bool find_local(const struct expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_VARIABLE && expr->symbol->storage != STORAGE_STATIC;
    return true;
}

static void find_local_in_slot(const struct expr **slot, void *found)
{
    expr_walk(*slot, find_local, found);
}

static bool is_global(const struct template *template)
{
    bool has_local = false;

    template_visit((struct template *)template, find_local_in_slot, &has_local);
    return !has_local;
}

static bool has_map_array(const struct template *template)
{
    for (int axis = 0; axis < template->rank; axis++)
        if (template->axes[axis].argument && template->axes[axis].argument->rank > 0)
            return true;
    return false;
}

/* Replace a value of the caller by the constant or the parameter that it is in the clone. */
static void transfer(const struct expr **slot, void *user)
{
    struct request *request = user;
    guint position = 0;

    if ((*slot)->kind == EXPR_INTEGER && !request->is_general) {
        g_string_append_printf(request->signature, " %" G_GINT64_FORMAT, (*slot)->integer);
        return;
    }
    if (!g_ptr_array_find_with_equal_func(request->values, *slot, expr_equal, &position)) {
        struct symbol *parameter = symbol_new(request->program, "place", (*slot)->type);

        parameter->storage = STORAGE_DUMMY;
        parameter->attributes |= ATTR_VALUE;
        position = request->values->len;
        g_ptr_array_add(request->values, (void *)*slot);
        g_ptr_array_add(request->parameters, parameter);
    }
    g_string_append_printf(request->signature, " $%u", position);
    *slot = expr_variable(request->program->arena, request->parameters->pdata[position]);
}

static const struct template *transfer_template(struct request *request,
                                                const struct template *template, int position)
{
    if (is_global(template) && (!request->is_general || has_map_array(template))) {
        g_string_append_printf(request->signature, " %p", (const void *)template);
        return template;
    }
    for (int earlier = 0; earlier < position; earlier++)
        if (request->places[earlier].template &&
            request->places[earlier].template ==
                g_hash_table_lookup(request->templates, template)) {
            g_string_append_printf(request->signature, " as %d", earlier);
            return request->places[earlier].template;
        }

    struct template *copy = ARENA_NEW(request->program->arena, struct template, 1);

    *copy = *template;
    for (int axis = 0; axis < copy->rank; axis++)
        g_string_append_printf(request->signature, " format %d %d %d", copy->axes[axis].format,
                               copy->axes[axis].argument != NULL,
                               copy->axes[axis].processors != NULL);
    template_visit(copy, transfer, request);
    g_hash_table_insert(request->templates, (void *)template, copy);
    return copy;
}

/* What must hold for the actual to be all of its array, with the dummy's shape; or NULL. */
static const struct expr *wholeness(struct request *request, const struct binding *binding)
{
    struct arena *arena = request->program->arena;
    const struct symbol *dummy = binding->dummy;
    const struct symbol *array = expr_base(binding->actual);
    const struct expr *test = binding->test;

    if (binding->kind != BIND_BY_AXIS || binding->actual->kind != EXPR_VARIABLE ||
        !array->mapping || dummy->rank != array->rank ||
        expr_is_intrinsic(binding->present, INTRINSIC_ALLOCATED) ||
        (dummy->attributes & (ATTR_TARGET | ATTR_VOLATILE)) ||
        (has_map_array(array->mapping->template) && !is_global(array->mapping->template)))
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

static void describe(struct request *request, int position)
{
    struct arena *arena = request->program->arena;
    const struct binding *binding = &request->association->bindings[position];
    const struct expr *test = binding->kind == BIND_BY_AXIS ? wholeness(request, binding) : NULL;

    if (!test)
        return;

    const struct symbol *array = binding->actual->symbol;
    struct mapping place = *array->mapping;

    request->test = expr_binary(arena, OP_AND, request->test, test);
    g_string_append_printf(request->signature, "; %d", position);
    place.template = transfer_template(request, place.template, position);
    for (int axis = 0; axis < array->rank; axis++) {
        struct mapping_axis *own = &place.axes[axis];

        g_string_append_printf(
            request->signature, " axis %d %" G_GINT64_FORMAT, own->template_axis,
            place.component_axes >> axis & 1 ? symbol_constant_extent(array, axis) : 0);
        if (own->template_axis < 0)
            continue;
        own->offset = expr_binary(arena, OP_ADD, own->offset,
                                  expr_binary(arena, OP_MULTIPLY, own->stride,
                                              expr_lower_bound(arena, binding->actual, axis)));
        transfer(&own->stride, request);
        transfer(&own->offset, request);
    }
    request->places[position] = place;
}

static void map_dummy(struct arena *arena, struct symbol *dummy, struct mapping *place,
                      const struct symbol *array)
{
    for (int axis = 0; axis < dummy->rank; axis++) {
        struct mapping_axis *own = &place->axes[axis];

        if (own->template_axis >= 0)
            own->offset =
                expr_binary(arena, OP_SUBTRACT, own->offset,
                            expr_binary(arena, OP_MULTIPLY, own->stride, dummy->lower[axis]));
        if (place->component_axes >> axis & 1)
            dummy->upper[axis] =
                expr_offset(arena, dummy->lower[axis], symbol_constant_extent(array, axis) - 1);
    }
    dummy->mapping = ARENA_NEW(arena, struct mapping, 1);
    *dummy->mapping = *place;
}

static struct procedure *make_clone(struct request *request)
{
    const struct association *association = request->association;
    struct procedure *clone = instance_copy(request->program, association->callee, NULL);

    clone->link_name = NULL;
    clone->is_bind_c = false;
    FOR_EACH (struct symbol, dummy, clone->dummies) {
        dummy->mapping = NULL;
        if (request->places[dummy_index].template)
            map_dummy(request->program->arena, dummy, &request->places[dummy_index],
                      association->bindings[dummy_index].actual->symbol);
    }
    instance_realign(request->program, association->callee, clone->body, request->places);
    g_ptr_array_extend(clone->dummies, request->parameters, NULL, NULL);
    return clone;
}

static const struct expr *call_of(const struct request *request, const struct expr *call,
                                  struct procedure *clone)
{
    struct expr *redirected =
        call_with_callee(request->program->arena, call, clone, (int)request->values->len);

    for (int i = 1; i < call->n_args; i++)
        if (request->places[i - 1].template)
            redirected->args[i] = request->association->bindings[i - 1].actual;
    FOR_EACH (const struct expr, value, request->values)
        redirected->args[call->n_args + (int)value_index] = value;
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

struct clone_call clone_redirect(struct clones *clones, const struct expr *call)
{
    struct association *association = association_new(clones->program, call, NULL);
    struct arena *scratch = association->scratch;
    g_autoptr(GString) signature = g_string_new(NULL);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(clones->counts, association->callee));
    struct request request = {clones->program,
                              scratch,
                              association,
                              count >= MAX_SPECIAL_CLONES,
                              signature,
                              arena_list(scratch),
                              arena_list(scratch),
                              edit_table(scratch),
                              ARENA_NEW(scratch, struct mapping, association->n_bindings),
                              expr_logical(clones->program->arena, true)};
    struct procedure *clone = NULL;

    for (int i = 0; i < association->n_bindings; i++)
        describe(&request, i);
    if (signature->len > 0 && !association->is_unresolved) {
        g_string_append_printf(signature, " of %p", (const void *)association->callee);
        clone = find_clone(clones, &request, count);
    }

    struct clone_call result = {clone ? call_of(&request, call, clone) : NULL, request.test};

    association_free(association);
    return result;
}
