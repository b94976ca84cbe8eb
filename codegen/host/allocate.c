/* ALLOCATE, DEALLOCATE and MOVE_ALLOC. */
#include "codegen/host/host.h"

/* What must hold of the pointer in a holder, and what happens otherwise. */
static const struct check {
    bool wants_null;
    const char *function; /* that ends the program */
    const char *code;     /* for STAT= */
} unallocated = {true, "rt_check_unallocated", "RT_CANNOT_ALLOCATE"},
  allocated = {false, "rt_check_allocated", "RT_NOT_ALLOCATED"},
  enough_memory = {false, "rt_check_memory", "RT_CANNOT_ALLOCATE"};

/* Return the block that runs if the check passes. "stat" may be NULL. */
static struct c_block *require(struct emitter *emitter, struct c_block *block,
                               const struct check *check, struct holder holder,
                               const struct expr *stat)
{
    struct arena *arena = emitter->arena;
    struct span span = emitter->stmt->span;
    const struct c_expr *data = holder_data(holder);

    if (!stat) {
        c_evaluate(block, c_call(arena, check->function, data, c_text(arena, holder.symbol->name),
                                 span.file ? c_text(arena, span.file->name) : names_null(emitter),
                                 c_int(arena, span.line)));
        return block;
    }

    struct c_stmt *test = c_if(block, check->wants_null ? data : c_unary(C_NOT, data));

    emit_store(emitter, test->body, stat, c_name(arena, check->code));
    return test->orelse;
}

static const struct c_expr *element_count(struct arena *arena, const struct reference *shape)
{
    const struct c_expr *count = shape->rank > 0 ? shape->axes[0].extent : c_int(arena, 1);

    for (int axis = 1; axis < shape->rank; axis++)
        count = c_call(arena, "rt_times", count, shape->axes[axis].extent);
    return count;
}

/* Return the block that runs if all ranks can allocate the array. */
static struct c_block *require_room(struct emitter *emitter, struct c_block *block,
                                    struct holder holder, const struct reference *shape,
                                    const struct expr *stat)
{
    struct arena *arena = emitter->arena;
    struct c_stmt *test = c_if(block, c_call(arena, "rt_has_room", element_count(arena, shape),
                                             reference_element_size(emitter, shape),
                                             c_int(arena, holder.symbol->mapping != NULL)));

    emit_store(emitter, test->orelse, stat, c_name(arena, enough_memory.code));
    return test->body;
}

static void allocate_replicated(struct emitter *emitter, struct c_block *block,
                                struct holder holder, const struct reference *shape,
                                const struct expr *stat)
{
    struct arena *arena = emitter->arena;
    struct reference storage = *shape;

    storage.address = c_call(arena, "rt_try_new", element_count(arena, shape),
                             reference_element_size(emitter, shape));
    reference_make_dense(emitter, &storage);
    c_assign(block, holder.object,
             shape->rank > 0
                 ? array_descriptor(emitter, types_holder(emitter, holder.symbol), &storage)
                 : storage.address);
    if (has_deferred_length(holder.symbol))
        c_assign(block, holder.length, shape->length);
    storage = reference_held(emitter, holder);
    lifetime_initialise(emitter, require(emitter, block, &enough_memory, holder, stat), &storage);
}

static void allocate(struct emitter *emitter, struct c_block *block, struct holder holder,
                     const struct reference *shape, const struct expr *stat)
{
    if (!holder.symbol->mapping) {
        allocate_replicated(emitter, block, holder, shape, stat);
        return;
    }

    const struct c_expr *array = placement_create(emitter, block, holder.symbol, shape);

    /* A pointer lets go of its last target. */
    if (has_attribute(holder.symbol, ATTR_POINTER)) {
        array =
            emit_temporary(emitter, block, types_holder(emitter, holder.symbol), "array", array);
        lifetime_release(emitter, block, holder);
    }
    c_assign(block, holder.object, array);
}

void allocate_like(struct emitter *emitter, struct c_block *block, struct holder holder,
                   const struct reference *shape)
{
    allocate(emitter, block, holder, shape, NULL);
}

/* A bound is used several times, so only a plain one is left in place. */
static const struct c_expr *bound(struct emitter *emitter, struct c_block *block,
                                  const struct expr *expr, const char *stem)
{
    return expr->kind == EXPR_VARIABLE ? emit_expr(emitter, block, expr)
                                       : expr_saved(emitter, block, expr, stem);
}

void allocate_emit(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    const struct expr *stat = stmt->exprs[1];
    struct holder holder = holder_of(emitter, block, stmt->exprs[0]);
    struct reference shape = reference_held(emitter, holder);

    for (int axis = 0; axis < shape.rank; axis++) {
        const struct c_expr *lower = bound(emitter, block, stmt->exprs[2 + 2 * axis], "lower");

        reference_set_bounds(&shape.axes[axis], lower,
                             bound(emitter, block, stmt->exprs[3 + 2 * axis], "upper"));
    }
    if (has_deferred_length(holder.symbol) && stmt->n_exprs > 2 + 2 * shape.rank)
        shape.length =
            emit_temporary(emitter, block, "int64_t", "length",
                           string_declared_length(emitter, block, stmt->exprs[2 + 2 * shape.rank]));
    if (stat)
        emit_store(emitter, block, stat, c_int(emitter->arena, 0));
    if (has_attribute(holder.symbol, ATTR_ALLOCATABLE))
        block = require(emitter, block, &unallocated, holder, stat);
    if (stat && shape.rank > 0)
        block = require_room(emitter, block, holder, &shape, stat);
    allocate(emitter, block, holder, &shape, stat);
}

void allocate_emit_deallocate(struct emitter *emitter, struct c_block *block,
                              const struct stmt *stmt)
{
    const struct expr *stat = stmt->exprs[1];
    struct holder holder = holder_of(emitter, block, stmt->exprs[0]);

    if (stat)
        emit_store(emitter, block, stat, c_int(emitter->arena, 0));
    lifetime_deallocate(emitter, require(emitter, block, &allocated, holder, stat), holder);
}

/* Whether the array that one symbol holds is also right for the other. */
static bool are_stored_alike(const struct symbol *a, const struct symbol *b)
{
    if (!a->mapping || !b->mapping)
        return a->mapping == b->mapping;
    return a->mapping->component_axes == b->mapping->component_axes;
}

void allocate_move(struct emitter *emitter, struct c_block *block, const struct expr *from,
                   const struct expr *to)
{
    struct holder source = holder_of(emitter, block, from);
    struct holder target = holder_of(emitter, block, to);

    if (!are_stored_alike(source.symbol, target.symbol))
        host_refuse(emitter, "MOVE_ALLOC between arrays that are stored differently");

    /* The source may be a part of the target. */
    const struct c_expr *moved = emit_temporary(
        emitter, block, types_holder(emitter, source.symbol), "moved", source.object);
    const struct c_expr *length =
        has_deferred_length(target.symbol)
            ? emit_temporary(emitter, block, "int64_t", "length", emit_length(emitter, block, from))
            : NULL;

    c_assign(block, holder_data(source), names_null(emitter));
    lifetime_release(emitter, block, target);
    c_assign(block, target.object, moved);
    if (length)
        c_assign(block, target.length, length);
}
