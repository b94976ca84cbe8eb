/* A DISTRIBUTE directive in, the template that it distributes out. */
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
    bool same = a->rank == b->rank;

    for (int axis = 0; same && axis < a->rank; axis++) {
        const struct template_axis *x = &a->axes[axis], *y = &b->axes[axis];

        same = x->format == y->format && expr_equal(x->lower, y->lower) &&
               expr_equal(x->upper, y->upper) && expr_equal(x->argument, y->argument) &&
               expr_equal(x->processors, y->processors);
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

const struct template *distribute_share(const struct scope *scope, const struct template *template)
{
    bool can_change = false;

    for (int axis = 0; axis < template->rank; axis++) {
        const struct template_axis *a = &template->axes[axis];
        const struct expr *parts[] = {a->lower, a->upper, a->argument, a->processors};

        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            if (parts[i])
                expr_walk(parts[i], find_changeable, &can_change);
    }
    if (can_change)
        return template;
    if (!g_hash_table_contains(scope->sema->templates, template))
        g_hash_table_add(scope->sema->templates, (void *)template);
    return g_hash_table_lookup(scope->sema->templates, template);
}

/* ---- Formats ---- */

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
    return true;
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

/* Set the extents of the processors, or of their section. Return how many there are, or -1. */
static int read_target(struct scope *scope, const struct syn *target, const struct expr **extents)
{
    const struct syn *name = target->kind == SYN_APPLY ? target->left : target;
    struct entity *processors = name->kind == SYN_NAME ? scope_find(scope, name->text) : NULL;
    struct map_extent extent;
    int rank = 0;

    if (!processors || processors->kind != ENTITY_PROCESSORS)
        processors = scope_error(scope, name->span, "this is not a declared processor arrangement");
    else if (target != name && syn_count(target->items) != syn_count(processors->bounds))
        processors =
            scope_error(scope, target->span, "'%s' has rank %d, but the list has length %d",
                        name->text, syn_count(processors->bounds), syn_count(target->items));
    if (!processors || !mapping_extent(processors, &extent))
        return -1;
    for (int axis = 0; axis < extent.rank; axis++) {
        const struct syn *section = syn_at(target->items, axis);
        const struct expr *triplet[] = {extent.lower[axis], extent.upper[axis],
                                        expr_int4(scope->arena, 1)};

        if (section && section->kind != SYN_RANGE)
            continue;
        if (section && !mapping_triplet(scope, section, triplet))
            return -1;
        extents[rank++] = expr_trip_count(scope->arena, triplet[0], triplet[1], triplet[2]);
    }
    return rank;
}

static bool read_directive(const struct entity *entity, struct template *template)
{
    const struct map_directive *directive = &entity->map->distribute;
    const struct syn *target = directive->attribute->left;
    const struct expr *extents[MAX_RANK] = {0};
    int n_extents = target ? read_target(entity->map->scope, target, extents) : 1;

    if (n_extents < 0 || (directive->list && !read_formats(entity, template)))
        return false;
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
    for (int axis = 0, next = 0; axis < template->rank; axis++)
        if (template->axes[axis].format != DIST_NONE)
            template->axes[axis].processors = extents[next++];
    return true;
}

void distribute_place(struct entity *entity, const struct map_extent *extent)
{
    struct map_directives *map = entity->map;
    struct arena *arena = map->scope->arena;
    struct template *template = ARENA_NEW(arena, struct template, 1);

    template->name = entity->name;
    template->rank = extent->rank;
    for (int axis = 0; axis < extent->rank; axis++) {
        template->axes[axis] =
            (struct template_axis){.lower = extent->lower[axis], .upper = extent->upper[axis]};
        map->placement.axes[axis] = (struct mapping_axis){
            .template_axis = axis, .stride = expr_int4(arena, 1), .offset = expr_int4(arena, 0)};
    }
    if (read_directive(entity, template) && count_format(template, DIST_NONE) < template->rank)
        map->placement.template = distribute_share(map->scope, template);
}
