/* From private arrays to arrays of vectors. */
#include "codegen/kernel/work.h"

#include "hpf/ir/build.h"

static struct work_array *find(const GPtrArray *works, const struct symbol *array)
{
    FOR_EACH (struct work_array, work, works)
        if (work->array == array)
            return work;
    return NULL;
}

GPtrArray *work_find(const struct body *body)
{
    struct program *program = body->region->plan->program;
    GPtrArray *works = arena_list(program->arena);

    FOR_EACH (const struct unit, unit, body->kernel->is_vector ? body->kernel->units : NULL)
        FOR_EACH (struct symbol, array, unit->work_arrays) {
            if (find(works, array))
                continue;

            struct work_array *work = ARENA_NEW(program->arena, struct work_array, 1);
            struct symbol *view = symbol_new(program, array->name, array->type);

            view->storage = STORAGE_VIEW;
            view->shape = SHAPE_DEFERRED;
            view->rank = 1;
            view->strides[0] =
                expr_variable(program->arena, symbol_new(program, "n_lanes", TYPE_INT8));
            *work = (struct work_array){
                array, view, array->initial || !g_ptr_array_find(unit->nest->locals, array, NULL)};
            g_ptr_array_add(works, work);
        }
    return works;
}

/* How far "subscript" lies past the lower bound. */
static const struct expr *steps_to(struct arena *arena, const struct expr *array, int axis,
                                   const struct expr *subscript)
{
    return expr_binary(arena, OP_SUBTRACT, expr_convert(arena, TYPE_INT8, subscript),
                       expr_lower_bound(arena, array, axis));
}

static const struct expr *extent_of(struct arena *arena, const struct expr *array, int axis)
{
    return expr_offset(arena, steps_to(arena, array, axis, expr_upper_bound(arena, array, axis)),
                       1);
}

const struct expr *work_element(const struct body *body, const struct expr *expr)
{
    struct arena *arena = body->region->plan->arena;
    const struct expr *array = expr->kind == EXPR_INDEX ? expr->args[0] : NULL;
    const struct work_array *work =
        array && array->kind == EXPR_VARIABLE ? find(body->work_arrays, array->symbol) : NULL;

    if (!work)
        return NULL;

    const struct expr *position = expr_zero(arena, TYPE_INT8);

    for (int a = array->rank - 1; a >= 0; a--) {
        if (a < array->rank - 1)
            position = expr_binary(arena, OP_MULTIPLY, position, extent_of(arena, array, a));
        position =
            expr_binary(arena, OP_ADD, position, steps_to(arena, array, a, expr->args[a + 1]));
    }
    return expr_index(arena, expr_variable(arena, work->view), &position);
}

static void copy_to_lanes(struct emitter *emitter, struct c_block *block,
                          const struct work_array *work, const struct c_expr *n_numbers)
{
    struct arena *arena = emitter->arena;
    const struct c_expr *values = emit_temporary(
        emitter, block, arena_printf(arena, "const %s *", emit_type(emitter, work->array->type)),
        "values", emit_data(emitter, block, expr_variable(arena, work->array), NULL));
    const struct c_expr *at = c_name(arena, emit_fresh(emitter, "at"));

    c_assign(c_for(c_if(block, values)->body, "int64_t", at->text, c_int(arena, 0),
                   c_binary(C_LT, at, n_numbers), c_unary(C_INCREMENT, at)),
             c_index(c_name(arena, emit_name(emitter, work->view)), at),
             c_index(values, c_binary(C_DIVIDE, at, c_name(arena, "RT_LANES"))));
}

void work_declare(struct emitter *emitter, struct c_block *block, const struct body *body)
{
    struct arena *arena = emitter->arena;

    FOR_EACH (const struct work_array, work, body->work_arrays) {
        const char *type = emit_type(emitter, work->array->type);
        const struct c_expr *lanes =
            c_declare(block, "const int64_t", emit_name(emitter, work->view->strides[0]->symbol),
                      c_name(arena, "RT_LANES"));
        const struct c_expr *count =
            emit_element_count(emitter, block, expr_variable(arena, work->array));
        const struct c_expr *vector_size = c_multiply(lanes, c_sizeof(arena, type));
        const struct c_expr *bytes =
            emit_buffer(emitter, block, c_multiply(c_offset(count, 1), vector_size));

        c_declare(block, arena_printf(arena, "%s *const", type), emit_name(emitter, work->view),
                  c_call(arena, "rt_aligned", bytes, vector_size));
        if (work->has_values)
            copy_to_lanes(emitter, block, work, c_multiply(count, lanes));
    }
}
