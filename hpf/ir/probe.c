/* Building and recognising checks and probes. */
#include "hpf/ir/probe.h"

#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"

/* Passes take a designator among the arguments of a call for its variable, and not its value. */
static const struct expr *as_value(struct arena *arena, const struct expr *expr)
{
    return expr->rank == 0 && expr_base(expr) ? expr_unary(arena, OP_PARENTHESES, expr) : expr;
}

static struct stmt *call_new(struct arena *arena, const struct stmt *model, enum intrinsic_id id,
                             const GPtrArray *args)
{
    struct expr *call = expr_new(arena, EXPR_INTRINSIC, (struct type){0}, (int)args->len);
    struct stmt *stmt = stmt_new(arena, STMT_CALL, model->span, 1);

    call->intrinsic = id;
    call->span = model->span;
    FOR_EACH (const struct expr, arg, args)
        call->args[arg_index] = as_value(arena, arg);
    stmt->exprs[0] = call;
    stmt->inlined = model->inlined;
    return stmt;
}

struct stmt *check_new(struct arena *arena, const struct stmt *model, const struct expr *failure,
                       const char *message, int n_values, const struct expr *const *values)
{
    g_autoptr(GPtrArray) args = g_ptr_array_new();

    g_ptr_array_add(args, (void *)failure);
    g_ptr_array_add(args, (void *)probe_text(arena, message));
    for (int v = 0; v < n_values; v++)
        g_ptr_array_add(args, (void *)values[v]);
    return call_new(arena, model, INTRINSIC_CHECK, args);
}

bool stmt_is_check(const struct stmt *stmt)
{
    return stmt->kind == STMT_CALL && expr_is_intrinsic(stmt->exprs[0], INTRINSIC_CHECK);
}

void check_warn(const struct program *program, const struct stmt *check)
{
    const struct expr *call = check->exprs[0];
    g_autoptr(GString) text =
        g_string_new(probe_text_of(program->arena, call->args[CHECK_MESSAGE]));

    for (int v = CHECK_VALUES; v < call->n_args; v++)
        g_string_replace(text, "{}", expr_text(program->arena, call->args[v]), 1);
    diag_warning(program->diags, WARN_CHECK, check->span, "%s", text->str);
}

struct stmt *probe_new(struct arena *arena, const struct stmt *model, const char *function,
                       int n_args, const struct expr *const *args)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    g_ptr_array_add(all, (void *)probe_text(arena, function));
    for (int a = 0; a < n_args; a++)
        g_ptr_array_add(all, (void *)args[a]);
    return call_new(arena, model, INTRINSIC_PROBE, all);
}

bool stmt_is_probe(const struct stmt *stmt)
{
    return stmt->kind == STMT_CALL && expr_is_intrinsic(stmt->exprs[0], INTRINSIC_PROBE);
}

const struct expr *const *probe_args(const struct stmt *stmt, const char *function)
{
    if (!stmt_is_probe(stmt))
        return NULL;

    const struct expr *const *args = stmt->exprs[0]->args;
    const bool is_named = args[0]->string.length == strlen(function) &&
                          memcmp(args[0]->string.bytes, function, strlen(function)) == 0;

    return is_named ? args + 1 : NULL;
}

const struct expr *probe_operand(const struct expr *arg)
{
    return arg->kind == EXPR_OPERATOR && arg->op == OP_PARENTHESES ? arg->args[0] : arg;
}

const struct expr *probe_text(struct arena *arena, const char *text)
{
    return expr_string(arena, text, strlen(text));
}

const struct expr *probe_list(struct arena *arena, int n_items, const struct expr *const *items)
{
    struct expr *list = expr_new(arena, EXPR_STRUCTURE, (struct type){0}, n_items);

    for (int i = 0; i < n_items; i++)
        list->args[i] = items[i];
    return list;
}

const char *probe_text_of(struct arena *arena, const struct expr *text)
{
    return arena_printf(arena, "%.*s", (int)text->string.length, text->string.bytes);
}
