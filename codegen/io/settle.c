/* Finds the points in a READ's list at which the ranks must agree on what has been read. */
#include "codegen/io/list.h"

#include "hpf/ir/build.h"
#include "hpf/ir/io.h"
#include "hpf/ir/walk.h"

bool io_catches_failure(const struct stmt *stmt)
{
    return stmt->exprs[IOSPEC_IOSTAT] || stmt->exprs[IOSPEC_OUTCOME];
}

static bool is_indirect(const struct symbol *symbol)
{
    return symbol->storage == STORAGE_DUMMY || symbol->attributes & ATTR_POINTER ||
           symbol->type.base == TYPE_DERIVED;
}

/* Whether a dummy or a pointer, maybe in a structure, could stand for part of "other". */
static bool may_refer_to(const struct symbol *symbol, const struct symbol *other)
{
    bool types_fit = symbol->type.base == other->type.base || symbol->type.base == TYPE_DERIVED ||
                     other->type.base == TYPE_DERIVED;
    bool is_private = other->attributes & ATTR_TEMPORARY && !is_indirect(other);

    return is_indirect(symbol) && types_fit && !is_private;
}

struct use_search {
    const struct symbol *symbol;
    bool follows_references; /* dummies, pointers and calls may reach the symbol too */
    bool is_found;
};

static bool find_use(const struct expr *expr, void *user)
{
    struct use_search *search = user;
    const struct symbol *a = search->symbol;
    const struct symbol *b = expr->kind == EXPR_VARIABLE ? expr->symbol : NULL;

    if (expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY &&
        expr->n_args > 0 && expr->args[0] && expr->args[0]->kind == EXPR_VARIABLE) {
        for (int i = 1; i < expr->n_args; i++)
            if (expr->args[i])
                expr_walk(expr->args[i], find_use, search);
        return false;
    }
    if (b && (a == b || (a->overlay && a->overlay == b->overlay)))
        search->is_found = true;
    if (search->follows_references &&
        (expr->kind == EXPR_CALL || (b && (may_refer_to(a, b) || may_refer_to(b, a)))))
        search->is_found = true;
    return !search->is_found;
}

static bool finds_use(const struct expr *expr, struct use_search search)
{
    if (expr)
        expr_walk(expr, find_use, &search);
    return search.is_found;
}

bool io_uses(const struct expr *expr, const struct symbol *symbol)
{
    return finds_use(expr, (struct use_search){.symbol = symbol});
}

struct settling {
    struct program *program;
    GPtrArray *inputs;     /* struct symbol: all that the list reads into */
    struct symbol *failed; /* with "done", NULL unless the statement catches failures */
    struct label *done;
};

static bool collect_input(struct stmt *stmt, void *inputs)
{
    struct symbol *base = stmt->kind == STMT_IO_ITEM ? expr_base(stmt->exprs[0]) : NULL;

    if (base && !g_ptr_array_find(inputs, base, NULL))
        g_ptr_array_add(inputs, base);
    return true;
}

static bool uses_input(const struct settling *settling, const struct expr *expr)
{
    FOR_EACH (struct symbol, input, settling->inputs)
        if (finds_use(expr, (struct use_search){.symbol = input, .follows_references = true}))
            return true;
    return false;
}

/* Whether the place that a designator names depends on the input. */
static bool place_uses_input(const struct settling *settling, const struct expr *designator)
{
    for (; designator->n_args > 0; designator = designator->args[0])
        for (int i = 1; i < designator->n_args; i++)
            if (uses_input(settling, designator->args[i]))
                return true;
    return false;
}

static bool stmt_uses_input(const struct settling *settling, const struct stmt *stmt)
{
    if (stmt->kind == STMT_IO_ITEM)
        return place_uses_input(settling, stmt->exprs[0]);
    if (stmt->kind == STMT_REGION)
        return true;
    for (int i = stmt->kind == STMT_DO ? 1 : 0; i < stmt->n_exprs; i++)
        if (uses_input(settling, stmt->exprs[i]))
            return true;
    return false;
}

static void add_settling_point(const struct settling *settling, GPtrArray *list, struct span span,
                               struct label *on_failure)
{
    struct arena *arena = settling->program->arena;
    struct stmt *point = stmt_new(arena, STMT_IO_ITEM, span, 2);

    g_ptr_array_add(list, point);
    if (settling->failed) {
        struct stmt *test = stmt_if(arena, span, expr_variable(arena, settling->failed));
        struct stmt *jump = stmt_new(arena, STMT_GOTO, span, 0);

        point->exprs[1] = test->exprs[0];
        jump->label = on_failure;
        g_ptr_array_add(test->body, jump);
        g_ptr_array_add(list, test);
    }
}

static void add_label(struct arena *arena, GPtrArray *list, struct span span, struct label *label)
{
    struct stmt *stmt = stmt_new(arena, STMT_LABEL, span, 0);

    stmt->label = label;
    g_ptr_array_add(list, stmt);
}

/* Have a failure end "loop", the last of "list", with the value in its variable that gfortran
 * leaves: one step further if the step is 1 or -1.
 */
static void end_on_failure(const struct settling *settling, GPtrArray *list, struct stmt *loop)
{
    struct arena *arena = settling->program->arena;
    struct label *end = label_new(settling->program, "end_of_loop");
    GPtrArray *body = loop->body;
    bool tests_first = expr_is_integer(loop->exprs[3], 1) || expr_is_integer(loop->exprs[3], -1);

    if (tests_first)
        loop->body = arena_list(arena);
    add_settling_point(settling, loop->body, loop->span, end);
    if (tests_first)
        g_ptr_array_extend(loop->body, body, NULL, NULL);
    add_label(arena, list, loop->span, end);
}

static GPtrArray *settle_stmts(const struct settling *settling, const GPtrArray *stmts)
{
    struct arena *arena = settling->program->arena;
    GPtrArray *list = arena_list(arena);

    FOR_EACH (struct stmt, stmt, stmts) {
        struct stmt *copy = ARENA_NEW(arena, struct stmt, 1);

        *copy = *stmt;
        if (stmt_uses_input(settling, stmt))
            add_settling_point(settling, list, stmt->span, settling->done);
        if (stmt->kind != STMT_REGION && stmt->kind != STMT_IO) {
            copy->body = stmt->body ? settle_stmts(settling, stmt->body) : NULL;
            copy->orelse = stmt->orelse ? settle_stmts(settling, stmt->orelse) : NULL;
        }
        g_ptr_array_add(list, copy);
        if (settling->failed && stmt->kind == STMT_DO &&
            !(stmt->exprs[0]->symbol->attributes & ATTR_TEMPORARY))
            end_on_failure(settling, list, copy);
    }
    return list;
}

GPtrArray *io_list_settle(struct program *program, const struct stmt *stmt, const GPtrArray *list)
{
    struct arena *arena = program->arena;
    struct settling settling = {.program = program, .inputs = arena_list(arena)};

    stmts_walk(list, collect_input, settling.inputs);
    if (!io_catches_failure(stmt))
        return settle_stmts(&settling, list);

    GPtrArray *outer = arena_list(arena);
    struct stmt *block = stmt_new(arena, STMT_BLOCK, stmt->span, 0);

    settling.failed = symbol_new(program, "failed", TYPE_BOOL);
    settling.done = label_new(program, "end_of_list");
    block->body = settle_stmts(&settling, list);
    g_ptr_array_add(block->locals, settling.failed);
    g_ptr_array_add(outer, block);
    add_label(arena, outer, stmt->span, settling.done);
    return outer;
}
