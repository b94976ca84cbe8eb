/* The hints of !CDIR in. ON_ADB marks its arrays, and NODEP makes its loop INDEPENDENT.
 *
 * NODEP claims less than INDEPENDENT: that each statement can run for many iterations at once.
 * A later statement may still use what an earlier iteration stored, and of two stores the last
 * wins. So it counts only where the claims are the same: where iterations that met in an element
 * would each read and store it.
 */
#include "hpf/read/hint.h"

#include "hpf/ir/walk.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"

static struct symbol *named_array(struct scope *scope, const struct hint *hint, const char *name)
{
    const struct entity *entity = scope_find(scope, name);
    const struct syn syn = {.kind = SYN_NAME, .span = hint->span, .text = name};

    if (entity && entity->kind == ENTITY_OBJECT && entity->bounds) {
        const struct expr *array = designator_expr(scope, &syn);

        return array ? expr_base(array) : NULL;
    }
    if (!entity || entity->kind != ENTITY_ALIAS)
        diag_warning(scope->diags, WARN_DIRECTIVE, hint->span,
                     "'%s' is not an array, so !CDIR has no effect on it", name);
    return NULL;
}

void hint_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    FOR_EACH (const struct hint, hint, stmt->hints)
        FOR_EACH (const char, name, hint->arrays) {
            struct symbol *array = named_array(scope, hint, name);

            if (array && hint->kind == HINT_ON_ADB)
                array->attributes |= ATTR_CACHED;
        }
}

static bool has_nodep(const struct syn_stmt *stmt, const struct symbol *array)
{
    FOR_EACH (const struct hint, hint, stmt->hints)
        if (hint->kind == HINT_NODEP &&
            (!array || hint->arrays->len == 0 ||
             g_ptr_array_find_with_equal_func(hint->arrays, array->name, g_str_equal, NULL)))
            return true;
    return false;
}

/* How the body of a loop uses one variable. */
struct use {
    const struct expr *first; /* an element, or the variable */
    const GPtrArray *branch;  /* the statements that hold it */
    int n_mentions, n_stores;
    bool is_read_first, has_other_elements, has_other_branches;
};

struct survey {
    GHashTable *uses; /* symbol -> struct use */
    const GPtrArray *branch;
    const struct expr *target;
};

static bool note_mention(const struct expr *expr, void *user)
{
    struct survey *survey = user;
    const bool is_element = expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE;

    if (!is_element && expr->kind != EXPR_VARIABLE)
        return true;

    struct use *use = g_hash_table_lookup(survey->uses, expr_base(expr));

    if (!use) {
        use = g_new(struct use, 1);
        *use = (struct use){
            .first = expr, .branch = survey->branch, .is_read_first = expr != survey->target};
        g_hash_table_insert(survey->uses, expr_base(expr), use);
    }
    use->n_mentions++;
    use->has_other_elements |= expr->rank > 0 || !expr_equal(expr, use->first);
    use->has_other_branches |= survey->branch != use->branch;
    for (int a = 1; a < expr->n_args; a++)
        expr_walk(expr->args[a], note_mention, survey);
    return false;
}

/* Return whether "stmts" are only assignments and conditions, without calls. */
static bool survey_stmts(GHashTable *uses, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF && stmt->kind != STMT_LABEL)
            return false;
        for (int e = stmt->n_exprs - 1; e >= 0; e--) {
            const bool is_target = stmt->kind == STMT_ASSIGN && e == 0;

            if (expr_has_call(stmt->exprs[e]))
                return false;
            expr_walk(stmt->exprs[e], note_mention,
                      &(struct survey){uses, stmts, is_target ? stmt->exprs[e] : NULL});
        }
        if (stmt->kind == STMT_ASSIGN) {
            const struct expr *target = stmt->exprs[0];

            if (target->kind != EXPR_VARIABLE &&
                (target->kind != EXPR_INDEX || target->args[0]->kind != EXPR_VARIABLE))
                return false;
            ((struct use *)g_hash_table_lookup(uses, expr_base(target)))->n_stores++;
        }
        if (!survey_stmts(uses, stmt->body) || !survey_stmts(uses, stmt->orelse))
            return false;
    }
    return true;
}

/* Whether the subscripts of an array's element may change between its mentions. */
static bool may_move(GHashTable *uses, const struct expr *element)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    GHashTableIter iter;
    struct symbol *symbol = NULL;

    for (int a = 1; a < element->n_args; a++)
        expr_walk(element->args[a], expr_collect_symbols, symbols);
    for (g_hash_table_iter_init(&iter, symbols);
         g_hash_table_iter_next(&iter, (void **)&symbol, NULL);) {
        const struct use *use = g_hash_table_lookup(uses, symbol);

        if (use->n_stores > (symbol->rank == 0 && !use->is_read_first))
            return true;
    }
    return false;
}

/* Whether a scalar is mentioned as in a reduction. The sets decide whether it is one. */
static bool is_accumulated(const struct use *use)
{
    return use->first->kind == EXPR_VARIABLE && use->is_read_first &&
           use->n_mentions == 2 * use->n_stores;
}

static bool ties_no_iterations(const struct syn_stmt *stmt, const struct stmt *loop,
                               GHashTable *uses, const struct use *use)
{
    const struct symbol *symbol = expr_base(use->first);

    if (use->n_stores == 0)
        return true;
    if (symbol->overlay || symbol->attributes & (ATTR_POINTER | ATTR_TARGET))
        return false;
    if (symbol->rank == 0)
        return !use->is_read_first || is_accumulated(use);
    if (use->has_other_elements)
        return false;
    for (int a = 1; a < use->first->n_args; a++)
        if (expr_equal(use->first->args[a], loop->exprs[0]))
            return true;
    return has_nodep(stmt, symbol) && use->n_mentions > use->n_stores && !use->has_other_branches &&
           !may_move(uses, use->first);
}

void hint_apply_nodep(struct scope *scope, const struct syn_stmt *stmt, struct stmt *loop)
{
    if (loop->independent || !has_nodep(stmt, NULL) || scope->diags->n_errors > 0)
        return;

    g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter iter;
    struct use *use = NULL;

    if (!survey_stmts(uses, loop->body))
        return;
    for (g_hash_table_iter_init(&iter, uses); g_hash_table_iter_next(&iter, NULL, (void **)&use);)
        if (!ties_no_iterations(stmt, loop, uses, use))
            return;

    struct independent *independent = independent_new(scope->arena, stmt->span);
    for (g_hash_table_iter_init(&iter, uses); g_hash_table_iter_next(&iter, NULL, (void **)&use);)
        if (is_accumulated(use))
            directive_add_reduction(scope, independent, use->first->symbol, REDUCE_UNSTATED);
    loop->independent = independent;
}
