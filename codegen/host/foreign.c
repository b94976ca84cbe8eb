/* Procedures that the program does not define.
 *
 * One that may act on the outside runs on rank 0 alone, and all ranks then get what it may have
 * changed. Where that cannot be told, it runs on every rank.
 */
#include "codegen/host/host.h"
#include "codegen/host/usage.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/effects.h"

void foreign_check_interface(struct emitter *emitter, const struct procedure *procedure)
{
    FOR_EACH (const struct symbol, dummy, procedure->is_bind_c ? procedure->dummies : NULL) {
        enum passing passing = signature_passing(dummy);

        if (passing == PASS_DESCRIPTOR || passing == PASS_HOLDER ||
            signature_hidden_type(dummy, true))
            diag_unsupported(emitter->program->diags, dummy->span,
                             "sharing '%s' with C through a C descriptor", dummy->name);
    }
}

const struct c_stmt *foreign_prototype(struct emitter *emitter, const struct procedure *procedure,
                                       const char *result_type, const GPtrArray *arguments)
{
    struct c_stmt *prototype = g_hash_table_lookup(emitter->host->prototypes, procedure);

    if (prototype)
        return prototype;
    foreign_check_interface(emitter, procedure);
    prototype =
        c_function(emitter->host->declarations, result_type, procedure_name(emitter, procedure));
    prototype->body = NULL;
    prototype->link_name = procedure->link_name;
    FOR_EACH (const struct argument, argument, arguments)
        c_declaration(prototype->parameters, argument->type, NULL, NULL);
    g_hash_table_insert(emitter->host->prototypes, (void *)procedure, prototype);
    return prototype;
}

/* The array whose further elements a callee may reach through the element "argument", or NULL. */
static const struct expr *sequence_of(const struct argument *argument)
{
    const struct expr *actual = argument->actual;

    if (actual->kind == EXPR_SUBSTRING)
        actual = actual->args[0];
    if (actual->kind != EXPR_INDEX || actual->rank > 0 || argument->dummy->rank == 0)
        return NULL;

    const struct symbol *array = actual->args[0]->symbol;

    return array->mapping ? NULL : actual->args[0];
}

/* An address means nothing on another rank. */
static bool holds_address(struct type type)
{
    if (type.base != TYPE_DERIVED)
        return false;
    FOR_EACH (const struct symbol, component, type.derived->components)
        if (is_dynamic(component) || holds_address(component->type))
            return true;
    return g_strv_contains((const char *[]){"c_ptr", "c_funptr", NULL}, type.derived->name);
}

static bool may_write(struct emitter *emitter, const struct procedure *procedure,
                      const struct symbol *symbol)
{
    FOR_EACH (const struct stmt, stmt, procedure->body)
        if (effects_may_write(emitter->host->effects, stmt, symbol))
            return true;
    return false;
}

/* What foreign code may do through the procedures that it calls by name. */
struct callbacks {
    GPtrArray *written; /* statics, other than those in COMMON blocks that it can name */
    const char *obstacle;
};

static const struct callbacks *callbacks_of(struct emitter *emitter)
{
    struct host *host = emitter->host;

    if (host->callbacks)
        return host->callbacks;

    struct callbacks *callbacks = host->callbacks = ARENA_NEW(emitter->arena, struct callbacks, 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    callbacks->written = arena_list(emitter->arena);
    FOR_EACH (const struct procedure, procedure, host->usage->procedures) {
        if (!usage_is_exported(host->usage, procedure))
            continue;
        if (effects_of_procedure(host->effects, procedure) & EFFECT_MAPPED)
            callbacks->obstacle = "may call a procedure that uses distributed data";
        FOR_EACH (struct symbol, symbol, host->usage->statics) {
            if ((symbol->overlay && symbol->overlay->link_name) ||
                !may_write(emitter, procedure, symbol) || !g_hash_table_add(seen, symbol))
                continue;
            if (is_dynamic(symbol) || holds_address(symbol->type))
                callbacks->obstacle =
                    "may call a procedure that changes a pointer or an allocatable";
            g_ptr_array_add(callbacks->written, symbol);
        }
    }
    return callbacks;
}

/* Why the other ranks could not be given what a call does to "argument", or NULL. */
static const char *obstacle(const struct argument *argument)
{
    const struct expr *actual = argument->actual;

    if (!actual)
        return NULL;
    if (argument->passing == PASS_PROCEDURE)
        return "is passed a procedure";
    if (argument->passing == PASS_HOLDER || holds_address(actual->type))
        return "is passed a pointer or an allocatable";

    const struct expr *whole = sequence_of(argument) ? sequence_of(argument) : actual;

    if (argument->is_written && whole->kind == EXPR_VARIABLE && whole->rank > 0 &&
        whole->symbol->shape == SHAPE_ASSUMED_SIZE)
        return "may change an assumed-size array";
    return NULL;
}

bool foreign_runs_once(struct emitter *emitter, const struct expr *call, const GPtrArray *arguments)
{
    const struct expr *named = call->args[0];
    const struct procedure *callee = named->kind == EXPR_PROCEDURE ? named->procedure : NULL;

    if (!callee || callee->body || callee->model == MODEL_LOCAL ||
        emitter->procedure->model == MODEL_LOCAL || emitter->region_depth > 0 ||
        !(effects_of_procedure(emitter->host->effects, callee) & EFFECT_IMPURE))
        return false;

    const char *reason = callbacks_of(emitter)->obstacle;

    if (callee->result && (is_dynamic(callee->result) || holds_address(callee->result->type)))
        reason = "returns a pointer or an allocatable";
    FOR_EACH (const struct argument, argument, arguments)
        reason = reason ? reason : obstacle(argument);
    if (reason && !emitter->procedure->takes_addresses) /* extrinsic code is on one rank */
        diag_warning(emitter->program->diags, WARN_GENERAL, emitter->stmt->span,
                     "'%s' runs on every rank, because it %s", callee->name, reason);
    return !reason;
}

/* The number of bytes from an argument's address on that the callee may write. */
static const struct c_expr *reach(struct emitter *emitter, struct c_block *block,
                                  const struct argument *argument)
{
    const struct expr *sequence = sequence_of(argument);
    struct reference whole =
        reference_shape(emitter, block, sequence ? sequence : argument->actual);
    const struct c_expr *size = widened(reference_element_size(emitter, &whole));

    if (!sequence)
        return c_multiply(reference_count(emitter, &whole), size);

    const struct c_expr *rest =
        c_subtract(c_multiply(reference_count(emitter, &whole), size),
                   c_subtract(c_cast("char *", argument->value), c_cast("char *", whole.address)));

    if (whole.is_contiguous)
        return rest;
    return c_conditional(
        c_call(emitter->arena, "rt_is_contiguous", array_described(emitter, block, &whole)), rest,
        size);
}

void foreign_locate(struct emitter *emitter, struct c_block *block, struct c_block *after,
                    const GPtrArray *arguments)
{
    struct arena *arena = emitter->arena;

    FOR_EACH (struct argument, argument, arguments) {
        if (!argument->actual || !argument->is_written)
            continue;
        if (argument->value->kind != C_NAME && argument->actual->kind != EXPR_VARIABLE)
            argument->value =
                emit_temporary(emitter, block, argument->type, "actual", argument->value);
        if (argument->passing == PASS_DESCRIPTOR) {
            c_evaluate(after, c_call(arena, "rt_adopt_described", argument->value));
            continue;
        }

        const struct c_expr *size = reach(emitter, block, argument);

        if (argument->actual->rank > 0 || argument->actual->kind != EXPR_VARIABLE)
            size = emit_temporary(emitter, block, "int64_t", "size", size);
        c_evaluate(after, c_call(arena, "rt_adopt", argument->value, size));
    }
    FOR_EACH (const struct symbol, symbol, callbacks_of(emitter)->written) {
        struct reference storage = reference_held(emitter, holder_of_symbol(emitter, symbol));

        c_evaluate(after, c_call(arena, "rt_adopt", storage.address,
                                 c_multiply(reference_count(emitter, &storage),
                                            reference_element_size(emitter, &storage))));
    }
    FOR_EACH (const struct overlay, common, emitter->host->usage->commons)
        c_evaluate(after,
                   c_call(arena, "rt_adopt", c_name(arena, names_global(emitter, common, "")),
                          c_int(arena, common->size)));
}
