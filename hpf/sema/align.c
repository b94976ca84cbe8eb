/* An ALIGN directive in, the alignee's place on its ultimate align target out. */
#include "hpf/ir/constant.h"
#include "hpf/ir/mapping.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/mapping.h"

/* stride * i + offset */
struct affine {
    const struct expr *stride, *offset;
};

struct alignment {
    struct scope *scope; /* knows the align dummies */
    struct entity *alignee, *target;
    const struct map_extent *extent;
    struct map_extent target_extent;

    /* Per axis of the alignee */
    struct symbol *dummies[MAX_RANK];
    bool is_colon[MAX_RANK];
    int target_axes[MAX_RANK]; /* -1 if collapsed */
    struct affine maps[MAX_RANK];

    const struct expr *positions[MAX_RANK]; /* per axis of the target, if it is at one index */
};

static bool is_bare_colon(const struct syn *syn)
{
    return syn->kind == SYN_RANGE && !syn->left && !syn->right && !syn->step;
}

static bool read_sources(struct alignment *alignment)
{
    const struct map_directive *directive = &alignment->alignee->map->align;
    struct scope *scope = alignment->scope;
    int rank = alignment->extent->rank;

    if (directive->list && syn_count(directive->list) != rank)
        return scope_error(scope, directive->span,
                           "'%s' has rank %d, but the list of align sources has length %d",
                           alignment->alignee->name, rank, syn_count(directive->list));
    for (int axis = 0; axis < rank; axis++) {
        const struct syn *source = syn_at(directive->list, axis);

        alignment->target_axes[axis] = -1;
        alignment->is_colon[axis] = !source || is_bare_colon(source);
        if (alignment->is_colon[axis] || source->kind == SYN_STAR)
            continue;
        if (source->kind != SYN_NAME || scope_find_local(scope, source->text))
            return scope_error(scope, source->span,
                               "an align source must be ':', '*' or a new name");
        alignment->dummies[axis] = symbol_new(scope->sema->program, source->text, TYPE_INT4);
        scope_bind(scope, source, expr_variable(scope->arena, alignment->dummies[axis]));
    }
    return true;
}

/* Write "value", which mentions "dummy", as an affine function of it. */
static bool linearize(struct arena *arena, const struct expr *value, const struct symbol *dummy,
                      struct affine *map)
{
    if (value->kind == EXPR_VARIABLE) {
        *map = (struct affine){expr_int4(arena, 1), expr_int4(arena, 0)};
        return true;
    }
    if (value->kind == EXPR_CONVERT ||
        (value->kind == EXPR_OPERATOR && value->op == OP_PARENTHESES))
        return value->args[0]->type.base == TYPE_INTEGER &&
               linearize(arena, value->args[0], dummy, map);
    if (value->kind != EXPR_OPERATOR || (value->op > OP_MULTIPLY && value->op != OP_NEGATE))
        return false;
    int side = !expr_mentions(value->args[0], dummy);
    const struct expr *other = value->n_args == 2 ? value->args[!side] : NULL;
    if ((other && expr_mentions(other, dummy)) || !linearize(arena, value->args[side], dummy, map))
        return false;
    if (value->op == OP_NEGATE || (value->op == OP_SUBTRACT && side == 1))
        *map = (struct affine){expr_unary(arena, OP_NEGATE, map->stride),
                               expr_unary(arena, OP_NEGATE, map->offset)};
    if (value->op == OP_MULTIPLY)
        map->stride = expr_binary(arena, OP_MULTIPLY, map->stride, other);
    if (other)
        map->offset = expr_binary(arena, value->op == OP_SUBTRACT && side == 1 ? OP_ADD : value->op,
                                  map->offset, other);
    return true;
}

static const struct expr *settled(struct scope *scope, const struct expr *value)
{
    const struct expr *constant = constant_evaluate(scope->arena, value);

    return variable_capture(scope->host,
                            expr_convert(scope->arena, TYPE_INT4, constant ? constant : value),
                            "alignment");
}

static bool read_expression(struct alignment *alignment, const struct syn *syn, int target_axis)
{
    struct scope *scope = alignment->scope;
    const struct expr *value = sema_scalar(scope, syn, TYPE_INTEGER);
    int axis = -1;

    for (int i = 0; value && i < alignment->extent->rank; i++) {
        if (!alignment->dummies[i] || !expr_mentions(value, alignment->dummies[i]))
            continue;
        if (axis >= 0)
            return scope_error(scope, syn->span, "an align subscript can use only one align dummy");
        axis = i;
    }
    if (axis < 0 && value)
        alignment->positions[target_axis] = settled(scope, value);
    if (axis < 0)
        return value != NULL;
    struct affine map;
    if (alignment->target_axes[axis] >= 0)
        return scope_error(scope, syn->span, "the align dummy '%s' can occur in only one subscript",
                           alignment->dummies[axis]->name);
    if (!linearize(scope->arena, value, alignment->dummies[axis], &map) ||
        expr_is_integer(map.stride, 0))
        return scope_error(scope, syn->span, "an align subscript must be linear in '%s'",
                           alignment->dummies[axis]->name);
    alignment->target_axes[axis] = target_axis;
    alignment->maps[axis] = (struct affine){settled(scope, map.stride), settled(scope, map.offset)};
    return true;
}

/* The next colon among the sources pairs with this triplet, which is NULL if the list is left out.
 */
static bool read_triplet(struct alignment *alignment, const struct syn *syn, int target_axis,
                         struct span span)
{
    struct arena *arena = alignment->scope->arena;
    const struct map_extent *target = &alignment->target_extent;
    const struct expr *triplet[] = {target->lower[target_axis], target->upper[target_axis],
                                    expr_int4(arena, 1)};
    int axis = 0;

    while (axis < alignment->extent->rank &&
           !(alignment->is_colon[axis] && alignment->target_axes[axis] < 0))
        axis++;
    if (axis == alignment->extent->rank)
        return scope_error(alignment->scope, span,
                           "'%s' has fewer ':' dimensions than its align target",
                           alignment->alignee->name);
    if (syn && !mapping_triplet(alignment->scope->host, syn, triplet))
        return false;
    const struct expr *start =
        expr_binary(arena, OP_MULTIPLY, triplet[2], alignment->extent->lower[axis]);
    alignment->target_axes[axis] = target_axis;
    alignment->maps[axis] =
        (struct affine){triplet[2], expr_binary(arena, OP_SUBTRACT, triplet[0], start)};
    return true;
}

static bool read_subscripts(struct alignment *alignment, const struct syn *spec)
{
    int rank = alignment->target_extent.rank;

    if (spec->kind == SYN_APPLY && syn_count(spec->items) != rank)
        return scope_error(alignment->scope, spec->span,
                           "'%s' has rank %d, but the list of align subscripts has length %d",
                           alignment->target->name, rank, syn_count(spec->items));
    for (int axis = 0; axis < rank; axis++) {
        const struct syn *subscript = syn_at(spec->items, axis);

        if (subscript && subscript->kind == SYN_STAR)
            continue;
        if (subscript && subscript->kind != SYN_RANGE
                ? !read_expression(alignment, subscript, axis)
                : !read_triplet(alignment, subscript, axis, spec->span))
            return false;
    }
    for (int axis = 0; axis < alignment->extent->rank; axis++)
        if (alignment->is_colon[axis] && alignment->target_axes[axis] < 0)
            return scope_error(alignment->scope, spec->span,
                               "'%s' has more ':' dimensions than its align target",
                               alignment->alignee->name);
    return true;
}

static const struct expr *apply(struct arena *arena, struct affine map, const struct expr *index)
{
    return expr_binary(arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, map.stride, index),
                       map.offset);
}

/* Every element must land inside the target. This checks what is constant. */
static bool check_fit(const struct alignment *alignment, struct span span)
{
    struct arena *arena = alignment->scope->arena;

    for (int axis = 0; axis < alignment->extent->rank; axis++) {
        int to = alignment->target_axes[axis];
        const struct expr *ends[] = {alignment->extent->lower[axis],
                                     alignment->extent->upper[axis]};
        const struct expr *is_empty = expr_binary(arena, OP_GT, ends[0], ends[1]);

        for (int i = 0; to >= 0 && i < 2 && is_empty->kind == EXPR_LOGICAL && !is_empty->integer;
             i++) {
            const struct expr *place = apply(arena, alignment->maps[axis], ends[i]);
            const struct expr *is_outside = expr_binary(
                arena, OP_OR, expr_binary(arena, OP_LT, place, alignment->target_extent.lower[to]),
                expr_binary(arena, OP_GT, place, alignment->target_extent.upper[to]));

            if (is_outside->kind == EXPR_LOGICAL && is_outside->integer)
                return scope_error(alignment->scope, span,
                                   "dimension %d of '%s' does not fit inside '%s'", axis + 1,
                                   alignment->alignee->name, alignment->target->name);
        }
    }
    return true;
}

static void compose(const struct alignment *alignment, const struct mapping *target)
{
    struct arena *arena = alignment->scope->arena;
    struct map_directives *map = alignment->alignee->map;

    map->placement = (struct mapping){.template = target->template, .n_aligned = target->n_aligned};
    memcpy(map->placement.positions, target->positions, sizeof target->positions);
    for (int axis = 0; axis < alignment->target_extent.rank; axis++) {
        const struct mapping_axis *outer = &target->axes[axis];

        if (alignment->positions[axis] && outer->template_axis >= 0)
            map->placement.positions[outer->template_axis] = apply(
                arena, (struct affine){outer->stride, outer->offset}, alignment->positions[axis]);
    }
    for (int axis = 0; axis < alignment->extent->rank; axis++) {
        int to = alignment->target_axes[axis];
        const struct mapping_axis *outer = to >= 0 ? &target->axes[to] : NULL;
        struct mapping_axis *place = &map->placement.axes[axis];

        *place = (struct mapping_axis){.template_axis = outer ? outer->template_axis : -1,
                                       .stride = expr_int4(arena, 1),
                                       .offset = expr_int4(arena, 0)};
        if (place->template_axis < 0)
            continue;
        place->stride =
            expr_binary(arena, OP_MULTIPLY, outer->stride, alignment->maps[axis].stride);
        place->offset = apply(arena, (struct affine){outer->stride, outer->offset},
                              alignment->maps[axis].offset);
    }
}

/* A component of a structure lies where only the run can tell. */
static bool take_component(struct alignment *alignment, const struct syn *name,
                           struct mapping *placement)
{
    struct scope *scope = alignment->scope->host;
    const struct expr *component = sema_expr(scope, name);

    if (!component || component->kind != EXPR_COMPONENT || component->args[0]->rank > 0)
        return component && scope_error(scope, name->span, "expected a component of a scalar");
    alignment->target = scope_entity_of(scope, component->symbol);
    alignment->target_extent.rank = component->rank;
    for (int axis = 0; axis < component->rank; axis++) {
        alignment->target_extent.lower[axis] = expr_lower_bound(scope->arena, component, axis);
        alignment->target_extent.upper[axis] = expr_upper_bound(scope->arena, component, axis);
    }

    const struct map_directives *map = mapping_place(alignment->target);
    if (!map || component->rank == 0)
        return true;
    *placement = mapping_with_formats(scope->arena, component->symbol, &map->placement);
    placement->n_aligned = map->placement.n_aligned;
    struct template *template = (struct template *)placement->template;
    template->model = component;
    for (int axis = 0; axis < component->rank; axis++) {
        template->axes[axis].lower = alignment->target_extent.lower[axis];
        template->axes[axis].upper = alignment->target_extent.upper[axis];
    }
    return true;
}

static bool take_named(struct alignment *alignment, const struct syn *name,
                       struct mapping *placement)
{
    struct scope *scope = alignment->scope->host;
    struct entity *target = name->kind == SYN_NAME ? mapping_find(scope, name->text) : NULL;

    if (!target || (target->kind != ENTITY_OBJECT && target->kind != ENTITY_TEMPLATE))
        return scope_error(scope, name->span,
                           "the align target is not a declared variable or template");
    alignment->target = target;
    if (!mapping_extent(target, &alignment->target_extent))
        return false;
    mapping_of_target(target, &alignment->target_extent, placement);
    return true;
}

void align_place(struct entity *entity, const struct map_extent *extent)
{
    const struct syn *spec = entity->map->align.attribute->left;
    const struct syn *name = spec->kind == SYN_APPLY ? spec->left : spec;
    struct alignment alignment = {.scope = scope_new(entity->map->scope, SCOPE_STATEMENT, NULL),
                                  .alignee = entity,
                                  .extent = extent};
    struct mapping target = {0};

    if ((name->kind == SYN_MEMBER ? take_component : take_named)(&alignment, name, &target) &&
        read_sources(&alignment) && read_subscripts(&alignment, spec) &&
        check_fit(&alignment, spec->span) && target.template)
        compose(&alignment, &target);
}
