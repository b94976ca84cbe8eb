/* Small questions about statements, and the edits that the passes share. */
#include "hpf/opt/edit.h"

#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"

GHashTable *edit_table(struct arena *arena)
{
    return arena_table(arena, g_direct_hash, g_direct_equal);
}

GPtrArray *table_list(struct arena *arena, GHashTable *table, const void *key)
{
    GPtrArray *list = g_hash_table_lookup(table, key);

    if (!list) {
        list = arena_list(arena);
        g_hash_table_insert(table, (void *)key, list);
    }
    return list;
}

/* ---- Calls ---- */

const struct expr *stmt_call(const struct stmt *stmt)
{
    if (stmt->kind == STMT_CALL)
        return stmt->exprs[0];
    if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_POINTER_ASSIGN)
        return NULL;

    const struct expr *value = stmt->exprs[1];
    bool is_impure =
        value->kind == EXPR_INTRINSIC && intrinsic_get(value->intrinsic)->class == CLASS_IMPURE;

    return value->kind == EXPR_CALL || is_impure ? value : NULL;
}

struct procedure *call_callee(const struct expr *call)
{
    bool is_direct = call && call->kind == EXPR_CALL && call->args[0]->kind == EXPR_PROCEDURE;

    return is_direct ? call->args[0]->procedure : NULL;
}

int call_first_actual(const struct expr *call)
{
    return call->kind == EXPR_CALL ? 1 : 0;
}

struct symbol *call_dummy(const struct expr *call, int position)
{
    if (call->kind != EXPR_CALL)
        return NULL;

    const struct procedure *callee = call_callee(call);

    if (!callee && call->args[0]->kind == EXPR_VARIABLE)
        callee = call->args[0]->symbol->interface;
    if (!callee || !callee->dummies || (guint)position > callee->dummies->len)
        return NULL;
    return callee->dummies->pdata[position - 1];
}

struct expr *call_with_callee(struct arena *arena, const struct expr *call,
                              struct procedure *callee, int n_more)
{
    struct expr *copy = expr_new(arena, EXPR_CALL, call->type, call->n_args + n_more);

    copy->rank = call->rank;
    copy->span = call->span;
    for (int i = 0; i < call->n_args; i++)
        copy->args[i] = call->args[i];
    if (callee) {
        struct expr *name = expr_new(arena, EXPR_PROCEDURE, call->args[0]->type, 0);

        name->procedure = callee;
        copy->args[0] = name;
    }
    return copy;
}

/* ---- Questions ---- */

bool stmt_is_loop(const struct stmt *stmt)
{
    return stmt->kind == STMT_DO || stmt->kind == STMT_LOOP;
}

int stmts_count(const GPtrArray *stmts)
{
    int count = 0;

    FOR_EACH (const struct stmt, stmt, stmts)
        count += (stmt->kind != STMT_BLOCK && !stmt_is_check(stmt)) + stmts_count(stmt->body) +
                 stmts_count(stmt->orelse);
    return count;
}

bool expr_is_mapped(const struct expr *expr)
{
    const struct symbol *base = expr ? expr_base(expr) : NULL;

    return base && base->mapping;
}

static bool find_mapped(const struct expr *expr, void *found)
{
    if (expr->kind == EXPR_VARIABLE && expr->symbol->mapping)
        *(bool *)found = true;
    return !*(bool *)found;
}

bool stmt_mentions_mapped(const struct stmt *stmt)
{
    bool found = false;

    stmt_walk_exprs(stmt, find_mapped, &found);
    return found;
}

static void note_mapping(struct symbol *symbol, void *found)
{
    *(bool *)found |= symbol->mapping != NULL;
}

bool program_has_mappings(const struct program *program)
{
    bool found = program->has_mapped_components;

    program_visit_symbols(program, note_mapping, &found);
    return found;
}

bool symbol_is_plain(const struct symbol *symbol)
{
    return !symbol->overlay &&
           !(symbol->attributes & (ATTR_POINTER | ATTR_TARGET | ATTR_VOLATILE | ATTR_PROCEDURE));
}

bool symbol_is_simple(const struct symbol *symbol)
{
    return symbol->type.base >= TYPE_INTEGER && symbol->type.base <= TYPE_LOGICAL;
}

int64_t symbol_constant_extent(const struct symbol *symbol, int axis)
{
    const struct expr *lower = symbol->lower[axis];
    const struct expr *upper = symbol->upper[axis];

    if (!lower || !upper || lower->kind != EXPR_INTEGER || upper->kind != EXPR_INTEGER)
        return -1;
    return MAX(upper->integer - lower->integer + 1, 0);
}

int64_t symbol_constant_size(const struct symbol *symbol, int64_t limit)
{
    int64_t size = 1;

    for (int axis = 0; axis < symbol->rank; axis++) {
        int64_t extent = symbol_constant_extent(symbol, axis);

        if (extent < 0 || (extent > 0 && size > limit / extent))
            return -1;
        size *= extent;
    }
    return size;
}

/* ---- Declarations ---- */

static void visit_slot(const struct expr **slot, slot_visitor *visit, void *user)
{
    if (*slot)
        visit(slot, user);
}

void symbol_visit_bounds(struct symbol *symbol, slot_visitor *visit, void *user)
{
    visit_slot(&symbol->type.length, visit, user);
    for (int axis = 0; axis < symbol->rank; axis++) {
        visit_slot(&symbol->lower[axis], visit, user);
        visit_slot(&symbol->upper[axis], visit, user);
    }
}

void symbol_visit_mapping(struct symbol *symbol, slot_visitor *visit, void *user)
{
    if (!symbol->mapping)
        return;
    mapping_visit(symbol->mapping, symbol->rank, visit, user);
    template_visit((struct template *)symbol->mapping->template, visit, user);
}

static void visit_locals(const GPtrArray *stmts, symbol_visitor *visit, void *user)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_BLOCK)
            FOR_EACH (struct symbol, local, stmt->locals)
                visit(local, user);
        visit_locals(stmt->body, visit, user);
        visit_locals(stmt->orelse, visit, user);
    }
}

void procedure_visit_symbols(const struct procedure *procedure, symbol_visitor *visit, void *user)
{
    FOR_EACH (struct symbol, dummy, procedure->dummies)
        if (dummy)
            visit(dummy, user);
    if (procedure->result)
        visit(procedure->result, user);
    visit_locals(procedure->body, visit, user);
}

void program_visit_symbols(const struct program *program, symbol_visitor *visit, void *user)
{
    FOR_EACH (struct symbol, symbol, program->statics)
        visit(symbol, user);
    FOR_EACH (const struct procedure, procedure, program->procedures)
        if (procedure->body)
            procedure_visit_symbols(procedure, visit, user);
}

/* ---- Edits ---- */

void list_move(GPtrArray *to, GPtrArray *from, guint start)
{
    for (guint i = start; i < from->len; i++)
        g_ptr_array_add(to, from->pdata[i]);
    g_ptr_array_set_size(from, (gint)start);
}

void stmts_expand(GPtrArray *stmts, stmt_expander *expand, void *user)
{
    if (!stmts)
        return;

    g_autoptr(GPtrArray) old = g_ptr_array_new();

    list_move(old, stmts, 0);
    FOR_EACH (struct stmt, stmt, old) {
        stmts_expand(stmt->body, expand, user);
        stmts_expand(stmt->orelse, expand, user);
        expand(stmt, stmts, user);
    }
}

struct stmt *stmt_like(struct arena *arena, const struct stmt *model, enum stmt_kind kind,
                       int n_exprs)
{
    struct stmt *stmt = stmt_new(arena, kind, model->span, n_exprs);

    stmt->inlined = model->inlined;
    return stmt;
}

void stmts_add_assign(struct arena *arena, GPtrArray *out, const struct stmt *model,
                      const struct expr *target, const struct expr *value)
{
    struct stmt *stmt = stmt_assign(arena, model->span, target, value);

    stmt->inlined = model->inlined;
    g_ptr_array_add(out, stmt);
}

const struct expr *block_add_local(struct program *program, struct stmt *block, const char *name,
                                   struct type type)
{
    struct symbol *local = symbol_new(program, name, type);

    local->span = block->span;
    g_ptr_array_add(block->locals, local);
    return expr_variable(program->arena, local);
}

const struct expr *block_capture(struct program *program, struct stmt *block, const char *name,
                                 const struct expr *value)
{
    if (expr_is_constant(value))
        return value;

    const struct expr *local = block_add_local(program, block, name, value->type);

    stmts_add_assign(program->arena, block->body, block, local, value);
    return local;
}

const struct expr *designator_stable(struct program *program, struct stmt *block,
                                     const struct expr *expr)
{
    const struct expr *args[MAX_RANK + 1];

    if (!block || expr->n_args == 0)
        return expr;
    for (int i = 0; i < expr->n_args; i++) {
        bool is_part = expr->args[i]->kind == EXPR_RANGE || (i == 0 && expr->kind != EXPR_RANGE);

        args[i] = is_part ? designator_stable(program, block, expr->args[i])
                          : block_capture(program, block, "subscript", expr->args[i]);
    }
    return expr_rebuild(program->arena, expr, args);
}

struct stmt *procedure_outer_block(struct program *program, struct procedure *procedure)
{
    GPtrArray *body = procedure->body;
    struct stmt *block = body->len == 1 ? body->pdata[0] : NULL;

    if (block && block->kind == STMT_BLOCK)
        return block;
    block = stmt_new(program->arena, STMT_BLOCK, procedure->span, 0);
    list_move(block->body, body, 0);
    g_ptr_array_add(body, block);
    return block;
}

static void add_successors(GPtrArray *out, struct symbol *symbol, GHashTable *successors)
{
    GPtrArray *list = g_hash_table_lookup(successors, symbol);

    if (list)
        g_ptr_array_extend(out, list, NULL, NULL);
    else
        g_ptr_array_add(out, symbol);
}

void loop_update_clauses(struct arena *arena, struct stmt *loop, GHashTable *successors)
{
    const struct independent *old = loop->independent;
    struct independent *updated = independent_new(arena, old->span);

    FOR_EACH (struct symbol, symbol, old->new_variables)
        add_successors(updated->new_variables, symbol, successors);
    FOR_EACH (const struct reduction_clause, clause, old->reductions) {
        g_autoptr(GPtrArray) variables = g_ptr_array_new();

        add_successors(variables, clause->variable, successors);
        FOR_EACH (struct symbol, variable, variables)
            independent_add_reduction(arena, updated, variable, clause->op);
    }
    updated->may_regroup = old->may_regroup;
    loop->independent = updated;
}

void symbols_replace(GPtrArray *symbols, GHashTable *successors)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();

    list_move(old, symbols, 0);
    FOR_EACH (struct symbol, symbol, old)
        add_successors(symbols, symbol, successors);
}

void stmts_replace_symbols(struct arena *arena, const GPtrArray *stmts, GHashTable *successors)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_BLOCK)
            symbols_replace(stmt->locals, successors);
        if (stmt->fresh)
            symbols_replace(stmt->fresh, successors);
        if (stmt->kind == STMT_DO && stmt->independent)
            loop_update_clauses(arena, stmt, successors);
        stmts_replace_symbols(arena, stmt->body, successors);
        stmts_replace_symbols(arena, stmt->orelse, successors);
    }
}
