/* What happens to a dummy argument on entry: a mapped one gets its own lower bounds, and one of
 * INTENT(OUT) loses its allocations. Each waits until the body has
 * assigned the variables in its bounds.
 */
#include "codegen/host/host.h"
#include "hpf/ir/build.h"

struct pending_entry {
    const struct symbol *dummy;
    const struct c_expr *alias; /* of a mapped dummy: the variable that owns its view */
    GPtrArray *unassigned;      /* struct symbol */
};

static bool is_intent_out(const struct symbol *dummy)
{
    return has_attribute(dummy, ATTR_INTENT_OUT) && !has_attribute(dummy, ATTR_INTENT_IN);
}

static bool starts_afresh(const struct emitter *emitter, const struct symbol *dummy)
{
    if (has_attribute(dummy, ATTR_ALLOCATABLE))
        return is_intent_out(dummy) && dummy != emitter->procedure->result;
    return (is_intent_out(dummy) || dummy == emitter->procedure->result) && !is_dynamic(dummy) &&
           types_contain(dummy->type, ATTR_ALLOCATABLE) &&
           (dummy->rank == 0 || dummy->shape != SHAPE_ASSUMED_SIZE);
}

static void make_view(struct emitter *emitter, struct c_block *block,
                      const struct pending_entry *entry)
{
    struct arena *arena = emitter->arena;
    const struct symbol *dummy = entry->dummy;
    const struct c_expr *array = emit_mapped(emitter, dummy);
    struct c_expr *lower = c_braces(arena, "const int64_t[]");

    for (int axis = 0; axis < dummy->rank; axis++)
        c_item(lower, dummy->lower[axis] ? emit_expr(emitter, block, dummy->lower[axis])
                                         : c_int(arena, 1));
    c_assign(block, array,
             c_binary(C_ASSIGN, entry->alias, c_call(arena, "rt_array_alias", array, lower)));
}

static void start_afresh(struct emitter *emitter, struct c_block *block, const struct symbol *dummy)
{
    if (is_dynamic(dummy)) {
        lifetime_release(emitter, block, holder_of_symbol(emitter, dummy));
    } else {
        struct reference storage = reference_of(
            emitter, block, expr_variable(emitter->arena, (struct symbol *)dummy), NULL);

        lifetime_release_parts(emitter, block, &storage);
    }
}

static void enter(struct emitter *emitter, struct c_block *block, const struct pending_entry *entry)
{
    const struct symbol *dummy = entry->dummy;

    if (has_attribute(dummy, ATTR_OPTIONAL))
        block = c_if(block, inquiry_is_present(emitter, dummy))->body;
    if (entry->alias)
        make_view(emitter, block, entry);
    if (starts_afresh(emitter, dummy))
        start_afresh(emitter, block, dummy);
}

static void wait_for(struct pending_entry *entry, const struct expr *bound)
{
    if (bound && bound->kind == EXPR_VARIABLE && bound->symbol->storage == STORAGE_LOCAL &&
        has_attribute(bound->symbol, ATTR_TEMPORARY) &&
        !g_ptr_array_find(entry->unassigned, bound->symbol, NULL))
        g_ptr_array_add(entry->unassigned, bound->symbol);
}

void entry_prepare(struct emitter *emitter, struct c_block *block, const struct symbol *dummy)
{
    bool is_mapped = signature_passing(dummy) == PASS_MAPPED;
    bool is_fresh = starts_afresh(emitter, dummy);

    if (!is_mapped && !is_fresh)
        return;

    struct pending_entry *entry = ARENA_NEW(emitter->arena, struct pending_entry, 1);

    *entry = (struct pending_entry){.dummy = dummy, .unassigned = arena_list(emitter->arena)};
    if (is_mapped) {
        struct c_stmt *alias =
            c_declaration(block, types_holder(emitter, dummy),
                          names_companion(emitter, dummy, "alias"), names_null(emitter));

        alias->attributes = "cleanup(rt_release_array)";
        entry->alias = c_name(emitter->arena, alias->name);
    }
    for (int axis = 0; axis < dummy->rank; axis++) {
        wait_for(entry, dummy->lower[axis]);
        wait_for(entry, is_fresh ? dummy->upper[axis] : NULL);
    }
    if (entry->unassigned->len > 0)
        g_ptr_array_add(emitter->host->pending_entries, entry);
    else
        enter(emitter, block, entry);
}

void entry_note_assignment(struct emitter *emitter, struct c_block *block, struct symbol *variable)
{
    FOR_EACH (struct pending_entry, entry, emitter->host->pending_entries)
        if (g_ptr_array_remove(entry->unassigned, variable) && entry->unassigned->len == 0)
            enter(emitter, block, entry);
}
