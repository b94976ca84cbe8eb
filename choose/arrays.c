/* The arrays of a program, their families, and which of their axes are large. */
#include "choose/survey.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

enum {
    MAX_SMALL_EXTENT_ALONE = 8,
    MAX_COMPONENTS = 32, /* an axis of so few is small beside one that is far longer */
    FAR_LONGER = 4,
    LONGER = 2, /* is enough beside three other axes */
    MIN_LARGE_SIZE = 1000
};

struct array *survey_array(const struct survey *survey, const struct symbol *symbol)
{
    return g_hash_table_lookup(survey->array_of, symbol);
}

struct array *survey_part(const struct survey *survey, const struct expr *expr)
{
    const struct expr *whole = expr && expr->kind == EXPR_INDEX ? expr->args[0] : expr;

    return whole && whole->kind == EXPR_VARIABLE ? survey_array(survey, whole->symbol) : NULL;
}

struct array *family_head(struct array *array)
{
    return array->parent ? array->parent = family_head(array->parent) : array;
}

void family_join(struct array *a, struct array *b)
{
    struct array *head = family_head(a), *other = family_head(b);

    if (head == other)
        return;
    other->parent = head;
    for (int trait = 0; trait < N_TRAITS; trait++)
        head->traits[trait] |= other->traits[trait];
    if (!head->family_reason)
        head->family_reason = other->family_reason;
}

int array_large_position(const struct array *array, int axis)
{
    for (int k = 0; k < array->n_large; k++)
        if (array->large[k] == axis)
            return k;
    return -1;
}

const struct expr *array_bound(const struct array *array, int axis, bool is_upper)
{
    const struct expr *bound = (is_upper ? array->symbol->upper : array->symbol->lower)[axis];

    return bound || !array->allocation ? bound : array->allocation->exprs[2 + 2 * axis + is_upper];
}

/* An element stands for the rest of its array. */
void array_pair_axes(const struct expr *actual, const struct symbol *dummy, int *along)
{
    int n = 0;

    for (int axis = 0; axis < expr_base(actual)->rank && n < dummy->rank; axis++)
        if (actual->kind != EXPR_INDEX || actual->rank == 0 || actual->args[axis + 1]->rank > 0)
            along[n++] = axis;
    while (n < dummy->rank)
        along[n++] = -1;
}

/* ---- Collecting ---- */

struct collector {
    struct survey *survey;
    const struct call_node *owner;
    int n_allocations;
};

static void add_array(struct symbol *symbol, void *user)
{
    const struct collector *c = user;

    if (symbol->rank == 0 || symbol->attributes & (ATTR_TEMPORARY | ATTR_CONSTANT) ||
        survey_array(c->survey, symbol))
        return;

    struct array *array = ARENA_NEW(c->survey->arena, struct array, 1);

    *array = (struct array){.symbol = symbol, .owner = c->owner};
    g_ptr_array_add(c->survey->arrays, array);
    g_hash_table_insert(c->survey->array_of, symbol, array);
}

static bool count_use(const struct expr *expr, void *survey)
{
    struct array *array = expr->kind == EXPR_INDEX ? survey_part(survey, expr) : NULL;

    for (int axis = 0; array && axis < array->symbol->rank; axis++)
        array->n_constant_uses[axis] += expr->args[axis + 1]->kind == EXPR_INTEGER;
    if (array)
        array->n_uses++;
    return true;
}

static bool note_stmt(struct stmt *stmt, void *user)
{
    struct collector *c = user;
    struct array *array =
        stmt->kind == STMT_ALLOCATE ? survey_part(c->survey, stmt->exprs[0]) : NULL;

    if (array && !array->allocation) {
        array->allocation = stmt;
        array->allocation_number = ++c->n_allocations;
    }
    for (int e = 0; e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], count_use, c->survey);
    return true;
}

/* Callers come first, so that allocations are numbered roughly as they happen. */
static void note_procedure(struct collector *c, const struct call_node *node, GHashTable *seen);

static void note_list(struct collector *c, const GPtrArray *stmts, GHashTable *seen)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        note_stmt(stmt, c);
        note_procedure(c, call_graph_target(c->survey->effects->graph, stmt_call(stmt)), seen);
        note_list(c, stmt->body, seen);
        note_list(c, stmt->orelse, seen);
    }
}

static void note_procedure(struct collector *c, const struct call_node *node, GHashTable *seen)
{
    if (node && node->procedure && g_hash_table_add(seen, (void *)node))
        note_list(c, node->procedure->body, seen);
}

static void collect(struct survey *survey)
{
    const struct call_graph *graph = survey->effects->graph;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct collector c = {survey, NULL, 0};

    FOR_EACH (struct symbol, symbol, survey->program->statics)
        add_array(symbol, &c);
    FOR_EACH (const struct call_node, node, graph->order) {
        c.owner = node;
        if (node->procedure)
            procedure_visit_symbols(node->procedure, add_array, &c);
    }
    note_procedure(&c, call_graph_node(graph, survey->program->main), seen);
    FOR_EACH (const struct call_node, node, graph->order)
        note_procedure(&c, node, seen);
}

/* ---- Large axes ---- */

/* -1 unless it is a constant. An old dummy's last extent of 1 is none. */
static int64_t extent_of(struct arena *arena, const struct array *array, int axis)
{
    const struct expr *lower = array_bound(array, axis, false),
                      *upper = array_bound(array, axis, true);
    const struct expr *gap = lower && upper ? expr_binary(arena, OP_SUBTRACT, upper, lower) : NULL;

    if (!gap || gap->kind != EXPR_INTEGER ||
        (gap->integer == 0 && array->symbol->storage == STORAGE_DUMMY &&
         axis + 1 == array->symbol->rank))
        return -1;
    return MAX(gap->integer + 1, 0);
}

static void find_large_axes(struct arena *arena, struct array *array)
{
    const int rank = array->symbol->rank;
    int64_t extents[MAX_RANK], longest = 0;
    double size = 1;

    for (int axis = 0; axis < rank; axis++) {
        extents[axis] = extent_of(arena, array, axis);
        longest = MAX(longest, extents[axis] < 0 ? INT64_MAX : extents[axis]);
        size *= extents[axis] < 0 ? MIN_LARGE_SIZE : (double)extents[axis];
    }
    for (int axis = 0; axis < rank; axis++) {
        const int64_t extent = extents[axis];
        const bool is_short =
            extent >= 0 &&
            (extent <= MAX_SMALL_EXTENT_ALONE ||
             (extent <= MAX_COMPONENTS && extent * (rank > 3 ? LONGER : FAR_LONGER) <= longest));
        const bool is_named = extent < 0 && rank > 1 && array->n_uses > 2 * FAR_LONGER &&
                              2 * array->n_constant_uses[axis] > array->n_uses;

        if (is_short || is_named || size < MIN_LARGE_SIZE)
            array->small_axes |= 1U << axis;
        if (!(array->small_axes >> axis & 1))
            array->large[array->n_large++] = axis;
    }
}

/* An axis of a dummy is small if every actual has a small one there. "given" has those that some
 * call gives a large one.
 */
static void note_actuals(const struct survey *survey, const struct expr *call, GHashTable *given)
{
    for (int position = 1; position < call->n_args; position++) {
        const struct array *actual = survey_part(survey, call->args[position]);
        const struct symbol *dummy = call_dummy(call, position);
        unsigned axes = GPOINTER_TO_UINT(g_hash_table_lookup(given, dummy));
        int along[MAX_RANK];

        if (!actual || !dummy || dummy->rank == 0)
            continue;
        array_pair_axes(call->args[position], dummy, along);
        for (int axis = 0; axis < dummy->rank; axis++)
            if (along[axis] < 0 || !(actual->small_axes >> along[axis] & 1))
                axes |= 1U << axis;
        g_hash_table_insert(given, (void *)dummy, GUINT_TO_POINTER(axes));
    }
}

static void find_all_large_axes(struct survey *survey)
{
    const GPtrArray *order = survey->effects->graph->order;
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);

    collect(survey);
    FOR_EACH (struct array, array, survey->arrays)
        if (array->symbol->storage != STORAGE_DUMMY)
            find_large_axes(survey->arena, array);
    for (guint n = order->len; n-- > 0;) {
        const struct call_node *node = order->pdata[n];

        FOR_EACH (const struct symbol, dummy, node->procedure ? node->procedure->dummies : NULL) {
            struct array *array = survey_array(survey, dummy);

            if (array && g_hash_table_contains(given, dummy))
                array->small_axes = ~GPOINTER_TO_UINT(g_hash_table_lookup(given, dummy));
            if (array && array->n_large == 0)
                find_large_axes(survey->arena, array);
        }
        FOR_EACH (const struct call_site, site, node->calls)
            note_actuals(survey, site->call, given);
    }
}

struct survey *choose_survey(struct program *program, const struct sema *sema)
{
    struct arena *arena = program->arena;
    struct survey *survey = ARENA_NEW(arena, struct survey, 1);

    *survey = (struct survey){program,
                              sema,
                              arena,
                              arena_own(arena, effects_new(program), (GDestroyNotify)effects_free),
                              arena_list(arena),
                              edit_table(arena)};
    find_all_large_axes(survey);
    survey_find_traits(survey);
    return survey;
}
