/* From the call sites and overlays of a program to the pairs of names that may share storage.
 *
 * Two dummies are a pair if some call gives them actuals that may overlap. A dummy and a variable
 * outside the callee are a pair if the callee names the variable and may be given part of it.
 */
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"

static bool add_pair(struct effects *effects, struct symbol *a, struct symbol *b)
{
    struct symbol *ends[] = {a, b};
    bool is_new = false;

    if (a == b)
        return false;
    for (int i = 0; i < 2; i++) {
        GHashTable *set = g_hash_table_lookup(effects->aliases, ends[i]);

        if (!set) {
            set = edit_table(effects->arena);
            g_hash_table_insert(effects->aliases, ends[i], set);
        }
        is_new |= g_hash_table_add(set, ends[1 - i]);
    }
    return is_new;
}

/* One past the last byte of a member of an overlay. */
static int64_t overlay_end(const struct symbol *symbol)
{
    int64_t size = symbol_constant_size(symbol, G_MAXINT32);

    if (size < 0 || !symbol_is_simple(symbol))
        return symbol->overlay->size;
    return symbol->overlay_offset +
           size * symbol->type.kind * (symbol->type.base == TYPE_COMPLEX ? 2 : 1);
}

static bool overlap(const struct symbol *a, const struct symbol *b)
{
    return a->overlay && a->overlay == b->overlay && a->overlay_offset < overlay_end(b) &&
           b->overlay_offset < overlay_end(a);
}

/* Only distributed pointers reach distributed data. A structure's are used through views. */
static bool may_point_to(const struct effects *effects, const struct symbol *pointer,
                         const struct symbol *target)
{
    bool may_come_to_be_mapped = target->storage == STORAGE_DUMMY && target->rank > 0;

    return access_is_indirect(pointer) &&
           (access_is_indirect(target) || target->attributes & ATTR_TARGET) &&
           (!pointer->mapping == !target->mapping || pointer == effects->heap ||
            target == effects->heap || (pointer->mapping && may_come_to_be_mapped));
}

bool symbols_may_alias(const struct effects *effects, const struct symbol *a,
                       const struct symbol *b)
{
    if (a == b || overlap(a, b))
        return true;
    if (may_point_to(effects, a, b) || may_point_to(effects, b, a))
        return true;

    GHashTable *set = g_hash_table_lookup(effects->aliases, a);

    return set && g_hash_table_contains(set, b);
}

bool effects_has_alias(const struct effects *effects, const struct symbol *dummy)
{
    return g_hash_table_contains(effects->aliases, dummy);
}

void alias_visit(const struct effects *effects, const struct symbol *symbol,
                 void (*visit)(struct symbol *alias, void *user), void *user)
{
    GHashTable *set = g_hash_table_lookup(effects->aliases, symbol);

    if (symbol->overlay)
        FOR_EACH (struct symbol, other, symbol->overlay->symbols)
            if (other != symbol && overlap(symbol, other))
                visit(other, user);
    if (!set)
        return;

    GHashTableIter iter;
    void *alias = NULL;

    g_hash_table_iter_init(&iter, set);
    while (g_hash_table_iter_next(&iter, &alias, NULL))
        visit(alias, user);
}

static void add_to_list(struct symbol *symbol, void *list)
{
    g_ptr_array_add(list, symbol);
}

/* The variable that is passed by reference at "position", or NULL. */
static struct symbol *passed(const struct expr *call, const struct procedure *callee, int position)
{
    if ((guint)position > callee->dummies->len || !call->args[position])
        return NULL;

    const struct symbol *dummy = callee->dummies->pdata[position - 1];

    return !dummy || (dummy->attributes & ATTR_VALUE) ? NULL : expr_base(call->args[position]);
}

static bool associate(struct effects *effects, const struct expr *call,
                      const struct call_node *node)
{
    const struct procedure *callee = node->procedure;
    bool changed = false;

    for (int i = 1; i < call->n_args; i++) {
        struct symbol *actual = passed(call, callee, i);

        if (!actual)
            continue;

        struct symbol *dummy = callee->dummies->pdata[i - 1];
        g_autoptr(GPtrArray) names = g_ptr_array_new();

        g_ptr_array_add(names, actual);
        if (access_is_indirect(actual) || (actual->attributes & ATTR_TARGET))
            g_ptr_array_add(names, effects->heap);
        alias_visit(effects, actual, add_to_list, names);
        FOR_EACH (struct symbol, name, names)
            if (access_of_outer(effects, node, name))
                changed |= add_pair(effects, dummy, name);
        for (int j = 1; j < i; j++)
            if (passed(call, callee, j) &&
                symbols_may_alias(effects, actual, passed(call, callee, j)))
                changed |= add_pair(effects, dummy, callee->dummies->pdata[j - 1]);
    }
    return changed;
}

static bool associate_site(struct effects *effects, const struct call_site *site)
{
    if (site->callee->procedure)
        return associate(effects, site->call, site->callee);
    if (call_callee(site->call))
        return false;

    bool changed = false;

    FOR_EACH (const struct call_node, node, site->callee->callees)
        if (node->is_address_taken)
            changed |= associate(effects, site->call, node);
    return changed;
}

void alias_analyse(struct effects *effects)
{
    const GPtrArray *order = effects->graph->order;

    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = order->len; i-- > 0;) {
            const struct call_node *node = order->pdata[i];

            FOR_EACH (const struct call_site, site, node->calls)
                changed |= associate_site(effects, site);
        }
    }
}
