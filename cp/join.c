/* Joining the regions that follow one another.
 *
 * Two things commonly stand between them: scalar assignments, which move aside, and the blocks of
 * scratch arrays that have become private fields, which are dissolved. A region also
 * moves into a following block of mapped arrays, to meet the regions there.
 */
#include "cp/join.h"

#include "cp/irregular.h"
#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "sets/selection.h"

/* The work on a region grows with the square of its bands. */
enum { MAX_BANDS = 100 };

struct joiner {
    struct plan *plan;
    const struct effects *effects;
    GPtrArray *orphans; /* struct symbol: the scalars of dissolved blocks */
};

/* ---- Blocks ---- */

struct mentions {
    GHashTable *symbols;
    bool has_region;
};

/* Find the symbols that still need their storage. */
static bool note_mentions(struct stmt *stmt, void *user)
{
    struct mentions *mentions = user;

    for (int e = 0; e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], expr_collect_symbols, mentions->symbols);
    if (stmt->kind != STMT_REGION || irregular_of(stmt->region))
        return true;
    mentions->has_region = true;
    FOR_EACH (const struct band, band, stmt->region->bands) {
        FOR_EACH (const struct unit, unit, band->units)
            stmt_walk_exprs(unit->stmt, expr_collect_symbols, mentions->symbols);
        FOR_EACH (const struct variable, variable, band->nest->variables)
            if (variable->role != ROLE_PRIVATE)
                g_hash_table_add(mentions->symbols, variable->symbol);
    }
    return false;
}

static bool is_plain_scalar(const struct symbol *symbol)
{
    return symbol->rank == 0 && symbol->type.base != TYPE_CHARACTER &&
           symbol->type.base != TYPE_DERIVED &&
           !(symbol->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER));
}

static bool dissolve(const struct joiner *joiner, const struct stmt *block)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    struct mentions mentions = {symbols, false};

    stmts_walk(block->body, note_mentions, &mentions);
    FOR_EACH (const struct symbol, local, block->locals)
        if (!is_plain_scalar(local) && (local->mapping || local->shape != SHAPE_EXPLICIT ||
                                        g_hash_table_contains(symbols, local)))
            return false;
    if (!mentions.has_region)
        return false;
    FOR_EACH (struct symbol, local, block->locals)
        if (is_plain_scalar(local))
            g_ptr_array_add(joiner->orphans, local);
    return true;
}

/* ---- Regions ---- */

static int template_axis(const struct grid *grid, int g)
{
    return grid->anchor->mapping->axes[grid->alignment.axis[g]].template_axis;
}

static bool are_same_grid(const struct grid *a, const struct grid *b)
{
    if (a->rank != b->rank || a->anchor->mapping->template != b->anchor->mapping->template)
        return false;
    for (int g = 0; g < a->rank; g++)
        if (template_axis(a, g) != template_axis(b, g))
            return false;
    return true;
}

static enum dist_format format_of(const struct grid *grid, int g)
{
    const int t = template_axis(grid, g);

    return t < 0 ? DIST_NONE : grid->anchor->mapping->template->axes[t].format;
}

static bool are_cut_alike(const struct grid *a, const struct grid *b)
{
    for (int g = 0; g < a->rank; g++)
        if (format_of(a, g) != format_of(b, g))
            return false;
    return true;
}

/* Arrays with templates of their own lie alike, as far as is known, if a nest has them side by
 * side.
 */
static bool shares_grid(const struct region *region, const struct band *band)
{
    if (are_same_grid(&region->grid, &band->grid))
        return true;
    FOR_EACH (const struct band, earlier,
              region->grid.rank == band->grid.rank ? region->bands : NULL)
        FOR_EACH (const struct field, of_a, earlier->fields)
            FOR_EACH (const struct field, of_b, of_a->array ? band->fields : NULL)
                if (of_a->array == of_b->array && are_cut_alike(&earlier->grid, &band->grid))
                    return true;
    return false;
}

/* Whether the two bands put every array that they share at the same points. */
static bool align_alike(const struct band *a, const struct band *b)
{
    FOR_EACH (const struct field, of_a, a->fields)
        FOR_EACH (const struct field, of_b, of_a->array ? b->fields : NULL)
            if (of_a->array == of_b->array &&
                !alignments_equal(&of_a->alignment, &of_b->alignment, a->grid.rank))
                return false;
    return true;
}

/* Whether either nest may use, under another name or outside a field, what the other changes. */
static bool interfere(const struct joiner *joiner, const struct nest *a, const struct nest *b)
{
    FOR_EACH (const struct variable, variable, a->variables) {
        if ((variable->role == ROLE_REDUCTION || variable->role == ROLE_MERGED) &&
            (effects_may_read(joiner->effects, b->original, variable->symbol) ||
             effects_may_write(joiner->effects, b->original, variable->symbol)))
            return true;
        if (!variable->is_written || !symbol_has_other_names(variable->symbol))
            continue;
        FOR_EACH (const struct variable, other, b->variables)
            if (other->symbol != variable->symbol &&
                symbols_may_alias(joiner->effects, variable->symbol, other->symbol))
                return true;
    }
    return false;
}

static bool can_append(const struct joiner *joiner, const struct region *region,
                       const struct band *band)
{
    if (band->irregular || irregular_of(region) || !shares_grid(region, band) ||
        region->bands->len == MAX_BANDS)
        return false;
    FOR_EACH (const struct band, earlier, region->bands)
        if (earlier->nest->live_loops->len > 0 || earlier->nest->epilogue ||
            selections_store_elements(earlier->nest) || !align_alike(earlier, band) ||
            interfere(joiner, earlier->nest, band->nest) ||
            interfere(joiner, band->nest, earlier->nest))
            return false;
    return true;
}

struct hoist {
    const struct joiner *joiner;
    const struct stmt *other;
    bool is_safe;
};

static bool check_operand(const struct expr *expr, void *user)
{
    struct hoist *hoist = user;

    if (expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY)
        return false;
    if (expr->kind == EXPR_VARIABLE &&
        (expr->symbol->mapping ||
         effects_may_write(hoist->joiner->effects, hoist->other, expr->symbol)))
        hoist->is_safe = false;
    if (expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_IMPURE))
        hoist->is_safe = false;
    return hoist->is_safe;
}

/* Whether "stmt" is an assignment that can run before or after "other". */
static bool can_swap(const struct joiner *joiner, const struct stmt *stmt, const struct stmt *other)
{
    struct hoist hoist = {joiner, other, stmt->kind == STMT_ASSIGN};

    if (hoist.is_safe)
        stmt_walk_exprs(stmt, check_operand, &hoist);
    return hoist.is_safe && !effects_may_read(joiner->effects, other, expr_base(stmt->exprs[0]));
}

static void join_list(struct joiner *joiner, GPtrArray **stmts);

/* The position of the region that "stmt" could move up to, over assignments that use its results,
 * or -1.
 */
static int region_above(const struct joiner *joiner, const GPtrArray *list, const struct stmt *stmt)
{
    for (int s = (int)list->len - 1; s >= MAX(0, (int)list->len - MAX_BANDS); s--) {
        const struct stmt *other = list->pdata[s];

        if (other->kind == STMT_REGION)
            return s;
        if (!can_swap(joiner, other, stmt))
            break;
    }
    return -1;
}

static void add_stmt(struct joiner *joiner, GPtrArray *list, struct stmt *stmt);

static void check_declaration(const struct expr **slot, void *user)
{
    struct hoist *hoist = user;

    expr_walk(*slot, check_operand, hoist);
}

/* Whether "block" only makes mapped arrays and scalars, which it could do before "region" runs. */
static bool may_enter(const struct joiner *joiner, const struct stmt *region,
                      const struct stmt *block)
{
    struct hoist hoist = {joiner, region, region->kind == STMT_REGION && !block->is_fallback};

    FOR_EACH (struct symbol, local, block->locals) {
        if (!is_plain_scalar(local) && (!local->mapping || local->shape != SHAPE_EXPLICIT))
            return false;
        symbol_visit_bounds(local, check_declaration, &hoist);
        symbol_visit_mapping(local, check_declaration, &hoist);
    }
    return hoist.is_safe;
}

static void add_block(struct joiner *joiner, GPtrArray *list, struct stmt *block)
{
    GPtrArray *joined = arena_list(joiner->plan->arena);

    if (list->len > 0 && may_enter(joiner, list->pdata[list->len - 1], block))
        list_move(joined, list, list->len - 1);
    FOR_EACH (struct stmt, inner, block->body)
        add_stmt(joiner, joined, inner);
    block->body = joined;
    g_ptr_array_add(list, block);
}

static void add_stmt(struct joiner *joiner, GPtrArray *list, struct stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK && dissolve(joiner, stmt)) {
        FOR_EACH (struct stmt, inner, stmt->body)
            add_stmt(joiner, list, inner);
        return;
    }
    if (stmt->kind == STMT_BLOCK) {
        add_block(joiner, list, stmt);
        return;
    }

    const bool may_move = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_REGION;
    const int position = may_move ? region_above(joiner, list, stmt) : -1;
    struct stmt *last = position >= 0 ? list->pdata[position] : NULL;

    if (stmt->kind != STMT_REGION) {
        join_list(joiner, &stmt->body);
        join_list(joiner, &stmt->orelse);
        g_ptr_array_insert(list, last && can_swap(joiner, stmt, last) ? position : -1, stmt);
    } else if (last && can_append(joiner, last->region, stmt->region->bands->pdata[0])) {
        g_ptr_array_extend(last->region->bands, stmt->region->bands, NULL, NULL);
        g_ptr_array_extend(last->region->reductions, stmt->region->reductions, NULL, NULL);
        g_ptr_array_extend(last->body, stmt->body, NULL, NULL);
    } else {
        g_ptr_array_add(joiner->plan->regions, stmt->region);
        g_ptr_array_add(list, stmt);
    }
}

static void join_list(struct joiner *joiner, GPtrArray **stmts)
{
    GPtrArray *joined = *stmts ? arena_list(joiner->plan->arena) : NULL;

    FOR_EACH (struct stmt, stmt, *stmts)
        add_stmt(joiner, joined, stmt);
    *stmts = joined;
}

void join_regions(struct plan *plan, const struct effects *effects, struct procedure *procedure)
{
    struct stmt *block = stmt_new(plan->arena, STMT_BLOCK, procedure->span, 0);
    struct joiner joiner = {plan, effects, block->locals};

    join_list(&joiner, &procedure->body);
    if (block->locals->len > 0) {
        block->body = procedure->body;
        procedure->body = arena_list(plan->arena);
        g_ptr_array_add(procedure->body, block);
    }
}
