/* A statement beside the region runs AHEAD of it if it only assigns plain scalars from values that
 * the region does not give. Otherwise it is deferred or a barrier, or the loop stays as it is.
 */
#include "cp/repeat.h"

#include "cp/chain.h"
#include "cp/irregular.h"
#include "cp/unit.h"
#include "hpf/ir/io.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"

#include <isl/space.h>

enum { MOST_STATEMENTS = 200 }; /* beside the region, since they are compared in pairs */

/* ---- The region ---- */

static bool is_plain_scalar(const struct symbol *symbol)
{
    return symbol->rank == 0 && symbol_is_simple(symbol) && !symbol_has_other_names(symbol) &&
           !(symbol->attributes & (ATTR_VOLATILE | ATTR_ALLOCATABLE));
}

static bool can_defer_region(const struct region *region)
{
    if (irregular_of(region) || region->groups->len == 0)
        return false;
    FOR_EACH (const struct band, band, region->bands)
        if (band->nest->live_loops->len > 0 || band->nest->epilogue ||
            band->nest->selections->len > 0 || band->merged->len > 0)
            return false;
    FOR_EACH (const struct variable, variable, region->reductions)
        if (!is_plain_scalar(variable->symbol) || variable->op > REDUCE_MIN)
            return false;
    FOR_EACH (const struct group, group, region->groups)
        if (!chain_admits(group))
            return false;
    return true;
}

struct stmt *repeat_find_region(const struct stmt *loop)
{
    struct stmt *found = NULL;

    if (loop->kind == STMT_DO ? loop->exprs[3]->kind != EXPR_INTEGER : loop->kind != STMT_LOOP)
        return NULL;
    FOR_EACH (struct stmt, stmt, loop->body->len <= MOST_STATEMENTS ? loop->body : NULL) {
        if (stmt->kind == STMT_REGION && found)
            return NULL;
        found = stmt->kind == STMT_REGION ? stmt : found;
    }
    return found && can_defer_region(found->region) ? found : NULL;
}

/* Takes "set". */
static bool set_mentions(__isl_take isl_set *set, const struct symbol *symbol)
{
    bool is_found = false;

    for (isl_size p = 0; p < isl_set_dim(set, isl_dim_param) && !is_found; p++) {
        isl_id *id = isl_set_get_dim_id(set, isl_dim_param, (unsigned)p);

        is_found = expr_mentions(isl_id_get_user(id), symbol) &&
                   isl_set_involves_dims(set, isl_dim_param, (unsigned)p, 1) != isl_bool_false;
        isl_id_free(id);
    }
    isl_set_free(set);
    return is_found;
}

static bool alignment_mentions(const struct alignment *alignment, int rank,
                               const struct symbol *symbol)
{
    for (int g = 0; g < rank; g++)
        for (int t = 0; t < alignment->offset[g].n_terms; t++)
            if (expr_mentions(alignment->offset[g].terms[t].atom, symbol))
                return true;
    return false;
}

/* Whether the points of the region, or the elements that they use, depend on "symbol". */
static bool shapes_region(const struct region *region, const struct symbol *symbol)
{
    const int rank = region->grid.rank;

    FOR_EACH (const struct group, group, region->groups)
        FOR_EACH (const struct unit, unit, ((struct kernel *)group->kernels->pdata[0])->units) {
            if (set_mentions(isl_set_copy(unit->domain), symbol))
                return true;
            FOR_EACH_USE (use, unit->uses)
                if (use->field->window
                        ? set_mentions(isl_map_wrap(isl_map_copy(use->field->window)), symbol)
                        : alignment_mentions(&use->field->alignment, rank, symbol))
                    return true;
        }
    FOR_EACH (const struct band, band, region->bands)
        if (alignment_mentions(&band->grid.alignment, rank, symbol))
            return true;
    return false;
}

/* ---- The other statements ---- */

struct analysis {
    const struct effects *effects;
    const GPtrArray *body;
    struct repetition *repetition;
    GHashTable *deferred; /* struct stmt */
    GPtrArray *late;      /* struct symbol: what deferred statements and reductions assign */
};

static void note_write(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                       unsigned mode, void *written)
{
    if (mode & ACCESS_WRITE && !g_ptr_array_find(written, symbol, NULL))
        g_ptr_array_add(written, symbol);
}

static void visit_accesses(const struct analysis *a, struct stmt *stmt, access_visitor *visit,
                           void *user)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();

    g_ptr_array_add(alone, stmt);
    access_visit_all(a->effects, alone, visit, user);
}

static bool find_fixture(struct stmt *stmt, void *is_found)
{
    if (stmt->kind == STMT_IO
            ? stmt->io != IO_WRITE || stmt->exprs[IOSPEC_NML]
            : stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF && stmt->kind != STMT_DO &&
                  stmt->kind != STMT_BLOCK && stmt->kind != STMT_IO_ITEM && stmt->kind != STMT_CALL)
        *(bool *)is_found = true;
    return !*(bool *)is_found;
}

/* Whether "stmt" can run before or after mapped data changes, and control passes to the next. */
static bool is_movable(const struct analysis *a, struct stmt *stmt)
{
    bool is_fixed = effects_of_stmt(a->effects, stmt) & ~(unsigned)EFFECT_IO;

    if (!is_fixed)
        stmt_walk(stmt, find_fixture, &is_fixed);
    return !is_fixed;
}

static bool touches_any(const struct analysis *a, const struct stmt *stmt, const GPtrArray *symbols)
{
    FOR_EACH (const struct symbol, symbol, symbols)
        if (effects_may_read(a->effects, stmt, symbol) ||
            effects_may_write(a->effects, stmt, symbol))
            return true;
    return false;
}

static bool can_run_ahead(const struct analysis *a, struct stmt *stmt)
{
    g_autoptr(GPtrArray) written = g_ptr_array_new();

    visit_accesses(a, stmt, note_write, written);
    FOR_EACH (const struct symbol, symbol, written)
        if (!is_plain_scalar(symbol))
            return false;
    return !(effects_of_stmt(a->effects, stmt) & EFFECT_IO) && !touches_any(a, stmt, a->late);
}

/* Only barriers can jump to a label at the end of the body. */
static bool is_ordinary(const struct analysis *a, guint position)
{
    const struct stmt *stmt = a->body->pdata[position];

    return stmt != a->repetition->region &&
           (position < a->repetition->first_barrier || position >= a->repetition->end_barrier) &&
           (stmt->kind != STMT_LABEL || position + 1 < a->body->len);
}

static bool find_barriers(const struct analysis *a)
{
    struct repetition *r = a->repetition;

    r->first_barrier = r->end_barrier = a->body->len;
    FOR_EACH (struct stmt, stmt, a->body) {
        if (!is_ordinary(a, stmt_index) || is_movable(a, stmt))
            continue;
        if (r->first_barrier < a->body->len)
            return false;
        r->first_barrier = r->end_barrier = stmt_index;
        while (r->end_barrier < a->body->len &&
               ((struct stmt *)a->body->pdata[r->end_barrier])->kind == STMT_IF)
            r->end_barrier++;
        if (r->end_barrier == r->first_barrier)
            return false;
    }
    return true;
}

static void find_deferred(const struct analysis *a)
{
    for (guint n_known = G_MAXUINT; n_known != g_hash_table_size(a->deferred);) {
        n_known = g_hash_table_size(a->deferred);
        FOR_EACH (struct stmt, stmt, a->body)
            if (is_ordinary(a, stmt_index) && !g_hash_table_contains(a->deferred, stmt) &&
                !can_run_ahead(a, stmt)) {
                g_hash_table_add(a->deferred, stmt);
                visit_accesses(a, stmt, note_write, a->late);
            }
    }
    FOR_EACH (struct stmt, stmt, a->body)
        if (stmt == a->repetition->region || g_hash_table_contains(a->deferred, stmt))
            g_ptr_array_add(a->repetition->deferred, stmt);
        else if (is_ordinary(a, stmt_index))
            visit_accesses(a, stmt, note_write, a->repetition->changing);
}

/* Whether each barrier's condition is known ahead, and no step is half recorded when it is met. */
static bool barriers_fit(const struct analysis *a, const struct stmt *loop)
{
    const struct repetition *r = a->repetition;
    guint n_before = 0;

    for (guint s = r->first_barrier; s < r->end_barrier; s++) {
        const struct stmt *barrier = a->body->pdata[s];
        const struct stmt test = {.kind = STMT_IF, .n_exprs = 1, .exprs = barrier->exprs};

        if (barrier->orelse->len > 0 || expr_has_call(test.exprs[0]) ||
            stmt_mentions_mapped(&test) || touches_any(a, &test, a->late))
            return false;
    }
    for (guint s = 0; s < r->first_barrier; s++)
        n_before += g_ptr_array_find(r->deferred, a->body->pdata[s], NULL);
    return n_before == r->deferred->len || (n_before == 0 && loop->kind == STMT_LOOP);
}

struct hidden_uses {
    const struct effects *effects;
    const GPtrArray *symbols;
    bool is_found;
};

static void find_hidden_use(struct symbol *symbol, const struct expr *reference, unsigned mode,
                            void *user)
{
    struct hidden_uses *uses = user;

    FOR_EACH (const struct symbol, changing, uses->symbols)
        if (symbol == changing ? !reference || mode & ACCESS_WRITE
                               : symbols_may_alias(uses->effects, symbol, changing))
            uses->is_found = true;
}

/* Whether records can stand for the changing scalars in all that is deferred. */
static bool can_record(const struct analysis *a)
{
    struct hidden_uses uses = {a->effects, a->repetition->changing, false};

    FOR_EACH (struct stmt, stmt, a->repetition->deferred)
        visit_accesses(a, stmt, find_hidden_use, &uses);
    FOR_EACH (const struct symbol, symbol, uses.symbols)
        if (!is_plain_scalar(symbol) || shapes_region(a->repetition->region->region, symbol))
            return false;
    return !uses.is_found;
}

bool repeat_analyse(const struct effects *effects, const struct stmt *loop,
                    struct repetition *repetition)
{
    const struct region *region = repetition->region->region;
    g_autoptr(GHashTable) deferred = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) late = g_ptr_array_new();
    const struct analysis a = {effects, loop->body, repetition, deferred, late};

    if (effects_of_stmt(effects, repetition->region) & ~(unsigned)EFFECT_MAPPED ||
        !find_barriers(&a))
        return false;
    FOR_EACH (const struct variable, variable, region->reductions)
        g_ptr_array_add(late, variable->symbol);
    if (loop->kind == STMT_DO)
        g_ptr_array_add(repetition->changing, expr_base(loop->exprs[0]));
    find_deferred(&a);
    if (!barriers_fit(&a, loop) || !can_record(&a))
        return false;
    g_ptr_array_remove_range(late, 0, region->reductions->len);
    return !touches_any(&a, repetition->region, late);
}
