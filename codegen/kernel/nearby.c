/* From a packed executor to one that addresses its neighbours directly, and the test that allows
 * it. */
#include "codegen/kernel/nearby.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/linear.h"

struct read {
    const struct symbol *reach;
    struct symbol *view;
    int64_t least, most; /* distances */
};

struct finder {
    struct program *program;
    const struct symbol *index;
    GHashTable *reduced;
    GPtrArray *reads;
};

static struct read *read_of(const struct finder *f, const struct symbol *reach)
{
    FOR_EACH (struct read, read, f->reads)
        if (read->reach == reach)
            return read;

    struct read *read = ARENA_NEW(f->program->arena, struct read, 1);

    *read = (struct read){reach, symbol_new(f->program, reach->name, reach->type), INT64_MAX,
                          INT64_MIN};
    read->view->storage = STORAGE_VIEW;
    read->view->shape = SHAPE_DEFERRED;
    read->view->rank = 1;
    read->view->strides[0] = reach->strides[0];
    g_ptr_array_add(f->reads, read);
    return read;
}

static const struct expr *address_directly(const struct expr *expr, void *user)
{
    const struct finder *f = user;
    struct arena *arena = f->program->arena;
    struct symbol *reach = expr_base(expr);

    if (expr->kind != EXPR_INDEX || expr->args[0]->kind != EXPR_VARIABLE || reach->rank != 1 ||
        g_strcmp0(reach->accessor, "rt_locate") != 0 || reach->type.base == TYPE_CHARACTER ||
        g_hash_table_contains(f->reduced, reach))
        return NULL;

    const struct linear form = linear_of(arena, expr->args[1]);

    if (form.n_terms != 1 || linear_factor(&form, f->index) != 1)
        return NULL;

    struct read *read = read_of(f, reach);

    read->least = MIN(read->least, form.constant);
    read->most = MAX(read->most, form.constant);
    return expr_index(arena, expr_variable(arena, read->view), &expr->args[1]);
}

const struct nearby *nearby_find(struct program *program, struct stmt *loop, GHashTable *reduced)
{
    struct nearby *nearby = ARENA_NEW(program->arena, struct nearby, 1);
    struct finder f = {program, loop->exprs[0]->symbol, reduced, arena_list(program->arena)};

    *nearby = (struct nearby){stmt_copy(program, loop, address_directly, &f), f.reads};
    return nearby;
}

void nearby_declare(struct emitter *emitter, struct c_block *block, const struct nearby *nearby)
{
    FOR_EACH (const struct read, read, nearby->reads)
        c_declare(
            block, arena_printf(emitter->arena, "%s *const", emit_type(emitter, read->view->type)),
            emit_name(emitter, read->view),
            c_member(c_member(c_name(emitter->arena, emit_name(emitter, read->reach)), "view"),
                     "base"));
}

const struct c_expr *nearby_are_own(struct emitter *emitter, const struct nearby *nearby,
                                    const struct c_expr *index)
{
    struct arena *arena = emitter->arena;
    const struct c_expr *all = NULL;

    FOR_EACH (const struct read, read, nearby->reads) {
        const struct c_expr *reach = c_name(arena, emit_name(emitter, read->reach));
        const struct c_expr *both =
            c_binary(C_AND, c_call(arena, "rt_is_own", reach, c_offset(index, read->least)),
                     c_call(arena, "rt_is_own", reach, c_offset(index, read->most)));

        all = all ? c_binary(C_AND, all, both) : both;
    }
    return all;
}
