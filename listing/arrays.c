/* The entries for arrays: mapping, shadow and layout. */
#include "cp/place.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/sema/types.h"
#include "listing/model.h"

static bool is_users_array(const struct symbol *symbol)
{
    return symbol->rank > 0 && symbol->span.file &&
           !(symbol->attributes & (ATTR_TEMPORARY | ATTR_CONSTANT));
}

static const char *key_of(struct arena *arena, const struct symbol *symbol)
{
    return arena_printf(arena, "%s %s", span_text(arena, symbol->span), symbol->name);
}

static const char *joined(struct arena *arena, const char *list, const char *item)
{
    return list ? arena_printf(arena, "%s, %s", list, item) : item;
}

static const char *bounds_of(const struct listing *listing, const struct symbol *array)
{
    struct arena *arena = listing->arena;
    const char *text = NULL;

    for (int a = 0; a < array->rank; a++) {
        const struct expr *lower = names_bound(listing, array, a, false);
        const struct expr *upper = names_bound(listing, array, a, true);
        const char *last = array->shape == SHAPE_ASSUMED_SIZE ? "*" : ":";

        last = upper ? names_expr_text(arena, upper) : last;
        if (upper && lower && !expr_is_integer(lower, 1))
            last = arena_printf(arena, "%s:%s", names_expr_text(arena, lower), last);
        text = joined(arena, text, last);
    }
    return arena_printf(arena, "(%s)", text);
}

/* As in "u(*, i, j) with t(i, 2*j)", or NULL for an array that is its own template. */
static const char *alignment_of(const struct listing *listing, const struct symbol *array)
{
    static const char *const indices[MAX_RANK] = {"i", "j", "k", "l", "m", "n", "o"};
    struct arena *arena = listing->arena;
    const struct template *template = array->mapping->template;
    const char *sources = NULL, *targets = NULL, *places[MAX_RANK] = {0};

    if (!template->name || g_str_equal(template->name, array->name))
        return NULL;
    for (int a = 0; a < array->rank; a++) {
        const struct mapping_axis *axis = &array->mapping->axes[a];
        const char *name = axis->template_axis < 0 ? "*" : indices[axis->template_axis];

        sources = joined(arena, sources, name);
        if (axis->template_axis < 0)
            continue;

        const struct expr *index =
            expr_variable(arena, symbol_new(listing->program, name, TYPE_INT4));
        const struct expr *place = expr_binary(
            arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, axis->stride, index), axis->offset);

        places[axis->template_axis] = names_expr_text(arena, names_expanded(listing, place));
    }
    for (int t = 0; t < template->rank; t++)
        targets = joined(arena, targets, places[t] ? places[t] : "*");
    return arena_printf(arena, "(%s) with %s(%s)", sources, template->name, targets);
}

static const char *shadow_of(struct arena *arena, const struct symbol *array)
{
    const char *text = NULL;

    for (int a = 0; a < array->rank; a++) {
        const struct mapping_axis *axis = &array->mapping->axes[a];
        const bool is_cut = place_distributed_axes(array) >> a & 1;

        text = joined(arena, text,
                      is_cut && (axis->shadow_low || axis->shadow_high)
                          ? arena_printf(arena, "%d:%d", axis->shadow_low, axis->shadow_high)
                          : "0");
    }
    return arena_printf(arena, "(%s)", text);
}

static const char *layout_of(struct arena *arena, const struct symbol *array)
{
    const unsigned components = array->mapping->component_axes;
    const int first = place_contiguous_axis(array);
    const char *order = arena_printf(arena, "%d", first + 1);

    for (int wanted = 1; wanted >= 0; wanted--)
        for (int a = 0; a < array->rank; a++)
            if (a != first && (int)(components >> a & 1) == wanted)
                order = joined(arena, order, arena_printf(arena, "%d", a + 1));
    return g_str_has_prefix("1, 2, 3, 4, 5, 6, 7", order)
               ? "tiles in Fortran order"
               : arena_printf(arena, "tiles with the axes in the order %s", order);
}

static struct listed_array declared(const struct listing *listing, const struct symbol *array,
                                    const char *mapping)
{
    return (struct listed_array){.span = array->span,
                                 .name = array->name,
                                 .type = types_name(listing->arena, array->type),
                                 .bounds = bounds_of(listing, array),
                                 .mapping = mapping};
}

static void add_mapped(struct symbol *symbol, void *user)
{
    struct listing *listing = user;
    struct arena *arena = listing->arena;

    if (!is_users_array(symbol) || !symbol->mapping)
        return;

    struct listed_array array =
        declared(listing, symbol, mapping_text(arena, symbol->mapping, symbol->rank));

    if (symbol->mapping->is_dynamic)
        array.mapping = arena_printf(arena, "%s at first, DYNAMIC", array.mapping);
    array.alignment = alignment_of(listing, symbol);
    array.shadow = shadow_of(arena, symbol);
    array.layout = layout_of(arena, symbol);
    array.symbol = symbol;
    listing_add_array(listing, array);
    g_hash_table_insert(listing->fates, (void *)key_of(arena, symbol), "");
}

static void add_other(struct listing *listing, const struct symbol *symbol)
{
    const char *fate = g_hash_table_lookup(listing->fates, key_of(listing->arena, symbol));
    struct listed_array array = declared(listing, symbol, "replicated");

    if (fate && !*fate)
        return;
    if (fate) {
        array.mapping = "private";
        array.layout = fate;
    } else if (symbol->mapping && symbol->mapping->request == MAPPING_PRESCRIBED) {
        array.mapping = mapping_text(listing->arena, symbol->mapping, symbol->rank);
        array.layout = "that of its actual argument, or of a copy if that has other formats";
    } else if (symbol->storage == STORAGE_DUMMY) {
        array.mapping = "as its actual argument";
    } else {
        array.layout = "Fortran order";
        array.reason =
            listing->survey ? choose_reason(listing->survey, symbol->span, symbol->name) : NULL;
    }
    listing_add_array(listing, array);
}

static bool note_stmt(struct stmt *stmt, void *user)
{
    struct listing *listing = user;
    const struct expr *target = stmt->n_exprs > 0 ? stmt->exprs[0] : NULL;
    struct symbol *symbol = target && target->kind == EXPR_VARIABLE ? target->symbol : NULL;

    if (stmt->kind == STMT_ALLOCATE && symbol &&
        !g_hash_table_contains(listing->allocations, symbol))
        g_hash_table_insert(listing->allocations, symbol, stmt);
    if (stmt->kind == STMT_ASSIGN && symbol && symbol->attributes & ATTR_TEMPORARY &&
        symbol->type.base == TYPE_INTEGER && symbol->rank == 0 && stmt->exprs[1]->rank == 0)
        g_hash_table_insert(listing->definitions, symbol, (void *)stmt->exprs[1]);
    FOR_EACH (const struct band, band, stmt->kind == STMT_REGION ? stmt->region->bands : NULL)
        FOR_EACH (const struct variable, variable, band->nest->variables)
            if (variable->role == ROLE_PRIVATE && is_users_array(variable->symbol))
                g_hash_table_insert(listing->fates,
                                    (void *)key_of(listing->arena, variable->symbol),
                                    "scratch for the iterations in flight");
    return true;
}

static void note_array(struct symbol *symbol, void *arrays)
{
    if (is_users_array(symbol))
        g_ptr_array_add(arrays, symbol);
}

static void note_stmts(struct listing *listing)
{
    FOR_EACH (const struct procedure, procedure, listing->program->procedures)
        stmts_walk(procedure->body, note_stmt, listing);
}

void arrays_note_source(struct listing *listing)
{
    program_visit_symbols(listing->program, note_array, listing->source_arrays);
    note_stmts(listing);
}

void arrays_gather(struct listing *listing)
{
    note_stmts(listing);
    program_visit_symbols(listing->program, add_mapped, listing);
    FOR_EACH (const struct symbol, symbol, listing->source_arrays)
        add_other(listing, symbol);
}
