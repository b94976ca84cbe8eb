/* What the scopes of a translated program can tell about its symbols. */
#include "hpf/front.h"
#include "hpf/sema/mapping.h"

bool front_has_directive(const struct sema *sema, const struct symbol *symbol)
{
    const struct entity *entity = g_hash_table_lookup(sema->entities, symbol);

    return entity && entity->map;
}

bool front_sees(const struct sema *sema, const struct symbol *from, const struct symbol *target)
{
    const struct entity *entity = g_hash_table_lookup(sema->entities, from);
    const struct entity *found = entity ? scope_find(entity->scope, target->name) : NULL;

    return found && found->symbol == target &&
           (from->span.file == target->span.file ||
            from->span.file == entity->scope->stmt->span.file);
}
