/* Declared units and BLOCK constructs in, IR bodies out. Each has the form
 *
 *     block (temporaries for bounds)
 *         assignments to those
 *         block (locals)
 *             default initialisation, then the statements
 */
#include "hpf/sema/declare.h"
#include "hpf/sema/stmt.h"

static void initialize(struct scope *scope, struct symbol *symbol, GPtrArray *out)
{
    struct arena *arena = scope->arena;
    bool is_indirect =
        symbol->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER | ATTR_TEMPORARY | ATTR_PROCEDURE);
    const struct expr *defaults = is_indirect ? NULL : derived_default(scope, symbol->type);
    const struct expr *variable = defaults ? expr_variable(arena, symbol) : NULL;

    if (!defaults || symbol->shape == SHAPE_ASSUMED_SIZE)
        return;
    if (symbol->attributes & ATTR_OPTIONAL) {
        struct stmt *test = stmt_if(
            arena, symbol->span, expr_intrinsic(arena, INTRINSIC_PRESENT, TYPE_BOOL, 1, &variable));

        g_ptr_array_add(out, test);
        out = test->body;
    }
    g_ptr_array_add(out, stmt_assign(arena, symbol->span, variable, defaults));
}

static void set_to_zero(const struct scope *scope, struct symbol *local, GPtrArray *out)
{
    struct arena *arena = scope->arena;

    if (!(local->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER | ATTR_TEMPORARY)) &&
        (types_is_numeric(local->type) || local->type.base == TYPE_LOGICAL))
        g_ptr_array_add(out, stmt_assign(arena, local->span, expr_variable(arena, local),
                                         expr_zero(arena, local->type)));
}

/* What happens on entry to the variables that a call makes anew. */
static void initialize_interface(struct scope *scope, const struct procedure *procedure,
                                 GPtrArray *out)
{
    struct symbol *result = procedure->result;

    FOR_EACH (struct symbol, dummy, procedure->dummies)
        if ((dummy->attributes & (ATTR_INTENT_IN | ATTR_INTENT_OUT)) == ATTR_INTENT_OUT)
            initialize(scope, dummy, out);
    if (result && result->attributes & ATTR_TEMPORARY)
        g_ptr_array_add(out, stmt_assign(scope->arena, procedure->span,
                                         expr_variable(scope->arena, result),
                                         expr_integer(scope->arena, result->type, 0)));
    else if (result)
        initialize(scope, result, out);
}

struct stmt *body_enclose(struct scope *scope, const struct procedure *procedure, GPtrArray *stmts)
{
    struct stmt *outer = stmt_new(scope->arena, STMT_BLOCK, scope->stmt->span, 0);
    struct stmt *inner = stmt_new(scope->arena, STMT_BLOCK, scope->stmt->span, 0);

    inner->locals = scope->locals;
    if (procedure)
        initialize_interface(scope, procedure, inner->body);
    FOR_EACH (struct symbol, local, scope->locals) {
        initialize(scope, local, inner->body);
        if (scope->source->options.zeroes_locals)
            set_to_zero(scope, local, inner->body);
    }
    g_ptr_array_extend(inner->body, stmts, NULL, NULL);
    outer->locals = scope->bounds;
    outer->body = scope->captures;
    g_ptr_array_add(outer->body, inner);
    return outer;
}

void body_block(struct scope *scope, const struct syn_stmt *stmt)
{
    struct scope *block = scope_new(scope, SCOPE_BLOCK, stmt);
    GPtrArray *stmts = arena_list(scope->arena);

    declare_specifications(block);
    declare_specifics(block);
    if (block->is_broken)
        return;
    if (block->commons->len > 0 || block->equivalences->len > 0) {
        scope_error(scope, stmt->span, "a BLOCK can have neither COMMON nor EQUIVALENCE");
        return;
    }
    GPtrArray *before = stmt_redirect(scope, block->captures);
    variable_resolve_all(block);
    stmt_redirect(scope, before);
    data_initialize(block);
    mapping_declare(block);
    mapping_resolve(block);
    stmt_translate_list(block, stmt->body, block->first_executable, stmts);
    stmt_emit(scope, body_enclose(block, NULL, stmts));
}

/* Translate the statements, starting with a jump to this scope's ENTRY if it has one. */
static void translate_statements(struct scope *scope, GPtrArray *out)
{
    const GPtrArray *body = scope->stmt->body;
    const struct syn_stmt *header = scope->procedure ? scope->procedure->stmt : NULL;
    guint entry = 0;

    if (!g_ptr_array_find((GPtrArray *)body, header, &entry) || entry < scope->first_executable) {
        stmt_translate_list(scope, body, scope->first_executable, out);
        return;
    }
    struct label *start = label_new(scope->sema->program, header->name->text);
    GPtrArray head = {.pdata = body->pdata, .len = entry};
    jump_to_label(scope, header->span, NULL, start);
    stmt_translate_list(scope, &head, scope->first_executable, out);
    jump_place_label(scope, header->span, start);
    stmt_translate_list(scope, body, entry, out);
}

static struct procedure *main_program(struct scope *scope)
{
    struct program *program = scope->sema->program;
    const struct syn_stmt *stmt = scope->stmt;
    struct procedure *procedure = ARENA_NEW(scope->arena, struct procedure, 1);

    *procedure = (struct procedure){.name = stmt->name ? stmt->name->text : "main",
                                    .link_name = "MAIN__",
                                    .span = stmt->span,
                                    .dummies = arena_list(scope->arena),
                                    .is_main = true,
                                    .has_explicit_interface = true};
    if (program->main) {
        scope_error(scope, stmt->span, "a program can have only one main program");
        diag_note(scope->diags, program->main->span, "the first one is here");
    }
    return program->main = procedure;
}

/* A dummy that no statement refers to must still have a type. */
static void check_dummies(struct scope *scope)
{
    FOR_EACH (struct entity, entity, scope->entities)
        if (entity->is_dummy && entity->kind == ENTITY_OBJECT && entity->symbol &&
            entity->symbol->type.base == TYPE_NONE)
            types_of_entity(entity, &entity->symbol->type);
}

static void translate_unit(struct scope *scope, struct procedure *host)
{
    struct arena *arena = scope->arena;
    struct program *program = scope->sema->program;

    if (scope_is_broken(scope) || (scope->original && scope->diags->n_errors > 0))
        return;
    struct procedure *procedure =
        scope->procedure ? procedure_interface(scope->procedure) : main_program(scope);
    if (!procedure)
        return;
    struct flow flow = {.out = arena_list(arena),
                        .labels = arena_table(arena, NULL, NULL),
                        .assigned = arena_list(arena),
                        .open_advice = arena_list(arena),
                        .used_labels = arena_table(arena, NULL, NULL),
                        .exit = label_new(program, "return")};
    procedure->host = host;
    g_ptr_array_add(program->procedures, procedure);
    scope->flow = &flow;
    jump_collect_labels(scope);
    translate_statements(scope, flow.out);
    jump_place(scope, scope->stmt->end);
    jump_place_label(scope, scope->stmt->span, flow.exit);
    jump_drop_unused_labels(&flow, flow.out);
    if (flow.open_advice->len > 0)
        scope_error(scope, scope->stmt->end->span, "a directive with BEGIN has no END directive");
    FOR_EACH (struct scope, child, scope->children)
        translate_unit(child, procedure);
    scope->flow = NULL;
    check_dummies(scope);
    procedure->body = arena_list(arena);
    g_ptr_array_add(procedure->body, body_enclose(scope, procedure, flow.out));
}

void body_translate(struct scope *scope)
{
    if (scope->stmt->kind == S_PROGRAM || scope_is_procedure(scope)) {
        translate_unit(scope, NULL);
        return;
    }
    FOR_EACH (struct scope, child, scope->children)
        translate_unit(child, NULL);
}
