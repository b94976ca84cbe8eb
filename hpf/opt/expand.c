/* From a call to a copy of the callee's body, in which the actuals stand for the dummies. */
#include "hpf/opt/expand.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/instance.h"
#include "hpf/opt/jumps.h"

static bool find_namelist(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_IO_ITEM && stmt->n_exprs > 1 && stmt->exprs[1];
    return true;
}

static bool is_plain_result(const struct symbol *result)
{
    const struct expr *length = result->type.length;

    return result->rank == 0 && !(result->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER)) &&
           !result->overlay &&
           (result->type.base != TYPE_CHARACTER || (length && length->kind == EXPR_INTEGER));
}

bool expand_is_possible(const struct procedure *procedure)
{
    bool has_namelist = false;

    FOR_EACH (const struct symbol, dummy, procedure->dummies) {
        unsigned intent = dummy->attributes & (ATTR_INTENT_IN | ATTR_INTENT_OUT);

        if ((dummy->attributes & (ATTR_POINTER | ATTR_TARGET | ATTR_VOLATILE)) ||
            (dummy->mapping && dummy->mapping->is_fixed && dummy->shape == SHAPE_DEFERRED) ||
            (dummy->type.derived && intent == ATTR_INTENT_OUT))
            return false;
    }
    stmts_walk(procedure->body, find_namelist, &has_namelist);
    return !has_namelist && (!procedure->result || is_plain_result(procedure->result)) &&
           !jumps_enter_constructs(procedure->body);
}

struct index_search {
    const struct symbol *symbol;
    bool found;
};

static bool find_loop(struct stmt *stmt, void *user)
{
    struct index_search *search = user;

    search->found |= stmt->kind == STMT_DO && expr_base(stmt->exprs[0]) == search->symbol;
    return true;
}

static bool is_usable(const struct effects *effects, const struct association *association,
                      const struct binding *binding)
{
    struct index_search search = {binding->dummy, false};
    const struct symbol *base = expr_base(binding->actual);
    const struct call_node *callee = call_graph_node(effects->graph, association->callee);

    if (binding->kind == BIND_IMPOSSIBLE)
        return false;
    /* The dummy keeps its object even if the callee points the actual elsewhere. */
    if (base && access_is_indirect(base) &&
        ((access_of_outer(effects, callee, base) |
          access_of_outer(effects, callee, effects->heap)) &
         ACCESS_RESHAPE))
        return false;
    if (binding->actual->kind == EXPR_VARIABLE || binding->dummy->rank > 0)
        return true;
    stmts_walk(association->callee->body, find_loop, &search);
    return !search.found;
}

/* An allocatable with INTENT(OUT) is deallocated on entry. */
static void release_on_entry(struct arena *arena, const struct binding *binding,
                             const struct stmt *model, GPtrArray *out)
{
    unsigned wanted = ATTR_ALLOCATABLE | ATTR_INTENT_OUT;

    if ((binding->dummy->attributes & (wanted | ATTR_INTENT_IN)) != wanted)
        return;

    struct stmt *if_present = stmt_if(arena, model->span, binding->present);
    struct stmt *if_allocated =
        stmt_if(arena, model->span,
                expr_intrinsic(arena, INTRINSIC_ALLOCATED, TYPE_BOOL, 1, &binding->actual));
    struct stmt *release = stmt_like(arena, model, STMT_DEALLOCATE, 2);

    release->exprs[0] = binding->actual;
    g_ptr_array_add(if_allocated->body, release);
    g_ptr_array_add(if_present->body, if_allocated);
    g_ptr_array_add(out, if_present);
}

static bool set_site(struct stmt *stmt, void *site)
{
    stmt->inlined = site;
    return true;
}

static struct stmt *copy_body(struct association *association, const struct stmt *stmt,
                              struct stmt *setup)
{
    struct program *program = association->program;
    struct arena *arena = program->arena;
    const struct procedure *callee = association->callee;
    struct stmt *body = stmt_like(arena, stmt, STMT_BLOCK, 0);
    struct inline_site *site = ARENA_NEW(arena, struct inline_site, 1);
    struct mapping *mappings =
        ARENA_NEW(association->scratch, struct mapping, association->n_bindings);

    body->body = callee->body;
    if (callee->result)
        g_ptr_array_add(body->locals, callee->result);
    body = stmt_copy(program, body, association_rewrite, association);
    *site = (struct inline_site){callee, stmt->span, stmt->inlined};
    stmts_walk(body->body, set_site, site);
    for (int i = 0; i < association->n_bindings; i++) {
        if (association->bindings[i].dummy->mapping)
            mappings[i] = instance_mapping(association, &association->bindings[i], setup);
        release_on_entry(arena, &association->bindings[i], stmt, setup->body);
    }
    instance_realign(program, callee, body->body, mappings);
    if (callee->result)
        ((struct symbol *)body->locals->pdata[0])->storage = STORAGE_LOCAL;
    if (stmt->kind == STMT_ASSIGN)
        stmts_add_assign(arena, body->body, stmt, stmt->exprs[0],
                         expr_variable(arena, body->locals->pdata[0]));
    return body;
}

static bool results_agree(const struct stmt *stmt, const struct procedure *callee)
{
    if (stmt->kind != STMT_ASSIGN)
        return stmt->kind == STMT_CALL;

    const struct type *type = &stmt->exprs[1]->type;

    return callee->result && callee->result->type.base == type->base &&
           callee->result->type.kind == type->kind &&
           callee->result->type.derived == type->derived &&
           expr_equal(callee->result->type.length, type->length);
}

struct expansion expand_call(struct program *program, const struct effects *effects,
                             const struct stmt *stmt)
{
    struct arena *arena = program->arena;
    struct expansion expansion = {stmt_like(arena, stmt, STMT_BLOCK, 0), NULL,
                                  expr_logical(arena, true)};
    struct association *association = association_new(program, stmt_call(stmt), expansion.setup);
    bool is_possible = !association->is_unresolved && results_agree(stmt, association->callee);

    for (int i = 0; i < association->n_bindings && is_possible; i++) {
        is_possible = is_usable(effects, association, &association->bindings[i]);
        expansion.test = expr_binary(arena, OP_AND, expansion.test, association->bindings[i].test);
    }
    if (is_possible)
        expansion.body = copy_body(association, stmt, expansion.setup);
    association_free(association);
    return expansion;
}
