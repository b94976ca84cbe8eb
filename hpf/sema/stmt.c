/* Lists of executable statements in, IR out. Each kind goes to the file that knows it. */
#include "hpf/sema/stmt.h"

#include "hpf/ir/constant.h"
#include "hpf/ir/io.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"

struct stmt *stmt_emit(const struct scope *scope, struct stmt *stmt)
{
    g_ptr_array_add(scope->unit->flow->out, stmt);
    return stmt;
}

GPtrArray *stmt_redirect(const struct scope *scope, GPtrArray *out)
{
    GPtrArray *before = scope->unit->flow->out;

    scope->unit->flow->out = out;
    return before;
}

const struct expr *stmt_temporary(const struct scope *scope, const char *name, struct type type)
{
    struct symbol *symbol = symbol_new(scope->sema->program, name, type);
    struct scope *unit = scope->unit;

    /* One that a bound needs must exist before the locals do. */
    g_ptr_array_add(unit->flow ? unit->locals : unit->bounds, symbol);
    return expr_variable(scope->arena, symbol);
}

const struct expr *stmt_evaluate_once(struct scope *scope, struct span span, const char *name,
                                      const struct expr *value)
{
    const struct expr *length = value->type.length;
    bool has_room = value->type.base != TYPE_CHARACTER || (length && length->kind == EXPR_INTEGER);

    if (expr_is_constant(value) || (!has_room && !expr_has_call(value)))
        return value;
    const struct expr *temporary = stmt_temporary(scope, name, value->type);
    if (!has_room) {
        temporary->symbol->type.length = NULL;
        temporary->symbol->attributes |= ATTR_ALLOCATABLE;
        temporary = expr_variable(scope->arena, temporary->symbol);
    }
    stmt_emit(scope, stmt_assign(scope->arena, span, temporary, value));
    return temporary;
}

static const struct expr *subroutine_reference(struct scope *scope, const struct syn *syn)
{
    const struct syn *name = syn->kind == SYN_APPLY ? syn->left : syn;
    const struct entity *entity = name->kind == SYN_NAME ? scope_find(scope, name->text) : NULL;

    if (name->kind == SYN_NAME && !(entity && entity->pointee))
        return call_reference(scope, name, syn->items, syn->span, false);

    const struct expr *pointer = sema_expr(scope, name);

    return pointer ? procedure_pointer_call(scope, pointer, syn->items, syn->span, false) : NULL;
}

static void translate_call(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct expr *call = subroutine_reference(scope, stmt->expr);

    if (call && call->type.base == TYPE_NONE) {
        stmt_emit(scope, stmt_new(scope->arena, STMT_CALL, stmt->span, 1))->exprs[0] = call;
    } else if (call) {
        g_autoptr(GPtrArray) labels = g_ptr_array_new();

        FOR_EACH (const struct syn, arg, stmt->expr->items)
            if (arg->kind == SYN_STAR)
                g_ptr_array_add(labels, arg->left);
        jump_computed(scope, stmt_evaluate_once(scope, stmt->span, "alternate_return", call),
                      labels);
    }
}

static const struct expr *stop_code(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct expr *code = stmt->expr ? sema_expr(scope, stmt->expr) : NULL;

    if (code && (code->rank > 0 || !(1U << code->type.base & (ANY_INTEGER | ANY_CHARACTER))))
        return scope_error(scope, stmt->expr->span, "the code must be a scalar integer or string");
    return code;
}

static void translate_stop(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct expr *code = stop_code(scope, stmt);
    struct stmt *stop = stmt_emit(scope, stmt_new(scope->arena, STMT_STOP, stmt->span, 1));

    stop->exprs[0] = code;
    stop->is_error_stop = stmt->code;
}

static void translate_pause(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct expr *code = stop_code(scope, stmt);

    stmt_emit(scope, stmt_new(scope->arena, STMT_CALL, stmt->span, 1))->exprs[0] =
        expr_intrinsic(scope->arena, INTRINSIC_PAUSE, (struct type){0}, 1, &code);
}

static void translate_entry(struct scope *scope, const struct syn_stmt *stmt)
{
    if (scope->unit->flow->construct || !scope->procedure ||
        (scope->host && scope->host->stmt->kind != S_MODULE))
        scope_error(scope, stmt->span,
                    "ENTRY can stand only at the outer level of an external or module procedure");
}

typedef void translator(struct scope *scope, const struct syn_stmt *stmt);

static translator *const translators[S_END + 1] = {
    [S_ENTRY] = translate_entry,
    [S_IF] = branch_if,
    [S_SELECT] = branch_select,
    [S_WHERE] = assignment_where,
    [S_DO] = loop_do,
    [S_FORALL] = loop_forall,
    [S_CONCURRENT] = loop_concurrent,
    [S_BLOCK] = body_block,
    [S_ASSOCIATE] = assignment_associate,
    [S_ASSIGNMENT] = assignment_translate,
    [S_POINTER_ASSIGNMENT] = assignment_pointer,
    [S_CALL] = translate_call,
    [S_GOTO] = jump_translate,
    [S_COMPUTED_GOTO] = jump_translate,
    [S_ASSIGNED_GOTO] = jump_translate,
    [S_ASSIGN] = jump_translate,
    [S_ARITHMETIC_IF] = jump_translate,
    [S_EXIT] = jump_translate,
    [S_CYCLE] = jump_translate,
    [S_RETURN] = jump_translate,
    [S_STOP] = translate_stop,
    [S_PAUSE] = translate_pause,
    [S_ALLOCATE] = allocate_translate,
    [S_DEALLOCATE] = allocate_release,
    [S_NULLIFY] = allocate_release,
    [S_IO] = io_translate,
    [S_INDEPENDENT] = directive_translate,
    [S_ADVICE] = directive_translate,
    [S_END_ADVICE] = directive_translate,
    [S_REMAP] = remap_translate,
};

static void translate_construct(struct scope *scope, const struct syn_stmt *stmt)
{
    struct flow *flow = scope->unit->flow;
    struct construct construct = {.stmt = stmt, .outer = flow->construct};

    flow->construct = &construct;
    translators[stmt->kind](scope, stmt);
    flow->construct = construct.outer;
    if (stmt->kind != S_DO && stmt->kind != S_CONCURRENT)
        jump_place(scope, stmt->end);
    if (construct.exit)
        jump_place_label(scope, stmt->span, construct.exit);
}

/* WHERE and FORALL hold only assignments and more of their kind. */
static bool is_allowed_here(const struct flow *flow, enum syn_stmt_kind kind)
{
    enum syn_stmt_kind outer = flow->construct ? flow->construct->stmt->kind : S_END;

    if ((outer != S_WHERE && outer != S_FORALL) || kind == S_ASSIGNMENT || kind == S_WHERE ||
        (kind >= S_INDEPENDENT && kind != S_REMAP))
        return true;
    return outer == S_FORALL && (kind == S_FORALL || kind == S_POINTER_ASSIGNMENT);
}

static void translate(struct scope *scope, const struct syn_stmt *stmt)
{
    directive_check_next(scope, stmt);
    jump_place(scope, stmt);
    hint_translate(scope, stmt);
    if (declare_is_specification(stmt))
        scope_error(scope, stmt->span, "%s cannot follow an executable statement",
                    stmt->kind == S_MAP ? "this directive" : "a declaration");
    else if (!is_allowed_here(scope->unit->flow, stmt->kind))
        scope_error(scope, stmt->span, "this statement cannot stand inside WHERE or FORALL");
    else if (stmt->body)
        translate_construct(scope, stmt);
    else if (translators[stmt->kind])
        translators[stmt->kind](scope, stmt);
}

void stmt_translate_list(struct scope *scope, const GPtrArray *stmts, guint first, GPtrArray *out)
{
    GPtrArray *before = stmt_redirect(scope, out);

    for (guint i = first; i < stmts->len; i++)
        translate(scope, stmts->pdata[i]);
    directive_check_next(scope, NULL);
    stmt_redirect(scope, before);
}
