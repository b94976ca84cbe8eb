/* Procedures as C functions: their parameters, what happens on entry, and their results.
 *
 * Internal procedures that use variables of their host are GNU C's nested functions.
 */
#include "codegen/host/counters.h"
#include "codegen/host/host.h"
#include "codegen/host/usage.h"
#include "hpf/opt/effects.h"
#include "hpf/support/options.h"

static void define(struct emitter *emitter, struct c_block *block,
                   const struct procedure *procedure);

const char *procedure_name(struct emitter *emitter, const struct procedure *procedure)
{
    return names_global(emitter, procedure, procedure->name);
}

/* ---- Parameters ---- */

/* Whether no other name that the procedure has can reach the storage of "dummy". */
static bool is_exclusive(const struct emitter *emitter, const struct symbol *dummy)
{
    return emitter->program->options->use_restrict && dummy->storage == STORAGE_DUMMY &&
           !has_attribute(dummy, ATTR_TARGET | ATTR_POINTER | ATTR_VOLATILE) &&
           !effects_has_alias(emitter->host->effects, dummy);
}

static void declare_parameter(struct emitter *emitter, struct c_stmt *function,
                              const struct parameter *parameter)
{
    struct host *host = emitter->host;
    const struct symbol *dummy = parameter->dummy;
    enum passing passing = signature_passing(dummy);
    const char *type = parameter->type;

    if (parameter->is_hidden) {
        bool is_length = dummy->type.base == TYPE_CHARACTER;
        const struct c_expr *hidden = emit_temporary(
            emitter, function->parameters, type,
            arena_printf(emitter->arena, "%s_%s", dummy->name, is_length ? "length" : "present"),
            NULL);

        g_hash_table_insert(is_length ? host->lengths : host->presences, (void *)dummy,
                            (void *)(has_deferred_length(dummy) ? c_deref(hidden) : hidden));
        return;
    }
    if (passing != PASS_VALUE && passing != PASS_PROCEDURE && !dummy->mapping &&
        is_exclusive(emitter, dummy))
        type = arena_printf(emitter->arena, "%srestrict", type);
    c_declare(function->parameters, type,
              passing == PASS_DESCRIPTOR ? names_companion(emitter, dummy, "descriptor")
                                         : emit_name(emitter, dummy),
              NULL);
}

/* ---- Entry ---- */

/* The address, extents and strides of an assumed-shape dummy become variables. */
static void receive_described(struct emitter *emitter, struct c_block *block,
                              const struct symbol *dummy, const struct c_expr *descriptor)
{
    struct arena *arena = emitter->arena;
    struct reference *array = ARENA_NEW(arena, struct reference, 1);
    bool is_contiguous = has_attribute(dummy, ATTR_CONTIGUOUS);

    if (has_attribute(dummy, ATTR_OPTIONAL))
        c_assign(block, descriptor,
                 c_conditional(descriptor, descriptor,
                               c_address(c_braces(arena, types_descriptor(emitter, dummy->rank)))));
    c_declare(block, types_pointer(emitter, emit_type(emitter, dummy->type)),
              emit_name(emitter, dummy), c_arrow(descriptor, "data"));
    *array = reference_held(emitter, holder_of_symbol(emitter, dummy));
    for (int axis = 0; axis < dummy->rank; axis++) {
        const struct c_expr *dim = c_index(c_arrow(descriptor, "dim"), c_int(arena, axis));
        struct reference_axis *own = &array->axes[axis];

        own->extent =
            c_declare(block, "const int64_t",
                      names_companion(emitter, dummy, arena_printf(arena, "extent%d", axis + 1)),
                      c_call(arena, "rt_extent", c_member(dim, "lower"), c_member(dim, "upper")));
        own->upper = c_add(own->extent, c_offset(own->lower, -1));
        if (!is_contiguous)
            own->stride = c_declare(
                block, "const int64_t",
                names_companion(emitter, dummy, arena_printf(arena, "stride%d", axis + 1)),
                c_member(dim, "stride"));
    }
    array->is_contiguous = is_contiguous;
    if (is_contiguous)
        reference_make_dense(emitter, array);
    g_hash_table_insert(emitter->host->references, (void *)dummy, array);
}

static void receive(struct emitter *emitter, struct c_stmt *function,
                    const struct parameter *parameter, const struct c_stmt *declaration)
{
    const struct symbol *dummy = parameter->dummy;
    enum passing passing = signature_passing(dummy);

    if (passing == PASS_DESCRIPTOR)
        receive_described(emitter, function->body, dummy,
                          c_name(emitter->arena, declaration->name));
    else if (passing == PASS_HOLDER && dummy == emitter->procedure->result)
        c_assign(function->body, holder_data(holder_of_symbol(emitter, dummy)),
                 names_null(emitter));
    else if (passing == PASS_VALUE && dummy->type.base == TYPE_CHARACTER && types_count(dummy) != 1)
        host_refuse(emitter, "a character dummy with VALUE that is longer than 1");
    entry_prepare(emitter, function->body, dummy);
}

/* ---- Definitions ---- */

static const char *function_type(struct emitter *emitter, const struct procedure *procedure,
                                 bool is_definition)
{
    const struct usage *usage = emitter->host->usage;
    const char *prefix = usage_is_exported(usage, procedure) ? ""
                         : procedure->is_pure                ? "static inline "
                                                             : "static ";

    if (usage_is_nested(usage, procedure))
        prefix = is_definition ? "" : "auto ";
    return arena_printf(emitter->arena, "%s%s", prefix,
                        signature_result_type(emitter, procedure->result, procedure->is_bind_c));
}

void procedure_declare(struct emitter *emitter, struct c_block *block,
                       const struct procedure *procedure)
{
    const GPtrArray *parameters = signature_parameters(emitter, procedure);
    struct c_stmt *prototype = c_function(block, function_type(emitter, procedure, false),
                                          procedure_name(emitter, procedure));

    prototype->body = NULL;
    if (usage_is_exported(emitter->host->usage, procedure)) {
        foreign_check_interface(emitter, procedure);
        prototype->link_name = procedure->link_name;
    }
    FOR_EACH (const struct parameter, parameter, parameters)
        c_declaration(prototype->parameters, parameter->type, NULL, NULL);
}

void procedure_note_locals(struct emitter *emitter, struct c_block *block, const GPtrArray *locals)
{
    struct host *host = emitter->host;
    const GPtrArray *internal = host->internal;

    if (!internal)
        return;
    FOR_EACH (const struct symbol, local, locals)
        g_hash_table_remove(host->undeclared, local);
    if (g_hash_table_size(host->undeclared) > 0)
        return;
    host->internal = NULL;
    FOR_EACH (const struct procedure, procedure, internal)
        procedure_declare(emitter, block, procedure);
    FOR_EACH (const struct procedure, procedure, internal)
        define(emitter, block, procedure);
}

static void emit_body(struct emitter *emitter, struct c_block *block,
                      const struct procedure *procedure)
{
    const struct symbol *result = procedure->result;
    bool returns_value = result && !signature_hides_result(result, procedure->is_bind_c);

    if (returns_value)
        variables_declare_result(emitter, block, result);
    if (procedure->is_main)
        FOR_EACH (const struct symbol, symbol, emitter->host->usage->main_only)
            variables_declare_in_main(emitter, block, symbol);
    counters_find(emitter->host->counters, procedure,
                  g_hash_table_lookup(emitter->host->usage->captured, procedure));
    procedure_note_locals(emitter, block, NULL);
    emit_stmts(emitter, block, procedure->body);
    FOR_EACH (struct c_stmt, stmt, block->stmts)
        if (stmt->kind == C_BLOCK && stmt_index + 1 == block->stmts->len)
            stmt->kind = C_SEQUENCE;
    if (!returns_value)
        return;

    const struct c_expr *object = holder_of_symbol(emitter, result).object;

    c_return(block, result->type.base == TYPE_CHARACTER ? c_deref(object) : object);
}

static void define(struct emitter *emitter, struct c_block *block,
                   const struct procedure *procedure)
{
    struct emitter inner = {.program = emitter->program,
                            .arena = emitter->arena,
                            .procedure = procedure,
                            .tallies = emitter->tallies,
                            .host = emitter->host};
    const GPtrArray *parameters = signature_parameters(&inner, procedure);

    c_comment(block, "%s", emit_position(&inner, procedure->span));

    struct c_stmt *function = c_function(block, function_type(&inner, procedure, true),
                                         procedure_name(&inner, procedure));

    function->span = procedure->span;
    FOR_EACH (const struct parameter, parameter, parameters)
        declare_parameter(&inner, function, parameter);
    FOR_EACH (const struct parameter, parameter, parameters)
        if (!parameter->is_hidden)
            receive(&inner, function, parameter,
                    function->parameters->stmts->pdata[parameter_index]);
    emit_body(&inner, function->body, procedure);
}

void procedure_define(struct emitter *emitter, struct c_block *block,
                      const struct procedure *procedure)
{
    struct host *host = emitter->host;

    host->internal = g_hash_table_lookup(host->usage->internal, procedure);
    host->undeclared = g_hash_table_lookup(host->usage->captured, procedure);
    define(emitter, block, procedure);
}
