/* From a call with mapped sections to one with local copies. */
#include "sets/sections.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

struct copier {
    struct program *program;
    struct arena *arena;
    struct stmt *outer, *inner; /* the second holds the copies, whose bounds the first sets */
};

static bool is_mapped_section(const struct expr *actual)
{
    return actual && actual->kind == EXPR_INDEX && actual->rank > 0 &&
           actual->args[0]->kind == EXPR_VARIABLE && actual->args[0]->symbol->mapping;
}

static const struct expr *extent_of(struct arena *arena, const struct expr *range)
{
    const struct expr *span = expr_binary(arena, OP_SUBTRACT, range->args[1], range->args[0]);

    return expr_binary(arena, OP_DIVIDE, expr_binary(arena, OP_ADD, span, range->args[2]),
                       range->args[2]);
}

static const struct expr *add_copy(const struct copier *c, const struct expr *section)
{
    struct symbol *copy = symbol_new(c->program, expr_base(section)->name, section->type);

    for (int a = 1; a < section->n_args; a++) {
        if (section->args[a]->kind != EXPR_RANGE)
            continue;

        const struct expr *extent = extent_of(c->arena, section->args[a]);

        copy->lower[copy->rank] = expr_int4(c->arena, 1);
        copy->upper[copy->rank] = block_add_local(c->program, c->outer, "extent", extent->type);
        stmts_add_assign(c->arena, c->outer->body, c->outer, copy->upper[copy->rank++], extent);
    }
    g_ptr_array_add(c->inner->locals, copy);
    return expr_variable(c->arena, copy);
}

static void add_transfer(const struct copier *c, GPtrArray *stmts, const struct expr *section,
                         const struct expr *copy, bool is_back)
{
    struct arena *arena = c->arena;
    const struct expr *in_array[MAX_RANK] = {0}, *in_copy[MAX_RANK] = {0};

    for (int a = section->n_args - 2, d = copy->rank; a >= 0; a--) {
        const struct expr *range = in_array[a] = section->args[a + 1];

        if (range->kind != EXPR_RANGE)
            continue;

        const struct expr *index = in_array[a] =
            block_add_local(c->program, c->inner, "i", range->args[0]->type);
        struct stmt *loop = stmt_do(arena, c->outer->span, index->symbol, range->args[0],
                                    range->args[1], range->args[2]);

        in_copy[--d] = extent_of(arena, expr_range(arena, range->args[0], index, range->args[2]));
        g_ptr_array_add(stmts, loop);
        stmts = loop->body;
    }

    const struct expr *element = expr_index(arena, section->args[0], in_array);
    const struct expr *copied = expr_index(arena, copy, in_copy);

    stmts_add_assign(arena, stmts, c->outer, is_back ? element : copied,
                     is_back ? copied : element);
}

struct stmt *sections_copy(struct nest *nest, struct stmt *stmt)
{
    struct arena *arena = nest->sets->arena;
    const struct expr *call = stmt_call(stmt);
    bool has_section = false;

    for (int a = 1; call && call->kind == EXPR_CALL && a < call->n_args; a++)
        has_section = has_section || is_mapped_section(call->args[a]);
    if (!has_section)
        return stmt;

    const struct copier c = {nest->program, arena, stmt_like(arena, stmt, STMT_BLOCK, 0),
                             stmt_like(arena, stmt, STMT_BLOCK, 0)};
    struct expr *local_call = call_with_callee(arena, call, NULL, 0);
    g_autoptr(GPtrArray) after = g_ptr_array_new();

    for (int a = 1; a < call->n_args; a++) {
        if (!is_mapped_section(call->args[a]))
            continue;
        local_call->args[a] = add_copy(&c, call->args[a]);
        add_transfer(&c, c.inner->body, call->args[a], local_call->args[a], false);
        if (effects_writes_argument(nest->effects, call, a))
            add_transfer(&c, after, call->args[a], local_call->args[a], true);
    }
    FOR_EACH (struct symbol, extent, c.outer->locals)
        g_hash_table_add(nest->varying, extent);
    stmt->exprs[stmt->n_exprs - 1] = local_call;
    g_ptr_array_add(c.inner->body, stmt);
    g_ptr_array_extend(c.inner->body, after, NULL, NULL);
    g_ptr_array_add(c.outer->body, c.inner);
    return c.outer;
}
