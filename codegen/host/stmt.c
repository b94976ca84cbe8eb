/* Statements, and the control flow between them. */
#include "codegen/host/host.h"
#include "codegen/io/io.h"
#include "codegen/kernel/region.h"
#include "hpf/ir/walk.h"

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

/* A limit of a DO loop, which its body cannot change. */
static const struct c_expr *loop_limit(struct emitter *emitter, struct c_block *block,
                                       const struct stmt *loop, int position, const char *role)
{
    const struct expr *limit = loop->exprs[position];
    const char *stem = arena_printf(emitter->arena, "%s_%s", expr_base(loop->exprs[0])->name, role);
    const struct c_expr *value = settled(emitter, block, limit, stem);

    if (limit->kind == EXPR_INTEGER || limit->kind == EXPR_REAL)
        return value;
    return emit_temporary(emitter, block, emit_type(emitter, limit->type), stem, value);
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
    struct type type = stmt->exprs[0]->type;
    const struct c_expr *variable = emit_expr(emitter, block, stmt->exprs[0]);
    const struct c_expr *first = settled(emitter, block, stmt->exprs[1], "first");
    const struct c_expr *last = loop_limit(emitter, block, stmt, 2, "last");
    const struct c_expr *step = loop_limit(emitter, block, stmt, 3, "step");
    struct c_stmt *loop;

    if (!emitter->io && stmt->span.file)
        c_comment(block, "%s", emit_position(emitter, stmt->span));
    if (type.kind >= 4 && (c_is_int(step, 1) || c_is_int(step, -1))) {
        bool rises = c_is_int(step, 1);

        loop = c_stmt(block, C_FOR);
        loop->start = ARENA_NEW(emitter->arena, struct c_stmt, 1);
        *loop->start =
            (struct c_stmt){.kind = C_EVALUATE, .expr = c_binary(C_ASSIGN, variable, first)};
        loop->expr = c_binary(rises ? C_LE : C_GE, variable, last);
        loop->step = c_unary(rises ? C_INCREMENT : C_DECREMENT, variable);
        loop->body = c_block_new(emitter->arena);
        emit_stmts(emitter, loop->body, stmt->body);
        return;
    }

    const char *name = emit_fresh(emitter, "trips");
    const struct c_expr *trips = c_name(emitter->arena, name);

    c_assign(block, variable, first);
    emit_stmts(emitter,
               c_for(block, "int64_t", name, trip_count(emitter, type, variable, last, step),
                     c_binary(C_GT, trips, c_int(emitter->arena, 0)),
                     c_binary(C_COMMA, c_unary(C_DECREMENT, trips),
                              c_binary(C_ADD_ASSIGN, variable, step))),
               stmt->body);
}

static void emit_call(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    if (call->kind == EXPR_CALL)
        call_emit(emitter, block, call, NULL, false);
    else if (call->intrinsic == INTRINSIC_MOVE_ALLOC)
        allocate_move(emitter, block, call->args[0], call->args[1]);
    else
        io_emit_intrinsic_call(emitter, block, call);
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
        emit_do(emitter, block, stmt);
        break;
    case STMT_LOOP:
        c_comment(block, "%s", emit_position(emitter, stmt->span));
        emit_stmts(emitter, c_for(block, NULL, NULL, NULL, NULL, NULL), stmt->body);
        break;
    case STMT_BLOCK:
        variables_declare_locals(emitter, block, stmt->locals);
        procedure_note_locals(emitter, block, stmt->locals);
        emit_stmts(emitter, block, stmt->body);
        break;
    case STMT_LABEL:
        c_label(block, emit_label(emitter, stmt->label));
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

    emitter->stmt = stmt;
    emit_content(emitter, own, stmt);
    emitter->stmt = outer;
    add_scoped(block, own, stmt->span);
}

void emit_stmts(struct emitter *emitter, struct c_block *block, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        emit_stmt(emitter, block, stmt);
}
