/* A kernel's pointers into its operands, and the prefetches through them.
 *
 * A big kernel runs through more streams of memory than the processor can follow, and is too long
 * for it to reach the next loads early. So the foremost row of each stream is prefetched. What the
 * batch has touched before needs that only if it may have left the cache since.
 */
#include "codegen/kernel/views.h"

#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "sets/domain.h"

#include <inttypes.h>

/* In long rows, the processor follows this many on its own. */
enum { MOST_STREAMS_FOR_HARDWARE = 8 };

/* One component of an operand, in one plane. */
struct stream {
    const struct operand *operand;
    struct use foremost;
    bool is_written;
};

struct views {
    struct emitter *emitter;
    const struct body *body;
    const struct c_expr **origins, **aheads; /* by operand */
    const struct c_expr *warmth;             /* NULL if nothing is prefetched */
    const struct c_expr *bypass;             /* NULL if no store is streamed */
    const struct c_expr *row_bytes;          /* in a sweep across the rows of arrays */
    int widest;                              /* the bytes of the largest element that is */
    GPtrArray *streams;
    bool revisits_planes;
};

int views_row_axis(const struct body *body)
{
    const int axis = body->group->lane_axis == 0 ? 1 : 0;

    return axis < body->region->grid.rank ? axis : -1;
}

bool views_runs_in_chunks(const struct body *body)
{
    return body->kernel->direction.on[body->group->lane_axis] != 0 && !body->core_row.exists &&
           body->region->grid.rank > 1;
}

/* ---- Streams ---- */

static struct distance plane_of(const struct body *body, const struct use *use)
{
    struct distance plane = use->distance;

    plane.on[body->group->lane_axis] = plane.on[MAX(views_row_axis(body), 0)] = 0;
    return plane;
}

static void add_to_stream(struct views *views, const struct operand *operand, const struct use *use)
{
    const struct distance plane = plane_of(views->body, use);
    const int row_axis = MAX(views_row_axis(views->body), 0);
    const int sign = views->body->kernel->direction.on[row_axis] < 0 ? -1 : 1;

    FOR_EACH (struct stream, stream, views->streams) {
        const struct distance its_plane = plane_of(views->body, &stream->foremost);

        if (stream->operand != operand || stream->foremost.components != use->components)
            continue;
        if (!distance_equal(&plane, &its_plane)) {
            views->revisits_planes = true;
            continue;
        }
        if (sign * use->distance.on[row_axis] > sign * stream->foremost.distance.on[row_axis])
            stream->foremost = *use;
        stream->is_written = stream->is_written || use->is_write;
        return;
    }

    struct stream *stream = ARENA_NEW(views->emitter->arena, struct stream, 1);

    *stream = (struct stream){operand, *use, use->is_write};
    g_ptr_array_add(views->streams, stream);
}

static void find_streams(struct views *views)
{
    const struct body *body = views->body;

    FOR_EACH (const struct unit, unit, body->kernel->units) {
        if (domain_flat_axes(body->region->plan->sets, unit->domain))
            continue;
        FOR_EACH_USE (use, unit->uses) {
            const struct operand *operand =
                g_hash_table_lookup(body->group->traffic->operand_of, use->field);
            struct use stored = *use;

            if (!operand || !use->is_scalar)
                continue;
            stored.components = comm_components(operand, use);
            add_to_stream(views, operand, &stored);
        }
    }
}

int64_t views_revisited_bytes(const struct views *views)
{
    int64_t bytes = 0;

    /* A batch of lines is sized for the cache already. */
    if (!views->revisits_planes || !distance_is_zero(&views->body->kernel->direction) ||
        views->body->group->is_staged)
        return 0;
    FOR_EACH (const struct stream, stream, views->streams)
        bytes += stream->operand->type.kind;
    return bytes;
}

/* Whether no other stream of the kernel runs through the same elements before it. */
static bool is_leading(const struct views *views, const struct stream *stream)
{
    const struct body *body = views->body;
    const struct distance plane = plane_of(body, &stream->foremost);

    if (!(body->kernel->is_vector || views_runs_in_chunks(body)) ||
        (body->region->grid.rank < 3 && views->streams->len <= MOST_STREAMS_FOR_HARDWARE &&
         distance_is_zero(&body->kernel->direction)))
        return false;
    FOR_EACH (const struct stream, other, views->streams) {
        const struct distance its_plane = plane_of(body, &other->foremost);
        const struct distance lead = distance_add(&its_plane, -1, &plane);
        const int g = g_bit_nth_msf(distance_axes(&lead), -1);

        if (other->operand == stream->operand &&
            other->foremost.components == stream->foremost.components && g >= 0 &&
            (lead.on[g] > 0) == (body->kernel->direction.on[g] >= 0))
            return false;
    }
    return true;
}

static bool is_new_to_batch(const struct body *body, const struct stream *stream)
{
    if (!stream->operand->array || body->group->is_staged)
        return stream->operand->array && body->kernel == body->group->kernels->pdata[0];
    FOR_EACH (const struct kernel, earlier, body->group->kernels) {
        if (earlier == body->kernel)
            break;
        FOR_EACH (const struct unit, unit, earlier->units)
            FOR_EACH_USE (use, unit->uses)
                if (field_key(use->field) == stream->operand->array &&
                    (use->components & stream->foremost.components))
                    return false;
    }
    return true;
}

static bool is_streamed(const struct body *body, const struct stream *stream)
{
    const int o = stream->operand->index;

    return stream->is_written && o < N_STREAMED_OPERANDS && (body->streamed_operands >> o & 1);
}

/* ---- Declarations ---- */

static const char *pointer_type(struct emitter *emitter, const struct symbol *view)
{
    return arena_printf(emitter->arena, "%s *const", emit_type(emitter, view->type));
}

static int axis_of(const struct operand *operand, int g)
{
    return operand->alignment ? operand->alignment->axis[g] : g;
}

/* The offset in the view of "operand" of the given coordinates. */
static const struct c_expr *offset_of(const struct views *views, struct c_block *block,
                                      const struct operand *operand,
                                      const struct expr *const *coordinates)
{
    const struct symbol *view = views->body->views[operand->index];
    const struct c_expr *offset = c_int(block->arena, 0);

    for (int g = 0; g < views->body->region->grid.rank; g++)
        offset =
            c_add(offset,
                  c_multiply(emit_expr(views->emitter, block, coordinates[g]),
                             emit_expr(views->emitter, block, view->strides[axis_of(operand, g)])));
    return view->type.base == TYPE_CHARACTER
               ? c_multiply(offset, emit_expr(views->emitter, block, view->type.length))
               : offset;
}

static void declare_view(struct views *views, struct c_block *block, const struct operand *operand,
                         const struct c_expr *piece)
{
    struct emitter *emitter = views->emitter;
    struct arena *arena = emitter->arena;
    const struct symbol *view = views->body->views[operand->index];
    const struct c_expr *source = c_index(c_arrow(piece, "views"), c_int(arena, operand->index));
    const char *type = pointer_type(emitter, view);
    const struct c_expr *base = c_member(source, "base");
    const struct expr *offsets[MAX_RANK] = {0};

    for (int a = 0; a < view->rank; a++)
        if (view->strides[a]->kind == EXPR_VARIABLE)
            c_declare(block, "const int64_t", emit_name(emitter, view->strides[a]->symbol),
                      c_index(c_member(source, "stride"), c_int(arena, a)));
    if (operand->kind == OPERAND_WINDOW) {
        c_declare(block, type, emit_name(emitter, view), base);
        return;
    }
    for (int g = 0; g < views->body->region->grid.rank; g++)
        offsets[g] = linear_expr(arena, operand->alignment ? &operand->alignment->offset[g]
                                                           : &(struct linear){0});
    base = c_cast(arena_printf(arena, "%s *", emit_type(emitter, view->type)), base);
    views->origins[operand->index] =
        emit_temporary(emitter, block, type, arena_printf(arena, "%s_origin", view->name),
                       c_add(base, offset_of(views, block, operand, offsets)));
}

const struct views *views_declare(struct emitter *emitter, struct c_block *block,
                                  const struct body *body, const struct c_expr *group,
                                  const struct c_expr *piece)
{
    struct arena *arena = emitter->arena;
    const GPtrArray *operands = body->group->traffic->operands;
    struct views *views = ARENA_NEW(arena, struct views, 1);

    *views = (struct views){emitter, body, ARENA_NEW(arena, const struct c_expr *, operands->len),
                            ARENA_NEW(arena, const struct c_expr *, operands->len),

                            .streams = arena_list(arena)};
    FOR_EACH (const struct operand, operand, operands)
        if (body->views[operand->index])
            declare_view(views, block, operand, piece);
    find_streams(views);
    FOR_EACH (const struct stream, stream, views->streams) {
        const int o = stream->operand->index;

        if (views->aheads[o] || !is_leading(views, stream))
            continue;
        views->aheads[o] = emit_temporary(
            emitter, block, "const int64_t", arena_printf(arena, "%s_ahead", body->views[o]->name),
            c_call(arena, "rt_look_ahead", group, piece, c_int(arena, o)));
        views->widest =
            MAX(views->widest,
                stream->operand->type.kind * (stream->operand->type.base == TYPE_COMPLEX ? 2 : 1));
    }
    if (views->widest > 0)
        views->warmth = emit_temporary(emitter, block, "const enum rt_warmth", "warmth",
                                       c_arrow(piece, "warmth"));
    if (views->widest > 0 && body->kernel->is_vector && !body->group->is_staged &&
        !distance_is_zero(&body->kernel->direction))
        views->row_bytes = emit_temporary(
            emitter, block, "const int64_t", "row_bytes",
            c_multiply(c_call(arena, "rt_row_length", group, piece), c_int(arena, views->widest)));
    if (body->streamed_operands)
        views->bypass = emit_temporary(
            emitter, block, "const bool", "bypass",
            c_call(arena, "rt_bypasses_cache", group, piece,
                   c_name(arena, arena_printf(arena, "%#" PRIx64, body->streamed_operands)),
                   c_name(arena, body->is_narrow ? "RT_NARROW_LANES" : "RT_LANES")));
    return views;
}

const struct c_expr *views_bypass(const struct views *views)
{
    return views->bypass;
}

static const struct c_expr *address_of(const struct views *views, struct c_block *block,
                                       const struct stream *stream)
{
    struct arena *arena = block->arena;
    const struct expr *ref = stream->foremost.ref, *subscripts[MAX_RANK + 1] = {0};
    const int o = stream->operand->index;

    for (int a = 1; a < ref->n_args; a++)
        subscripts[a - 1] = ref->args[a];
    subscripts[ref->n_args - 1] = expr_int4(arena, __builtin_ctzll(stream->foremost.components));

    const struct expr *element =
        expr_index(arena, expr_variable(arena, views->body->views[o]), subscripts);

    return c_address(emit_expr(views->emitter, block, element));
}

/* In a sweep, the new stream of the component "step" further on, in the same row; or NULL. */
static const struct stream *neighbour(const struct views *views, const struct stream *stream,
                                      int step)
{
    const struct body *body = views->body;
    const uint64_t bit = stream->foremost.components, wanted = step > 0 ? bit << 1 : bit >> 1;

    if (!views->row_bytes || stream->operand->type.kind != views->widest ||
        !is_new_to_batch(body, stream) || is_streamed(body, stream))
        return NULL;
    FOR_EACH (const struct stream, other, views->streams)
        if (other->operand == stream->operand && other->foremost.components == wanted &&
            distance_equal(&other->foremost.distance, &stream->foremost.distance) &&
            is_leading(views, other) && is_new_to_batch(body, other) && !is_streamed(body, other))
            return other;
    return NULL;
}

/* The first of several neighbours prefetches for them all. */
static void prefetch(const struct views *views, struct c_block *block, const struct stream *stream,
                     const struct c_expr *offset)
{
    struct arena *arena = block->arena;
    const struct c_expr *ahead = views->aheads[stream->operand->index];
    const struct stream *second = neighbour(views, stream, 1);
    int n = 1;

    if (neighbour(views, stream, -1))
        return;
    for (const struct stream *next = second; next; next = neighbour(views, next, 1))
        n++;

    const struct c_expr *first = c_add(address_of(views, block, stream), ahead);

    c_evaluate(block,
               second
                   ? c_call(arena, "rt_prefetch_rows", first,
                            c_add(address_of(views, block, second), ahead), c_int(arena, n),
                            c_multiply(offset, c_int(arena, views->widest)), views->row_bytes)
                   : c_call(arena, "__builtin_prefetch", first, c_int(arena, stream->is_written)));
}

void views_move_to_point(const struct views *views, struct c_block *block)
{
    struct emitter *emitter = views->emitter;
    struct arena *arena = emitter->arena;
    const struct body *body = views->body;
    const struct expr *point[MAX_RANK] = {0};

    for (int g = 0; g < body->region->grid.rank; g++)
        point[g] = expr_variable(arena, body->region->plan->point[g]);
    FOR_EACH (const struct operand, operand, body->group->traffic->operands) {
        const struct symbol *view = body->views[operand->index];

        if (!views->origins[operand->index])
            continue;

        const struct c_expr *here =
            c_add(views->origins[operand->index], offset_of(views, block, operand, point));

        c_declare(block, pointer_type(emitter, view), emit_name(emitter, view),
                  body->kernel->is_vector || body->is_skewed ? c_call(arena, "rt_hidden", here)
                                                             : here);
    }
}

void views_prefetch(const struct views *views, struct c_block *block, const struct c_expr *offset,
                    bool may_stream)
{
    struct arena *arena = block->arena;
    struct c_block *if_cold = NULL, *if_cached = NULL;

    if (!views->warmth)
        return;
    block = c_if(block, c_call(arena, "rt_wants_prefetch", views->warmth, offset,
                               c_int(arena, views->widest)))
                ->body;
    FOR_EACH (const struct stream, stream, views->streams) {
        if (!is_leading(views, stream))
            continue;
        if (may_stream && is_streamed(views->body, stream)) {
            if_cached = if_cached ? if_cached : c_if(block, c_unary(C_NOT, views->bypass))->body;
            prefetch(views, if_cached, stream, offset);
        } else if (is_new_to_batch(views->body, stream)) {
            prefetch(views, block, stream, offset);
        } else {
            if_cold = if_cold ? if_cold
                              : c_if(block, c_binary(C_EQ, views->warmth,
                                                     c_name(arena, "RT_NOTHING_IN_CACHE")))
                                    ->body;
            prefetch(views, if_cold, stream, offset);
        }
    }
}
