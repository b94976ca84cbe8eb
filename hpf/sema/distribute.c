/* A DISTRIBUTE directive in, the template that it distributes out. */
#include "hpf/ir/constant.h"
#include "hpf/ir/mapping.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/mapping.h"

static const struct {
    const char *name;
    enum dist_format format;
    int argument_rank; /* -1 if it takes none */
    bool needs_argument;
} formats[] = {
    {"block", DIST_BLOCK, 0, false},        {"cyclic", DIST_CYCLIC, 0, false},
    {"gen_block", DIST_GEN_BLOCK, 1, true}, {"indirect", DIST_INDIRECT, 1, true},
    {"multi", DIST_MULTI, -1, false},
};

/* ---- Sharing: arrays of equal layout are aligned, wherever they are declared ---- */

static guint template_hash(gconstpointer key)
{
    const struct template *template = key;
    guint hash = 0;

    for (int axis = 0; axis < template->rank; axis++)
        hash =
            (hash * 31 + expr_hash(template->axes[axis].upper)) * 31 + template->axes[axis].format;
    return hash;
}

static gboolean template_equal(gconstpointer first, gconstpointer second)
{
    const struct template *a = first, *b = second;
    bool same = a->rank == b->rank && expr_equal(a->n_processors, b->n_processors) &&
                expr_equal(a->first_processor, b->first_processor);

    for (int axis = 0; same && axis < a->rank; axis++) {
        const struct template_axis *x = &a->axes[axis], *y = &b->axes[axis];

        same = x->format == y->format && expr_equal(x->lower, y->lower) &&
               expr_equal(x->upper, y->upper) && expr_equal(x->argument, y->argument) &&
               expr_equal(x->processors, y->processors) && expr_equal(x->rank_step, y->rank_step);
    }
    return same;
}

GHashTable *mapping_new_template_set(struct arena *arena)
{
    return arena_table(arena, template_hash, template_equal);
}

static bool find_changeable(const struct expr *expr, void *found)
{
    *(bool *)found |=
        expr->kind == EXPR_CALL || (expr->kind == EXPR_VARIABLE &&
                                    !(expr->symbol->attributes & (ATTR_TEMPORARY | ATTR_CONSTANT)));
    return true;
}

static void find_changeable_in_slot(const struct expr **slot, void *found)
{
    expr_walk(*slot, find_changeable, found);
}

/* An equal template that is known already, if its bounds cannot change, or else "template". */
static const struct template *share(const struct scope *scope, const struct template *template)
{
    bool can_change = false;

    template_visit((struct template *)template, find_changeable_in_slot, &can_change);
    if (can_change)
        return template;
    if (!g_hash_table_contains(scope->sema->templates, template))
        g_hash_table_add(scope->sema->templates, (void *)template);
    return g_hash_table_lookup(scope->sema->templates, template);
}

struct template *distribute_unshare(struct arena *arena, const struct template *template)
{
    return memcpy(ARENA_NEW(arena, struct template, 1), template, sizeof *template);
}

/* ---- Formats ---- */

/* A map as an array of default integers that needs no computing. */
static const struct expr *settled_map(struct scope *scope, const struct expr *map)
{
    struct arena *arena = scope->arena;
    const struct expr *converted = expr_convert(arena, TYPE_INT4, map);
    const struct expr *constant =
        map->kind == EXPR_VARIABLE && map == converted ? NULL : constant_evaluate(arena, converted);
    bool can_assign = variable_can_capture(scope);

    if (!constant && !can_assign)
        return expr_base(converted)
                   ? converted
                   : scope_unsupported(scope, map->span,
                                       "a map in a main program, module or type that is "
                                       "neither constant nor of default integers");
    if (!constant && scope->kind != SCOPE_BLOCK && converted->kind == EXPR_VARIABLE)
        return converted;
    struct symbol *copy = symbol_new(scope->sema->program, "map", TYPE_INT4);
    copy->rank = 1;
    if (constant) {
        copy->storage = STORAGE_STATIC;
        copy->attributes = ATTR_CONSTANT;
        copy->lower[0] = expr_int4(arena, 1);
        copy->upper[0] = expr_int4(arena, constant->n_args);
        copy->initial = constant;
        g_ptr_array_add(scope->sema->program->statics, copy);
    } else {
        copy->shape = SHAPE_DEFERRED;
        copy->attributes |= ATTR_ALLOCATABLE;
        g_ptr_array_add(scope->bounds, copy);
        g_ptr_array_add(scope->captures,
                        stmt_assign(arena, map->span, expr_variable(arena, copy), converted));
    }
    return expr_variable(arena, copy);
}

static bool read_argument(struct scope *scope, const struct syn *syn, int rank,
                          struct template_axis *axis)
{
    axis->argument = rank == 0 ? mapping_integer(scope, syn) : sema_typed(scope, syn, TYPE_INTEGER);
    if (!axis->argument)
        return false;
    if (axis->argument->rank != rank)
        return scope_error(scope, syn->span, "expected an integer array of rank 1");
    if (axis->argument->kind == EXPR_INTEGER && axis->argument->integer < 1)
        return scope_error(scope, syn->span, "a block size must be positive");
    if (rank > 0)
        axis->argument = settled_map(scope, axis->argument);
    return axis->argument != NULL;
}

static bool read_format(struct scope *scope, const struct syn *syn, struct template_axis *axis)
{
    const struct syn *name = syn->kind == SYN_APPLY ? syn->left : syn;
    int n_args = syn->kind == SYN_APPLY ? syn_count(syn->items) : 0;

    if (syn->kind == SYN_STAR || (syn->kind == SYN_RANGE && !syn->left && !syn->right))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!syn_is_name(name, formats[i].name))
            continue;
        if (n_args > (formats[i].argument_rank >= 0) || n_args < formats[i].needs_argument)
            return scope_error(scope, syn->span, "this format has the wrong number of arguments");
        axis->format = formats[i].format;
        return n_args == 0 ||
               read_argument(scope, syn_at(syn->items, 0), formats[i].argument_rank, axis);
    }
    return scope_error(scope, syn->span,
                       "expected BLOCK, CYCLIC, GEN_BLOCK, INDIRECT, MULTI or '*'");
}

static int count_format(const struct template *template, enum dist_format format)
{
    int count = 0;

    for (int axis = 0; axis < template->rank; axis++)
        count += template->axes[axis].format == format;
    return count;
}

static bool read_formats(const struct entity *entity, struct template *template)
{
    const struct map_directive *directive = &entity->map->distribute;
    struct scope *scope = entity->map->scope;

    if (syn_count(directive->list) != template->rank)
        return scope_error(scope, directive->span,
                           "'%s' has rank %d, but the format list has length %d", entity->name,
                           template->rank, syn_count(directive->list));
    FOR_EACH (const struct syn, format, directive->list)
        if (!read_format(scope, format, &template->axes[format_index]))
            return false;
    int n_multi = count_format(template, DIST_MULTI);
    if (n_multi == 1 ||
        (n_multi > 0 && n_multi + count_format(template, DIST_NONE) < template->rank))
        return scope_error(scope, directive->span,
                           "MULTI must be on two or more dimensions, with '*' on the others");
    return true;
}

/* ---- ONTO ---- */

/* The processors, or their section. Its element x, from 0, is number first + sum(x * steps). */
struct onto {
    int rank;
    const struct expr *extents[MAX_RANK], *steps[MAX_RANK], *first, *size;
};

/* Add an axis of the arrangement, on which "triplet" selects several processors or else one. */
static void select_processors(struct arena *arena, struct onto *onto, const struct expr *lower,
                              const struct expr *upper, const struct expr *const *triplet)
{
    const struct expr *skipped = expr_binary(arena, OP_SUBTRACT, triplet[0], lower);

    onto->first = expr_binary(arena, OP_ADD, onto->first,
                              expr_binary(arena, OP_MULTIPLY, skipped, onto->size));
    if (triplet[1]) {
        onto->steps[onto->rank] = expr_binary(arena, OP_MULTIPLY, triplet[2], onto->size);
        onto->extents[onto->rank++] = expr_trip_count(arena, triplet[0], triplet[1], triplet[2]);
    }
    onto->size = expr_binary(arena, OP_MULTIPLY, onto->size,
                             expr_trip_count(arena, lower, upper, expr_int4(arena, 1)));
}

static bool is_outside(const struct expr *index, const struct expr *lower, const struct expr *upper)
{
    return index && index->kind == EXPR_INTEGER &&
           ((lower->kind == EXPR_INTEGER && index->integer < lower->integer) ||
            (upper->kind == EXPR_INTEGER && index->integer > upper->integer));
}

static bool read_target(struct scope *scope, const struct syn *target, struct onto *onto)
{
    const struct syn *name = target->kind == SYN_APPLY ? target->left : target;
    struct entity *processors = name->kind == SYN_NAME ? scope_find(scope, name->text) : NULL;
    struct map_extent extent;

    if (!processors || processors->kind != ENTITY_PROCESSORS)
        processors = scope_error(scope, name->span, "this is not a declared processor arrangement");
    else if (target != name && syn_count(target->items) != syn_count(processors->bounds))
        processors =
            scope_error(scope, target->span, "'%s' has rank %d, but the list has length %d",
                        name->text, syn_count(processors->bounds), syn_count(target->items));
    if (!processors || !mapping_extent(processors, &extent))
        return false;
    *onto = (struct onto){.first = expr_int4(scope->arena, 0), .size = expr_int4(scope->arena, 1)};
    for (int axis = 0; axis < extent.rank; axis++) {
        const struct syn *section = syn_at(target->items, axis);
        const struct expr *lower = extent.lower[axis], *upper = extent.upper[axis];
        const struct expr *triplet[] = {lower, upper, expr_int4(scope->arena, 1)};

        if (section && section->kind != SYN_RANGE) {
            triplet[0] = mapping_integer(scope, section);
            triplet[1] = NULL;
        } else if (section && !mapping_triplet(scope, section, triplet)) {
            return false;
        }
        if (!triplet[0])
            return false;
        if (section &&
            (is_outside(triplet[0], lower, upper) || is_outside(triplet[1], lower, upper)))
            return scope_error(scope, section->span, "this is outside the bounds of '%s'",
                               name->text);
        select_processors(scope->arena, onto, lower, upper, triplet);
    }
    return true;
}

static void set_processors(struct template *template, const struct onto *onto, bool is_section)
{
    for (int axis = 0, next = 0; axis < template->rank; axis++) {
        if (template->axes[axis].format == DIST_NONE)
            continue;
        template->axes[axis].rank_step = is_section ? onto->steps[next] : NULL;
        template->axes[axis].processors = onto->extents[next++];
    }
    template->n_processors = is_section ? onto->size : NULL;
    template->first_processor = is_section ? onto->first : NULL;
}

static bool read_directive(const struct entity *entity, struct template *template)
{
    const struct map_directive *directive = &entity->map->distribute;
    const struct syn *target = directive->attribute->left;
    struct onto onto = {.rank = 1};

    if ((target && !read_target(entity->map->scope, target, &onto)) ||
        (directive->list && !read_formats(entity, template)))
        return false;
    int n_extents = onto.rank;
    for (int axis = MAX(template->rank - n_extents, 0); !directive->list && axis < template->rank;
         axis++)
        template->axes[axis].format = DIST_BLOCK;
    int n_distributed = template->rank - count_format(template, DIST_NONE);
    if (!target || count_format(template, DIST_MULTI) > 0)
        return true;
    if (n_distributed != n_extents)
        return scope_error(
            entity->map->scope, target->span,
            "'%s' is distributed in %d dimension%s, but these processors have rank %d",
            entity->name, n_distributed, n_distributed == 1 ? "" : "s", n_extents);
    set_processors(template, &onto, target->kind == SYN_APPLY);
    return true;
}

/* The entity on a new template of its own shape, with no format yet. */
static struct template *own_template(const struct entity *entity, const struct map_extent *extent,
                                     struct mapping *placement)
{
    struct arena *arena = entity->scope->arena;
    struct template *template = ARENA_NEW(arena, struct template, 1);

    template->name = entity->name;
    template->rank = extent->rank;
    for (int axis = 0; axis < extent->rank; axis++) {
        template->axes[axis] =
            (struct template_axis){.lower = extent->lower[axis], .upper = extent->upper[axis]};
        placement->axes[axis] = (struct mapping_axis){
            .template_axis = axis, .stride = expr_int4(arena, 1), .offset = expr_int4(arena, 0)};
    }
    return template;
}

void distribute_place(struct entity *entity, const struct map_extent *extent)
{
    struct map_directives *map = entity->map;
    struct template *template = own_template(entity, extent, &map->placement);

    if (read_directive(entity, template))
        map->placement.template = share(map->scope, template);
}

struct mapping distribute_by_default(const struct entity *entity, const struct map_extent *extent)
{
    struct mapping placement = {0};
    struct template *template = own_template(entity, extent, &placement);

    template->axes[extent->rank - 1].format = DIST_BLOCK;
    placement.template = template;
    return placement;
}
