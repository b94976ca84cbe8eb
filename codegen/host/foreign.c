/* Procedures that the program does not define.
 *
 * One that may act on the outside runs on rank 0 alone, and all ranks then get what it may have
 * changed. Where that cannot be told, it runs on every rank.
 */
#include "codegen/host/host.h"
#include "codegen/host/usage.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/effects.h"

const struct c_stmt *foreign_prototype(struct emitter *emitter, const struct procedure *procedure,
                                       const char *result_type, const GPtrArray *arguments)
{
    struct c_stmt *prototype = g_hash_table_lookup(emitter->host->prototypes, procedure);

    if (prototype)
        return prototype;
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

/* Why the other ranks could not be given what a call does to "argument", or NULL. */
static const char *obstacle(const struct argument *argument)
{
    const struct expr *actual = argument->actual;

    if (!actual)
        return NULL;
    if (argument->passing == PASS_PROCEDURE)
        return "is passed a procedure";
    if (argument->passing == PASS_HOLDER ||
        types_contain(actual->type, ATTR_POINTER | ATTR_ALLOCATABLE))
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
    const char *reason = NULL;

    if (!callee || callee->body || emitter->region_depth > 0 ||
        !(effects_of_procedure(emitter->host->effects, callee) & EFFECT_IMPURE))
        return false;
    if (callee->result && (is_dynamic(callee->result) ||
                           types_contain(callee->result->type, ATTR_POINTER | ATTR_ALLOCATABLE)))
        reason = "returns a pointer or an allocatable";
    FOR_EACH (const struct argument, argument, arguments)
        reason = reason ? reason : obstacle(argument);
    if (reason)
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
        c_call(emitter->arena, "rt_is_contiguous", c_address(array_descriptor(emitter, &whole))),
        rest, size);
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
    FOR_EACH (const struct overlay, common, emitter->host->usage->commons)
        c_evaluate(after,
                   c_call(arena, "rt_adopt", c_name(arena, names_global(emitter, common, "")),
                          c_int(arena, common->size)));
}
