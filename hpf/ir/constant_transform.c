/* Evaluation of the transformational intrinsics on constant arrays. */
#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/elements.h"
#include "hpf/ir/reduction.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"

struct transform {
    struct arena *arena;
    const struct expr *call;
    GPtrArray *args[MAX_INTRINSIC_ARGS]; /* NULL if absent */
    int64_t extents[MAX_RANK];           /* of the first argument */
    /* The first argument seen as a box of three axes, of which DIM is the middle one. */
    int64_t before, along, after;
    GPtrArray *out;
};

/* Element "position" of an argument, or the argument if it is a scalar. */
static const struct expr *element(const struct transform *t, int arg, int64_t position)
{
    return t->args[arg]->pdata[t->call->args[arg]->rank ? position : 0];
}

static void add(const struct transform *t, const struct expr *value)
{
    g_ptr_array_add(t->out, (void *)value);
}

static bool split_at_dim(struct transform *t)
{
    const enum intrinsic_id id = t->call->intrinsic;
    const int rank = t->call->args[0]->rank;
    const int position = intrinsic_arg_position(id, "dim");
    const bool has_dim = position >= 0 && t->args[position];
    const int64_t dim = has_dim ? element(t, position, 0)->integer : 1;
    const bool takes_all = !has_dim && id != INTRINSIC_CSHIFT && id != INTRINSIC_EOSHIFT;

    t->before = t->along = t->after = 1;
    for (int axis = 0; axis < rank; axis++) {
        if (takes_all || axis == dim - 1)
            t->along *= t->extents[axis];
        else if (axis < dim)
            t->before *= t->extents[axis];
        else
            t->after *= t->extents[axis];
    }
    return dim >= 1 && dim <= rank + (id == INTRINSIC_SPREAD || !has_dim);
}

/* The position of element "step" of the line numbered "line" along DIM. */
static int64_t on_line(const struct transform *t, int64_t line, int64_t step)
{
    return line % t->before + t->before * (step + t->along * (line / t->before));
}

static bool is_selected(const struct transform *t, int64_t position)
{
    const int mask = intrinsic_arg_position(t->call->intrinsic, "mask");

    return mask <= 0 || !t->args[mask] || element(t, mask, position)->integer;
}

static void reduce_line(const struct transform *t, int64_t line)
{
    const enum intrinsic_id id = t->call->intrinsic;
    const struct expr *total = reduction_identity(t->arena, id, t->call->type);

    for (int64_t step = 0; step < t->along; step++)
        if (is_selected(t, on_line(t, line, step)))
            total = reduction_step(t->arena, id, total, element(t, 0, on_line(t, line, step)));
    add(t, id == INTRINSIC_NORM2 ? expr_intrinsic(t->arena, INTRINSIC_SQRT, total->type, 1, &total)
                                 : total);
}

/* The step at which MAXLOC, MINLOC or FINDLOC ends on a line, or -1. */
static int64_t locate(const struct transform *t, int64_t line)
{
    const enum intrinsic_id id = t->call->intrinsic;
    const int back = intrinsic_arg_position(id, "back");
    const bool backwards = t->args[back] && element(t, back, 0)->integer;
    int64_t best = -1;

    for (int64_t i = 0; i < t->along; i++) {
        const int64_t step = backwards ? t->along - 1 - i : i;
        const struct expr *value = element(t, 0, on_line(t, line, step));
        const enum op equals = value->type.base == TYPE_LOGICAL ? OP_EQV : OP_EQ;

        if (!is_selected(t, on_line(t, line, step)))
            continue;
        if (id == INTRINSIC_FINDLOC) {
            if (expr_binary(t->arena, equals, value, element(t, 1, 0))->integer)
                return step;
        } else if (best < 0 || expr_binary(t->arena, id == INTRINSIC_MAXLOC ? OP_GT : OP_LT, value,
                                           element(t, 0, on_line(t, line, best)))
                                   ->integer) {
            best = step;
        }
    }
    return best;
}

static void locate_in_line(const struct transform *t, int64_t line)
{
    int64_t step = locate(t, line);

    if (t->args[intrinsic_arg_position(t->call->intrinsic, "dim")]) {
        add(t, expr_integer(t->arena, t->call->type, step + 1));
        return;
    }
    for (int axis = 0; axis < t->call->args[0]->rank; axis++) {
        add(t, expr_integer(t->arena, t->call->type, step < 0 ? 0 : step % t->extents[axis] + 1));
        step = step < 0 ? step : step / t->extents[axis];
    }
}

static bool multiply(const struct transform *t)
{
    const struct expr *call = t->call;
    const enum intrinsic_id gather = reduction_of_products(call->type);
    const int64_t rows = call->args[0]->rank == 2 ? t->extents[0] : 1;
    const int64_t inner = t->extents[call->args[0]->rank - 1];
    int64_t right[MAX_RANK] = {0, 1};

    if (!elements_shape(t->arena, call->args[1], right) || right[0] != inner)
        return false;
    for (int64_t cell = 0; cell < rows * right[1]; cell++) {
        const struct expr *total = reduction_identity(t->arena, gather, call->type);

        for (int64_t k = 0; k < inner; k++)
            total = reduction_step(t->arena, gather, total,
                                   reduction_product_term(t->arena, call->intrinsic,
                                                          element(t, 0, cell % rows + rows * k),
                                                          element(t, 1, k + cell / rows * inner)));
        add(t, total);
    }
    return true;
}

static const struct expr *shifted_element(const struct transform *t, int64_t position)
{
    const int64_t line = position % t->before + position / (t->before * t->along) * t->before;
    const int64_t step = position / t->before % t->along + element(t, 1, line)->integer;

    if (t->call->intrinsic == INTRINSIC_CSHIFT || (step >= 0 && step < t->along))
        return element(t, 0, on_line(t, line, (step % t->along + t->along) % t->along));
    if (t->args[2])
        return element(t, 2, line);
    return expr_convert(t->arena, t->call->type, expr_zero(t->arena, t->call->type));
}

static void spread(const struct transform *t)
{
    for (int64_t outer = 0; outer < t->along * t->after; outer++)
        for (int64_t copy = 0; copy < element(t, 2, 0)->integer; copy++)
            for (int64_t inner = 0; inner < t->before; inner++)
                add(t, element(t, 0, inner + t->before * outer));
}

static bool reshape(const struct transform *t)
{
    const int rank = t->call->rank;
    const int64_t n_padding = t->args[2] ? t->args[2]->len : 0;
    int64_t strides[MAX_RANK + 1] = {1};

    for (int axis = 0; axis < rank; axis++)
        strides[axis + 1] = strides[axis] * MAX(element(t, 1, axis)->integer, 0);
    if (strides[rank] > t->along && n_padding == 0)
        return false;
    for (int64_t position = 0; position < strides[rank]; position++) {
        int64_t source = 0;

        for (int i = rank - 1; i >= 0; i--) {
            const int64_t axis = t->args[3] ? element(t, 3, i)->integer - 1 : i;

            if (axis < 0 || axis >= rank)
                return false;

            const int64_t extent = strides[axis + 1] / strides[axis];

            source = source * extent + position / strides[axis] % extent;
        }
        if (source >= t->along && n_padding == 0)
            return false;
        add(t, source < t->along ? element(t, 0, source)
                                 : element(t, 2, (source - t->along) % n_padding));
    }
    return true;
}

static void pack(const struct transform *t)
{
    int64_t count = 0;

    for (int64_t position = 0; position < t->along; position++) {
        if (is_selected(t, position)) {
            add(t, element(t, 0, position));
            count++;
        }
    }
    for (; t->args[2] && count < t->args[2]->len; count++)
        add(t, element(t, 2, count));
}

static bool unpack(const struct transform *t)
{
    int64_t count = 0;

    for (int64_t position = 0; position < t->args[1]->len; position++) {
        if (is_selected(t, position) && count == t->along)
            return false;
        add(t, is_selected(t, position) ? element(t, 0, count++) : element(t, 2, position));
    }
    return true;
}

/* ---- TRANSFER, for a little-endian target like the compiler's own machine ---- */

union image {
    int64_t integer;
    float single;
    double twice;
};

static bool encode(GByteArray *bytes, const struct expr *literal)
{
    union image image = {.integer = literal->integer};

    if (literal->kind == EXPR_COMPLEX)
        return encode(bytes, literal->args[0]) && encode(bytes, literal->args[1]);
    if (literal->kind == EXPR_STRING) {
        g_byte_array_append(bytes, (const guint8 *)literal->string.bytes,
                            (guint)literal->string.length);
        return true;
    }
    if (literal->type.base == TYPE_DERIVED || literal->type.kind > 8)
        return false;
    if (literal->kind == EXPR_REAL && literal->type.kind == 4)
        image.single = (float)literal->real;
    else if (literal->kind == EXPR_REAL)
        image.twice = (double)literal->real;
    g_byte_array_append(bytes, (const guint8 *)&image, (guint)literal->type.kind);
    return true;
}

static const struct expr *decode(struct arena *arena, struct type type, const guint8 *bytes,
                                 int64_t size)
{
    const struct type part = {.base = TYPE_REAL, .kind = type.kind};
    union image image = {0};

    if (type.base == TYPE_CHARACTER)
        return expr_string(arena, (const char *)bytes, (size_t)size);
    if (type.base == TYPE_COMPLEX)
        return expr_complex(arena, type, decode(arena, part, bytes, type.kind),
                            decode(arena, part, bytes + type.kind, type.kind));
    memcpy(&image, bytes, (size_t)type.kind);
    if (type.base == TYPE_REAL)
        return expr_real(arena, type, type.kind == 4 ? image.single : image.twice);
    if (type.base == TYPE_INTEGER)
        return expr_integer(arena, type, image.integer);
    /* Other bit patterns must survive a round trip through a logical, so they are not folded. */
    return image.integer == 0 || image.integer == 1
               ? expr_convert(arena, type, expr_logical(arena, image.integer))
               : NULL;
}

static bool transfer(struct arena *arena, GPtrArray *out, const struct expr *call)
{
    g_autoptr(GPtrArray) source = elements_of(arena, call->args[0]);
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
    int64_t size = 0;
    int64_t count = 1;

    if (!source || call->type.base == TYPE_DERIVED || call->type.kind > 8 ||
        !elements_integer(arena, expr_element_bytes(arena, call->args[1]), &size) ||
        !elements_shape(arena, call, &count))
        return false;
    FOR_EACH (const struct expr, literal, source)
        if (!encode(bytes, literal))
            return false;
    while (bytes->len < size * count)
        g_byte_array_append(bytes, &(guint8){0}, 1);
    for (int64_t i = 0; i < count; i++) {
        const struct expr *value = decode(arena, call->type, bytes->data + i * size, size);

        if (!value)
            return false;
        g_ptr_array_add(out, (void *)value);
    }
    return true;
}

/* ---- Dispatch ---- */

static bool apply(const struct transform *t)
{
    const struct intrinsic *intrinsic = intrinsic_get(t->call->intrinsic);

    switch (t->call->intrinsic) {
    case INTRINSIC_DOT_PRODUCT:
    case INTRINSIC_MATMUL:
        return multiply(t);
    case INTRINSIC_CSHIFT:
    case INTRINSIC_EOSHIFT:
        for (int64_t position = 0; position < t->args[0]->len; position++)
            add(t, shifted_element(t, position));
        return true;
    case INTRINSIC_TRANSPOSE:
        for (int64_t cell = 0; cell < t->along; cell++)
            add(t, element(t, 0, cell / t->extents[1] + cell % t->extents[1] * t->extents[0]));
        return true;
    case INTRINSIC_SPREAD:
        spread(t);
        return true;
    case INTRINSIC_RESHAPE:
        return reshape(t);
    case INTRINSIC_PACK:
        pack(t);
        return true;
    case INTRINSIC_UNPACK:
        return unpack(t);
    default:
        for (int64_t line = 0; line < t->before * t->after; line++)
            (intrinsic->rank == RANK_LOCATION ? locate_in_line : reduce_line)(t, line);
        return true;
    }
}

/* Whether the arrays that go with the first argument have the sizes that "apply" relies on. */
static bool arguments_conform(const struct transform *t)
{
    const enum intrinsic_id id = t->call->intrinsic;

    for (int i = 1; i < t->call->n_args; i++) {
        if (!t->args[i] || t->call->args[i]->rank == 0)
            continue;

        int64_t needed = t->args[i]->len;

        if (id == INTRINSIC_CSHIFT || id == INTRINSIC_EOSHIFT)
            needed = t->before * t->after;
        else if (id == INTRINSIC_UNPACK || (id == INTRINSIC_RESHAPE && i == 3))
            needed = t->args[1]->len;
        else if (i == intrinsic_arg_position(id, "mask"))
            needed = t->args[0]->len;
        if (needed != t->args[i]->len)
            return false;
    }
    return true;
}

/* The size of the result of PACK is known only by evaluating it, but is no more than its input's.
 */
static bool is_small(struct arena *arena, const struct expr *call)
{
    int64_t extents[MAX_RANK];
    double size = 1;

    if (call->intrinsic == INTRINSIC_PACK)
        return true;
    if (!elements_shape(arena, call, extents))
        return false;
    for (int axis = 0; axis < call->rank; axis++)
        size *= (double)MAX(extents[axis], 1);
    return size <= MAX_CONSTANT_ELEMENTS;
}

bool elements_transform(struct arena *arena, GPtrArray *out, const struct expr *call)
{
    struct transform t = {.arena = arena, .call = call, .out = out};
    const guint start = out->len;

    if (call->intrinsic >= INTRINSIC_PREFIX ||
        (call->intrinsic == INTRINSIC_TRANSPOSE && call->args[1]))
        return false;
    if (call->intrinsic == INTRINSIC_TRANSFER)
        return is_small(arena, call) && transfer(arena, out, call);
    for (int i = 0; i < call->n_args; i++) {
        t.args[i] =
            arena_own(arena, elements_of(arena, call->args[i]), (GDestroyNotify)g_ptr_array_unref);
        if (call->args[i] && !t.args[i])
            return false;
    }
    if (!t.args[0] || (call->type.base == TYPE_CHARACTER && !call->type.length) ||
        !elements_shape(arena, call->args[0], t.extents) || !split_at_dim(&t) ||
        !arguments_conform(&t) || !is_small(arena, call) || !apply(&t))
        return false;
    for (guint i = start; i < out->len; i++)
        if (!expr_is_constant(out->pdata[i]))
            return false;
    return true;
}
