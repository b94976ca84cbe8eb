/* Executable directives in. INDEPENDENT goes on its loop, with the NEW of any ON inside it. The
 * rest of ON, RESIDENT, LOCAL, REFLECT, TASK_REGION, the ASYNC directives and INDEX_REUSE is advice
 * that changes no result, so only its names and its nesting are checked.
 */
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"

static const struct {
    const char *spelling;
    enum reduction_op op;
    unsigned types;
} reduction_kinds[] = {
    {"+", REDUCE_SUM, ANY_NUMERIC},
    {"-", REDUCE_SUM, ANY_NUMERIC},
    {"*", REDUCE_PRODUCT, ANY_NUMERIC},
    {"max", REDUCE_MAX, ANY_INT_OR_REAL},
    {"min", REDUCE_MIN, ANY_INT_OR_REAL},
    {".and.", REDUCE_AND, ANY_LOGICAL},
    {".or.", REDUCE_OR, ANY_LOGICAL},
    {".eqv.", REDUCE_EQV, ANY_LOGICAL},
    {".neqv.", REDUCE_NEQV, ANY_LOGICAL},
    {"iand", REDUCE_IAND, ANY_INTEGER},
    {"ior", REDUCE_IOR, ANY_INTEGER},
    {"ieor", REDUCE_IEOR, ANY_INTEGER},
    /* The partitioner finds these from the statements, ties and locations included. */
    {"firstmax", REDUCE_UNSTATED, ANY_INT_OR_REAL},
    {"firstmin", REDUCE_UNSTATED, ANY_INT_OR_REAL},
    {"lastmax", REDUCE_UNSTATED, ANY_INT_OR_REAL},
    {"lastmin", REDUCE_UNSTATED, ANY_INT_OR_REAL},
};

struct independent *directive_take_independent(struct scope *scope)
{
    return g_steal_pointer(&scope->unit->flow->independent);
}

void directive_check_next(struct scope *scope, const struct syn_stmt *next)
{
    enum syn_stmt_kind kind = next ? next->kind : S_END;

    if (scope->unit->flow->independent && kind != S_FORALL && kind != S_CONCURRENT &&
        kind != S_INDEPENDENT && kind != S_ADVICE && (kind != S_DO || !next->name))
        scope_error(scope, directive_take_independent(scope)->span,
                    "INDEPENDENT must come directly before a counted DO or a FORALL");
}

static struct symbol *named_variable(struct scope *scope, const struct syn *name)
{
    const struct expr *variable = name->kind == SYN_NAME ? designator_expr(scope, name) : NULL;

    if (name->kind == SYN_NAME && !variable)
        return NULL;
    if (!variable || variable->kind != EXPR_VARIABLE ||
        variable->symbol->attributes & ATTR_CONSTANT)
        return scope_error(scope, name->span, "expected the name of a variable");
    return variable->symbol;
}

/* The row of the clause's kind; -1 if it states none; -2 after an error. */
static int reduction_kind(struct scope *scope, const struct syn *clause)
{
    if (!clause->text)
        return -1;
    for (size_t i = 0; i < G_N_ELEMENTS(reduction_kinds); i++)
        if (g_str_equal(clause->text, reduction_kinds[i].spelling))
            return (int)i;
    scope_error(scope, clause->span, "'%s' is not a kind of reduction", clause->text);
    return -2;
}

void directive_add_reduction(struct scope *scope, struct independent *independent,
                             struct symbol *variable, enum reduction_op op)
{
    struct reduction_clause *reduction = ARENA_NEW(scope->arena, struct reduction_clause, 1);

    *reduction = (struct reduction_clause){variable, op};
    if (variable)
        g_ptr_array_add(independent->reductions, reduction);
}

static void add_reductions(struct scope *scope, struct independent *independent,
                           const struct syn *clause)
{
    int kind = reduction_kind(scope, clause);
    enum reduction_op op = kind < 0 ? REDUCE_UNSTATED : reduction_kinds[kind].op;

    FOR_EACH (const struct syn, name, kind < -1 ? NULL : clause->items) {
        struct symbol *variable = named_variable(scope, name);

        if (variable &&
            !(1U << variable->type.base & (kind < 0 ? ANY_ALGEBRAIC : reduction_kinds[kind].types)))
            scope_error(scope, name->span, "'%s' is %s, which this reduction cannot combine",
                        name->text, types_name(scope->arena, variable->type));
        if (name->items && (kind < 0 || op != REDUCE_UNSTATED))
            scope_error(scope, name->span,
                        "only FIRSTMAX, FIRSTMIN, LASTMAX and LASTMIN take locations");
        directive_add_reduction(scope, independent, variable, op);
        FOR_EACH (const struct syn, location, name->items)
            directive_add_reduction(scope, independent, named_variable(scope, location),
                                    REDUCE_UNSTATED);
    }
}

/* A home may name a template or processors, and its subscripts any index, even one to come. */
static void check_home(struct scope *scope, const struct syn *reference)
{
    const struct syn *name = reference;

    while (name->kind == SYN_APPLY || name->kind == SYN_MEMBER)
        name = name->left;
    const struct entity *entity = name->kind == SYN_NAME ? scope_find(scope, name->text) : NULL;
    if (name->kind != SYN_NAME)
        scope_error(scope, reference->span, "expected a variable, a template or processors");
    else if (reference->kind != SYN_APPLY || reference->left != name ||
             (entity && entity->kind == ENTITY_ALIAS))
        return;
    else if (!entity || !entity->bounds)
        scope_error(scope, name->span, "'%s' is not an array, a template or processors",
                    name->text);
    else if (syn_count(entity->bounds) != syn_count(reference->items))
        scope_error(scope, reference->span, "'%s' has rank %d, but the list has length %d",
                    name->text, syn_count(entity->bounds), syn_count(reference->items));
}

static void read_clause(struct scope *scope, struct independent *independent,
                        const struct syn *clause)
{
    if (clause->code == SYN_REDUCTION) {
        add_reductions(scope, independent, clause);
        return;
    }
    FOR_EACH (const struct syn, item, clause->items) {
        const struct entity *entity = item->kind == SYN_NAME ? scope_find(scope, item->text) : NULL;
        bool names_variable = item->kind == SYN_NAME && (!entity || entity->kind == ENTITY_OBJECT);
        struct symbol *variable =
            clause->code == SYN_NEW || names_variable ? named_variable(scope, item) : NULL;

        if (clause->code != SYN_NEW)
            check_home(scope, item);
        else if (variable && !g_ptr_array_find(independent->new_variables, variable, NULL))
            g_ptr_array_add(independent->new_variables, variable);
    }
}

void directive_check_async_id(struct scope *scope, const struct syn *id)
{
    if (id && id->kind == SYN_KEYWORD && g_str_equal(id->text, "id"))
        id = id->left;
    const struct entity *entity = id && id->kind == SYN_NAME ? scope_find(scope, id->text) : NULL;
    if (id && (!entity || entity->kind != ENTITY_ASYNC_ID))
        scope_error(scope, id->span, "expected a name that ASYNCID declares");
}

static void close_block(struct scope *scope, const struct syn_stmt *end)
{
    GPtrArray *open = scope->unit->flow->open_advice;
    const struct syn_stmt *begin = open->len > 0 ? open->pdata[open->len - 1] : NULL;

    if (!begin) {
        scope_error(scope, end->span, "no directive with BEGIN is open");
        return;
    }
    if (begin->code != (end->code == ADVICE_RESIDENT ? ADVICE_ON : end->code))
        scope_error(scope, end->span, "this END does not match the directive on line %d",
                    begin->span.line);
    g_ptr_array_remove_index(open, open->len - 1);
}

/* What is undefined around a statement of an INDEPENDENT loop cannot pass between its iterations.
 */
static void pass_on_new_variables(const struct flow *flow, const struct independent *of_on)
{
    const struct construct *loop = flow->construct;

    while (loop && !loop->independent)
        loop = loop->outer;
    FOR_EACH (struct symbol, variable, loop ? of_on->new_variables : NULL)
        if (!g_ptr_array_find(loop->independent->new_variables, variable, NULL))
            g_ptr_array_add(loop->independent->new_variables, variable);
}

void directive_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    struct flow *flow = scope->unit->flow;
    struct independent *independent = stmt->kind == S_INDEPENDENT ? flow->independent : NULL;

    directive_check_async_id(scope, stmt->expr);
    if (stmt->kind == S_END_ADVICE)
        close_block(scope, stmt);
    if (syn_find_attribute(stmt->attributes, SYN_BEGIN))
        g_ptr_array_add(flow->open_advice, (void *)stmt);
    if (!independent)
        independent = independent_new(scope->arena, stmt->span);
    FOR_EACH (const struct syn, clause, stmt->attributes)
        read_clause(scope, independent, clause);
    FOR_EACH (const struct reduction_clause, reduction, independent->reductions)
        if (g_ptr_array_find(independent->new_variables, reduction->variable, NULL))
            scope_error(scope, stmt->span, "'%s' cannot be both NEW and a REDUCTION variable",
                        reduction->variable->name);
    if (stmt->kind == S_INDEPENDENT)
        flow->independent = independent;
    else
        pass_on_new_variables(flow, independent);
    advice_translate(scope, stmt);
}
