/* The scans and scatters of HPF_LIBRARY, as loops or calls of the runtime. */
#include "hpf/ir/reduction.h"
#include "hpf/lower/lowerer.h"

/* The reduction that XXX_PREFIX or XXX_SCATTER combines by. False for COPY. */
static bool find_reduction(const struct expr *call, enum intrinsic_id *id)
{
    return intrinsic_find(argument(call, "operation")->string.bytes, id);
}

static const struct expr *mask_of(struct lowerer *l, const struct expr *call)
{
    return lower_or_default(l, argument(call, "mask"), expr_logical(l->arena, true));
}

/* A scan whose mask has become the identity in "array", and whose COUNT has become a SUM. */
struct scan {
    const struct expr *call, *target, *array, *segment, *exclusive;
    const struct expr *identity; /* NULL for COPY */
    enum intrinsic_id id;
};

static struct scan scan_of(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *segment = argument(call, "segment");
    struct scan s = {call, target, call->args[0],
                     segment ? lower_or_default(l, segment, expr_logical(l->arena, true)) : NULL,
                     .exclusive = lower_or_default(l, argument(call, "exclusive"),
                                                   expr_logical(l->arena, false))};

    if (!find_reduction(call, &s.id))
        return s;
    s.identity = reduction_identity(l->arena, s.id, call->type);
    if (s.id == INTRINSIC_COUNT) {
        s.array = reduction_step(l->arena, s.id, s.identity, s.array);
        s.id = INTRINSIC_SUM;
    } else if (argument(call, "mask")) {
        s.array = expr_merge(l->arena, s.array, s.identity, mask_of(l, call));
    }
    return s;
}

static void scan_in_runtime(struct lowerer *l, struct scan s)
{
    const char *name = s.identity ? intrinsic_get(s.id)->name : "copy";

    if (!is_flat_value(l, s.call))
        diag_unsupported(l->program->diags, l->span,
                         "this scan of a type with pointer or allocatable components");
    /* An absent SEGMENT has no shape of its own. */
    if (has_attribute(argument(s.call, "segment"), ATTR_OPTIONAL)) {
        struct range bounds[MAX_RANK];

        for (int axis = 0; axis < s.call->rank; axis++)
            bounds[axis] = lower_counting(l, expr_extent(l->arena, s.call, axis));

        const struct expr *marks = lower_array(l, "marks", s.segment->type, s.call->rank, bounds);

        lower_fill(l, marks, s.segment);
        s.segment = marks;
    }
    if (!lower_is_plain(s.array)) {
        lower_fill(l, s.target, s.array);
        s.array = s.target;
    }
    lower_call_library_anywhere(l, INTRINSIC_LIBRARY_SCAN,
                                EXPRS(s.target, s.array, s.segment, argument(s.call, "dim"),
                                      expr_string(l->arena, name, strlen(name)),
                                      expr_logical(l->arena, s.call->intrinsic == INTRINSIC_SUFFIX),
                                      s.exclusive, s.identity));
}

/* What an element is at the start of a segment. */
static const struct expr *scan_start(struct lowerer *l, const struct scan *s,
                                     const struct position *at)
{
    return s->exclusive->integer ? s->identity : lower_element(l, s->array, at);
}

/* What it is after the element at "before". A NaN gives way to a number. */
static const struct expr *scan_step(struct lowerer *l, const struct scan *s,
                                    const struct position *at, const struct position *before)
{
    const struct expr *total = lower_element(l, s->target, before);
    const struct expr *term = lower_element(l, s->array, s->exclusive->integer ? before : at);

    if (!s->identity)
        return total;

    const struct expr *step = reduction_step(l->arena, s->id, total, term);

    if (total->type.base != TYPE_REAL || (s->id != INTRINSIC_MAXVAL && s->id != INTRINSIC_MINVAL))
        return step;
    return expr_merge(l->arena, step, term, apply(l, total, OP_EQ, total));
}

/* Enter loops over the target, with "range" on the axis DIM, whose first index is "origin". */
static void enter_layers(struct lowerer *l, const struct scan *s, struct range *ranges,
                         struct range range, const struct expr *origin, struct position *at)
{
    const int along = lower_dim_axis(s->call);

    ranges[along] = range;
    lower_enter_loops(l, s->target->rank, ranges, IN_ORDER, at);
    at[along] = lower_position(
        l, apply(l, apply(l, at[along].offset, OP_ADD, range.first), OP_SUBTRACT, origin));
}

/* After the first, each element follows from its neighbour along DIM, which cp/ runs as a sweep. */
static void scan_in_loops(struct lowerer *l, const struct scan *s)
{
    const int along = lower_dim_axis(s->call);
    const bool rises = s->call->intrinsic == INTRINSIC_PREFIX;
    const struct expr *step = number(l, rises ? 1 : -1);
    struct position at[MAX_RANK], before[MAX_RANK];
    struct range ranges[MAX_RANK];

    lower_ranges(l, s->target, s->array, ranges);

    const struct range line = expr_is_integer(ranges[along].step, 1)
                                  ? ranges[along]
                                  : lower_counting(l, expr_extent(l->arena, s->target, along));
    const struct expr *start = rises ? line.first : line.last,
                      *end = rises ? line.last : line.first;

    lower_enter_if(l, apply(l, line.first, OP_LE, line.last));

    const struct cursor inside = l->at;

    enter_layers(l, s, ranges, (struct range){start, start, step}, line.first, at);
    lower_set(l, lower_element(l, s->target, at), scan_start(l, s, at));
    l->at = inside;
    enter_layers(l, s, ranges, (struct range){apply(l, start, OP_ADD, step), end, step}, line.first,
                 at);
    memcpy(before, at, sizeof at);
    before[along].offset = apply(l, at[along].offset, OP_SUBTRACT, step);

    const struct expr *value = scan_step(l, s, at, before);

    if (s->segment)
        value = expr_merge(l->arena, value, scan_start(l, s, at),
                           apply(l, lower_element(l, s->segment, at), OP_EQV,
                                 lower_element(l, s->segment, before)));
    lower_set(l, lower_element(l, s->target, at), value);
}

/* Loops serve for scans along a known axis, but the runtime takes a distributed vector, and
 * contiguous lines that each lie on one rank.
 */
void lower_scan(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct scan s = scan_of(l, target, call);
    const struct cursor outside = l->at;

    if ((call->rank > 1 && (!argument(call, "dim") || lower_has_variable_dim(call))) ||
        s.exclusive->kind != EXPR_LOGICAL || expr_has_call(call) ||
        call->type.base == TYPE_CHARACTER ||
        (s.exclusive->integer && lower_may_read(l, s.array, target))) {
        scan_in_runtime(l, s);
        return;
    }

    const bool is_contiguous = lower_dim_axis(call) == 0 && !lower_crosses_ranks(target, 0);

    if ((call->rank == 1 || is_contiguous) && l->distributes && is_flat_value(l, call)) {
        const struct stmt *test = lower_enter_if(
            l, apply(l, lower_is_distributed(l, target), OP_OR, lower_is_distributed(l, call)));

        scan_in_runtime(l, s);
        lower_enter(l, test->orelse);
    }
    scan_in_loops(l, &s);
    l->at = outside;
}

/* The indices are subscripts of BASE, which need not start where the target's do. */
void lower_scatter(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *array = call->args[0], *base = call->args[1], *mask = mask_of(l, call);
    const struct expr *const *indices =
        call->args + intrinsic_arg_position(INTRINSIC_SCATTER, "indx1");
    const struct cursor outside = l->at;
    struct position at[MAX_RANK], place[MAX_RANK];
    enum intrinsic_id id = 0;

    if (!expr_equal(target, base))
        lower_fill(l, target, base);
    lower_enter_array(l, array, indices[0], IN_ORDER, at);
    if (!(mask->kind == EXPR_LOGICAL && mask->integer))
        lower_enter_if(l, lower_element(l, mask, at));
    for (int axis = 0; axis < base->rank; axis++)
        place[axis] =
            lower_position(l, apply(l, lower_element(l, indices[axis], at), OP_SUBTRACT,
                                    expr_whole_array(base) ? expr_lower_bound(l->arena, base, axis)
                                                           : number(l, 1)));

    const struct expr *value = lower_element(l, array, at);
    const struct expr *element = lower_element(l, target, place);

    if (find_reduction(call, &id))
        value = reduction_step(
            l->arena, id, element,
            id == INTRINSIC_COUNT ? value : expr_convert(l->arena, element->type, value));
    lower_set(l, element, value);
    l->at = outside;
}
