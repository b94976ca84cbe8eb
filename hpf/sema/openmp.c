/* !$OMP PARALLEL DO in, INDEPENDENT out, with PRIVATE as NEW.
 *
 * The program keeps its serial meaning, that of a team of one thread. The iterations of such a loop
 * are tied together if they take turns in a critical section, or if they keep state for each
 * thread, so then the directive is a comment like all the others.
 */
#include "hpf/sema/openmp.h"

#include "hpf/ir/walk.h"
#include "hpf/read/hint.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void note_file(struct openmp *openmp, const struct source_file *file)
{
    g_autofree char *text = g_strndup(file->text, file->size);

    openmp->has_thread_state |= matches("threadprivate|omp_get_thread_num|omp_\\w*lock", text);
    openmp->takes_turns |= matches("\\$omp[\\s&]*(critical|atomic|ordered)", text);
}

void openmp_note_source(struct sema *sema, const struct front_source *source)
{
    if (!source->options.reads_openmp)
        return;

    g_autoptr(GList) includes = source->includes ? g_hash_table_get_values(source->includes) : NULL;

    note_file(sema->openmp, &source->file);
    for (const GList *file = includes; file; file = file->next)
        note_file(sema->openmp, file->data);
}

/* The first directive before "stmt" that matches, or NULL. */
static const struct hint *find_directive(const struct syn_stmt *stmt, const char *pattern)
{
    FOR_EACH (const struct hint, hint, stmt->hints)
        if (hint->kind == HINT_OPENMP && matches(pattern, hint->text))
            return hint;
    return NULL;
}

static bool takes_turns(const GPtrArray *stmts)
{
    FOR_EACH (const struct syn_stmt, stmt, stmts)
        if (find_directive(stmt, "^(critical|atomic|ordered)") || takes_turns(stmt->body) ||
            takes_turns(stmt->arms))
            return true;
    return false;
}

static struct symbol *named_variable(struct scope *scope, struct span span, const char *name)
{
    const struct entity *entity = scope_find(scope, name);
    const struct expr *variable =
        entity && entity->kind == ENTITY_OBJECT
            ? designator_expr(scope, &(struct syn){.kind = SYN_NAME, .span = span, .text = name})
            : NULL;

    return variable && variable->kind == EXPR_VARIABLE ? variable->symbol : NULL;
}

/* Return false if the clause may tie iterations together. */
static bool read_clause(struct scope *scope, struct independent *independent, const char *word,
                        const char *list)
{
    const bool is_reduction = g_str_equal(word, "reduction"), is_new = g_str_equal(word, "private");
    const char *colon = strchr(list, ':');
    g_auto(GStrv) names = g_strsplit(is_reduction && colon ? colon + 1 : list, ",", 0);

    for (char **name = names; *name; name++) {
        struct symbol *variable =
            named_variable(scope, independent->span, arena_printf(scope->arena, "%s", *name));

        if (is_reduction)
            directive_add_reduction(scope, independent, variable, REDUCE_UNSTATED);
        else if (**name == '/' || (!is_new && variable && variable->rank > 0))
            return false;
        else if (is_new && variable)
            g_ptr_array_add(independent->new_variables, variable);
    }
    return true;
}

static struct independent *read_clauses(struct scope *scope, const struct hint *directive)
{
    g_autoptr(GRegex) clause =
        g_regex_new("(reduction|(?:first|last)?private)\\(([^()]*)\\)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    struct independent *independent = independent_new(scope->arena, directive->span);

    for (g_regex_match(clause, directive->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1), *list = g_match_info_fetch(match, 2);

        if (!read_clause(scope, independent, word, list))
            return NULL;
    }
    return independent;
}

static bool find_call(const struct expr *expr, void *is_found)
{
    *(bool *)is_found |= expr->kind == EXPR_CALL;
    return true;
}

void openmp_apply(struct scope *scope, const struct syn_stmt *stmt, struct stmt *loop)
{
    const struct openmp *openmp = scope->sema->openmp;
    const struct hint *directive = find_directive(stmt, "^parallel(do|loop)");
    bool has_call = false;

    if (!directive || loop->independent || scope->diags->n_errors > 0 || openmp->has_thread_state ||
        matches("linear\\(|inscan,", directive->text) || takes_turns(stmt->body))
        return;
    stmt_walk_exprs(loop, find_call, &has_call);
    if (!has_call || !openmp->takes_turns)
        loop->independent = read_clauses(scope, directive);
}
