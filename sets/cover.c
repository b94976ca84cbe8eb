/* Proving that each iteration of a loop writes all that it reads of a variable. */
#include "sets/cover.h"

#include "hpf/ir/walk.h"
#include "sets/depths.h"

struct coverage {
    struct nest *nest;
    GHashTable *subscript_ids; /* struct expr -> a number */
    GHashTable *proofs;        /* the text of a question -> its answer */
};

struct coverage *cover_new(struct nest *nest)
{
    struct arena *arena = nest->sets->arena;
    struct coverage *coverage = ARENA_NEW(arena, struct coverage, 1);

    *coverage = (struct coverage){nest, arena_table(arena, expr_hash, expr_equal),
                                  arena_table(arena, g_str_hash, g_str_equal)};
    return coverage;
}

static bool names_new(const struct scope *scope, const struct symbol *symbol)
{
    return scope->kind == SCOPE_DO && scope->stmt->independent &&
           scope->stmt->independent->new_variables &&
           g_ptr_array_find(scope->stmt->independent->new_variables, symbol, NULL);
}

bool cover_is_new_around(const struct scope *scope, const struct symbol *symbol)
{
    for (; scope; scope = scope->parent)
        if (names_new(scope, symbol))
            return true;
    return false;
}

bool cover_is_shared_new(const struct nest *nest, const struct symbol *symbol)
{
    FOR_EACH (const struct scope, scope, symbol->mapping ? nest->scopes : NULL)
        if (names_new(scope, symbol))
            return true;
    return false;
}

/* ---- By the shape of the statements ---- */

/* Whether "expr" can change only with the indices of the loops around "scope". */
static bool is_steady(const struct nest *nest, const struct scope *scope, const struct expr *expr)
{
    const struct affine_space space = nest_space(nest, scope);

    if (!expr || affine_is_invariant(&space, expr))
        return true;
    if (expr->kind == EXPR_VARIABLE) {
        for (int d = 0; d < scope->depth; d++)
            if (scope->iterators[d] == expr->symbol)
                return true;
        return false;
    }
    for (int a = 0; a < expr->n_args; a++)
        if (!is_steady(nest, scope, expr->args[a]))
            return false;
    return true;
}

/* Whether every way through "scope" that gets to "read", or to its end, does one of "writes". */
static bool always_writes(const struct nest *nest, const struct scope *scope,
                          const GPtrArray *writes, const struct access *read)
{
    FOR_EACH (const struct access, write, writes) {
        if (write->scope == scope) {
            if (scope->kind != SCOPE_JUMPS || nest_no_jump_avoids(nest, write->index, read->index))
                return true;
            continue;
        }
        if (!scope_contains(scope, write->scope))
            continue;

        const struct scope *branch = write->scope;

        while (branch->parent != scope)
            branch = branch->parent;
        if (branch->kind == SCOPE_JUMPS && always_writes(nest, branch, writes, read))
            return true;
        if (scope->kind == SCOPE_JUMPS || branch->kind != SCOPE_BRANCH || branch->is_else ||
            !always_writes(nest, branch, writes, read))
            continue;
        FOR_EACH (const struct item, item, scope->items)
            if (item->body == branch && always_writes(nest, item->orelse, writes, read))
                return true;
    }
    return false;
}

static bool is_plainly_covered(const struct nest *nest, const struct access *read,
                               const GPtrArray *earlier_writes, const struct scope *level)
{
    g_autoptr(GPtrArray) same = g_ptr_array_new();

    for (int a = 1; a < read->ref->n_args; a++)
        if (!is_steady(nest, read->scope, read->ref->args[a]))
            return false;
    FOR_EACH (struct access, write, earlier_writes)
        if (expr_equal(write->ref, read->ref))
            g_ptr_array_add(same, write);
    for (const struct scope *scope = read->scope; scope != level->parent; scope = scope->parent)
        if (always_writes(nest, scope, same, read))
            return true;
    return false;
}

/* Whether "write" goes to the same elements in every iteration of the outermost loop. */
static bool is_repeated(const struct nest *nest, const struct access *write)
{
    if (write->scope->depth == 0)
        return false;

    const struct symbol *index = write->scope->iterators[0];

    for (const struct scope *scope = write->scope; scope->parent; scope = scope->parent)
        for (int e = 0; e < scope->stmt->n_exprs || !scope->is_affine; e++)
            if (!scope->is_affine ||
                (scope->parent->parent && expr_mentions(scope->stmt->exprs[e], index)))
                return false;
    for (int a = 1; a < write->ref->n_args; a++)
        if (!is_steady(nest, write->scope, write->ref->args[a]) ||
            expr_mentions(write->ref->args[a], index))
            return false;
    return !write->is_partial;
}

bool cover_last_iteration_writes_all(const struct nest *nest, const struct variable *variable)
{
    bool has_repeated = false, has_other = false;

    FOR_EACH (const struct access, access, variable->accesses) {
        const bool repeats = access->is_write && is_repeated(nest, access);

        has_repeated = has_repeated || repeats;
        has_other = has_other || (access->is_write && !repeats);
    }
    return has_repeated &&
           (!has_other || g_ptr_array_find(nest->taken_as_new, variable->symbol, NULL));
}

/* An array that every iteration of an INDEPENDENT loop first overwrites is evidently meant as NEW.
 * That is believed where the sets cannot follow the reads.
 */
static bool is_taken_as_new(struct nest *nest, const struct access *read, const GPtrArray *earlier)
{
    const struct scope *level = read->variable->level;
    bool is_followed = !read->is_opaque;

    for (int a = 1; a < read->ref->n_args; a++)
        is_followed = is_followed && is_steady(nest, read->scope, read->ref->args[a]);
    if (is_followed || level->depth != 1 || !level->stmt->independent || earlier->len == 0 ||
        !is_repeated(nest, earlier->pdata[0]))
        return false;
    if (!g_ptr_array_find(nest->taken_as_new, read->symbol, NULL))
        g_ptr_array_add(nest->taken_as_new, read->symbol);
    return true;
}

/* ---- By sets ---- */

/* Whether "write" runs at every point of its domain, given that "read" runs. */
static bool is_certain(struct depths *depths, const struct access *write, const struct access *read)
{
    const struct scope *common = scope_common(write->scope, read->scope);

    for (const struct scope *scope = write->scope; scope != common; scope = scope->parent)
        if (!depths_describe(depths, scope))
            return false;
    return common->kind != SCOPE_JUMPS ||
           nest_no_jump_avoids(depths->nest, write->index, read->index);
}

/* Common scopes that the sets do not describe are sure to be entered only in the reader's own
 * iteration. Return the number of outer loops on which the writer must therefore agree.
 */
static int loops_to_share(struct depths *depths, const struct access *write,
                          const struct access *read)
{
    const struct scope *scope = scope_common(write->scope, read->scope);

    while (scope != depths->level && depths_describe(depths, scope))
        scope = scope->parent;
    return scope->depth;
}

/* Leave out the sizes for which "uncovered" has members, unless no usual ones would remain. */
static bool presume(struct nest *nest, __isl_keep isl_map *uncovered)
{
    isl_set *before = nest->presumption.sizes ? nest->presumption.sizes : nest->root->domain;
    isl_set *sizes = isl_set_coalesce(isl_set_subtract(isl_set_params(isl_set_copy(before)),
                                                       isl_map_params(isl_map_copy(uncovered))));

    if (isl_set_is_disjoint(sizes, nest->presumption.usual) != isl_bool_false) {
        isl_set_free(sizes);
        return false;
    }
    nest->presumption.sizes = sets_keep_set(nest->sets, sizes);
    return true;
}

enum proof {
    PROOF_NONE,
    PROOF_PRESUMED,
    PROOF_SURE,
    PROOF_BY_DEPTHS /* for this variable alone */
};

/* Decide whether  reads  is a subset of
 *
 *     { r -> x : exists w : w precedes r within one iteration of "level", and w writes x }.
 */
static enum proof prove(struct nest *nest, const struct access *read, const GPtrArray *writes,
                        const struct scope *level)
{
    const unsigned components = read->variable->component_axes;
    const struct access *first = read->variable->accesses->pdata[0];
    g_autoptr(GHashTable) parameters = g_hash_table_new(expr_hash, expr_equal);
    struct depths depths = {nest, level, first->index, parameters};
    isl_map *uncovered = depths_elements(&depths, read, components, &(bool){true});

    FOR_EACH (const struct access, write, writes) {
        bool is_exact = is_certain(&depths, write, read);
        isl_map *written = depths_elements(&depths, write, components, &is_exact);
        isl_map *before = nest_precedes(write->scope, read->scope,
                                        (struct precedence){loops_to_share(&depths, write, read),
                                                            write->index < read->index, false});

        written = isl_map_apply_range(isl_map_reverse(before), written);
        if (is_exact)
            uncovered = isl_map_subtract(uncovered, isl_map_copy(written));
        isl_map_free(written);
    }

    enum proof proof = isl_map_is_empty(uncovered) == isl_bool_true ? PROOF_SURE : PROOF_NONE;

    if (proof == PROOF_SURE && g_hash_table_size(parameters) > 0)
        proof = PROOF_BY_DEPTHS;
    if (proof == PROOF_NONE && nest->presumption.usual && read->symbol->rank > 0 &&
        level->kind == SCOPE_DO && g_hash_table_size(parameters) == 0 && presume(nest, uncovered))
        proof = PROOF_PRESUMED;
    isl_map_free(uncovered);
    return proof;
}

/* Append what "prove" sees of an access. */
static void describe(struct coverage *coverage, GString *text, const struct access *access,
                     const struct access *read)
{
    g_string_append_printf(text, ";%d,%d,%d", access->scope->id,
                           nest_no_jump_avoids(coverage->nest, access->index, read->index),
                           access->index < read->index);
    for (int a = 1; a < access->ref->n_args; a++) {
        void *subscript = (void *)access->ref->args[a];

        if (access->variable->component_axes >> (a - 1) & 1)
            continue;
        if (!g_hash_table_contains(coverage->subscript_ids, subscript))
            g_hash_table_insert(coverage->subscript_ids, subscript, subscript);
        g_string_append_printf(text, ",%p",
                               g_hash_table_lookup(coverage->subscript_ids, subscript));
    }
    g_string_append_c(text, '.');
}

static bool is_covered_by_sets(struct coverage *coverage, const struct access *read,
                               const GPtrArray *writes)
{
    const struct variable *variable = read->variable;
    g_autoptr(GString) question = g_string_new(NULL);
    g_autoptr(GString) one = g_string_new(NULL);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    void *answer = NULL;

    FOR_EACH (struct access, write, writes) {
        describe(coverage, g_string_truncate(one, 0), write, read);
        if (!strstr(question->str, one->str)) {
            g_string_append(question, one->str);
            g_ptr_array_add(distinct, write);
        }
    }
    describe(coverage, question, read, read);
    g_string_append_printf(question, "%d,%d", variable->level->id, variable->symbol->rank);
    if (!g_hash_table_lookup_extended(coverage->proofs, question->str, NULL, &answer)) {
        answer = GINT_TO_POINTER(prove(coverage->nest, read, distinct, variable->level));
        if (GPOINTER_TO_INT(answer) != PROOF_BY_DEPTHS)
            g_hash_table_insert(coverage->proofs,
                                arena_printf(coverage->nest->sets->arena, "%s", question->str),
                                answer);
    }
    if (GPOINTER_TO_INT(answer) == PROOF_PRESUMED)
        g_ptr_array_add(coverage->nest->presumption.arrays, read->symbol);
    return answer;
}

/* ---- Together ---- */

/* Whether each iteration of the variable's level starts it anew before "read". */
static bool starts_undefined(const struct nest *nest, const struct access *read)
{
    FOR_EACH (const struct mark, mark, nest->undefinings)
        if (mark->what == read->symbol && mark->index <= read->index &&
            scope_contains(read->variable->level, mark->scope) &&
            scope_contains(mark->scope, read->scope) && mark->scope->kind != SCOPE_JUMPS)
            return true;
    return false;
}

static bool is_covered(struct coverage *coverage, const struct access *read)
{
    const struct variable *variable = read->variable;
    const int64_t component = access_component(read);
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    bool may_be_written_first = false;

    FOR_EACH (struct access, write, variable->accesses) {
        if (!write->is_write || access_component(write) != component)
            continue;
        may_be_written_first = may_be_written_first || write->index < read->index ||
                               scope_common(write->scope, read->scope) != variable->level;
        if (!write->is_partial)
            g_ptr_array_add(writes, write);
        if (!write->is_partial && write->index < read->index)
            g_ptr_array_add(earlier, write);
    }
    if (!may_be_written_first)
        return read->is_opaque && starts_undefined(coverage->nest, read);
    return names_new(variable->level, variable->symbol) || starts_undefined(coverage->nest, read) ||
           is_plainly_covered(coverage->nest, read, earlier, variable->level) ||
           is_covered_by_sets(coverage, read, writes) ||
           is_taken_as_new(coverage->nest, read, earlier);
}

bool cover_all_reads(struct coverage *coverage, const struct variable *variable)
{
    FOR_EACH (const struct access, access, variable->accesses)
        if (!access->is_write && !is_covered(coverage, access))
            return false;
    return true;
}
