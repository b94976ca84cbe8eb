/* Mapping directives in, the mappings of array symbols out. */
#include "hpf/sema/mapping.h"

#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"

/* ---- Recording the directives ---- */

static void declare_space(struct scope *scope, const struct syn_stmt *stmt, const struct syn *item,
                          enum entity_kind kind)
{
    const struct syn *dimension = syn_find_attribute(stmt->attributes, SYN_DIMENSION);
    const struct syn *keyword = syn_find_attribute(
        stmt->attributes, kind == ENTITY_TEMPLATE ? SYN_TEMPLATE : SYN_PROCESSORS);
    struct entity *entity = scope_find_local(scope, item->text);

    if (entity && entity->kind != kind) {
        scope_error(scope, item->span, "'%s' is already declared", item->text);
        return;
    }
    entity = scope_declare(scope, item);
    entity->kind = kind;
    entity->bounds = item->items ? item->items : dimension ? dimension->items : keyword->items;
}

void mapping_declare_spaces(struct scope *scope, const struct syn_stmt *stmt)
{
    FOR_EACH (const struct syn, item, stmt->items) {
        if (syn_find_attribute(stmt->attributes, SYN_TEMPLATE))
            declare_space(scope, stmt, item, ENTITY_TEMPLATE);
        else if (syn_find_attribute(stmt->attributes, SYN_PROCESSORS))
            declare_space(scope, stmt, item, ENTITY_PROCESSORS);
    }
}

static void record(struct map_directives *map, const struct syn_stmt *stmt, const struct syn *item,
                   const struct syn *attribute)
{
    struct map_directive *directive = attribute->code == SYN_ALIGN        ? &map->align
                                      : attribute->code == SYN_DISTRIBUTE ? &map->distribute
                                      : attribute->code == SYN_SHADOW     ? &map->shadow
                                                                          : NULL;

    map->inherits |= attribute->code == SYN_INHERIT;
    if (!directive)
        return;
    if (directive->attribute ||
        (directive != &map->shadow && (map->align.attribute || map->distribute.attribute))) {
        scope_error(map->scope, item->span, "'%s' is already mapped by another directive",
                    item->text);
        return;
    }
    *directive = (struct map_directive){
        attribute, stmt->code || !attribute->items ? item->items : attribute->items, item->span};
    /* DISTRIBUTE a * takes its format from the actual argument. */
    if (attribute->code == SYN_DISTRIBUTE && !directive->list &&
        (item->code == SYN_ENTITY_STARRED || attribute->right))
        map->inherits = true;
}

static void declare_item(struct scope *scope, const struct syn_stmt *stmt, const struct syn *item)
{
    struct entity *entity = scope_find(scope, item->text);

    if (entity && entity->kind == ENTITY_PROCESSORS &&
        (syn_find_attribute(stmt->attributes, SYN_PROCESSORS) ||
         syn_find_attribute(stmt->attributes, SYN_SUBSET)))
        return;
    if (!entity || (entity->kind != ENTITY_OBJECT && entity->kind != ENTITY_TEMPLATE)) {
        scope_error(scope, item->span, "'%s' is not a declared variable or template", item->text);
        return;
    }
    if (entity->scope != scope) {
        scope_error(scope, item->span, "'%s' can be mapped only where it is declared", item->text);
        return;
    }
    if (!entity->map) {
        entity->map = ARENA_NEW(scope->arena, struct map_directives, 1);
        entity->map->scope = scope;
    }
    FOR_EACH (const struct syn, attribute, stmt->attributes)
        record(entity->map, stmt, item, attribute);
    if (entity->map->inherits && !entity->is_dummy && !entity->is_absent &&
        !entity_has(entity, SYN_POINTER))
        scope_error(scope, item->span,
                    "'%s' is not a dummy argument, so it cannot inherit a mapping", item->text);
    if (entity->is_in_common && entity->symbol &&
        (entity->map->align.attribute || entity->map->distribute.attribute) &&
        !g_hash_table_contains(scope->sema->mapped, entity->symbol))
        g_hash_table_insert(scope->sema->mapped, entity->symbol, entity);
}

void mapping_declare(struct scope *scope)
{
    FOR_EACH (const struct syn_stmt, stmt, scope->directives) {
        const struct syn *dynamic = syn_find_attribute(stmt->attributes, SYN_DYNAMIC);

        if (dynamic)
            scope_unsupported(scope, dynamic->span, "the DYNAMIC directive");
        FOR_EACH (const struct syn, item, stmt->items)
            declare_item(scope, stmt, item);
    }
}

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

/* Why the variable stays replicated whatever its directives say, or NULL. */
static const char *obstacle(const struct symbol *symbol)
{
    if (symbol->shape == SHAPE_ASSUMED_SIZE)
        return "its size is assumed";
    if (symbol->overlay)
        return "it shares storage with a variable of another shape or type";
    if (symbol->attributes & (ATTR_POINTER | ATTR_TARGET))
        return "it is a POINTER or TARGET";
    return symbol->attributes & ATTR_CONSTANT ? "it is a constant" : NULL;
}

static void warn_replicated(const struct scope *scope, struct span span, const char *name,
                            const char *reason)
{
    diag_warning(scope->diags, WARN_DIRECTIVE, span, "'%s' is replicated, because %s", name,
                 reason);
}

static void place(struct entity *entity)
{
    struct map_directives *map = entity->map;
    const struct map_directive *directive = map->align.attribute ? &map->align : &map->distribute;
    struct map_extent extent;

    if (!mapping_extent(entity, &extent) || !directive->attribute ||
        (map->inherits && !directive->list))
        return;
    map->placement.span = directive->span;
    (directive == &map->align ? align_place : distribute_place)(entity, &extent);
    const char *reason =
        entity->symbol && map->placement.template ? obstacle(entity->symbol) : NULL;
    if (reason) {
        warn_replicated(map->scope, directive->span, entity->name, reason);
        map->placement.template = NULL;
    }
}

const struct map_directives *mapping_place(struct entity *entity)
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
    }
    return map && map->placement.template ? map : NULL;
}

/* ---- Mappings ---- */

static unsigned distributed_axes(const struct template *template)
{
    unsigned axes = 0;

    for (int axis = 0; axis < template->rank; axis++)
        axes |= (unsigned)(template->axes[axis].format != DIST_NONE) << axis;
    return axes;
}

/* Move an array that sits at a fixed index of some distributed axes to a template without them. */
static void keep_axes(const struct scope *scope, struct mapping *mapping, int rank, unsigned met)
{
    const struct template *whole = mapping->template;
    struct template *part = ARENA_NEW(scope->arena, struct template, 1);
    int renumbered[MAX_RANK] = {0};

    part->name = whole->name;
    for (int axis = 0; axis < whole->rank; axis++) {
        if (!(met >> axis & 1))
            continue;
        renumbered[axis] = part->rank;
        part->axes[part->rank] = whole->axes[axis];
        part->axes[part->rank++].processors = NULL;
    }
    for (int axis = 0; axis < part->rank && __builtin_popcount(distributed_axes(part)) == 1; axis++)
        if (part->axes[axis].format == DIST_MULTI)
            part->axes[axis].format = DIST_BLOCK;
    for (int axis = 0; axis < rank; axis++)
        if (mapping->axes[axis].template_axis >= 0)
            mapping->axes[axis].template_axis = renumbered[mapping->axes[axis].template_axis];
    mapping->template = distribute_share(scope, part);
}

static struct mapping *make_mapping(const struct map_directives *map, int rank)
{
    unsigned distributed = distributed_axes(map->placement.template), met = 0;

    for (int axis = 0; axis < rank; axis++)
        if (map->placement.axes[axis].template_axis >= 0)
            met |= 1U << map->placement.axes[axis].template_axis;
    if (map->replicated_axes & distributed || !(met & distributed))
        return NULL;
    struct mapping *mapping = ARENA_NEW(map->scope->arena, struct mapping, 1);
    *mapping = map->placement;
    if (distributed & ~met)
        keep_axes(map->scope, mapping, rank, met);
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
    if (!entity->map)
        return;
    const struct map_directives *map = mapping_place(entity);
    struct symbol *symbol = entity->is_faulty ? NULL : entity->symbol;
    if (!symbol)
        return;
    struct mapping *mapping = map ? make_mapping(map, symbol->rank) : NULL;
    if (!symbol->mapping)
        symbol->mapping = mapping;
    else if (mapping && mapping->template != symbol->mapping->template && !entity->scope->original)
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
