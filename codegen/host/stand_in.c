/* Giving a thread its own copy of a replicated variable, under a name of its own. */
#include "codegen/host/host.h"

const struct effects *emit_effects(const struct emitter *emitter)
{
    return emitter->host->effects;
}

bool emit_can_stand_in(const struct symbol *symbol)
{
    if (has_attribute(symbol, ATTR_POINTER | ATTR_OPTIONAL | ATTR_VOLATILE) ||
        types_contain(symbol->type, ATTR_ALLOCATABLE) || has_deferred_length(symbol))
        return false;
    if (symbol->rank == 0)
        return !is_dynamic(symbol);
    return symbol->shape == SHAPE_EXPLICIT || symbol->shape == SHAPE_DEFERRED;
}

void emit_stand_in(struct emitter *emitter, struct c_block *block, const struct symbol *symbol,
                   const struct c_expr *object)
{
    if (is_dynamic(symbol)) {
        const struct c_expr *descriptor =
            emit_temporary(emitter, block, types_holder(emitter, symbol), symbol->name,
                           holder_of_symbol(emitter, symbol).object);

        c_assign(block, c_member(descriptor, "data"), object);
        object = descriptor;
    }
    g_hash_table_insert(emitter->host->stand_ins, (void *)symbol, (void *)object);
    g_hash_table_remove(emitter->host->references, symbol);
}

void emit_end_stand_in(struct emitter *emitter, const struct symbol *symbol)
{
    g_hash_table_remove(emitter->host->stand_ins, symbol);
    g_hash_table_remove(emitter->host->references, symbol);
}
