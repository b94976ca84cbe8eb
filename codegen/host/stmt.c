/* Statements, and the control flow between them. */
#include "codegen/host/host.h"
#include "codegen/io/io.h"
#include "codegen/kernel/bundle.h"
#include "codegen/kernel/executor.h"
#include "codegen/kernel/irregular.h"
#include "codegen/kernel/region.h"
#include "codegen/kernel/sums.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"

static bool declares_something(const struct c_block *block)
{
    FOR_EACH (const struct c_stmt, stmt, block->stmts)
        if (stmt->kind == C_DECLARE || (stmt->kind == C_SEQUENCE && declares_something(stmt->body)))
            return true;
    return false;
}

/* Add "own" to "block", in braces if it declares something: temporaries end with their statement.
 */
static void add_scoped(struct c_block *block, struct c_block *own, struct span span)
{
    struct c_stmt *stmt = c_stmt(block, declares_something(own) ? C_BLOCK : C_SEQUENCE);

    stmt->body = own;
    stmt->span = span;
}

/* A value whose temporaries have gone by the time that it is used, so that a jump may pass it. */
static const struct c_expr *settled(struct emitter *emitter, struct c_block *block,
                                    const struct expr *expr, const char *stem)
{
    struct c_block *first = c_block_new(emitter->arena);
    const struct c_expr *value = emit_expr(emitter, first, expr);

    if (c_block_is_empty(first))
        return value;

    const struct c_expr *result =
        emit_temporary(emitter, block, emit_type(emitter, expr->type), stem, NULL);

    c_assign(first, result, value);
    add_scoped(block, first, (struct span){0});
    return result;
}

static void emit_if(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    struct c_stmt *choice = c_if(block, settled(emitter, block, stmt->exprs[0], "condition"));

    emit_stmts(emitter, choice->body, stmt->body);
    emit_stmts(emitter, choice->orelse, stmt->orelse);
}

/* A limit of a DO loop, which its body cannot change. "start" gets any variable that holds it. */
static const struct c_expr *loop_limit(struct emitter *emitter, struct c_block *block,
                                       struct c_block *start, const struct stmt *loop, int position)
{
    const struct expr *limit = loop->exprs[position];
    const char *stem = arena_printf(emitter->arena, "%s_%s", expr_base(loop->exprs[0])->name,
                                    position == 2 ? "last" : "step");
    const struct c_expr *value = settled(emitter, block, limit, stem);

    if (limit->kind == EXPR_INTEGER || limit->kind == EXPR_REAL)
        return value;
    return emit_temporary(emitter, start, emit_type(emitter, loop->exprs[0]->type), stem, value);
}

static const struct c_expr *trip_count(struct emitter *emitter, struct type type,
                                       const struct c_expr *first, const struct c_expr *last,
                                       const struct c_expr *step)
{
    if (type.base == TYPE_INTEGER)
        return c_call(emitter->arena, "rt_trips", first, last, step);
    return c_binary(C_DIVIDE, c_binary(C_ADD, c_binary(C_SUBTRACT, last, first), step), step);
}

/* A step of 1 or -1 compares the variable with its limit. Any other counts the trips, as the
 * variable might overflow before it passes the limit.
 */
static void emit_do(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    struct arena *arena = emitter->arena;
    const struct expr *counter = stmt->exprs[0];
    bool is_own = g_hash_table_contains(emitter->host->counters, expr_base(counter));
    bool rises = expr_is_integer(stmt->exprs[3], 1);
    bool compares = counter->type.kind >= 4 && (rises || expr_is_integer(stmt->exprs[3], -1));
    struct c_block *start = c_block_new(arena);
    struct c_block *limits = is_own && compares ? c_block_new(arena) : block;
    const struct c_expr *first = settled(emitter, block, stmt->exprs[1], "first");
    const struct c_expr *last = loop_limit(emitter, block, limits, stmt, 2);
    const struct c_expr *step = loop_limit(emitter, block, limits, stmt, 3);

    if (is_own)
        names_lend(emitter, counter->symbol);

    const struct c_expr *variable = emit_expr(emitter, block, counter);
    struct c_stmt loop = {.kind = C_FOR, .body = c_block_new(arena)};

    if (is_own)
        c_declare(compares ? start : block, emit_type(emitter, counter->type), variable->text,
                  first);
    else
        c_assign(compares ? start : block, variable, first);
    if (limits != block)
        c_append(start, limits);
    if (compares) {
        loop.expr = c_binary(rises ? C_LE : C_GE, variable, last);
        loop.step = c_unary(rises ? C_INCREMENT : C_DECREMENT, variable);
    } else {
        const struct c_expr *trips =
            emit_temporary(emitter, start, "int64_t", "trips",
                           trip_count(emitter, counter->type, variable, last, step));

        loop.expr = c_binary(C_GT, trips, c_int(arena, 0));
        loop.step =
            c_binary(C_COMMA, c_unary(C_DECREMENT, trips), c_binary(C_ADD_ASSIGN, variable, step));
    }
    loop.start = c_stmt(c_block_new(arena), C_SEQUENCE);
    loop.start->body = start;
    if (!emitter->io && stmt->span.file)
        c_comment(block, "%s", emit_position(emitter, stmt->span));
    *c_stmt(block, C_FOR) = loop;
    emit_stmts(emitter, loop.body, stmt->body);
}

static void emit_call(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    if (call->kind == EXPR_CALL)
        call_emit(emitter, block, call, NULL, false);
    else if (call->intrinsic == INTRINSIC_CHECK || call->intrinsic == INTRINSIC_PROBE)
        probe_emit(emitter, block, call);
    else if (call->intrinsic == INTRINSIC_MOVE_ALLOC)
        allocate_move(emitter, block, call->args[0], call->args[1]);
    else if (!placement_emit_call(emitter, block, call))
        io_emit_intrinsic_call(emitter, block, call);
}

static bool may_regroup(const struct emitter *emitter, const struct stmt *loop)
{
    return (emitter->region_depth > 0 || (loop->independent && loop->independent->may_regroup)) &&
           !emitter->program->options->is_reproducible;
}

static void emit_content(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        assign_value(emitter, block, stmt->exprs[0], stmt->exprs[1]);
        if (stmt->exprs[0]->kind == EXPR_VARIABLE)
            entry_note_assignment(emitter, block, stmt->exprs[0]->symbol);
        break;
    case STMT_POINTER_ASSIGN:
        assign_pointer_stmt(emitter, block, stmt);
        break;
    case STMT_CALL:
        emit_call(emitter, block, stmt->exprs[0]);
        break;
    case STMT_IF:
        emit_if(emitter, block, stmt);
        break;
    case STMT_DO:
        if (may_regroup(emitter, stmt) && sums_fit(stmt))
            sums_emit(emitter, block, stmt,
                      !g_hash_table_contains(emitter->host->counters, stmt->exprs[0]->symbol));
        else if (!bundle_emit_lanes(emitter, block, stmt))
            emit_do(emitter, block, executor_emit_vectors(emitter, block, stmt));
        break;
    case STMT_LOOP:
        c_comment(block, "%s", emit_position(emitter, stmt->span));
        emit_stmts(emitter, c_for(block, NULL, NULL, NULL, NULL, NULL), stmt->body);
        break;
    case STMT_BLOCK:
        emitter->host->last_block = stmt;
        variables_declare_locals(emitter, block, stmt->locals);
        procedure_note_locals(emitter, block, stmt->locals);
        emit_stmts(emitter, block, stmt->body);
        break;
    case STMT_LABEL:
        c_label(block, emit_label(emitter, stmt->label));
        g_hash_table_add(emitter->host->placed_labels, stmt->label);
        break;
    case STMT_GOTO:
        c_goto(block, emit_label(emitter, stmt->label));
        break;
    case STMT_ALLOCATE:
        allocate_emit(emitter, block, stmt);
        break;
    case STMT_DEALLOCATE:
        allocate_emit_deallocate(emitter, block, stmt);
        break;
    case STMT_IO:
        io_emit_statement(emitter, block, stmt);
        break;
    case STMT_IO_ITEM:
        io_emit_item(emitter, block, stmt);
        break;
    case STMT_STOP:
        io_emit_stop(emitter, block, stmt);
        break;
    case STMT_REGION:
        emitter->host->has_regions = true;
        block = irregular_emit_bypass(emitter, block, stmt);
        emitter->region_depth++;
        kernel_emit_region(emitter, block, stmt);
        emitter->region_depth--;
        break;
    case STMT_WHERE:
    case STMT_FORALL:
        g_assert_not_reached();
    }
}

void emit_stmt(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    const struct stmt *outer = emitter->stmt;
    struct c_block *own = c_block_new(emitter->arena);
    guint n_lent = emitter->host->lent_names->len;

    emitter->stmt = stmt;
    probe_mark_line(emitter, own, stmt);
    emit_content(emitter, own, stmt);
    names_take_back(emitter, n_lent);
    emitter->stmt = outer;
    add_scoped(block, own, stmt->span);
}

void emit_stmts(struct emitter *emitter, struct c_block *block, const GPtrArray *stmts)
{
    /* A list may be written out several times. */
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind == STMT_LABEL)
            names_renew_label(emitter, stmt->label);
    FOR_EACH (const struct stmt, stmt, stmts)
        emit_stmt(emitter, block, stmt);
}
