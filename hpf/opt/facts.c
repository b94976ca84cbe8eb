/* Sets of equations, kept sorted by the hash of their keys and bounded in size. */
#include "hpf/opt/facts.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

enum { MAX_FACTS = 512 };

static uint64_t symbol_bit(const struct symbol *symbol)
{
    return UINT64_C(1) << ((unsigned)symbol->id % 64);
}

static bool is_shape_inquiry(const struct expr *expr)
{
    return expr_is_intrinsic(expr, INTRINSIC_LBOUND) || expr_is_intrinsic(expr, INTRINSIC_UBOUND) ||
           expr_is_intrinsic(expr, INTRINSIC_ALLOCATED);
}

static bool is_fixed_designator(const struct expr *expr)
{
    for (; expr->kind == EXPR_INDEX || expr->kind == EXPR_COMPONENT; expr = expr->args[0])
        for (int i = 1; i < expr->n_args; i++)
            if (expr->args[i]->kind != EXPR_INTEGER)
                return false;
    return expr->kind == EXPR_VARIABLE;
}

bool fact_is_key(const struct expr *expr)
{
    if (is_shape_inquiry(expr))
        return expr->args[0]->kind == EXPR_VARIABLE && !access_is_indirect(expr->args[0]->symbol);
    if (expr->rank > 0 || !is_fixed_designator(expr))
        return false;

    const struct symbol *base = expr_base(expr);

    if (base->mapping || access_is_indirect(base) ||
        (base->attributes & (ATTR_TARGET | ATTR_VOLATILE | ATTR_PROCEDURE)))
        return false;
    return expr->kind == EXPR_VARIABLE
               ? symbol_is_simple(base) && !(base->attributes & ATTR_ALLOCATABLE)
               : expr->type.base == TYPE_INTEGER;
}

/* ---- Changes ---- */

void changes_reset(struct changes *changes)
{
    g_hash_table_remove_all(changes->modes);
    changes->mask = 0;
    changes->only = NULL;
}

static void add_change(struct changes *changes, struct symbol *symbol, unsigned mode)
{
    mode |= GPOINTER_TO_UINT(g_hash_table_lookup(changes->modes, symbol));
    g_hash_table_insert(changes->modes, symbol, GUINT_TO_POINTER(mode));
    changes->mask |= symbol_bit(symbol);
}

struct change {
    struct changes *changes;
    unsigned mode;
};

static void add_alias(struct symbol *alias, void *user)
{
    const struct change *change = user;

    add_change(change->changes, alias, change->mode);
}

void changes_note(struct symbol *symbol, const struct expr *reference, unsigned mode, void *user)
{
    struct changes *changes = user;

    if (!(mode & ACCESS_WRITE))
        return;

    bool is_one_integer = changes->mask == 0 && (mode & ACCESS_EXACT) && reference &&
                          reference->kind != EXPR_VARIABLE && fact_is_key(reference);

    changes->only = is_one_integer ? reference : NULL;
    add_change(changes, symbol, mode);
    alias_visit(changes->effects, symbol, add_alias, &(struct change){changes, mode});
}

bool changes_affect(const struct changes *changes, const struct expr *expr)
{
    if (!expr)
        return false;
    if (is_shape_inquiry(expr))
        return GPOINTER_TO_UINT(g_hash_table_lookup(changes->modes, expr_base(expr->args[0]))) &
               ACCESS_RESHAPE;
    if (expr->kind == EXPR_VARIABLE)
        return g_hash_table_contains(changes->modes, expr->symbol);
    if (changes->only && expr_base(expr) == expr_base(changes->only) && fact_is_key(expr))
        return expr_equal(expr, changes->only);
    for (int i = 0; i < expr->n_args; i++)
        if (changes_affect(changes, expr->args[i]))
            return true;
    return false;
}

/* ---- Sets ---- */

GPtrArray *facts_copy(const GPtrArray *facts)
{
    return facts ? g_ptr_array_copy((GPtrArray *)facts, NULL, NULL) : NULL;
}

void facts_free(void *facts)
{
    if (facts)
        g_ptr_array_unref(facts);
}

static const struct fact *fact_at(const GPtrArray *facts, guint position)
{
    return position < facts->len ? facts->pdata[position] : NULL;
}

/* The position of the first fact whose hash is not less than "hash". */
static guint position_of(const GPtrArray *facts, guint hash)
{
    guint low = 0;

    for (guint high = facts->len; low < high;) {
        guint middle = (low + high) / 2;

        if (fact_at(facts, middle)->hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct fact *facts_find(const GPtrArray *facts, const struct expr *key)
{
    guint hash = expr_hash(key);

    for (guint i = position_of(facts, hash); i < facts->len && fact_at(facts, i)->hash == hash; i++)
        if (expr_equal(fact_at(facts, i)->key, key))
            return fact_at(facts, i);
    return NULL;
}

static bool add_to_mask(const struct expr *expr, void *mask)
{
    if (expr->kind == EXPR_VARIABLE)
        *(uint64_t *)mask |= symbol_bit(expr->symbol);
    return true;
}

static struct fact *fact_new(struct arena *arena, const struct expr *key, const struct expr *value,
                             int depth)
{
    struct fact *fact = ARENA_NEW(arena, struct fact, 1);

    *fact = (struct fact){key, value, depth, expr_hash(key), 0};
    expr_walk(key, add_to_mask, &fact->mask);
    expr_walk(value, add_to_mask, &fact->mask);
    return fact;
}

/* Close the gaps that NULLs leave. */
static void compact(GPtrArray *facts)
{
    guint count = 0;

    for (guint i = 0; i < facts->len; i++)
        if (facts->pdata[i])
            facts->pdata[count++] = facts->pdata[i];
    g_ptr_array_set_size(facts, (gint)count);
}

/* Drop all but the integers that last beyond a procedure, or that are temporaries. */
static void make_room(GPtrArray *facts)
{
    FOR_EACH (const struct fact, fact, facts) {
        const struct symbol *base = expr_base(fact->key);

        if (base && (fact->key->type.base != TYPE_INTEGER || fact->key->kind != EXPR_VARIABLE ||
                     (base->storage != STORAGE_STATIC && !(base->attributes & ATTR_TEMPORARY))))
            facts->pdata[fact_index] = NULL;
    }
    compact(facts);
    if (facts->len > MAX_FACTS * 3 / 4)
        g_ptr_array_set_size(facts, MAX_FACTS * 3 / 4);
}

void facts_add(struct arena *arena, GPtrArray *facts, const struct expr *key,
               const struct expr *value, int depth)
{
    if (facts->len >= MAX_FACTS)
        make_room(facts);

    struct fact *fact = fact_new(arena, key, value, depth);

    if (!facts_find(facts, key))
        g_ptr_array_insert(facts, (gint)position_of(facts, fact->hash), fact);
}

/* ---- Forgetting ---- */

static const struct expr *replace_key(const struct expr *expr, void *user)
{
    const struct expr *const *pair = user;

    return expr_equal(expr, pair[0]) ? pair[1] : NULL;
}

/* The "v" of a fact "x = v + c" between integers, of which only "v" changes; or NULL. */
static const struct expr *lost_operand(const struct fact *fact, const struct changes *changes)
{
    const struct expr *operand = fact->value;

    if (!(fact->mask & changes->mask) || fact->key->type.base != TYPE_INTEGER)
        return NULL;
    if (operand->kind == EXPR_OPERATOR && (operand->op == OP_ADD || operand->op == OP_SUBTRACT) &&
        operand->args[1]->kind == EXPR_INTEGER)
        operand = operand->args[0];
    return fact_is_key(operand) && changes_affect(changes, operand) &&
                   !changes_affect(changes, fact->key)
               ? operand
               : NULL;
}

/* Long-lived variables are the best heirs, and among them the plain copies. */
static int heir_merit(const struct fact *fact)
{
    const struct symbol *base = expr_base(fact->key);

    return 1 + (base ? 4 + 2 * (base->storage == STORAGE_STATIC) : 0) + fact_is_key(fact->value);
}

static bool replace_one(struct arena *arena, GPtrArray *facts, const struct changes *changes)
{
    const struct fact *heir = NULL;

    FOR_EACH (const struct fact, fact, facts)
        if (lost_operand(fact, changes) && (!heir || heir_merit(fact) > heir_merit(heir)))
            heir = fact;
    if (!heir)
        return false;

    const struct expr *lost = lost_operand(heir, changes);
    const struct expr *offset = expr_binary(arena, OP_SUBTRACT, heir->value, lost);
    const struct expr *pair[] = {lost, expr_binary(arena, OP_SUBTRACT, heir->key, offset)};

    g_ptr_array_remove(facts, (void *)heir);
    FOR_EACH (const struct fact, fact, facts) {
        const struct expr *value = fact->mask & changes->mask
                                       ? expr_rewrite(arena, fact->value, replace_key, pair)
                                       : fact->value;

        if (value != fact->value)
            facts->pdata[fact_index] = fact_new(arena, fact->key, value, fact->depth);
    }
    return true;
}

void facts_forget(struct arena *arena, GPtrArray *facts, const struct changes *changes)
{
    if (!facts || !changes->mask)
        return;
    while (replace_one(arena, facts, changes))
        continue;
    FOR_EACH (const struct fact, fact, facts)
        if ((fact->mask & changes->mask) &&
            (changes_affect(changes, fact->key) || changes_affect(changes, fact->value)))
            facts->pdata[fact_index] = NULL;
    compact(facts);
}

static bool note_unless_static(const struct expr *expr, void *changes)
{
    if (expr->kind == EXPR_VARIABLE && expr->symbol->storage != STORAGE_STATIC)
        add_change(changes, expr->symbol, ACCESS_WRITE | ACCESS_RESHAPE);
    return true;
}

void facts_keep_static(struct arena *arena, GPtrArray *facts, struct changes *scratch)
{
    changes_reset(scratch);
    FOR_EACH (const struct fact, fact, facts) {
        expr_walk(fact->key, note_unless_static, scratch);
        expr_walk(fact->value, note_unless_static, scratch);
    }
    facts_forget(arena, facts, scratch);
}

GPtrArray *facts_meet(GPtrArray *a, GPtrArray *b)
{
    if (!a || !b)
        return a ? a : b;
    FOR_EACH (const struct fact, fact, a) {
        const struct fact *other = fact_at(b, fact_index);

        if (other != fact)
            other = facts_find(b, fact->key);
        if (!other || other->depth != fact->depth || !expr_equal(other->value, fact->value))
            a->pdata[fact_index] = NULL;
    }
    compact(a);
    facts_free(b);
    return a;
}
