/* gfortran's calling convention: how each dummy argument and result is passed.
 *
 * An array or character result comes first, as if it were a dummy, and its length next. The lengths
 * of character dummies follow the last dummy.
 */
#include "codegen/host/host.h"

enum passing signature_passing(const struct symbol *dummy)
{
    if (has_attribute(dummy, ATTR_PROCEDURE))
        return PASS_PROCEDURE;
    if (is_dynamic(dummy))
        return PASS_HOLDER;
    if (dummy->mapping)
        return PASS_MAPPED;
    if (dummy->rank > 0 && (dummy->shape == SHAPE_ASSUMED || dummy->storage != STORAGE_DUMMY))
        return PASS_DESCRIPTOR;
    return has_attribute(dummy, ATTR_VALUE) ? PASS_VALUE : PASS_ADDRESS;
}

const char *signature_type(struct emitter *emitter, const struct symbol *dummy)
{
    switch (signature_passing(dummy)) {
    case PASS_PROCEDURE:
        return "rt_procedure";
    case PASS_MAPPED:
        return types_holder(emitter, dummy);
    case PASS_HOLDER:
    case PASS_DESCRIPTOR:
        return types_pointer(emitter, types_holder(emitter, dummy));
    case PASS_VALUE:
        return emit_type(emitter, dummy->type);
    default:
        return types_pointer(emitter, emit_type(emitter, dummy->type));
    }
}

bool signature_hides_result(const struct symbol *result, bool is_bind_c)
{
    return result && (result->rank > 0 || (result->type.base == TYPE_CHARACTER && !is_bind_c));
}

const char *signature_result_type(struct emitter *emitter, const struct symbol *result,
                                  bool is_bind_c)
{
    if (!result || signature_hides_result(result, is_bind_c))
        return "void";
    return is_dynamic(result) ? types_holder(emitter, result) : emit_type(emitter, result->type);
}

const char *signature_hidden_type(const struct symbol *dummy, bool is_bind_c)
{
    if (is_bind_c && (dummy->type.base != TYPE_CHARACTER || dummy->type.length))
        return NULL;
    if (dummy->type.base == TYPE_CHARACTER)
        return has_deferred_length(dummy) ? "int64_t *" : "int64_t";
    return has_attribute(dummy, ATTR_VALUE) && has_attribute(dummy, ATTR_OPTIONAL) ? "bool" : NULL;
}

static void add_parameter(struct emitter *emitter, GPtrArray *parameters, const char *type,
                          const struct symbol *dummy, bool is_hidden)
{
    if (!type)
        return;

    struct parameter *parameter = ARENA_NEW(emitter->arena, struct parameter, 1);

    *parameter = (struct parameter){type, dummy, is_hidden};
    g_ptr_array_add(parameters, parameter);
}

GPtrArray *signature_parameters(struct emitter *emitter, const struct procedure *procedure)
{
    GPtrArray *parameters = arena_list(emitter->arena);
    const struct symbol *result = procedure->result;

    if (signature_hides_result(result, procedure->is_bind_c)) {
        add_parameter(emitter, parameters, signature_type(emitter, result), result, false);
        add_parameter(emitter, parameters, signature_hidden_type(result, false), result, true);
    }
    FOR_EACH (const struct symbol, dummy, procedure->dummies)
        add_parameter(emitter, parameters, signature_type(emitter, dummy), dummy, false);
    FOR_EACH (const struct symbol, dummy, procedure->dummies)
        add_parameter(emitter, parameters, signature_hidden_type(dummy, procedure->is_bind_c),
                      dummy, true);
    return parameters;
}
