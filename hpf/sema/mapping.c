/* Mapping directives in, the mappings of array symbols out. */
#include "hpf/sema/mapping.h"

#include "hpf/ir/mapping.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"

/* ---- Placements ---- */

const struct expr *mapping_integer(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = variable_specification(scope, syn);

    /* Nothing is made from an interface body's directives, so an undefined name does no harm. */
    if (value && scope->kind == SCOPE_INTERFACE_BODY)
        return expr_convert(scope->arena, TYPE_INT4, value);
    return value ? variable_capture(scope, expr_convert(scope->arena, TYPE_INT4, value), "extent")
                 : NULL;
}

bool mapping_triplet(struct scope *scope, const struct syn *range, const struct expr **triplet)
{
    const struct syn *parts[] = {range->left, range->right, range->step};

    for (int i = 0; i < 3; i++) {
        if (parts[i])
            triplet[i] = mapping_integer(scope, parts[i]);
        if (!triplet[i])
            return false;
    }
    return !expr_is_integer(triplet[2], 0) ||
           scope_error(scope, range->span, "a stride cannot be zero");
}

static bool space_extent(struct entity *entity, struct map_extent *extent)
{
    struct scope *scope = entity->scope;

    extent->rank = syn_count(entity->bounds);
    if (extent->rank > MAX_RANK)
        return scope_unsupported(scope, entity->span, "more than 7 dimensions");
    FOR_EACH (const struct syn, bounds, entity->bounds) {
        bool is_range = bounds->kind == SYN_RANGE;

        if (is_range && (!bounds->left || !bounds->right || bounds->step))
            return scope_error(scope, bounds->span, "'%s' needs explicit bounds", entity->name);
        extent->lower[bounds_index] =
            is_range ? mapping_integer(scope, bounds->left) : expr_int4(scope->arena, 1);
        extent->upper[bounds_index] = mapping_integer(scope, is_range ? bounds->right : bounds);
        if (!extent->lower[bounds_index] || !extent->upper[bounds_index])
            return false;
    }
    return true;
}

bool mapping_extent(struct entity *entity, struct map_extent *extent)
{
    struct arena *arena = entity->scope->arena;

    if (entity->kind != ENTITY_OBJECT)
        return !(entity->is_faulty = entity->is_faulty || !space_extent(entity, extent));
    struct symbol *symbol = variable_resolve(entity);
    if (!symbol)
        return false;
    extent->rank = symbol->rank;
    for (int axis = 0; axis < symbol->rank; axis++) {
        extent->lower[axis] = expr_lower_bound(arena, expr_variable(arena, symbol), axis);
        extent->upper[axis] = expr_upper_bound(arena, expr_variable(arena, symbol), axis);
    }
    return true;
}

static bool is_in_sequence_type(const struct entity *component)
{
    const struct entity *type = derived_find(component->scope, component->scope->stmt->name->text);

    return type && type->derived && type->derived->is_sequence;
}

/* Why the variable stays replicated whatever its directives say, or NULL. */
static const char *obstacle(const struct entity *entity)
{
    const struct symbol *symbol = entity->symbol;

    if (symbol->shape == SHAPE_ASSUMED_SIZE)
        return "its size is assumed";
    if (symbol->overlay)
        return "it shares storage with a variable of another shape or type";
    if (entity->map->is_sequential)
        return "a SEQUENCE directive names it";
    if (symbol->storage == STORAGE_COMPONENT && (symbol->initial || is_in_sequence_type(entity)))
        return "it has an initial value, or its type has Fortran's or C's storage order";
    if (symbol->storage == STORAGE_STATIC && symbol->shape == SHAPE_EXPLICIT &&
        mapping_uses_locals(&entity->map->placement, symbol->rank))
        return "it outlives its procedure, whose variables its directives use";
    return symbol->attributes & ATTR_CONSTANT ? "it is a constant" : NULL;
}

struct symbol *mapping_new_pattern(struct scope *scope, const char *name,
                                   const struct map_extent *extent, const struct mapping *placement)
{
    struct symbol *pattern = symbol_new(scope->sema->program, name, TYPE_INT4);

    pattern->rank = extent->rank;
    for (int axis = 0; axis < extent->rank; axis++) {
        pattern->lower[axis] = variable_capture(scope, extent->lower[axis], "lower");
        pattern->upper[axis] = variable_capture(scope, extent->upper[axis], "upper");
    }
    pattern->mapping = ARENA_NEW(scope->arena, struct mapping, 1);
    *pattern->mapping = *placement;
    pattern->mapping->is_template = true;
    return pattern;
}

static bool lives_in_call(const struct scope *scope)
{
    return scope->kind == SCOPE_BLOCK || scope_is_procedure(scope);
}

/* Let the arrays on the entity's template lie as it does at run time. */
static void make_model(struct entity *entity, const struct map_extent *extent)
{
    struct map_directives *map = entity->map;
    struct scope *scope = map->scope;
    struct template *template = distribute_unshare(scope->arena, map->placement.template);

    map->placement.template = template;
    if (entity->kind == ENTITY_TEMPLATE) {
        map->handle = mapping_new_pattern(scope, entity->name, extent, &map->placement);
        map->handle->storage = lives_in_call(scope) ? STORAGE_LOCAL : STORAGE_STATIC;
        g_ptr_array_add(lives_in_call(scope) ? scope->locals : scope->sema->program->statics,
                        map->handle);
    }
    template->model = expr_variable(scope->arena, map->handle ? map->handle : entity->symbol);
}

static void place(struct entity *entity)
{
    struct map_directives *map = entity->map;
    const struct map_directive *directive = map->align.attribute ? &map->align : &map->distribute;
    bool is_stated = directive->attribute && (directive->list || !map->inherits);
    struct map_extent extent;

    if (!mapping_extent(entity, &extent))
        return;
    if (is_stated)
        (directive == &map->align ? align_place : distribute_place)(entity, &extent);
    if (!map->placement.template && extent.rank > 0 && (map->inherits || map->is_dynamic))
        map->placement = distribute_by_default(entity, &extent);
    if (!map->placement.template)
        return;
    map->placement.span = is_stated ? directive->span : entity->span;
    map->placement.is_dynamic = map->is_dynamic;
    map->placement.is_inherited = map->inherits || (!is_stated && entity->is_dummy);
    if (!map->placement.n_aligned)
        map->placement.n_aligned = &map->n_aligned;
    *map->placement.n_aligned += entity->kind == ENTITY_OBJECT;
    if (entity->is_dummy && is_stated && !map->inherits)
        map->placement.request = map->is_descriptive ? MAPPING_DESCRIBED : MAPPING_PRESCRIBED;

    const char *reason = entity->symbol ? obstacle(entity) : NULL;
    if (reason && is_stated && extent.rank > 0 && mapping_is_spread(&map->placement, extent.rank))
        diag_warning(map->scope->diags, WARN_DIRECTIVE, directive->span,
                     "'%s' is replicated, because %s", entity->name, reason);
    if (reason)
        map->placement.template = NULL;
    else if (extent.rank > 0 && map->placement.n_aligned == &map->n_aligned &&
             (map->inherits || map->is_dynamic))
        make_model(entity, &extent);
}

struct map_directives *mapping_place(struct entity *entity)
{
    if (!entity->map && entity->symbol)
        entity = g_hash_table_lookup(entity->scope->sema->mapped, entity->symbol);
    struct map_directives *map = entity ? entity->map : NULL;
    if (map && map->progress == IN_PROGRESS)
        return scope_error(map->scope, map->align.span, "'%s' is ultimately aligned with itself",
                           entity->name);
    if (map && map->progress == NOT_STARTED) {
        map->progress = IN_PROGRESS;
        place(entity);
        map->progress = DONE;
        /* Locals are made in the order of their list, and an align target must come first. */
        if (entity->symbol && g_ptr_array_remove(map->scope->locals, entity->symbol))
            g_ptr_array_add(map->scope->locals, entity->symbol);
    }
    return map && map->placement.template ? map : NULL;
}

bool mapping_of_target(struct entity *target, const struct map_extent *extent,
                       struct mapping *placement)
{
    const struct map_directives *map = mapping_place(target);

    if (!map)
        return false;
    *placement = map->placement;
    if (!map->is_dynamic || !map->align.attribute || !target->symbol || extent->rank == 0)
        return true;

    /* Only the run knows where a target lies that may have been realigned. */
    *placement = distribute_by_default(target, extent);
    struct template *template = (struct template *)placement->template;
    for (int axis = 0; axis < extent->rank; axis++)
        template->axes[axis].format = mapping_format(&map->placement, axis);
    template->spare_axes = (1U << extent->rank) - 1;
    template->model = expr_variable(map->scope->arena, target->symbol);
    placement->n_aligned = map->placement.n_aligned;
    return true;
}

/* ---- Mappings ---- */

static bool is_partly_replicated(const struct mapping *placement, int rank)
{
    for (int along = 0; along < placement->template->rank; along++)
        if (placement->template->axes[along].format != DIST_NONE && !placement->positions[along] &&
            mapping_axis_along(placement, rank, along) < 0)
            return true;
    return false;
}

/* A vector that is replicated along some distributed axis is small beside its template, and loops
 * read it best from a whole copy. A local procedure would notice that.
 */
static struct mapping *make_mapping(const struct map_directives *map, int rank)
{
    const struct mapping *placement = &map->placement;
    bool may_move = placement->is_dynamic ||
                    (placement->template->model && rank > 0 && mapping_is_aligned(placement, rank));

    if (rank == 0 || (!may_move && (!mapping_is_spread(placement, rank) ||
                                    (rank == 1 && is_partly_replicated(placement, rank) &&
                                     !map->scope->sema->program->has_local_procedures))))
        return NULL;
    struct mapping *mapping = ARENA_NEW(map->scope->arena, struct mapping, 1);
    *mapping = *placement;
    if (!mapping_is_spread(mapping, rank))
        mapping->spare_axes = 1U << (rank - 1);
    return mapping;
}

static bool shadow_width(struct scope *scope, const struct syn *syn, struct span span, int *width)
{
    int64_t value = 0;

    if (!syn)
        return scope_error(scope, span, "expected a width, or a lower and an upper one");
    if (syn->kind != SYN_STAR && !sema_constant_integer(scope, syn, &value))
        return false;
    if (value < 0 || value > G_MAXINT16)
        return scope_error(scope, syn->span, "a shadow width must be between 0 and %d", G_MAXINT16);
    *width = MAX(*width, (int)value);
    return true;
}

static void apply_shadow(const struct entity *entity)
{
    const struct map_directive *shadow = &entity->map->shadow;
    struct mapping unused = {0},
                   *mapping = entity->symbol->mapping ? entity->symbol->mapping : &unused;

    if (syn_count(shadow->list) != entity->symbol->rank) {
        scope_error(entity->scope, shadow->span,
                    "'%s' has rank %d, but the list of widths has length %d", entity->name,
                    entity->symbol->rank, syn_count(shadow->list));
        return;
    }
    FOR_EACH (const struct syn, width, shadow->list) {
        struct mapping_axis *axis = &mapping->axes[width_index];
        bool is_pair = width->kind == SYN_RANGE;

        if (shadow_width(entity->scope, is_pair ? width->left : width, width->span,
                         &axis->shadow_low))
            shadow_width(entity->scope, is_pair ? width->right : width, width->span,
                         &axis->shadow_high);
    }
}

static void resolve_entity(struct entity *entity)
{
    struct map_extent extent;

    if (entity->kind == ENTITY_PROCESSORS)
        mapping_extent(entity, &extent);
    if (entity->kind == ENTITY_TYPE && entity->inner && entity->derived)
        mapping_resolve(entity->inner);
    if (!entity->map)
        return;
    const struct map_directives *map = mapping_place(entity);
    struct symbol *symbol = entity->is_faulty ? NULL : entity->symbol;
    if (!symbol)
        return;
    struct mapping *mapping = map ? make_mapping(map, symbol->rank) : NULL;
    entity->own_mapping = mapping;
    entity->scope->sema->program->has_mapped_components |=
        mapping && symbol->storage == STORAGE_COMPONENT;
    if (!symbol->mapping)
        symbol->mapping = mapping;
    else if (mapping && mapping->template != symbol->mapping->template &&
             !mapping->template->model && !entity->scope->original)
        diag_warning(
            entity->scope->diags, WARN_DIRECTIVE, mapping->span,
            "another declaration of its COMMON block maps '%s' differently, and that mapping holds",
            entity->name);
    if (entity->map->shadow.attribute)
        apply_shadow(entity);
}

void mapping_resolve(struct scope *scope)
{
    FOR_EACH (struct entity, entity, scope->entities)
        resolve_entity(entity);
}
