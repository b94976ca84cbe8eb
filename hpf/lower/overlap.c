/* A cheap dependence test, which decides whether an assignment needs a temporary. */
#include "hpf/lower/lowerer.h"

/* Deeper nests are taken to have a dependence. */
enum { MAX_DEPTH = 3 * MAX_RANK };
/* Procedures with more nodes than this are taken to use a variable, which keeps the time linear. */
enum { MAX_SEARCHED_NODES = 4000 };

/* ---- Storage ---- */

static bool is_designator_part(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_COMPONENT || expr->kind == EXPR_SUBSTRING;
}

/* The last pointer in a designator, or else its variable. */
static const struct expr *root_of(const struct expr *designator)
{
    while (is_designator_part(designator) && !has_attribute(designator, ATTR_POINTER))
        designator = designator->args[0];
    return designator;
}

static bool is_exposed(const struct expr *designator)
{
    return has_attribute(root_of(designator), ATTR_POINTER | ATTR_TARGET);
}

/* Whether designators with different roots may share storage. */
static bool may_alias(const struct expr *a, const struct expr *b)
{
    const struct symbol *x = root_of(a)->symbol;
    const struct symbol *y = root_of(b)->symbol;
    const bool has_structure = a->type.base == TYPE_DERIVED || b->type.base == TYPE_DERIVED;

    if (x->overlay && x->overlay == y->overlay)
        return true;
    if (!has_structure && (a->type.base != b->type.base || a->type.kind != b->type.kind))
        return false;
    /* A structure holds the pointers that lead into another designator. */
    if (expr_base(a) == expr_base(b))
        return true;
    return is_exposed(a) && is_exposed(b) &&
           ((x->attributes | y->attributes) & ATTR_POINTER || x->storage == STORAGE_DUMMY ||
            y->storage == STORAGE_DUMMY);
}

struct search {
    const struct symbol *sought;
    GHashTable *visited;
    int n_nodes;
    bool found;
};

static bool search_body(const struct expr *expr, void *user)
{
    struct search *search = user;

    search->found |= ++search->n_nodes > MAX_SEARCHED_NODES;
    if (expr->kind == EXPR_VARIABLE)
        search->found |=
            expr->symbol == search->sought || has_attribute(expr, ATTR_PROCEDURE) ||
            (expr->symbol->overlay && expr->symbol->overlay == search->sought->overlay);
    if (!search->found && expr->kind == EXPR_PROCEDURE &&
        g_hash_table_add(search->visited, expr->procedure)) {
        search->found |= !expr->procedure->body && search->sought->overlay;
        FOR_EACH (struct stmt, stmt, expr->procedure->body)
            stmt_walk_exprs(stmt, search_body, search);
    }
    return !search->found;
}

/* Whether a procedure may reach "target" other than through an argument. */
static bool callee_sees(const struct expr *callee, const struct expr *target)
{
    const struct symbol *base = expr_base(target);

    if (is_exposed(target))
        return true;
    if (base->storage != STORAGE_STATIC &&
        !(callee->kind == EXPR_PROCEDURE && callee->procedure->host))
        return false;

    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    struct search search = {base, visited, 0, false};

    expr_walk(callee, search_body, &search);
    return search.found;
}

/* ---- Affine subscripts ---- */

bool lower_coefficient(struct lowerer *l, const struct expr *expr, struct symbol *index,
                       int64_t *coefficient)
{
    const struct expr *variable = expr_variable(l->arena, index);
    const struct expr *next =
        expr_substitute(l->arena, expr, index, expr_offset(l->arena, variable, 1));
    const struct expr *slope = apply(l, next, OP_SUBTRACT, expr);

    *coefficient = slope->kind == EXPR_INTEGER ? slope->integer : 0;
    return slope->kind == EXPR_INTEGER;
}

const struct expr *lower_extreme(struct lowerer *l, const struct level *levels,
                                 const struct expr *expr, bool greatest)
{
    for (; levels && expr->rank == 0; levels = levels->outer) {
        const struct range *range = &levels->range;
        int64_t coefficient = 0;

        if (!levels->index || !expr_mentions(expr, levels->index))
            continue;
        if (!lower_coefficient(l, expr, levels->index, &coefficient) ||
            range->step->kind != EXPR_INTEGER)
            return NULL;

        const bool at_last = ((coefficient > 0) == (range->step->integer > 0)) == greatest;

        expr = expr_substitute(
            l->arena, expr, levels->index,
            expr_convert(l->arena, levels->index->type, at_last ? range->last : range->first));
    }
    return expr->rank == 0 ? expr : NULL;
}

/* ---- Pairs of references ---- */

struct reference {
    const struct expr *expr; /* a designator, or a procedure that is called */
    const struct level *levels;
    bool is_write;
};

struct test {
    struct lowerer *lowerer;
    GPtrArray *references;
    GHashTable *varying; /* the set of the symbols that the nest declares; may be NULL */
    GHashTable *loops;   /* index -> its DO statement */
    bool trusts_subscripts;

    /* Of the pair at hand: the loops around both, outermost first, and by how much the index of the
     * second exceeds that of the first where they meet.
     */
    int depth;
    struct distance {
        const struct level *loop;
        bool is_known;
        int64_t value;
    } distances[MAX_DEPTH];
};

struct variation {
    GHashTable *varying;
    const struct symbol *excepted;
    bool found;
};

static bool find_varying(const struct expr *expr, void *user)
{
    struct variation *variation = user;

    variation->found |= expr->kind == EXPR_VARIABLE && expr->symbol != variation->excepted &&
                        g_hash_table_contains(variation->varying, expr->symbol);
    return !variation->found;
}

static bool is_invariant(const struct test *test, const struct expr *expr, const struct symbol *but)
{
    struct variation variation = {test->varying, but, false};

    if (test->varying)
        expr_walk(expr, find_varying, &variation);
    return !variation.found;
}

static const struct expr *subscript_extreme(const struct test *test, const struct level *levels,
                                            const struct expr *subscript, bool greatest)
{
    if (subscript->kind == EXPR_RANGE) {
        if (subscript->args[2]->kind != EXPR_INTEGER)
            return NULL;
        subscript = subscript->args[(subscript->args[2]->integer > 0) == greatest];
    }
    subscript = lower_extreme(test->lowerer, levels, subscript, greatest);
    return subscript && is_invariant(test, subscript, NULL) ? subscript : NULL;
}

static bool lies_below(const struct test *test, const struct reference *a, const struct expr *f,
                       const struct reference *b, const struct expr *g)
{
    const struct expr *top = subscript_extreme(test, a->levels, f, true);
    const struct expr *bottom = subscript_extreme(test, b->levels, g, false);
    const struct expr *is_below = top && bottom ? apply(test->lowerer, top, OP_LT, bottom) : NULL;

    return is_below && is_below->kind == EXPR_LOGICAL && is_below->integer;
}

/* Learn a distance from f(i) = g(i'). Return false if that has no solution. */
static bool solve(struct test *test, const struct expr *f, const struct expr *g)
{
    const struct expr *gap = f->rank || g->rank ? NULL : apply(test->lowerer, f, OP_SUBTRACT, g);

    for (int d = 0; gap && gap->kind == EXPR_INTEGER && d < test->depth; d++) {
        struct distance *distance = &test->distances[d];
        const struct level *loop = distance->loop;
        int64_t coefficient = 0;

        if (!is_invariant(test, f, loop->index) ||
            !lower_coefficient(test->lowerer, f, loop->index, &coefficient) || coefficient == 0)
            continue;

        const int64_t value = gap->integer / coefficient;
        const bool is_regular = loop->range.step->kind == EXPR_INTEGER &&
                                loop->range.step->integer != 0 &&
                                is_invariant(test, loop->range.first, NULL);

        if (gap->integer % coefficient != 0 ||
            (is_regular && value % loop->range.step->integer != 0) ||
            (distance->is_known && distance->value != value))
            return false;
        *distance = (struct distance){loop, true, value};
    }
    return true;
}

static int count_parts(const struct expr *part, const struct expr *root)
{
    return part == root ? 0 : (part->kind != EXPR_SUBSTRING) + count_parts(part->args[0], root);
}

/* The "n"th subscript list or component after the root, or NULL. */
static const struct expr *part_at(const struct expr *designator, int n)
{
    const struct expr *root = root_of(designator);

    for (; designator != root; designator = designator->args[0])
        if (designator->kind != EXPR_SUBSTRING && count_parts(designator, root) == n + 1)
            return designator;
    return NULL;
}

/* Whether two designators with one root may meet. */
static bool paths_meet(struct test *test, const struct reference *a, const struct reference *b)
{
    const struct expr *x = NULL;
    const struct expr *y = NULL;

    for (int n = 0; (x = part_at(a->expr, n)) && (y = part_at(b->expr, n)); n++) {
        if (x->kind != y->kind)
            return true;
        if (x->kind == EXPR_COMPONENT && x->symbol != y->symbol)
            return false;
        for (int i = 1; test->trusts_subscripts && i < x->n_args; i++)
            if (lies_below(test, a, x->args[i], b, y->args[i]) ||
                lies_below(test, b, y->args[i], a, x->args[i]) ||
                !solve(test, x->args[i], y->args[i]))
                return false;
    }
    return true;
}

static bool may_meet(struct test *test, const struct reference *write,
                     const struct reference *other)
{
    if (other->expr->kind == EXPR_PROCEDURE || has_attribute(other->expr, ATTR_PROCEDURE))
        return callee_sees(other->expr, write->expr);
    /* No two iterations assign to one element. */
    for (int d = 0; d < test->depth && expr_equal(write->expr, other->expr); d++)
        test->distances[d] = (struct distance){test->distances[d].loop, true, 0};

    const struct expr *root = root_of(write->expr);

    if (expr_equal(root, root_of(other->expr)) &&
        (root->kind == EXPR_VARIABLE ||
         (test->trusts_subscripts && is_invariant(test, root, NULL))))
        return paths_meet(test, write, other);
    return may_alias(write->expr, other->expr);
}

/* ---- Collecting references ---- */

static void collect_reads(struct test *test, const struct level *levels, const struct expr *expr);

static void collect_subscripts(struct test *test, const struct level *levels,
                               const struct expr *designator)
{
    for (; is_designator_part(designator); designator = designator->args[0])
        for (int i = 1; i < designator->n_args; i++)
            collect_reads(test, levels, designator->args[i]);
}

static void collect(struct test *test, const struct level *levels, const struct expr *expr,
                    bool is_write)
{
    const struct reference reference = {expr, levels, is_write};

    if (!test->varying || !g_hash_table_contains(test->varying, expr_base(expr)))
        g_ptr_array_add(test->references, g_memdup2(&reference, sizeof reference));
    collect_subscripts(test, levels, expr);
}

static void collect_reads(struct test *test, const struct level *levels, const struct expr *expr)
{
    if (!expr)
        return;
    if (expr_base(expr) || expr->kind == EXPR_PROCEDURE) {
        collect(test, levels, expr, false);
        return;
    }

    const bool only_asks =
        expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY &&
        expr->intrinsic != INTRINSIC_ASSOCIATED && expr->args[0] && expr_base(expr->args[0]);

    if (only_asks)
        collect_subscripts(test, levels, expr->args[0]);
    for (int i = only_asks; i < expr->n_args; i++)
        collect_reads(test, levels, expr->args[i]);
}

static void collect_stmt(struct test *test, const struct level *levels, const struct stmt *stmt)
{
    const struct expr *const *exprs = stmt->exprs;
    const bool assigns = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_POINTER_ASSIGN;

    for (int i = 0; i < stmt->n_exprs; i++)
        if (i == 0 && assigns)
            collect(test, levels, exprs[0], true);
        else
            collect_reads(test, levels, exprs[i]);
    for (int i = 0; stmt->kind == STMT_CALL && i < exprs[0]->n_args; i++)
        if (lower_call_writes(exprs[0], i))
            collect(test, levels, exprs[0]->args[i], true);
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (struct symbol, local, stmt->locals)
            g_hash_table_add(test->varying, local);
    if (stmt->kind == STMT_DO) {
        struct level *loop = ARENA_NEW(test->lowerer->arena, struct level, 1);

        *loop =
            (struct level){levels, exprs[0]->symbol, {exprs[1], exprs[2], exprs[3]}, NULL, false};
        g_hash_table_insert(test->loops, loop->index, (void *)stmt);
        levels = loop;
    }
    FOR_EACH (struct stmt, inner, stmt->body)
        collect_stmt(test, levels, inner);
    FOR_EACH (struct stmt, inner, stmt->orelse)
        collect_stmt(test, levels, inner);
}

static bool may_read(struct lowerer *l, const struct expr *expr, const struct expr *target,
                     bool trusts_subscripts)
{
    g_autoptr(GPtrArray) references = g_ptr_array_new_with_free_func(g_free);
    struct test test = {l, references, .trusts_subscripts = trusts_subscripts};

    collect_reads(&test, NULL, expr);
    FOR_EACH (const struct reference, read, references)
        if (may_meet(&test, &(struct reference){target, NULL, true}, read))
            return true;
    return false;
}

static bool is_implied_do(const struct expr *expr)
{
    return expr->kind == EXPR_IMPLIED_DO;
}

bool lower_may_read(struct lowerer *l, const struct expr *expr, const struct expr *target)
{
    return may_read(l, expr, target, !expr_contains(expr, is_implied_do));
}

bool lower_may_ever_read(struct lowerer *l, const struct expr *expr, const struct expr *target)
{
    return may_read(l, expr, target, false);
}

/* ---- Nests ---- */

static bool encloses(const struct level *loop, const struct level *levels)
{
    while (levels && levels != loop)
        levels = levels->outer;
    return levels != NULL;
}

static void list_common_loops(struct test *test, const struct level *a, const struct level *b)
{
    test->depth = 0;
    if (!a)
        return;
    list_common_loops(test, a->outer, b);
    if (encloses(a, b) && test->depth < MAX_DEPTH)
        test->distances[test->depth++] = (struct distance){a, false, 0};
}

/* Note in "senses" which way the loop that carries the dependence must run, if one does, for the
 * read to come first. Return false if no way is known to do.
 */
static bool note_sense(const struct test *test, GHashTable *senses)
{
    for (int d = 0; d < test->depth; d++) {
        const struct distance *distance = &test->distances[d];

        if (distance->is_known && distance->value == 0)
            continue;

        const struct expr *step = distance->loop->range.step;
        const int sense = distance->value < 0 ? 1 : -1;

        if (!distance->is_known || !senses || step->kind != EXPR_INTEGER ||
            (step->integer * sense < 0 && ABS(step->integer) != 1) ||
            GPOINTER_TO_INT(g_hash_table_lookup(senses, distance->loop->index)) == -sense)
            return false;
        g_hash_table_insert(senses, distance->loop->index, GINT_TO_POINTER(sense));
        return true;
    }
    return true;
}

static void orient_loop(struct lowerer *l, struct stmt *loop, int sense)
{
    const struct expr *first = loop->exprs[1];

    loop->independent = NULL;
    if (loop->exprs[3]->integer * sense > 0)
        return;
    loop->exprs[1] = loop->exprs[2];
    loop->exprs[2] = first;
    loop->exprs[3] = expr_unary(l->arena, OP_NEGATE, loop->exprs[3]);
}

static bool check_nest(struct lowerer *l, const struct stmt *nest, bool may_orient)
{
    g_autoptr(GPtrArray) references = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) senses = g_hash_table_new(NULL, NULL);
    struct test test = {l, references, varying, loops, .trusts_subscripts = true};
    GHashTableIter iterator;
    void *index = NULL;
    void *sense = NULL;

    collect_stmt(&test, NULL, nest);
    FOR_EACH (const struct reference, write, references) {
        /* Order would make a nest over a distributed array serial, but not a single loop. */
        const bool may_order = may_orient && write->is_write &&
                               (!expr_base(write->expr)->mapping || g_hash_table_size(loops) == 1);

        for (guint i = 0; write->is_write && i < references->len; i++) {
            const struct reference *other = references->pdata[i];

            list_common_loops(&test, write->levels, other->levels);
            if (test.depth > 0 && may_meet(&test, write, other) &&
                !note_sense(&test, may_order ? senses : NULL))
                return false;
        }
    }
    g_hash_table_iter_init(&iterator, senses);
    while (g_hash_table_iter_next(&iterator, &index, &sense))
        orient_loop(l, g_hash_table_lookup(loops, index), GPOINTER_TO_INT(sense));
    return true;
}

bool lower_is_pointwise(struct lowerer *l, const struct stmt *nest)
{
    return check_nest(l, nest, false);
}

bool lower_orient(struct lowerer *l, const struct stmt *nest)
{
    return check_nest(l, nest, true);
}
