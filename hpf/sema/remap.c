/* REDISTRIBUTE and REALIGN in. Each becomes a block that makes a PATTERN, an array without elements
 * that has the new mapping, and moves the array to where that lies.
 */
#include "hpf/ir/mapping.h"
#include "hpf/sema/mapping.h"
#include "hpf/sema/stmt.h"

/* Loops are compiled for all the axes that some remapping distributes. */
static void widen_guess(struct symbol *array, const struct mapping *pattern, bool moves_template)
{
    struct template *template = (struct template *)array->mapping->template;

    for (int axis = 0; axis < array->rank; axis++) {
        int along = pattern->axes[axis].template_axis;

        if (!mapping_distributes(pattern, axis) && !(along >= 0 && pattern->template->model))
            continue;
        if (moves_template)
            template->spare_axes |= 1U << axis;
        else
            array->mapping->spare_axes |= 1U << axis;
    }
}

/* "stmt" if the array is there to be moved. */
static struct stmt *if_it_exists(struct arena *arena, const struct expr *array, struct stmt *stmt)
{
    static const struct {
        unsigned attribute;
        enum intrinsic_id test;
    } tests[] = {{ATTR_ALLOCATABLE, INTRINSIC_ALLOCATED},
                 {ATTR_POINTER, INTRINSIC_ASSOCIATED},
                 {ATTR_OPTIONAL, INTRINSIC_PRESENT}};

    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        if (!(array->symbol->attributes & tests[i].attribute))
            continue;
        struct stmt *test =
            stmt_if(arena, stmt->span, expr_intrinsic(arena, tests[i].test, TYPE_BOOL, 1, &array));
        g_ptr_array_add(test->body, stmt);
        stmt = test;
    }
    return stmt;
}

static void emit_move(struct scope *block, struct symbol *array, struct symbol *pattern,
                      enum intrinsic_id move)
{
    struct arena *arena = block->arena;
    struct span span = block->stmt->span;
    const struct expr *args[] = {expr_variable(arena, array), expr_variable(arena, pattern)};
    struct stmt *call = stmt_new(arena, STMT_CALL, span, 1);
    GPtrArray *stmts = arena_list(arena);

    call->exprs[0] = expr_intrinsic(arena, move, (struct type){0}, 2, args);
    g_ptr_array_add(block->locals, pattern);
    g_ptr_array_add(stmts, call);
    stmt_emit(block, if_it_exists(arena, args[0], body_enclose(block, NULL, stmts)));
}

static bool check_remapped(struct scope *scope, const struct syn *item, const struct entity *entity,
                           bool realigns)
{
    if (!entity || (entity->kind != ENTITY_OBJECT && entity->kind != ENTITY_TEMPLATE))
        return scope_error(scope, item->span, "'%s' is not a declared variable or template",
                           item->text);
    if (!entity->map || !entity->map->is_dynamic)
        return scope_error(scope, item->span, "'%s' is not DYNAMIC, so it cannot be remapped",
                           item->text);
    if (realigns && entity->kind == ENTITY_TEMPLATE)
        return scope_error(scope, item->span, "a template cannot be realigned");
    return true;
}

static void remap_item(struct scope *scope, const struct syn_stmt *stmt, const struct syn *item,
                       const struct syn *attribute)
{
    struct entity *entity = scope_find(scope, item->text);
    bool realigns = attribute->code == SYN_ALIGN;
    struct map_extent extent;

    if (!check_remapped(scope, item, entity, realigns) || !mapping_extent(entity, &extent))
        return;

    struct map_directives map = {.scope = scope_new(scope, SCOPE_BLOCK, stmt)};
    struct entity moved = *entity;
    struct symbol *array = entity->map->handle ? entity->map->handle : entity->symbol;

    moved.map = &map;
    mapping_record(&map, stmt, item, attribute);
    (realigns ? align_place : distribute_place)(&moved, &extent);
    if (!array || !array->mapping || !map.placement.template)
        return;
    widen_guess(array, &map.placement, !realigns && mapping_is_model(array));
    array->mapping->is_realigned |= realigns || !mapping_is_model(array);
    if (array->storage == STORAGE_DUMMY && array->shape != SHAPE_DEFERRED)
        array->mapping->request = MAPPING_CHANGED;
    if (!realigns)
        map.placement.template = distribute_unshare(scope->arena, map.placement.template);
    map.placement.span = item->span;
    emit_move(map.scope, array,
              mapping_new_pattern(map.scope, array->name, &extent, &map.placement),
              realigns ? INTRINSIC_REALIGN : INTRINSIC_REDISTRIBUTE);
}

void remap_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct syn *attribute = syn_at(stmt->attributes, 0);

    directive_check_async_id(scope, stmt->expr);
    if (stmt->attributes->len > 1) {
        scope_error(scope, stmt->span, "a remapping takes no other attribute");
        return;
    }
    FOR_EACH (const struct syn, item, stmt->items)
        remap_item(scope, stmt, item, attribute);
}
