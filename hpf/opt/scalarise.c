/* Small replicated arrays become constants, or one scalar for each element. */
#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"

enum { MAX_ELEMENTS = 256 };

static bool is_small_array(const struct symbol *symbol)
{
    return symbol->rank > 0 && symbol->shape == SHAPE_EXPLICIT && !symbol->mapping &&
           symbol_is_simple(symbol) && symbol_is_plain(symbol) &&
           !(symbol->attributes & ATTR_CONSTANT) && symbol_constant_size(symbol, MAX_ELEMENTS) > 0;
}

static void note_written(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                         unsigned mode, void *written)
{
    if (mode & ACCESS_WRITE)
        g_hash_table_add(written, symbol);
}

static bool is_full_table(const struct expr *initial)
{
    if (!initial || initial->kind != EXPR_ARRAY)
        return false;
    for (int i = 0; i < initial->n_args; i++)
        if (!initial->args[i])
            return false;
    return true;
}

void cleanup_freeze_tables(struct program *program)
{
    struct effects *effects = effects_new(program);
    GHashTable *written = edit_table(effects->arena);

    FOR_EACH (const struct procedure, procedure, program->procedures)
        access_visit_all(effects, procedure->body, note_written, written);
    FOR_EACH (struct symbol, symbol, program->statics)
        if (program->main && is_small_array(symbol) && is_full_table(symbol->initial) &&
            !g_hash_table_contains(written, symbol))
            symbol->attributes |= ATTR_CONSTANT;
    effects_free(effects);
}

/* ---- One scalar for each element ---- */

struct scalariser {
    struct program *program;
    struct arena *scratch;
    GHashTable *uses;    /* array -> the call node of all its uses, or NULL if it must stay */
    GHashTable *scalars; /* element -> variable */
    GHashTable *members; /* array -> list of its scalars */
    const struct call_node *node;
};

static bool is_constant_element(const struct expr *expr)
{
    if (expr->kind != EXPR_INDEX || expr->args[0]->kind != EXPR_VARIABLE)
        return false;
    for (int i = 1; i < expr->n_args; i++)
        if (expr->args[i]->kind != EXPR_INTEGER)
            return false;
    return true;
}

static void note_use(struct scalariser *scalariser, struct symbol *array, bool is_replaceable)
{
    void *node = NULL;

    if (!g_hash_table_lookup_extended(scalariser->uses, array, NULL, &node))
        node = (void *)scalariser->node;
    is_replaceable &= node == scalariser->node && scalariser->node->mentions_mapped;
    g_hash_table_insert(scalariser->uses, array, is_replaceable ? node : NULL);
}

static bool survey(const struct expr *expr, void *scalariser)
{
    if (is_constant_element(expr)) {
        note_use(scalariser, expr->args[0]->symbol, true);
        return false;
    }
    if (expr->kind == EXPR_VARIABLE && expr->rank > 0)
        note_use(scalariser, expr->symbol, false);
    /* An element that is an argument may stand for the rest of its array. */
    for (int i = 0; expr->kind == EXPR_CALL && i < expr->n_args; i++)
        if (expr->args[i] && is_constant_element(expr->args[i]))
            note_use(scalariser, expr_base(expr->args[i]), false);
    return true;
}

static void rule_out_variables(const struct expr **slot, void *scalariser)
{
    expr_walk(*slot, survey, scalariser);
}

static void rule_out_mapping(struct symbol *symbol, void *scalariser)
{
    symbol_visit_mapping(symbol, rule_out_variables, scalariser);
}

static bool is_replaced(const struct scalariser *scalariser, const struct symbol *array)
{
    return g_hash_table_lookup(scalariser->uses, array) && is_small_array(array) &&
           !array->initial && array->storage != STORAGE_DUMMY;
}

static const struct expr *replace_element(const struct expr *expr, void *user)
{
    struct scalariser *scalariser = user;
    struct program *program = scalariser->program;

    if (!is_constant_element(expr) || !is_replaced(scalariser, expr->args[0]->symbol))
        return NULL;

    const struct symbol *array = expr->args[0]->symbol;
    g_autoptr(GString) name = g_string_new(array->name);

    for (int i = 1; i < expr->n_args; i++)
        g_string_append_printf(name, "_%s%" G_GINT64_FORMAT, expr->args[i]->integer < 0 ? "m" : "",
                               ABS(expr->args[i]->integer));

    char *key = arena_printf(scalariser->scratch, "%d %s", array->id, name->str);
    struct symbol *scalar = g_hash_table_lookup(scalariser->scalars, key);

    if (!scalar) {
        scalar = symbol_new(program, arena_printf(program->arena, "%s", name->str), array->type);
        scalar->span = array->span;
        scalar->storage = array->storage;
        scalar->attributes = 0;
        g_hash_table_insert(scalariser->scalars, key, scalar);
        g_ptr_array_add(table_list(scalariser->scratch, scalariser->members, array), scalar);
    }
    return expr_at(program->arena, expr_variable(program->arena, scalar), expr->span);
}

static bool replace_elements(struct stmt *stmt, void *user)
{
    struct scalariser *scalariser = user;

    for (int i = 0; i < stmt->n_exprs; i++)
        stmt->exprs[i] =
            expr_rewrite(scalariser->program->arena, stmt->exprs[i], replace_element, scalariser);
    return true;
}

void cleanup_scalarise(struct program *program)
{
    struct arena *scratch = arena_new();
    const struct call_graph *graph = call_graph_new(scratch, program);
    struct scalariser scalariser = {program,
                                    scratch,
                                    edit_table(scratch),
                                    arena_table(scratch, g_str_hash, g_str_equal),
                                    edit_table(scratch),
                                    graph->unknown};

    program_visit_symbols(program, rule_out_mapping, &scalariser);
    FOR_EACH (const struct procedure, procedure, program->procedures)
        if (procedure->result)
            note_use(&scalariser, procedure->result, false);
    FOR_EACH (const struct call_node, node, graph->order) {
        scalariser.node = node;
        if (node->procedure)
            FOR_EACH (const struct stmt, stmt, node->procedure->body)
                stmt_walk_exprs(stmt, survey, &scalariser);
    }
    FOR_EACH (const struct call_node, node, graph->order) {
        scalariser.node = node;
        if (node->mentions_mapped)
            stmts_walk(node->procedure->body, replace_elements, &scalariser);
    }
    FOR_EACH (const struct procedure, procedure, program->procedures)
        stmts_replace_symbols(program->arena, procedure->body, scalariser.members);
    symbols_replace(program->statics, scalariser.members);
    arena_free(scratch);
}
