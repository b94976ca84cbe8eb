/* From an actual argument to the C value that passes it, and the hidden one that goes with it. */
#include "codegen/host/host.h"
#include "codegen/host/usage.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"

struct symbol *argument_new_like(struct emitter *emitter, struct c_block *block,
                                 const struct symbol *model, struct type type)
{
    struct symbol *symbol = symbol_new(emitter->program, model->name, type);

    symbol->attributes |= model->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE);
    symbol->rank = model->rank;
    symbol->shape = SHAPE_DEFERRED;
    symbol->mapping = model->mapping;
    emit_local(emitter, block, symbol);
    return symbol;
}

const struct symbol *argument_implied_dummy(struct emitter *emitter, const struct expr *actual)
{
    struct symbol *dummy = ARENA_NEW(emitter->arena, struct symbol, 1);
    const struct symbol *result = actual->kind == EXPR_PROCEDURE ? actual->procedure->result : NULL;

    *dummy = (struct symbol){.name = "argument",
                             .type = result ? result->type : actual->type,
                             .storage = STORAGE_DUMMY,
                             .shape = SHAPE_ASSUMED_SIZE,
                             .rank = 1};
    if (argument_is_procedure(actual))
        dummy->attributes = ATTR_PROCEDURE;
    return dummy;
}

bool argument_is_procedure(const struct expr *actual)
{
    return actual->kind == EXPR_PROCEDURE ||
           ((actual->kind == EXPR_VARIABLE || actual->kind == EXPR_COMPONENT) &&
            has_attribute(actual->symbol, ATTR_PROCEDURE));
}

static bool is_whole(const struct expr *expr, unsigned attributes)
{
    return (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_COMPONENT) &&
           has_attribute(expr->symbol, attributes);
}

/* Where an actual for an optional dummy lies. If it is absent or empty, its address is NULL. */
static struct reference optional_reference(struct emitter *emitter, struct c_block *block,
                                           const struct expr *actual, struct c_block *after)
{
    struct arena *arena = emitter->arena;

    if (actual->kind != EXPR_VARIABLE || !has_attribute(actual->symbol, ATTR_OPTIONAL) ||
        !(is_dynamic(actual->symbol) || has_attribute(actual->symbol, ATTR_VALUE)))
        return reference_of(emitter, block, actual, after);

    const struct c_expr *is_present = inquiry_is_present(emitter, actual->symbol);
    struct holder holder = holder_of_symbol(emitter, actual->symbol);
    struct reference reference;

    if (is_dynamic(actual->symbol)) {
        const char *type = types_holder(emitter, actual->symbol);

        holder.object =
            emit_temporary(emitter, block, type, "held",
                           c_conditional(is_present, holder.object, c_braces(arena, type)));
        return reference_held(emitter, holder);
    }
    reference = reference_held(emitter, holder);
    reference.address = c_conditional(is_present, reference.address, names_null(emitter));
    return reference;
}

static void pass_storage(struct emitter *emitter, struct c_block *block, struct argument *argument,
                         struct c_block *after)
{
    const struct expr *actual = argument->actual;
    struct c_block *outer = after ? c_block_new(emitter->arena) : NULL;
    bool may_be_absent = has_attribute(argument->dummy, ATTR_OPTIONAL) &&
                         is_whole(actual, ATTR_OPTIONAL | ATTR_POINTER | ATTR_ALLOCATABLE);
    struct reference storage =
        (may_be_absent ? optional_reference : reference_of)(emitter, block, actual, outer);

    argument->hidden = storage.length;
    if (argument->passing == PASS_ADDRESS) {
        argument->value = array_pack(emitter, block, &storage, after);
        argument->type = types_pointer(emitter, emit_type(emitter, actual->type));
    } else if (argument->passing == PASS_VALUE) {
        const struct c_expr *value = c_deref(storage.address);

        argument->hidden =
            storage.length ? storage.length : c_binary(C_NE, storage.address, names_null(emitter));
        argument->value = may_be_absent ? c_conditional(storage.address, value,
                                                        c_braces(emitter->arena, argument->type))
                                        : value;
    } else if (storage.rank != argument->dummy->rank) {
        argument->value = host_refuse(emitter, "an actual argument of another rank than its "
                                               "assumed-shape dummy");
    } else {
        argument->value = array_describe(emitter, block, &storage,
                                         has_attribute(argument->dummy, ATTR_CONTIGUOUS), after);
        if (may_be_absent)
            argument->value = c_conditional(storage.address, argument->value, names_null(emitter));
    }
    if (after)
        c_append(after, outer);
}

/* NULL(), or a target for a pointer of INTENT(IN), is passed in a new holder. */
static void pass_holder(struct emitter *emitter, struct c_block *block, struct argument *argument)
{
    const struct symbol *dummy = argument->dummy;
    const struct expr *actual = argument->actual;

    if (!is_whole(actual, dummy->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))) {
        struct type type = dummy->type;

        type.length = NULL;
        actual = expr_variable(emitter->arena, argument_new_like(emitter, block, dummy, type));
        assign_pointer(emitter, block, actual, argument->actual);
    }

    struct holder holder = holder_of(emitter, block, actual);

    if (!holder.symbol->mapping != !dummy->mapping)
        host_refuse(emitter, "passing an allocatable array to a dummy that is mapped differently");
    argument->value = c_address(holder.object);
    argument->type = types_pointer(emitter, types_holder(emitter, holder.symbol));
    if (has_deferred_length(dummy) && holder.length)
        argument->hidden = c_address(holder.length);
    else if (dummy->type.base == TYPE_CHARACTER)
        argument->hidden = reference_held(emitter, holder).length;
}

static void pass_mapped(struct emitter *emitter, struct c_block *block, struct argument *argument)
{
    const struct expr *actual = argument->actual;

    if (actual->kind != EXPR_VARIABLE || !actual->symbol->mapping) {
        argument->value = host_refuse(emitter, "this actual argument for a distributed dummy");
        return;
    }
    argument->value = emit_mapped(emitter, actual->symbol);
    if (actual->type.base == TYPE_CHARACTER)
        argument->hidden = emit_length(emitter, block, actual);
}

const struct c_expr *argument_give_away(struct emitter *emitter, struct c_block *block,
                                        const struct expr *procedure)
{
    if (procedure->kind == EXPR_PROCEDURE && !procedure->procedure->body &&
        !procedure->procedure->is_pure)
        diag_warning(emitter->program->diags, WARN_GENERAL, emitter->stmt->span,
                     "'%s' runs on every rank, because it is passed as an argument or pointed to",
                     procedure->procedure->name);
    if (procedure->kind == EXPR_PROCEDURE && emitter->program->options->is_for_clang &&
        usage_is_nested(emitter->host->usage, procedure->procedure) &&
        procedure->procedure->host->is_recursive)
        host_refuse(emitter, "passing an internal procedure of a recursive one, under clang");
    return call_procedure_pointer(emitter, block, procedure);
}

static void pass_procedure(struct emitter *emitter, struct c_block *block,
                           struct argument *argument)
{
    const struct expr *actual = argument->actual;
    const struct symbol *result =
        actual->kind == EXPR_PROCEDURE ? actual->procedure->result : actual->symbol;
    const struct expr *length = result ? result->type.length : NULL;

    argument->type = "rt_procedure";
    argument->value = argument_give_away(emitter, block, actual);
    if (length && length->kind == EXPR_INTEGER)
        argument->hidden = c_int(emitter->arena, length->integer);
    else if (actual->kind == EXPR_VARIABLE)
        argument->hidden = g_hash_table_lookup(emitter->host->lengths, actual->symbol);
}

void argument_pass(struct emitter *emitter, struct c_block *block, struct argument *argument,
                   struct c_block *after)
{
    const struct expr *actual = argument->actual;

    argument->passing = signature_passing(argument->dummy);
    argument->type = signature_type(emitter, argument->dummy);
    if (actual && argument->passing != PASS_HOLDER && expr_is_intrinsic(actual, INTRINSIC_NULL))
        actual = argument->actual = NULL;
    if (!actual) {
        argument->value = argument->passing == PASS_VALUE ? c_braces(emitter->arena, argument->type)
                                                          : names_null(emitter);
    } else if (argument_is_procedure(actual)) {
        pass_procedure(emitter, block, argument);
    } else if (argument->passing == PASS_HOLDER) {
        pass_holder(emitter, block, argument);
    } else if (argument->passing == PASS_MAPPED) {
        pass_mapped(emitter, block, argument);
    } else if (argument->passing == PASS_VALUE && !is_designator(actual) &&
               actual->type.base != TYPE_CHARACTER) {
        argument->value = emit_expr(emitter, block, actual);
        argument->hidden = c_int(emitter->arena, 1);
    } else {
        if (argument->passing == PASS_PROCEDURE)
            argument->passing = PASS_ADDRESS;
        pass_storage(emitter, block, argument, argument->is_written ? after : NULL);
    }
    if (!argument->hidden)
        argument->hidden = c_int(emitter->arena, 0);
}
