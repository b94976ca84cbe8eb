/* From a designator to where its elements lie: an address, bounds and strides as C expressions. */
#include "codegen/host/host.h"
#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"

/* One designator being translated. */
struct access {
    struct emitter *emitter;
    struct c_block *block, *after;
    bool needs_data;
};

static struct reference designate(const struct access *access, const struct expr *expr);

const struct c_expr *widened(const struct c_expr *value)
{
    return value->kind == C_INTEGER ? c_long(value->arena, value->integer)
                                    : c_cast("int64_t", value);
}

bool is_designator(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX ||
           expr->kind == EXPR_COMPONENT || expr->kind == EXPR_SUBSTRING;
}

/* ---- Holders ---- */

/* Whether the C name of a variable points to what a local's name would be. */
static bool is_indirect(const struct emitter *emitter, const struct symbol *symbol)
{
    const struct procedure *own = emitter->procedure;
    const struct procedure *owner = own && own->result != symbol ? own->host : own;
    bool is_passed = symbol->storage == STORAGE_DUMMY && !has_attribute(symbol, ATTR_VALUE);

    if (owner && owner->result == symbol)
        is_passed = signature_hides_result(symbol, owner->is_bind_c);
    if (is_dynamic(symbol))
        return is_passed || symbol->overlay;
    return (is_passed || symbol->overlay) && symbol->rank == 0 &&
           symbol->type.base != TYPE_CHARACTER;
}

struct holder holder_of_symbol(struct emitter *emitter, const struct symbol *symbol)
{
    const struct c_expr *name = names_expr(emitter, symbol);
    const struct c_expr *stand_in = g_hash_table_lookup(emitter->host->stand_ins, symbol);

    if (!stand_in && is_indirect(emitter, symbol))
        name = c_deref(name);
    return (struct holder){symbol, stand_in ? stand_in : name,
                           g_hash_table_lookup(emitter->host->lengths, symbol)};
}

struct holder holder_of_component(struct emitter *emitter, const struct c_expr *structure,
                                  const struct symbol *component)
{
    struct holder holder = {
        component, c_member(structure, names_legal(emitter->arena, component->name)), NULL};

    if (has_deferred_length(component))
        holder.length = c_member(structure, types_length_member(emitter, component));
    return holder;
}

struct holder holder_of(struct emitter *emitter, struct c_block *block, const struct expr *whole)
{
    if (whole->kind == EXPR_VARIABLE)
        return holder_of_symbol(emitter, whole->symbol);
    return holder_of_component(emitter, emit_expr(emitter, block, whole->args[0]), whole->symbol);
}

const struct c_expr *holder_data(struct holder holder)
{
    bool has_descriptor = holder.symbol->rank > 0 && !holder.symbol->mapping;

    return has_descriptor ? c_member(holder.object, "data") : holder.object;
}

/* ---- Whole objects ---- */

void reference_set_bounds(struct reference_axis *axis, const struct c_expr *lower,
                          const struct c_expr *upper)
{
    axis->lower = lower;
    axis->upper = upper;
    if (!upper)
        axis->extent = NULL;
    else if (lower->kind == C_INTEGER && upper->kind == C_INTEGER)
        axis->extent = c_int(lower->arena, MAX(upper->integer - lower->integer + 1, 0));
    else
        axis->extent = c_call(lower->arena, "rt_extent", lower, upper);
}

void reference_make_dense(struct emitter *emitter, struct reference *reference)
{
    const struct c_expr *stride = c_int(emitter->arena, 1);

    for (int axis = 0; axis < reference->rank; axis++) {
        reference->axes[axis].stride = stride;
        if (reference->axes[axis].extent)
            stride = c_multiply(stride, reference->axes[axis].extent);
    }
    reference->span = reference->offset = NULL;
    reference->is_contiguous = true;
}

const struct c_expr *reference_element_size(struct emitter *emitter,
                                            const struct reference *reference)
{
    if (reference->type.base == TYPE_CHARACTER)
        return reference->length;
    return c_sizeof(emitter->arena, emit_type(emitter, reference->type));
}

const struct c_expr *reference_count(struct emitter *emitter, const struct reference *reference)
{
    const struct c_expr *count = c_int(emitter->arena, 1);

    for (int axis = 0; axis < reference->rank; axis++) {
        if (!reference->axes[axis].extent)
            return host_refuse(emitter, "the size of an assumed-size array");
        count = c_multiply(count, reference->axes[axis].extent);
    }
    return count;
}

/* A declared bound, or "otherwise" if there is none. It needs no statements. */
static const struct c_expr *bound(struct emitter *emitter, const struct expr *declared,
                                  const struct c_expr *otherwise)
{
    return declared ? emit_expr(emitter, c_block_new(emitter->arena), declared) : otherwise;
}

static void take_declared_bounds(struct emitter *emitter, struct reference *reference,
                                 const struct symbol *symbol)
{
    for (int axis = 0; axis < symbol->rank; axis++)
        reference_set_bounds(&reference->axes[axis],
                             bound(emitter, symbol->lower[axis], c_int(emitter->arena, 1)),
                             bound(emitter, symbol->upper[axis], NULL));
    reference_make_dense(emitter, reference);
}

static void take_mapped_bounds(struct emitter *emitter, struct reference *reference,
                               struct holder holder)
{
    const struct symbol *symbol = holder.symbol;
    const struct c_expr *box = c_call(emitter->arena, "rt_array_bounds", holder.object);

    for (int axis = 0; axis < symbol->rank; axis++) {
        const struct c_expr *position = c_int(emitter->arena, axis);
        struct reference_axis *own = &reference->axes[axis];

        reference_set_bounds(own, c_index(c_arrow(box, "lo"), position),
                             c_index(c_arrow(box, "hi"), position));
        if (symbol->shape == SHAPE_ASSUMED) {
            own->lower = bound(emitter, symbol->lower[axis], c_int(emitter->arena, 1));
            own->upper = c_add(own->extent, c_offset(own->lower, -1));
        } else {
            reference_set_bounds(own, bound(emitter, symbol->lower[axis], own->lower),
                                 bound(emitter, symbol->upper[axis], own->upper));
        }
    }
}

static void take_described_bounds(struct emitter *emitter, struct reference *reference,
                                  struct holder holder)
{
    const struct symbol *symbol = holder.symbol;
    bool is_dense = has_attribute(symbol, ATTR_ALLOCATABLE | ATTR_CONTIGUOUS);
    const struct c_expr *known_stride = is_dense ? c_int(emitter->arena, 1) : NULL;

    for (int axis = 0; axis < symbol->rank; axis++) {
        const struct c_expr *dim =
            c_index(c_member(holder.object, "dim"), c_int(emitter->arena, axis));
        struct reference_axis *own = &reference->axes[axis];

        reference_set_bounds(own, bound(emitter, symbol->lower[axis], c_member(dim, "lower")),
                             bound(emitter, symbol->upper[axis], c_member(dim, "upper")));
        own->stride = known_stride ? widened(known_stride) : c_member(dim, "stride");
        known_stride = known_stride && own->extent->kind == C_INTEGER
                           ? c_multiply(known_stride, own->extent)
                           : NULL;
    }
    reference->address =
        c_cast(types_pointer(emitter, emit_type(emitter, symbol->type)), holder_data(holder));
    reference->offset = c_member(holder.object, "offset");
    if (!is_dense && (emitter->host->has_spans || symbol->type.base == TYPE_CHARACTER))
        reference->span = c_member(holder.object, "span");
    reference->is_contiguous = is_dense;
}

struct reference reference_held(struct emitter *emitter, struct holder holder)
{
    const struct symbol *symbol = holder.symbol;
    struct reference reference = {.type = symbol->type,
                                  .address = holder.object,
                                  .length = holder.length,
                                  .rank = symbol->rank,
                                  .is_contiguous = true};
    bool is_character = symbol->type.base == TYPE_CHARACTER;

    if (is_character && symbol->type.length)
        reference.length =
            string_declared_length(emitter, c_block_new(emitter->arena), symbol->type.length);
    if (symbol->mapping)
        take_mapped_bounds(emitter, &reference, holder);
    else if (symbol->rank > 0 && is_dynamic(symbol))
        take_described_bounds(emitter, &reference, holder);
    else if (symbol->rank > 0)
        take_declared_bounds(emitter, &reference, symbol);
    else if (is_character ? has_attribute(symbol, ATTR_VALUE) : !is_dynamic(symbol))
        reference.address = c_address(holder.object);
    return reference;
}

static struct reference view_reference(const struct access *access, const struct symbol *view)
{
    struct emitter *emitter = access->emitter;
    struct reference reference = {
        .type = view->type, .address = names_expr(emitter, view), .rank = view->rank};

    if (view->type.length)
        reference.length = emit_expr(emitter, access->block, view->type.length);
    for (int axis = 0; axis < view->rank; axis++) {
        const struct expr *stride = view->strides[axis];
        const struct c_expr *value = emit_expr(emitter, access->block, stride);
        bool is_wide = stride->type.kind == 8 && stride->kind != EXPR_INTEGER;

        reference.axes[axis].lower = c_int(emitter->arena, 0);
        reference.axes[axis].stride = is_wide ? value : widened(value);
    }
    return reference;
}

static struct reference variable_reference(const struct access *access, const struct symbol *symbol)
{
    struct emitter *emitter = access->emitter;
    struct reference *known = g_hash_table_lookup(emitter->host->references, symbol);

    if (symbol->storage == STORAGE_VIEW)
        return view_reference(access, symbol);
    if (!known) {
        known = ARENA_NEW(emitter->arena, struct reference, 1);
        *known = reference_held(emitter, holder_of_symbol(emitter, symbol));
        g_hash_table_insert(emitter->host->references, (void *)symbol, known);
    }
    return *known;
}

/* ---- Parts ---- */

/* The distance of an element from the first, in strides of 1. */
static const struct c_expr *linear_index(struct emitter *emitter, const struct reference *array,
                                         const struct c_expr *const *subscripts)
{
    const struct c_expr *index = array->offset ? array->offset : c_int(emitter->arena, 0);

    if (array->is_contiguous && !array->offset) {
        for (int axis = array->rank - 1; axis >= 0; axis--) {
            const struct reference_axis *own = &array->axes[axis];

            if (axis < array->rank - 1)
                index =
                    c_multiply(widened(c_subtract(own->upper, c_offset(own->lower, -1))), index);
            index = c_add(c_subtract(subscripts[axis], own->lower), index);
        }
        return index;
    }
    for (int axis = 0; axis < array->rank; axis++) {
        const struct reference_axis *own = &array->axes[axis];
        const struct c_expr *steps =
            array->offset ? subscripts[axis] : c_subtract(subscripts[axis], own->lower);

        index = c_add(index, c_multiply(own->stride, steps));
    }
    return index;
}

static const struct c_expr *element_address(struct emitter *emitter, const struct reference *array,
                                            const struct c_expr *index)
{
    if (array->type.base == TYPE_CHARACTER)
        return c_add(array->address,
                     c_multiply(widened(array->span ? array->span : array->length), index));
    if (!array->span)
        return c_address(c_index(array->address, index));

    const struct c_expr *first =
        array->address->kind == C_CAST ? array->address->args[0] : array->address;

    return c_cast(types_pointer(emitter, emit_type(emitter, array->type)),
                  c_add(c_cast("char *", first), c_multiply(widened(array->span), index)));
}

static struct reference_axis section_axis(const struct access *access,
                                          const struct reference_axis *whole,
                                          const struct c_expr *first, const struct expr *range)
{
    struct arena *arena = access->emitter->arena;
    const struct c_expr *last = emit_expr(access->emitter, access->block, range->args[1]);
    const struct c_expr *step = emit_expr(access->emitter, access->block, range->args[2]);
    struct reference_axis axis;

    reference_set_bounds(&axis, first, last);
    if (!c_is_int(step, 1))
        axis.extent = c_call(arena, "rt_trips", first, last, step);
    axis.lower = c_int(arena, 1);
    axis.upper = axis.extent;
    axis.stride = whole->stride ? c_multiply(widened(whole->stride), step) : NULL;
    return axis;
}

static struct reference subscripted(const struct access *access, const struct reference *array,
                                    const struct expr *expr)
{
    struct emitter *emitter = access->emitter;
    const struct c_expr *firsts[MAX_RANK] = {0};
    struct reference part = {.type = array->type, .length = array->length};

    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *subscript = expr->args[axis + 1];
        bool is_range = subscript->kind == EXPR_RANGE;

        firsts[axis] = emit_expr(emitter, access->block, is_range ? subscript->args[0] : subscript);
        if (is_range)
            part.axes[part.rank++] =
                section_axis(access, &array->axes[axis], firsts[axis], subscript);
    }
    if (part.rank > 0)
        part.span = array->span;
    part.is_contiguous = part.rank == 0 || (part.rank == 1 && !part.span && part.axes[0].stride &&
                                            c_is_int(part.axes[0].stride, 1));
    if (expr->args[0]->kind == EXPR_VARIABLE && expr->args[0]->symbol->accessor)
        part.address = c_cast(types_pointer(emitter, emit_type(emitter, array->type)),
                              c_call(emitter->arena, expr->args[0]->symbol->accessor,
                                     array->address, linear_index(emitter, array, firsts),
                                     reference_element_size(emitter, array)));
    else if (array->axes[0].stride)
        part.address = element_address(emitter, array, linear_index(emitter, array, firsts));
    return part;
}

/* The same scalar "part" of every element of "parent". */
static struct reference part_of_each(struct emitter *emitter, const struct reference *parent,
                                     const struct reference *part)
{
    struct reference each = *parent;

    if (parent->rank == 0)
        return *part;
    each.type = part->type;
    each.address = part->address;
    each.length = part->length;
    each.span = parent->span ? parent->span : reference_element_size(emitter, parent);
    each.offset = NULL;
    each.is_contiguous = false;
    for (int axis = 0; axis < each.rank; axis++) {
        each.axes[axis].lower = c_int(emitter->arena, 1);
        each.axes[axis].upper = each.axes[axis].extent;
    }
    return each;
}

/* "component" is an EXPR_COMPONENT, and "index" the EXPR_INDEX around it or NULL. */
static struct reference component_reference(const struct access *access,
                                            const struct expr *component, const struct expr *index)
{
    struct emitter *emitter = access->emitter;
    struct reference parent = designate(access, component->args[0]);
    const struct c_expr *structure = c_deref(parent.address ? parent.address : names_null(emitter));
    struct reference part =
        reference_held(emitter, holder_of_component(emitter, structure, component->symbol));

    if (index)
        part = subscripted(access, &part, index);
    return part_of_each(emitter, &parent, &part);
}

static struct reference substring_reference(const struct access *access, const struct expr *expr)
{
    struct emitter *emitter = access->emitter;
    struct reference parent = designate(access, expr->args[0]);
    const struct c_expr *first = emit_expr(emitter, access->block, expr->args[1]);
    struct reference part = {.type = expr->type, .is_contiguous = true};
    struct reference_axis characters;

    reference_set_bounds(&characters, first, emit_expr(emitter, access->block, expr->args[2]));
    part.length =
        expr_equal(expr->args[1], expr->args[2]) ? c_int(emitter->arena, 1) : characters.extent;
    if (parent.address)
        part.address = c_add(parent.address, c_offset(first, -1));
    return part_of_each(emitter, &parent, &part);
}

/* An expression that is no designator. An array is a constant. */
static struct reference value_reference(const struct access *access, const struct expr *expr)
{
    struct emitter *emitter = access->emitter;
    struct reference reference = {.type = expr->type, .rank = expr->rank, .is_contiguous = true};

    if (expr->rank == 0 && expr->type.base == TYPE_CHARACTER) {
        struct string_value string = emit_string(emitter, access->block, expr, NULL);

        reference.address = string.data;
        reference.length = string.length;
    } else if (expr->rank == 0) {
        reference.address = emit_address(emitter, access->block, expr, NULL);
    } else if (expr->kind == EXPR_ARRAY && expr_is_constant(expr)) {
        reference.rank = 1;
        reference.address = constant_table(emitter, expr->type, expr->args, expr->n_args);
        if (expr->type.length)
            reference.length = string_declared_length(emitter, access->block, expr->type.length);
        reference_set_bounds(&reference.axes[0], c_int(emitter->arena, 1),
                             c_int(emitter->arena, expr->n_args));
        reference_make_dense(emitter, &reference);
    } else {
        reference.rank = 0;
        reference.address = reference.length = host_refuse(emitter, "an array expression here");
    }
    return reference;
}

static bool is_mapped(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->symbol->mapping;
}

static struct reference index_reference(const struct access *access, const struct expr *expr)
{
    const struct expr *array = expr->args[0];

    if (array->kind == EXPR_COMPONENT && array->symbol->rank > 0)
        return component_reference(access, array, expr);

    struct reference whole =
        is_mapped(array) ? variable_reference(access, array->symbol) : designate(access, array);

    return subscripted(access, &whole, expr);
}

static struct reference designate(const struct access *access, const struct expr *expr)
{
    struct reference reference;

    switch (expr->kind) {
    case EXPR_VARIABLE:
        reference = variable_reference(access, expr->symbol);
        break;
    case EXPR_INDEX:
        reference = index_reference(access, expr);
        break;
    case EXPR_COMPONENT:
        return component_reference(access, expr, NULL);
    case EXPR_SUBSTRING:
        return substring_reference(access, expr);
    default:
        return value_reference(access, expr);
    }
    if (access->needs_data && is_mapped(expr->kind == EXPR_INDEX ? expr->args[0] : expr))
        mapped_copy(access->emitter, access->block, expr, &reference, access->after);
    return reference;
}

struct reference reference_of(struct emitter *emitter, struct c_block *block,
                              const struct expr *designator, struct c_block *after)
{
    return designate(&(struct access){emitter, block, after, true}, designator);
}

struct reference reference_shape(struct emitter *emitter, struct c_block *block,
                                 const struct expr *designator)
{
    return designate(&(struct access){emitter, block, NULL, false}, designator);
}

struct c_block *reference_loop(struct emitter *emitter, struct c_block *block,
                               const struct reference *array, const struct c_expr **address)
{
    const struct c_expr *subscripts[MAX_RANK] = {0};

    for (int axis = array->rank - 1; axis >= 0; axis--) {
        const char *name = emit_fresh(emitter, "each");
        const struct reference_axis *own = &array->axes[axis];

        subscripts[axis] = c_name(emitter->arena, name);
        block =
            c_for(block, "int64_t", name, own->lower, c_binary(C_LE, subscripts[axis], own->upper),
                  c_unary(C_INCREMENT, subscripts[axis]));
    }
    *address = array->rank == 0
                   ? array->address
                   : element_address(emitter, array, linear_index(emitter, array, subscripts));
    return block;
}
