/* Sorting the indirect accesses into inspectors.
 *
 * The LEVEL of an access is the number of inspectors that must run before the one that marks it. An
 * array is taken whole if an access depends on itself, as in a search or along a linked list.
 */
#include "comm/inspect.h"

#include "comm/slice.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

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
static bool can_precede(const struct nest *nest, const struct expr *expr, const struct stmt *test)
{
    if (expr->kind == EXPR_VARIABLE)
        return !(expr->symbol->attributes & ~ATTR_TEMPORARY & ~ATTR_INTENT_IN) &&
               !is_set_within(nest, expr->symbol, test);
    if (expr->kind != EXPR_INTEGER && expr->kind != EXPR_CONVERT &&
        (expr->kind != EXPR_OPERATOR || expr->op == OP_DIVIDE || expr->op == OP_POWER))
        return false;
    for (int a = 0; a < expr->n_args; a++)
        if (!can_precede(nest, expr->args[a], test))
            return false;
    return true;
}

/* A test of reals, such as a cut-off, changes more often than the subscripts under it. Marking what
 * it may let through keeps the schedule for longer.
 */
static void leave_real_tests(const struct nest *nest, struct access *where)
{
    while (where->scope->kind == SCOPE_BRANCH &&
           expr_contains(where->scope->stmt->exprs[0], is_real)) {
        for (int a = 1; a < where->ref->n_args; a++)
            if (!can_precede(nest, where->ref->args[a], where->scope->stmt))
                return;
        where->scope = where->scope->parent;
    }
}

/* The statement of "scope" that holds "access". */
static struct stmt *stmt_around(const struct scope *scope, const struct access *access)
{
    FOR_EACH (const struct item, item, scope->items)
        if (access->index < item->end_access)
            return item->stmt;
    g_assert_not_reached();
}

/* ---- Levels ---- */

static void find_targets(const struct planner *p)
{
    FOR_EACH (struct access, access, p->irregular->nest->accesses) {
        struct indirect *indirect = irregular_indirect_of(p->irregular, access);

        if (!indirect || indirect->treatment >= TREAT_STORE)
            continue;

        struct target *target = ARENA_NEW(p->arena, struct target, 1);

        *target = (struct target){*access, indirect, slice_new(p->irregular, p->model), -1};
        leave_real_tests(p->irregular->nest, &target->where);
        slice_add(target->slice, &target->where);
        if (target->slice->is_impossible || g_hash_table_contains(target->slice->reads, access))
            indirect->is_whole = true;
        g_ptr_array_add(p->targets, target);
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

static void add_mark(GPtrArray *marks, struct access *access)
{
    FOR_EACH (const struct access, known, marks)
        if (expr_equal(known->ref, access->ref) && known->is_write >= access->is_write)
            return;
    g_ptr_array_add(marks, access);
}

/* Return the slice that the inspector is. */
static const struct slice *add_inspector(const struct planner *p, int level)
{
    struct inspector *inspector = ARENA_NEW(p->arena, struct inspector, 1);
    struct slice *slice = slice_new(p->irregular, p->model);
    GPtrArray *inspectors = p->irregular->inspection->inspectors;

    *inspector = (struct inspector){slice->stmts, arena_table(p->arena, NULL, NULL)};
    FOR_EACH (struct target, target, p->targets) {
        if (target->indirect->is_whole || target->level != level)
            continue;

        struct stmt *stmt = stmt_around(target->where.scope, &target->where);

        if (!g_hash_table_contains(inspector->marks, stmt))
            g_hash_table_insert(inspector->marks, stmt, arena_list(p->arena));
        add_mark(g_hash_table_lookup(inspector->marks, stmt), &target->where);
        slice_add(slice, &target->where);
        target->indirect->inspectors |= UINT64_C(1) << inspectors->len;
    }
    if (g_hash_table_size(inspector->marks) > 0)
        g_ptr_array_add(inspectors, inspector);
    return slice;
}

/* ---- Inputs ---- */

static void add_input(struct inspection *inspection, const struct expr *input)
{
    if (!g_ptr_array_find_with_equal_func(inspection->inputs, input, expr_equal, NULL))
        g_ptr_array_add(inspection->inputs, (void *)input);
}

static bool has_indirections(struct type type)
{
    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        if (component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
            has_indirections(component->type))
            return true;
    return false;
}

/* Whether its bytes can be compared, whatever state it is in. */
static bool can_be_compared(const struct expr *designator)
{
    const struct symbol *symbol = designator->symbol;

    return !(symbol->attributes & (ATTR_OPTIONAL | ATTR_POINTER | ATTR_VOLATILE)) &&
           symbol->shape != SHAPE_ASSUMED_SIZE && !has_indirections(symbol->type);
}

static void note_variable(const struct planner *p, const struct access *read)
{
    struct inspection *inspection = p->irregular->inspection;
    const struct expr *whole = expr_variable(p->arena, read->symbol);
    const struct affine_space space = nest_space(p->irregular->nest, read->scope);

    if (read->variable->role == ROLE_MAPPED) {
        if (!g_ptr_array_find(inspection->index_arrays, read->symbol, NULL))
            g_ptr_array_add(inspection->index_arrays, read->symbol);
    } else if (read->variable->is_written) {
        return;
    } else if (!can_be_compared(whole)) {
        inspection->has_hidden_inputs = true;
    } else if (read->ref->rank == 0 && affine_is_invariant(&space, read->ref)) {
        add_input(inspection, read->ref);
    } else {
        add_input(inspection, whole);
        for (int a = 0; a < whole->rank; a++) {
            add_input(inspection, expr_lower_bound(p->arena, whole, a));
            add_input(inspection, expr_upper_bound(p->arena, whole, a));
        }
    }
}

static bool note_inquiry_or_call(const struct expr *expr, void *user)
{
    const struct planner *p = user;
    const struct nest *nest = p->irregular->nest;
    const struct affine_space space = nest_space(nest, nest->root);
    const bool is_inquiry = expr_is_class(expr, CLASS_INQUIRY);

    if (is_inquiry && affine_is_invariant(&space, expr) &&
        !g_ptr_array_find(nest->locals, expr_base(expr->args[0]), NULL))
        add_input(p->irregular->inspection, expr);
    else if (is_inquiry || expr->kind == EXPR_CALL)
        p->irregular->inspection->has_hidden_inputs = true;
    return !is_inquiry;
}

static void note_inputs(struct planner *p, const struct slice *slice)
{
    const struct nest *nest = p->irregular->nest;

    FOR_EACH (const struct access, access, nest->accesses)
        if (g_hash_table_contains(slice->reads, access))
            note_variable(p, access);
    FOR_EACH (const struct scope, scope, nest->scopes)
        FOR_EACH (const struct item, item, scope->items)
            for (int e = 0;
                 g_hash_table_contains(slice->stmts, item->stmt) && e < item->stmt->n_exprs; e++)
                expr_walk(item->stmt->exprs[e], note_inquiry_or_call, p);
}

void inspect_plan(struct irregular *irregular)
{
    struct arena *arena = irregular->nest->sets->arena;
    struct planner p = {irregular, arena, slice_new(irregular, NULL), arena_list(arena),
                        arena_table(arena, NULL, NULL)};

    irregular->inspection = ARENA_NEW(arena, struct inspection, 1);
    *irregular->inspection =
        (struct inspection){arena_list(arena), arena_list(arena), arena_list(arena), false};
    find_targets(&p);
    FOR_EACH (struct target, target, p.targets)
        if (!target->indirect->is_whole && level_of(&p, target) >= MAX_INSPECTORS)
            target->indirect->is_whole = true;
    for (int level = 0; level < MAX_INSPECTORS; level++)
        note_inputs(&p, add_inspector(&p, level));
    FOR_EACH (const struct target, target, p.targets)
        if (!target->indirect->is_whole)
            expr_walk(target->where.ref, note_inquiry_or_call, &p);
}

void inspect_dump(FILE *out, const struct irregular *irregular)
{
    static const char *const verbs[] = {[TREAT_GATHER] = "gathers",
                                        [TREAT_UPDATE] = "updates",
                                        [TREAT_ACCUMULATE] = "accumulates into",
                                        [TREAT_STORE] = "stores into",
                                        [TREAT_STORE_IN_ORDER] = "stores in order into"};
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
    FOR_EACH (const struct symbol, array, inspection->index_arrays)
        fprintf(out, " %s", array->name);
    FOR_EACH (const struct expr, input, inspection->inputs)
        if (expr_base(input))
            fprintf(out, " %s", expr_base(input)->name);
    fputs(inspection->has_hidden_inputs ? " and on more that cannot be compared\n" : "\n", out);
}
