/* Checks and probes as calls of rt/tools/, and the marks by which HPF_PROFILE tells lines apart. */
#include "hpf/ir/probe.h"

#include "codegen/host/host.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/effects.h"
#include "hpf/support/options.h"

/* Loops that are deeper, or so short, count towards the statement around them. */
enum { MAX_PROFILED_DEPTH = 1, MIN_PROFILED_TRIPS = 16 };

static const struct c_expr *numbers(struct emitter *emitter, struct c_block *block, int n,
                                    const struct expr *const *values)
{
    struct c_expr *list = c_braces(emitter->arena, "const int64_t[]");

    for (int v = 0; v < n; v++)
        c_item(list, emit_expr(emitter, block, values[v]));
    return list;
}

/* The lines of a report that tell through which inlined calls the statement was reached. */
static const char *callers(struct emitter *emitter)
{
    const char *text = "";

    for (const struct inline_site *site = emitter->stmt->inlined; site; site = site->outer)
        text = arena_printf(emitter->arena, "%s\n  in '%s', called at %s", text, site->callee->name,
                            emit_position(emitter, site->call));
    return text;
}

static void emit_check(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;
    struct c_block *failed =
        c_if(block, emit_expr(emitter, block, call->args[CHECK_FAILURE]))->body;
    const char *message = arena_printf(
        arena, "%s%s", probe_text_of(arena, call->args[CHECK_MESSAGE]), callers(emitter));
    const int n_values = call->n_args - CHECK_VALUES;

    c_evaluate(failed, c_call(arena, "rt_check_fail",
                              c_text(arena, emit_position(emitter, emitter->stmt->span)),
                              c_text(arena, message), c_int(arena, n_values),
                              numbers(emitter, failed, n_values, call->args + CHECK_VALUES)));
}

static const struct c_expr *probe_argument(struct emitter *emitter, struct c_block *block,
                                           const struct expr *arg)
{
    if (arg->kind == EXPR_STRING)
        return c_string(emitter->arena, arg->string.bytes, arg->string.length);
    if (arg->kind == EXPR_STRUCTURE)
        return numbers(emitter, block, arg->n_args, arg->args);
    return arg->rank > 0 ? emit_mapped(emitter, arg->symbol) : emit_expr(emitter, block, arg);
}

void probe_emit(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;

    if (call->intrinsic == INTRINSIC_CHECK) {
        emit_check(emitter, block, call);
        return;
    }

    const struct c_expr **args = ARENA_NEW(arena, const struct c_expr *, call->n_args);

    args[0] = c_text(arena, emit_position(emitter, emitter->stmt->span));
    for (int a = 1; a < call->n_args; a++)
        args[a] = probe_argument(emitter, block, call->args[a]);
    c_evaluate(block,
               c_apply(c_name(arena, probe_text_of(arena, call->args[0])), call->n_args, args));
}

/* ---- Replicated values ---- */

bool probe_watches(const struct emitter *emitter, const struct expr *call)
{
    return emitter->program->options->checks & CHECKS_ASSERTIONS && emitter->region_depth == 0 &&
           call_callee(call) && !call_callee(call)->body;
}

/* Libraries keep addresses, which do differ, in 8-byte integers. */
static bool is_comparable(struct type type, const struct procedure *callee)
{
    if (type.base == TYPE_INTEGER && type.kind == (int)sizeof(void *))
        return callee->is_pure && callee->has_explicit_interface;
    return type.base >= TYPE_INTEGER && type.base <= TYPE_LOGICAL &&
           type.kind <= (int)sizeof(double);
}

static void compare(struct emitter *emitter, struct c_block *block, const char *what,
                    struct type type, const struct c_expr *data, const struct c_expr *size)
{
    struct arena *arena = emitter->arena;

    c_evaluate(block, c_call(arena, "rt_check_agreed",
                             c_text(arena, emit_position(emitter, emitter->stmt->span)),
                             c_text(arena, what), data, size, c_int(arena, type.kind),
                             c_int(arena, type.base == TYPE_REAL || type.base == TYPE_COMPLEX)));
}

static bool is_watched(const struct argument *argument, const struct procedure *callee)
{
    const struct symbol *base = argument->actual ? expr_base(argument->actual) : NULL;

    return base && argument->is_written && is_comparable(argument->actual->type, callee) &&
           !base->mapping && !has_attribute(base, ATTR_OPTIONAL) &&
           argument->passing != PASS_HOLDER &&
           !(argument->actual->kind == EXPR_VARIABLE && base->shape == SHAPE_ASSUMED_SIZE);
}

/* What was undefined before the call may differ for that reason, unless it is surely set. */
void probe_watch_call(struct emitter *emitter, struct c_block *block, struct c_block *after,
                      const struct expr *call, const GPtrArray *arguments,
                      const struct c_expr *result)
{
    struct arena *arena = emitter->arena;
    const struct procedure *callee = call_callee(call);

    if (result && call->rank == 0 && is_comparable(call->type, callee))
        compare(emitter, after, arena_printf(arena, "the result of '%s'", callee->name), call->type,
                c_address(result), c_sizeof(arena, emit_type(emitter, call->type)));
    FOR_EACH (const struct argument, argument, arguments) {
        if (!is_watched(argument, callee))
            continue;

        const struct expr *actual = argument->actual;
        const struct c_expr *size = c_multiply(emit_element_count(emitter, block, actual),
                                               emit_element_size(emitter, block, actual));
        struct c_block *test = after;

        if (actual->rank > 0 || has_attribute(argument->dummy, ATTR_INTENT_IN) ||
            !has_attribute(argument->dummy, ATTR_INTENT_OUT))
            test =
                c_if(after, emit_temporary(emitter, block, "bool", "agreed",
                                           c_call(arena, "rt_is_agreed",
                                                  emit_data(emitter, block, actual, NULL), size)))
                    ->body;
        compare(emitter, test,
                arena_printf(arena, "after the call of '%s', '%s'", callee->name,
                             expr_base(actual)->name),
                actual->type, emit_data(emitter, test, actual, NULL), size);
    }
}

/* ---- The profile ---- */

static bool is_short(const struct stmt *loop)
{
    return loop->kind == STMT_DO && loop->exprs[1]->kind == EXPR_INTEGER &&
           loop->exprs[2]->kind == EXPR_INTEGER &&
           ABS((double)loop->exprs[2]->integer - (double)loop->exprs[1]->integer) <
               MIN_PROFILED_TRIPS;
}

/* A loop that is all of another's body takes the same time as that. Marks inside a loop without
 * distributed data would keep the C compiler from optimising it.
 */
static void choose_lines(const struct host *host, const GPtrArray *stmts, int depth,
                         bool is_loop_body)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        const bool is_whole = stmt->kind == STMT_REGION || stmt->kind == STMT_IO;
        const bool is_long_loop = stmt_is_loop(stmt) && !is_short(stmt);
        const bool is_inner = depth > MAX_PROFILED_DEPTH || (is_loop_body && stmts->len == 1);

        if (stmt->span.file && (is_whole || stmt->is_fallback || (is_long_loop && !is_inner)))
            g_hash_table_add(host->profiled, stmt);
        if (is_whole || (stmt_is_loop(stmt) &&
                         !(effects_of_stmt(host->effects, stmt) & (EFFECT_MAPPED | EFFECT_IO))))
            continue;
        choose_lines(host, stmt->body, depth + is_long_loop, is_long_loop && depth > 0);
        choose_lines(host, stmt->orelse, depth, false);
    }
}

void probe_mark_line(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    struct host *host = emitter->host;

    if (!host->profiled) {
        const bool is_parallel = program_has_mappings(emitter->program);

        host->profiled = edit_table(emitter->arena);
        FOR_EACH (const struct procedure, procedure, emitter->program->procedures)
            if (procedure->is_main || (is_parallel && !procedure->is_pure))
                choose_lines(host, procedure->body, 0, false);
    }
    if (g_hash_table_contains(host->profiled, stmt))
        c_declare(block, "RT_PROFILED", emit_fresh(emitter, "rt_line"),
                  c_call(emitter->arena, "rt_profile_line",
                         c_text(emitter->arena, emit_position(emitter, stmt->span))));
}
