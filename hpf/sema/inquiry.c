/* References to the inquiries about mappings and processors in, IR out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/extrinsic.h"
#include "hpf/sema/mapping.h"
#include "hpf/sema/stmt.h"

/* The first six are enum rt_query. */
enum query { LBOUND, UBOUND, SIZE, BLKCNT, LINDEX, UINDEX, SHAPE };
enum { ARRAY, DIM, PROC, MAX_ARGS };

static const struct function {
    const char *name;
    const char *keywords[MAX_ARGS];
    int n_required;
} functions[] = {
    [LBOUND] = {"global_lbound", {"array", "dim"}, 1},
    [UBOUND] = {"global_ubound", {"array", "dim"}, 1},
    [SIZE] = {"global_size", {"array", "dim"}, 1},
    [BLKCNT] = {"local_blkcnt", {"array", "dim", "proc"}, 1},
    [LINDEX] = {"local_lindex", {"array", "dim", "proc"}, 2},
    [UINDEX] = {"local_uindex", {"array", "dim", "proc"}, 2},
    [SHAPE] = {"global_shape", {"source"}, 1},
};

static int find_function(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (g_str_equal(name, functions[i].name))
            return (int)i;
    return -1;
}

/* The row of the intrinsics' table, where the names are in capitals; or NULL. */
static const struct intrinsic *find_row(const char *name)
{
    g_autofree char *global = g_str_has_prefix(name, "global_")
                                  ? g_strconcat("hpf_", name + strlen("global_"), NULL)
                                  : NULL;

    for (int id = INTRINSIC_MY_PROCESSOR; id <= INTRINSIC_GLOBAL_TO_LOCAL; id++)
        if (g_ascii_strcasecmp(intrinsic_get(id)->name, name) == 0 ||
            (global && g_ascii_strcasecmp(intrinsic_get(id)->name, global) == 0))
            return intrinsic_get(id);
    return NULL;
}

bool inquiry_exists(const char *name)
{
    return find_function(name) >= 0 || find_row(name);
}

static bool arrange(struct scope *scope, const struct function *function, const GPtrArray *actuals,
                    struct span span, const struct expr **args)
{
    FOR_EACH (const struct actual, actual, actuals) {
        guint position = actual->keyword ? 0 : actual_index;
        const struct expr *value = actual->value;

        while (actual->keyword && position < MAX_ARGS &&
               g_strcmp0(actual->keyword, function->keywords[position]) != 0)
            position++;
        if (position >= MAX_ARGS || !function->keywords[position] || args[position])
            return scope_error(scope, actual->syn->span, "'%s' takes no such argument",
                               function->name);
        if (position == ARRAY ? value->rank == 0 || !expr_base(value)
                              : value->rank > 0 || value->type.base != TYPE_INTEGER)
            return scope_error(scope, actual->syn->span, "expected %s",
                               position == ARRAY ? "an array" : "a scalar integer");
        args[position] = value;
    }
    for (int i = 0; i < function->n_required; i++)
        if (!args[i])
            return scope_error(scope, span, "'%s' needs the argument '%s'", function->name,
                               function->keywords[i]);
    return true;
}

static const struct expr *ask(struct arena *arena, enum query query, const struct expr *const *args,
                              const struct expr *dim, const struct expr *block)
{
    return expr_intrinsic(arena, INTRINSIC_LOCAL_QUERY, TYPE_INT4, 5,
                          EXPRS(args[ARRAY], expr_int4(arena, query), dim, block, args[PROC]));
}

/* [(answer, block = 1, local_blkcnt(array, dim, proc))] */
static const struct expr *ask_blocks(struct scope *scope, enum query query,
                                     const struct expr *const *args)
{
    struct arena *arena = scope->arena;
    const struct expr *block = stmt_temporary(scope, "block", TYPE_INT4);
    struct expr *loop = expr_new(arena, EXPR_IMPLIED_DO, TYPE_INT4, 5);
    const struct expr *parts[] = {block, expr_int4(arena, 1),
                                  ask(arena, BLKCNT, args, args[DIM], NULL), expr_int4(arena, 1),
                                  ask(arena, query, args, args[DIM], block)};

    memcpy(loop->args, parts, sizeof parts);
    loop->rank = 1;
    return expr_array(arena, TYPE_INT4, 1, EXPRS(loop));
}

static const struct expr *local_function(struct scope *scope, const char *name,
                                         const GPtrArray *actuals, struct span span)
{
    struct arena *arena = scope->arena;
    enum query query = find_function(name);
    const struct expr *args[MAX_ARGS] = {0}, *per_axis[MAX_RANK];
    const struct expr *size = expr_int4(arena, 1);

    if (!arrange(scope, &functions[query], actuals, span, args))
        return NULL;
    if (query == LINDEX || query == UINDEX)
        return ask_blocks(scope, query, args);
    if (args[DIM])
        return ask(arena, query, args, args[DIM], NULL);
    for (int axis = 0; axis < args[ARRAY]->rank; axis++) {
        per_axis[axis] =
            ask(arena, query == SHAPE ? SIZE : query, args, expr_int4(arena, axis + 1), NULL);
        size = expr_binary(arena, OP_MULTIPLY, size, per_axis[axis]);
    }
    return query == SIZE ? size : expr_array(arena, TYPE_INT4, args[ARRAY]->rank, per_axis);
}

/* A variable that has directives, yet is replicated, has a pattern stand in for it. */
static void emit_inquiry(struct scope *scope, struct span span, const struct expr *call)
{
    struct arena *arena = scope->arena;
    struct stmt *stmt = stmt_new(arena, STMT_CALL, span, 1);
    const struct expr *subject = call->args[0];
    const struct expr *array = subject->kind == EXPR_INDEX ? subject->args[0] : subject;
    struct entity *entity = array->kind == EXPR_VARIABLE && !array->symbol->mapping
                                ? scope_entity_of(scope, array->symbol)
                                : NULL;
    const struct map_directives *map = entity ? mapping_place(entity) : NULL;
    struct map_extent extent;

    stmt->exprs[0] = call;
    scope->sema->program->observes_mappings = true;
    if (!map || !mapping_extent(entity, &extent)) {
        stmt_emit(scope, stmt);
        return;
    }

    struct scope *block = scope_new(scope, SCOPE_BLOCK, scope->unit->stmt);
    struct symbol *pattern = mapping_new_pattern(block, entity->name, &extent, &map->placement);
    const struct expr **args = ARENA_NEW(arena, const struct expr *, call->n_args);
    GPtrArray *stmts = arena_list(arena);

    memcpy(args, call->args, (size_t)call->n_args * sizeof *args);
    args[0] = expr_substitute(arena, subject, array->symbol, expr_variable(arena, pattern));
    stmt->exprs[0] = expr_rebuild(arena, call, args);
    g_ptr_array_add(block->locals, pattern);
    g_ptr_array_add(stmts, stmt);
    stmt_emit(scope, body_enclose(block, NULL, stmts));
}

const struct expr *inquiry_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                struct span span, bool is_function)
{
    const struct intrinsic *row = find_row(name);

    if (is_function != (!row || row->class != CLASS_SUBROUTINE))
        return scope_error(scope, span, "'%s' is not a %s", name,
                           is_function ? "function" : "subroutine");
    if (!row)
        return local_function(scope, name, actuals, span);
    FOR_EACH (struct actual, actual, g_str_has_prefix(name, "global_") ? actuals : NULL)
        if (g_strcmp0(actual->keyword, "array") == 0)
            actual->keyword = row->args[0].keyword;

    const struct expr *call = intrinsic_call(scope, row->name, actuals, span);

    if (call && !is_function)
        emit_inquiry(scope, span, call);
    return is_function ? call : NULL;
}
