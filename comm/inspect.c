/* Sorting the indirect accesses into inspectors.
 *
 * The LEVEL of an access is the number of inspectors that must run before the one that marks it. An
 * array is taken whole if an access depends on itself, as in a search or along a linked list.
 */
#include "comm/inspect.h"

#include "comm/inputs.h"
#include "comm/slice.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "sets/members.h"

enum { MAX_INSPECTORS = 8 };

struct target {
    struct access where; /* the access, perhaps moved out of conditions */
    struct indirect *indirect;
    struct slice *slice;
    int level; /* or -1 */
};

struct planner {
    struct irregular *irregular;
    struct arena *arena;
    struct slice *model;
    GPtrArray *targets;
    GHashTable *target_of; /* struct access -> struct target */
};

/* ---- Conditions ---- */

static bool is_real(const struct expr *expr)
{
    return expr->type.base == TYPE_REAL;
}

static bool is_set_within(const struct nest *nest, const struct symbol *symbol,
                          const struct stmt *test)
{
    FOR_EACH (const struct access, access, nest->accesses)
        for (const struct scope *scope = access->scope;
             scope && access->is_write && access->symbol == symbol; scope = scope->parent)
            if (scope->stmt == test)
                return true;
    return false;
}

/* Whether "expr" has the same value before "test", and can be computed whatever its outcome. */
static bool can_precede(const struct irregular *irregular, const struct expr *expr,
                        const struct stmt *test)
{
    const struct aligned *aligned = g_hash_table_lookup(irregular->aligned_of, expr);
    const bool is_at_hand =
        aligned && !aligned->is_written && aligned->array->rank == irregular->rank;

    if (expr->kind == EXPR_VARIABLE)
        return !(expr->symbol->attributes & ~ATTR_TEMPORARY & ~ATTR_INTENT_IN) &&
               !is_set_within(irregular->nest, expr->symbol, test);
    if (expr->kind != EXPR_INTEGER && expr->kind != EXPR_CONVERT && !is_at_hand &&
        (expr->kind != EXPR_OPERATOR || expr->op == OP_DIVIDE || expr->op == OP_POWER))
        return false;
    for (int a = is_at_hand; a < expr->n_args; a++)
        if (!can_precede(irregular, expr->args[a], test))
            return false;
    return true;
}

/* A test of reals, such as a cut-off, changes more often than the subscripts under it. Marking what
 * it may let through keeps the schedule for longer.
 */
static void leave_real_tests(const struct irregular *irregular, struct access *where)
{
    while (where->scope->kind == SCOPE_BRANCH &&
           expr_contains(where->scope->stmt->exprs[0], is_real)) {
        for (int a = 1; a < where->ref->n_args; a++)
            if (!can_precede(irregular, where->ref->args[a], where->scope->stmt))
                return;
        where->scope = where->scope->parent;
    }
}

/* The statement of "scope" that holds "access". */
static const struct item *item_around(const struct scope *scope, const struct access *access)
{
    FOR_EACH (const struct item, item, scope->items)
        if (access->index < item->end_access)
            return item;
    g_assert_not_reached();
}

/* ---- Levels ---- */

/* Whether "known" names the same element, and has been passed whenever "access" happens. */
static bool dominates(const struct nest *nest, const struct access *known,
                      const struct access *access)
{
    if (!expr_equal(known->ref, access->ref) || known->scope->kind == SCOPE_JUMPS ||
        !scope_contains(known->scope, access->scope))
        return false;

    const guint end = known->scope == access->scope ? access->index
                                                    : item_around(known->scope, access)->end_access;

    for (guint a = known->index; a < end; a++) {
        const struct access *between = nest->accesses->pdata[a];

        for (int s = 1; between->is_write && s < access->ref->n_args; s++)
            if (expr_mentions(access->ref->args[s], between->symbol))
                return false;
    }
    return true;
}

static struct target *target_for(const struct planner *p, const struct access *access,
                                 struct indirect *indirect)
{
    FOR_EACH (struct target, known, p->targets) {
        if (!dominates(p->irregular->nest, &known->where, access))
            continue;
        known->where.is_write = known->where.is_write || access->is_write;
        return known;
    }

    struct target *target = ARENA_NEW(p->arena, struct target, 1);

    *target = (struct target){*access, indirect, slice_new(p->irregular, p->model), -1};
    leave_real_tests(p->irregular, &target->where);
    slice_add(target->slice, &target->where);
    g_ptr_array_add(p->targets, target);
    return target;
}

static void find_targets(const struct planner *p)
{
    FOR_EACH (struct access, access, p->irregular->nest->accesses) {
        struct indirect *indirect = irregular_indirect_of(p->irregular, access);

        if (!indirect || indirect->treatment >= TREAT_STORE)
            continue;

        struct target *target = target_for(p, access, indirect);

        if (target->slice->is_impossible || g_hash_table_contains(target->slice->reads, access))
            indirect->is_whole = true;
        g_hash_table_insert(p->target_of, access, target);
    }
}

static int level_of(const struct planner *p, struct target *target)
{
    GHashTableIter reads;
    void *read = NULL;

    if (target->level >= 0)
        return target->level;
    target->level = 0;
    for (g_hash_table_iter_init(&reads, target->slice->reads);
         g_hash_table_iter_next(&reads, &read, NULL);) {
        struct target *earlier = g_hash_table_lookup(p->target_of, read);
        const int level = earlier && !earlier->indirect->is_whole ? level_of(p, earlier) + 1 : 0;

        target->level = MAX(target->level, level);
    }
    return target->level;
}

static struct inspector *inspector_new(const struct planner *p, const struct slice *slice)
{
    struct inspector *inspector = ARENA_NEW(p->arena, struct inspector, 1);

    *inspector = (struct inspector){slice->stmts, arena_table(p->arena, NULL, NULL), slice->reads};
    return inspector;
}

static void add_mark(const struct planner *p, struct inspector *inspector, struct slice *slice,
                     struct access *access)
{
    struct stmt *stmt = item_around(access->scope, access)->stmt;

    if (!g_hash_table_contains(inspector->marks, stmt))
        g_hash_table_insert(inspector->marks, stmt, arena_list(p->arena));
    g_ptr_array_add(g_hash_table_lookup(inspector->marks, stmt), access);
    slice_add(slice, access);
}

static void add_inspector(const struct planner *p, int level)
{
    struct slice *slice = slice_new(p->irregular, p->model);
    struct inspector *inspector = inspector_new(p, slice);
    GPtrArray *inspectors = p->irregular->inspection->inspectors;

    FOR_EACH (struct target, target, p->targets) {
        if (target->indirect->is_whole || target->level != level)
            continue;
        add_mark(p, inspector, slice, &target->where);
        target->indirect->inspectors |= UINT64_C(1) << inspectors->len;
    }
    slice_add_checks(slice);
    if (g_hash_table_size(inspector->marks) > 0)
        g_ptr_array_add(inspectors, inspector);
}

/* The scout runs ahead of the executor, so it keeps to accesses whose subscripts are at hand. */
static void add_scout(const struct planner *p)
{
    struct slice *slice = slice_new(p->irregular, p->model);
    struct inspector *scout = inspector_new(p, slice);
    struct alignment alignment;

    FOR_EACH (struct target, target, p->irregular->inner->depth == 1 ? p->targets : NULL)
        if (!target->indirect->is_whole && target->level == 0 &&
            !irregular_align(p->irregular, &target->where, &alignment))
            add_mark(p, scout, slice, &target->where);
    slice_add_checks(slice);
    if (g_hash_table_size(scout->marks) > 0)
        p->irregular->inspection->scout = scout;
}

void inspect_plan(struct irregular *irregular)
{
    struct arena *arena = irregular->nest->sets->arena;
    struct planner p = {irregular, arena, slice_new(irregular, NULL), arena_list(arena),
                        arena_table(arena, NULL, NULL)};

    irregular->inspection = ARENA_NEW(arena, struct inspection, 1);
    *irregular->inspection = (struct inspection){.inspectors = arena_list(arena),
                                                 .index_arrays = arena_list(arena),
                                                 .inputs = arena_list(arena)};
    find_targets(&p);
    FOR_EACH (struct target, target, p.targets)
        if (!target->indirect->is_whole && level_of(&p, target) >= MAX_INSPECTORS)
            target->indirect->is_whole = true;
    for (int level = 0; level < MAX_INSPECTORS; level++)
        add_inspector(&p, level);
    add_scout(&p);
    inputs_find(irregular);
}

void inspect_dump(FILE *out, const struct irregular *irregular)
{
    static const char *const verbs[] = {[TREAT_GATHER] = "gathers",
                                        [TREAT_UPDATE] = "updates",
                                        [TREAT_ACCUMULATE] = "accumulates into",
                                        [TREAT_STORE] = "stores into",
                                        [TREAT_STORE_IN_ORDER] = "stores in order into",
                                        [TREAT_TALLY] = "tallies into"};
    const struct inspection *inspection = irregular->inspection;

    fprintf(out, "%s loop at line %d\n", irregular->nest->is_serial ? "serial" : "irregular",
            irregular->nest->original->span.line);
    FOR_EACH (const struct indirect, indirect, irregular->indirects) {
        fprintf(out, "  %s %s%s", verbs[indirect->treatment], indirect->is_whole ? "all of " : "",
                indirect->variable->symbol->name);
        for (guint k = 0; k < inspection->inspectors->len; k++)
            if (indirect->inspectors >> k & 1)
                fprintf(out, ", marked by inspector %u", k + 1);
        fputc('\n', out);
    }
    if (inspection->inspectors->len == 0)
        return;
    fputs("  the schedule depends on", out);
    FOR_EACH (const struct index_array, index, inspection->index_arrays)
        fprintf(out, " %s%s", index->members == ALL_MEMBERS ? "" : "part of ", index->array->name);
    FOR_EACH (const struct expr, input, inspection->inputs)
        if (!expr_is_class(input, CLASS_INQUIRY))
            fprintf(out, " %s", expr_text(irregular->nest->sets->arena, input));
    fputs(inspection->has_hidden_inputs ? " and on more that cannot be compared\n" : "\n", out);
}
