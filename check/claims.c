/* From the directives ON, LOCAL and RESIDENT to a probe before each reference that they speak of.
 *
 * This comes before inlining, which then says which arrays the dummies are.
 */
#include "check/claims.h"

#include "hpf/ir/advice.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

/* What the directives around a statement say. */
struct context {
    struct arena *arena;
    const struct stmt *claim; /* the probe of the innermost LOCAL or RESIDENT, or NULL */
    enum advice_home home_kind;
    const struct expr *home;
};

struct search {
    const struct context *context;
    const struct stmt *stmt;
    const struct expr *home;
    GPtrArray *out;
};

static bool may_be_mapped_element(const struct expr *expr)
{
    const struct symbol *array =
        expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE ? expr_base(expr) : NULL;

    return array && expr->rank == 0 && !(array->attributes & ATTR_TEMPORARY) &&
           (array->mapping || array->storage == STORAGE_DUMMY);
}

static bool is_claimed(const struct stmt *claim, const struct expr *element)
{
    const struct expr *const *args = probe_args(claim, ADVICE_PROBE);
    const int n_args = claim->exprs[0]->n_args - 1;

    for (int a = ADVICE_OBJECTS; a < n_args; a++)
        if (expr_equal(args[a], element->args[0]) || expr_equal(probe_operand(args[a]), element))
            return true;
    return n_args == ADVICE_OBJECTS;
}

static const struct expr *target_of(const struct stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && may_be_mapped_element(stmt->exprs[0]) ? stmt->exprs[0]
                                                                              : NULL;
}

static bool add_probe(const struct expr *expr, void *user)
{
    const struct search *search = user;
    const struct context *context = search->context;
    struct arena *arena = context->arena;

    if (!may_be_mapped_element(expr) || !is_claimed(context->claim, expr))
        return true;

    const bool needs_owner = expr == target_of(search->stmt) && context->home_kind != HOME_EXTENDED;
    const struct expr *const args[] = {
        [HELD_CLAIM] = probe_args(context->claim, ADVICE_PROBE)[ADVICE_CLAIM],
        [HELD_DIRECTIVE] = probe_text(arena, span_text(arena, context->claim->span)),
        [HELD_NEEDS_OWNER] = expr_logical(arena, needs_owner),
        [HELD_HOME] = search->home,
        [HELD_ELEMENT] = expr};

    g_ptr_array_add(search->out,
                    probe_new(arena, search->stmt, HELD_PROBE, G_N_ELEMENTS(args), args));
    return true;
}

/* Under LOCAL, an assignment without a home of one element runs where its target lies. */
static const struct expr *home_of(const struct context *context, const struct stmt *stmt)
{
    const bool is_local =
        expr_is_integer(probe_args(context->claim, ADVICE_PROBE)[ADVICE_CLAIM], CLAIM_LOCAL);

    if (context->home_kind == HOME_UNKNOWN)
        return NULL;
    return is_local && target_of(stmt) && (!context->home || context->home->rank > 0)
               ? target_of(stmt)
               : context->home;
}

struct index_search {
    const struct expr *home;
    bool is_found;
};

static bool find_home_loop(struct stmt *stmt, void *user)
{
    struct index_search *search = user;

    search->is_found |=
        stmt->kind == STMT_DO && expr_mentions(search->home, expr_base(stmt->exprs[0]));
    return true;
}

/* A home before a loop may use its index, and means nothing until that is set. */
static bool awaits_index(const struct context *context, struct stmt *stmt)
{
    struct index_search search = {context->home, false};

    if (context->home)
        stmt_walk(stmt, find_home_loop, &search);
    return search.is_found;
}

static guint expand_from(struct context context, const GPtrArray *old, guint first, int line,
                         GPtrArray *out);

static void expand_list(struct context context, GPtrArray *stmts)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();

    if (stmts)
        list_move(old, stmts, 0);
    for (guint next = 0; next < old->len;)
        next = expand_from(context, old, next, 0, stmts);
}

static void expand_stmt(struct context context, struct stmt *stmt, bool has_home, GPtrArray *out)
{
    struct search search = {&context, stmt,
                            context.claim && has_home ? home_of(&context, stmt) : NULL, out};

    for (int e = stmt->n_exprs - 1; e >= 0 && search.home && !stmt_is_probe(stmt); e--)
        expr_walk(stmt->exprs[e], add_probe, &search);
    g_ptr_array_add(out, stmt);
    if (context.home_kind == HOME_EXTENDED && target_of(stmt))
        g_ptr_array_add(out, probe_new(context.arena, stmt, REFRESH_PROBE, 1, stmt->exprs));
    expand_list(context, stmt->body);
    expand_list(context, stmt->orelse);
}

static struct context with_advice(struct context context, const struct stmt *advice)
{
    const struct expr *const *args = probe_args(advice, ADVICE_PROBE);
    const enum advice_home kind = (enum advice_home)args[ADVICE_HOME_KIND]->integer;

    if (!expr_is_integer(args[ADVICE_CLAIM], CLAIM_NONE))
        context.claim = advice;
    if (kind != HOME_OUTER) {
        context.home_kind = kind;
        context.home = kind == HOME_UNKNOWN ? NULL : probe_operand(args[ADVICE_HOME]);
    }
    return context;
}

enum { NEXT_LINE = -1 };

/* Expand the statements from "first" on, and return the position after them. They end with the end
 * of a block of advice, or if "line" is not 0 with that line of the source.
 */
static guint expand_from(struct context context, const GPtrArray *old, guint first, int line,
                         GPtrArray *out)
{
    bool has_home = true;

    for (guint s = first; context.home && line == 0 && s < old->len && has_home &&
                          !probe_args(old->pdata[s], ADVICE_END_PROBE);
         s++)
        has_home = !awaits_index(&context, old->pdata[s]);
    while (first < old->len) {
        struct stmt *stmt = old->pdata[first];
        const struct expr *const *advice = probe_args(stmt, ADVICE_PROBE);

        if (line > 0 && stmt->span.line != line)
            break;
        first++;
        if (probe_args(stmt, ADVICE_END_PROBE))
            break;
        if (advice)
            first = expand_from(with_advice(context, stmt), old, first,
                                advice[ADVICE_IS_BLOCK]->integer ? 0 : NEXT_LINE, out);
        else
            expand_stmt(context, stmt, has_home && !awaits_index(&context, stmt), out);
        line = line == NEXT_LINE ? stmt->span.line : line;
    }
    return first;
}

void claims_expand(struct program *program)
{
    FOR_EACH (struct procedure, procedure, program->procedures)
        expand_list((struct context){.arena = program->arena}, procedure->body);
}
