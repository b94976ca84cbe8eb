/* From a statement to the variables that it reads and writes. */
#include "hpf/opt/access.h"

#include "hpf/ir/io.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

enum { ACCESS_ANY = ACCESS_READ | ACCESS_WRITE | ACCESS_RESHAPE };

struct scan {
    const struct effects *effects;
    access_visitor *visit;
    void *user;
};

static bool type_has_pointer(const struct derived_type *derived, int depth)
{
    enum { MAX_DEPTH = 8 };

    if (depth > MAX_DEPTH)
        return true;
    FOR_EACH (const struct symbol, component, derived->components)
        if ((component->attributes & ATTR_POINTER) ||
            (component->type.derived && type_has_pointer(component->type.derived, depth + 1)))
            return true;
    return false;
}

bool access_is_indirect(const struct symbol *symbol)
{
    return (symbol->attributes & ATTR_POINTER) ||
           (symbol->type.derived && type_has_pointer(symbol->type.derived, 0));
}

static unsigned intrinsic_argument(enum intrinsic_id id, int position)
{
    const struct intrinsic *intrinsic = intrinsic_get(id);

    if (id == INTRINSIC_MOVE_ALLOC)
        return ACCESS_ANY;
    if (id == INTRINSIC_LOC)
        return ACCESS_READ | ACCESS_WRITE;
    if (intrinsic->class == CLASS_INQUIRY && position == 0 && id != INTRINSIC_ASSOCIATED)
        return 0;
    if (position >= MAX_INTRINSIC_ARGS || !(intrinsic->args[position].flags & ARG_OUT))
        return ACCESS_READ;
    return ACCESS_WRITE | (intrinsic->args[position].flags & ARG_KEEPS ? ACCESS_READ : 0);
}

unsigned access_of_argument(const struct effects *effects, const struct expr *call, int position)
{
    if (call->kind == EXPR_INTRINSIC)
        return intrinsic_argument(call->intrinsic, position);

    const struct symbol *dummy = call_dummy(call, position);

    if (!dummy)
        return ACCESS_READ | ACCESS_WRITE;
    if (dummy->attributes & ATTR_VALUE)
        return ACCESS_READ;

    unsigned intent = dummy->attributes & (ATTR_INTENT_IN | ATTR_INTENT_OUT);
    unsigned possible = dummy->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER)
                            ? ACCESS_ANY
                            : ACCESS_READ | ACCESS_WRITE;
    const struct call_node *node = call_graph_node(effects->graph, call_callee(call));
    const struct summary *summary = g_hash_table_lookup(effects->summaries, node);

    if (!summary)
        return intent == ATTR_INTENT_IN ? ACCESS_READ : possible;

    unsigned mode = GPOINTER_TO_UINT(g_hash_table_lookup(summary->own, dummy));

    /* Entry deallocates or initialises it. */
    if (intent == ATTR_INTENT_OUT && (possible == ACCESS_ANY || dummy->type.derived))
        mode |= ACCESS_WRITE | ACCESS_RESHAPE;
    return mode & possible;
}

unsigned access_of_outer(const struct effects *effects, const struct call_node *node,
                         const struct symbol *symbol)
{
    const struct summary *summary = g_hash_table_lookup(effects->summaries, node);

    return summary ? GPOINTER_TO_UINT(g_hash_table_lookup(summary->outer, symbol)) : 0;
}

static void scan_expr(const struct scan *scan, const struct expr *expr, unsigned mode);

static void scan_designator(const struct scan *scan, const struct expr *reference, unsigned mode)
{
    const struct expr *part = reference;

    for (; part->kind != EXPR_VARIABLE; part = part->args[0])
        for (int i = 1; i < part->n_args; i++)
            scan_expr(scan, part->args[i], ACCESS_READ);
    if (access_is_indirect(part->symbol)) {
        mode |= ACCESS_READ;
        scan->visit(scan->effects->heap, NULL, mode & ~(unsigned)ACCESS_EXACT, scan->user);
    }
    scan->visit(part->symbol, reference, mode | ACCESS_NAME, scan->user);
}

static void scan_expr(const struct scan *scan, const struct expr *expr, unsigned mode)
{
    if (!expr)
        return;
    if (expr_base(expr)) {
        scan_designator(scan, expr, mode);
        return;
    }

    bool is_call = expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC;

    for (int i = 0; i < expr->n_args; i++) {
        bool is_actual = is_call && i >= call_first_actual(expr);

        scan_expr(scan, expr->args[i],
                  is_actual ? access_of_argument(scan->effects, expr, i) : ACCESS_READ);
    }
}

static unsigned assignment_mode(const struct expr *target)
{
    bool may_allocate =
        target->kind == EXPR_VARIABLE && (target->symbol->attributes & ATTR_ALLOCATABLE);

    return ACCESS_WRITE | (may_allocate ? ACCESS_RESHAPE : ACCESS_EXACT);
}

/* What "stmt" does to its expression at "position". */
static unsigned operand_mode(const struct stmt *stmt, int position)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_DO:
        return position == 0 ? assignment_mode(stmt->exprs[0]) : ACCESS_READ;
    case STMT_POINTER_ASSIGN:
        if (position == 0)
            return ACCESS_WRITE | ACCESS_RESHAPE;
        return position == 1 ? ACCESS_READ | ACCESS_WRITE : ACCESS_READ;
    case STMT_ALLOCATE:
    case STMT_DEALLOCATE:
        if (position == 0)
            return ACCESS_WRITE | ACCESS_RESHAPE;
        return position == 1 ? ACCESS_WRITE : ACCESS_READ;
    case STMT_IO:
        return io_defines(stmt, position) ? ACCESS_WRITE : ACCESS_READ;
    case STMT_IO_ITEM:
        return stmt->io == IO_READ ? ACCESS_WRITE : ACCESS_READ;
    default:
        return ACCESS_READ;
    }
}

void access_visit_own(const struct effects *effects, const struct stmt *stmt, access_visitor *visit,
                      void *user)
{
    struct scan scan = {effects, visit, user};

    for (int i = stmt->n_exprs - 1; i >= 0; i--)
        if (stmt->exprs[i])
            scan_expr(&scan, stmt->exprs[i], operand_mode(stmt, i));
}

void access_visit(const struct effects *effects, const struct stmt *stmt, access_visitor *visit,
                  void *user)
{
    const struct call_node *callee = call_graph_target(effects->graph, stmt_call(stmt));
    const struct summary *summary = g_hash_table_lookup(effects->summaries, callee);

    access_visit_own(effects, stmt, visit, user);
    if (!summary)
        return;

    GHashTableIter iter;
    void *symbol = NULL;
    void *mode = NULL;

    g_hash_table_iter_init(&iter, summary->outer);
    while (g_hash_table_iter_next(&iter, &symbol, &mode))
        visit(symbol, NULL, GPOINTER_TO_UINT(mode), user);
}

void access_visit_all(const struct effects *effects, const GPtrArray *stmts, access_visitor *visit,
                      void *user)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        access_visit(effects, stmt, visit, user);
        access_visit_all(effects, stmt->body, visit, user);
        access_visit_all(effects, stmt->orelse, visit, user);
    }
}
