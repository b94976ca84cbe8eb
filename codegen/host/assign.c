/* Assignment of values and of pointers. */
#include "codegen/host/host.h"
#include "codegen/kernel/tally.h"
#include "hpf/ir/walk.h"

static bool is_whole_allocatable(const struct expr *expr)
{
    return (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_COMPONENT) &&
           has_attribute(expr->symbol, ATTR_ALLOCATABLE);
}

static void allocate_if_empty(struct emitter *emitter, struct c_block *block,
                              const struct expr *target, const struct reference *shape)
{
    struct holder holder = holder_of(emitter, block, target);
    struct reference own = shape ? *shape : reference_held(emitter, holder);

    allocate_like(emitter, c_if(block, c_unary(C_NOT, holder_data(holder)))->body, holder, &own);
}

/* The old string lives until the new one is made, perhaps from it. */
static void replace_string(struct emitter *emitter, struct c_block *block,
                           const struct expr *target, struct string_value value)
{
    struct holder holder = holder_of(emitter, block, target);
    const struct c_expr *length = emit_temporary(emitter, block, "int64_t", "length", value.length);
    const struct c_expr *copy = emit_temporary(
        emitter, block, "char *", "copy",
        c_call(emitter->arena, "rt_duplicate", value.data, length, c_int(emitter->arena, 1)));

    c_evaluate(block, c_call(emitter->arena, "free", holder.object));
    c_assign(block, holder.object, copy);
    c_assign(block, holder.length, length);
}

static void assign_string(struct emitter *emitter, struct c_block *block, const struct expr *target,
                          const struct expr *value)
{
    struct string_value string = emit_string(emitter, block, value, NULL);
    struct c_block *after = c_block_new(emitter->arena);

    if (is_whole_allocatable(target) && has_deferred_length(target->symbol)) {
        replace_string(emitter, block, target, string);
        return;
    }
    string_assign(block, emit_string(emitter, block, target, after), string);
    c_append(block, after);
}

/* A structure as a value of the target's C type. Equal SEQUENCE types may be different structs. */
static const struct c_expr *structure_for(struct emitter *emitter, struct c_block *block,
                                          struct type type, const struct expr *value)
{
    const char *name = emit_type(emitter, type);

    if (type.derived == value->type.derived)
        return emit_expr(emitter, block, value);

    const struct c_expr *copy = emit_temporary(emitter, block, name, "copy", NULL);

    intrinsic_transfer(emitter, block, value, c_address(copy), c_sizeof(emitter->arena, name));
    return copy;
}

void assign_owned(struct emitter *emitter, struct c_block *block, const struct expr *target,
                  const struct c_expr *value)
{
    if (is_whole_allocatable(target))
        allocate_if_empty(emitter, block, target, NULL);
    if (!types_contain(target->type, ATTR_ALLOCATABLE)) {
        emit_store(emitter, block, target, value);
        return;
    }

    struct reference storage = reference_of(emitter, block, target, NULL);

    storage.address =
        emit_temporary(emitter, block, types_pointer(emitter, emit_type(emitter, target->type)),
                       "target", storage.address);
    lifetime_release_parts(emitter, block, &storage);
    c_assign(block, c_deref(storage.address), value);
}

/* Whether "value" is a temporary that ends with this statement, so that its parts can be taken. */
static bool is_last_use(const struct emitter *emitter, const struct expr *target,
                        const struct expr *value)
{
    const struct stmt *scope = emitter->host->last_block;

    return scope && scope->body->len > 0 &&
           scope->body->pdata[scope->body->len - 1] == emitter->stmt &&
           emitter->stmt->kind == STMT_ASSIGN && emitter->stmt->exprs[1] == value &&
           value->kind == EXPR_VARIABLE && value->symbol->attributes == ATTR_TEMPORARY &&
           !expr_mentions(target, value->symbol) &&
           g_ptr_array_find(scope->locals, value->symbol, NULL);
}

static void assign_structure(struct emitter *emitter, struct c_block *block,
                             const struct expr *target, const struct expr *value)
{
    const struct c_expr *structure = structure_for(emitter, block, target->type, value);

    if (types_contain(target->type, ATTR_ALLOCATABLE)) {
        structure =
            emit_temporary(emitter, block, emit_type(emitter, target->type), "copy", structure);
        if (is_last_use(emitter, target, value))
            emit_store(emitter, block, value,
                       c_braces(emitter->arena, emit_type(emitter, value->type)));
        else
            lifetime_deepen(
                emitter, block,
                &(struct reference){.type = target->type, .address = c_address(structure)});
    }
    assign_owned(emitter, block, target, structure);
}

/* The array component of a new structure, from a scalar or an array that does not overlap it. */
static void assign_component(struct emitter *emitter, struct c_block *block,
                             const struct expr *target, const struct expr *value)
{
    struct arena *arena = emitter->arena;
    struct reference from = reference_of(emitter, block, value, NULL);
    const struct c_expr *size = reference_element_size(emitter, &from);
    const struct c_expr *address;

    if (is_whole_allocatable(target)) {
        if (is_whole_allocatable(value))
            block = c_if(block, from.address)->body;
        allocate_if_empty(emitter, block, target, &from);
    }

    struct reference to = reference_of(emitter, block, target, NULL);
    const struct c_expr *next =
        emit_temporary(emitter, block, "const char *", "next",
                       c_cast("char *", array_pack(emitter, block, &from, NULL)));
    struct c_block *body = reference_loop(emitter, block, &to, &address);

    if (to.length)
        string_assign(body, (struct string_value){address, to.length},
                      (struct string_value){next, size});
    else
        c_evaluate(body, c_call(arena, "memcpy", address, next, size));
    if (from.rank > 0)
        c_evaluate(body, c_binary(C_ADD_ASSIGN, next, size));
    lifetime_deepen(emitter, block, &to);
}

void assign_value(struct emitter *emitter, struct c_block *block, const struct expr *target,
                  const struct expr *value)
{
    const struct expr *term = tally_term(emitter, target, value);

    if (term) {
        tally_emit(emitter, block, target, emit_expr(emitter, block, term));
    } else if (value->kind == EXPR_CALL) {
        call_emit(emitter, block, value, target, false);
    } else if (expr_is_intrinsic(value, INTRINSIC_NULL)) {
        lifetime_release(emitter, block, holder_of(emitter, block, target));
    } else if (target->rank > 0) {
        assign_component(emitter, block, target, value);
    } else if (target->type.base == TYPE_CHARACTER) {
        if (is_whole_allocatable(target) && target->symbol->type.length)
            allocate_if_empty(emitter, block, target, NULL);
        assign_string(emitter, block, target, value);
    } else if (target->type.base == TYPE_DERIVED) {
        assign_structure(emitter, block, target, value);
    } else {
        assign_owned(emitter, block, target, emit_expr(emitter, block, value));
    }
}

static void point_at(struct emitter *emitter, struct c_block *block, struct holder pointer,
                     struct reference target)
{
    const struct c_expr *length =
        has_deferred_length(pointer.symbol)
            ? emit_temporary(emitter, block, "int64_t", "length", target.length)
            : NULL;

    if (pointer.symbol->type.derived != target.type.derived)
        target.address = c_cast("void *", target.address);
    c_assign(block, pointer.object,
             target.rank > 0
                 ? array_descriptor(emitter, types_holder(emitter, pointer.symbol), &target)
                 : target.address);
    if (length)
        c_assign(block, pointer.length, length);
}

void assign_pointer(struct emitter *emitter, struct c_block *block, const struct expr *pointer,
                    const struct expr *target)
{
    if (target->kind == EXPR_CALL) {
        call_emit(emitter, block, target, pointer, true);
        return;
    }

    struct holder holder = holder_of(emitter, block, pointer);

    if (holder.symbol->mapping)
        pointer_assign_mapped(emitter, block, holder, target, NULL);
    else if (expr_is_intrinsic(target, INTRINSIC_NULL))
        c_assign(block, holder_data(holder), names_null(emitter));
    else
        point_at(emitter, block, holder, reference_of(emitter, block, target, NULL));
}

/* "bounds" has a lower and an upper one for each axis. Without upper ones the extents stay. */
static void rebound(struct emitter *emitter, struct c_block *block, struct reference *target,
                    int rank, const struct expr *const *bounds)
{
    const struct c_expr *stride = target->axes[0].stride;

    target->rank = rank;
    target->offset = NULL;
    for (int axis = 0; axis < rank; axis++, bounds += 2) {
        struct reference_axis *own = &target->axes[axis];
        const struct c_expr *lower = expr_saved(emitter, block, bounds[0], "lower");

        if (!bounds[1]) {
            reference_set_bounds(own, lower, c_add(own->extent, c_offset(lower, -1)));
            continue;
        }
        reference_set_bounds(own, lower, expr_saved(emitter, block, bounds[1], "upper"));
        own->stride = stride;
        stride = c_multiply(stride, own->extent);
    }
}

void assign_pointer_stmt(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    const struct expr *pointer = stmt->exprs[0];

    if (stmt->n_exprs == 2 && !stmt->is_address) {
        assign_pointer(emitter, block, pointer, stmt->exprs[1]);
        return;
    }

    struct holder holder = holder_of(emitter, block, pointer);
    struct reference target;

    if (holder.symbol->mapping) {
        pointer_assign_mapped(emitter, block, holder, stmt->exprs[1], stmt->exprs + 2);
        return;
    }
    if (stmt->is_address)
        target = (struct reference){.type = pointer->type,
                                    .address =
                                        c_cast("void *", emit_expr(emitter, block, stmt->exprs[1])),
                                    .length = reference_held(emitter, holder).length,
                                    .axes[0].stride = c_int(emitter->arena, 1)};
    else
        target = reference_of(emitter, block, stmt->exprs[1], NULL);
    rebound(emitter, block, &target, pointer->rank, stmt->exprs + 2);
    point_at(emitter, block, holder, target);
}
