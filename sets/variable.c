/* The part that each variable plays in a nest. */
#include "sets/variable.h"

#include "hpf/ir/walk.h"
#include "sets/cover.h"
#include "sets/reduction.h"
#include "sets/selection.h"

/* Constant subscripts of scratch arrays are told apart by hashing into this many bits each. */
enum { SUBSCRIPT_BITS = 8 };

struct classifier {
    struct nest *nest;
    struct arena *arena;
    struct coverage *coverage;
};

int64_t component_of(const struct symbol *symbol, unsigned axes, const struct expr *ref)
{
    int64_t component = 0;

    for (int a = symbol->rank - 1; a >= 0; a--) {
        if (!(axes >> a & 1))
            continue;
        if (ref->kind != EXPR_INDEX || ref->args[a + 1]->kind != EXPR_INTEGER)
            return -1;

        const int64_t subscript = ref->args[a + 1]->integer;

        if (!symbol->mapping) {
            component = component << SUBSCRIPT_BITS | (subscript & ((1 << SUBSCRIPT_BITS) - 1));
            continue;
        }

        const int64_t lower = symbol->lower[a]->integer, upper = symbol->upper[a]->integer;

        if (subscript < lower || subscript > upper)
            return -1;
        component = component * (upper - lower + 1) + subscript - lower;
    }
    return component;
}

int64_t access_component(const struct access *access)
{
    return component_of(access->symbol, access->variable->component_axes, access->ref);
}

static unsigned constant_axes(const struct access *access)
{
    unsigned axes = 0;

    for (int a = 1; a < access->ref->n_args; a++) {
        const struct expr *subscript = access->ref->args[a];

        if (subscript->kind == EXPR_INTEGER && ABS(subscript->integer) < 1 << (SUBSCRIPT_BITS - 1))
            axes |= 1U << (a - 1);
    }
    return axes;
}

struct variable *variable_new(struct arena *arena, GPtrArray *accesses)
{
    struct variable *variable = ARENA_NEW(arena, struct variable, 1);

    variable->accesses = accesses;
    variable->component_axes = ~0U;
    FOR_EACH (struct access, access, accesses) {
        access->variable = variable;
        variable->symbol = access->symbol;
        variable->is_written = variable->is_written || access->is_write;
        variable->is_opaque = variable->is_opaque || access->is_opaque;
        variable->component_axes &= access->symbol->mapping
                                        ? access->symbol->mapping->component_axes
                                        : constant_axes(access);
    }
    return variable;
}

static void add(struct nest *nest, struct variable *variable, enum role role)
{
    variable->role = role;
    variable->id = (int)nest->variables->len;
    g_ptr_array_add(nest->variables, variable);
}

/* ---- Private variables ---- */

/* The outermost loop strictly inside "outer" that holds "scope", or NULL. */
static struct scope *loop_below(const struct scope *outer, struct scope *scope)
{
    struct scope *loop = NULL;

    for (; scope != outer; scope = scope->parent)
        if (scope->kind == SCOPE_DO)
            loop = scope;
    return loop;
}

static bool privatise(struct classifier *c, GPtrArray *accesses, struct scope *level,
                      GPtrArray *found);

/* Make each loop just inside "level" privatise its own accesses, if all lie in such loops. */
static bool privatise_inner(struct classifier *c, const GPtrArray *accesses, struct scope *level,
                            GPtrArray *found)
{
    const guint n_found = found->len;
    GPtrArray *run = arena_list(c->arena);

    FOR_EACH (struct access, access, accesses) {
        const struct access *next =
            access_index + 1 < accesses->len ? accesses->pdata[access_index + 1] : NULL;
        struct scope *loop = loop_below(level, access->scope);

        g_ptr_array_add(run, access);
        if (loop && next && scope_contains(loop, next->scope))
            continue;
        if (!loop || !privatise(c, run, loop, found)) {
            g_ptr_array_set_size(found, (int)n_found);
            return false;
        }
        run = arena_list(c->arena);
    }
    return true;
}

/* A temporary array of a block in the nest has no value from before, whatever its masks are. */
static bool starts_undefined(const struct nest *nest, const struct symbol *symbol)
{
    return symbol->rank > 0 && (symbol->attributes & ATTR_TEMPORARY) && !symbol->initial &&
           g_ptr_array_find(nest->locals, symbol, NULL);
}

/* Add to "found" variables for "accesses", private to the deepest loops from "level" inwards. */
static bool privatise(struct classifier *c, GPtrArray *accesses, struct scope *level,
                      GPtrArray *found)
{
    if (privatise_inner(c, accesses, level, found))
        return true;

    struct variable *variable = variable_new(c->arena, accesses);

    variable->level = level;
    if (!(level == c->nest->root && starts_undefined(c->nest, variable->symbol)) &&
        !cover_all_reads(c->coverage, variable))
        return false;
    g_ptr_array_add(found, variable);
    return true;
}

/* Whether an array is dead depends on the other nests that use it, so here it is presumed. */
static bool is_dead_afterwards(struct nest *nest, const struct variable *variable)
{
    struct symbol *symbol = variable->symbol;
    bool is_new = true;

    FOR_EACH (const struct access, access, variable->accesses)
        is_new = is_new && cover_is_new_around(access->scope, symbol);
    if (is_new || g_ptr_array_find(nest->locals, symbol, NULL))
        return true;
    if (symbol->rank == 0)
        return !liveness_after(nest->liveness, nest->original, symbol);
    if (g_hash_table_contains(nest->live_arrays, symbol))
        return false;
    g_ptr_array_add(nest->presumed_dead, symbol);
    return true;
}

static bool is_only_assigned(const struct variable *variable)
{
    FOR_EACH (const struct access, access, variable->accesses)
        if (access->is_write && access->is_opaque)
            return false;
    return true;
}

/* Ranks tell one another the bytes that they have changed, so addresses must not be among them. */
static bool holds_no_address(const struct symbol *symbol)
{
    FOR_EACH (const struct symbol, component,
              symbol->type.derived ? symbol->type.derived->components : NULL)
        if (component->type.derived || (component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE)))
            return false;
    return true;
}

static bool can_be_merged(const struct nest *nest, const struct symbol *symbol)
{
    return holds_no_address(symbol) && symbol->rank > 0 && !(symbol->attributes & ATTR_OPTIONAL) &&
           !g_ptr_array_find(nest->locals, symbol, NULL);
}

static bool can_be_carried(const struct symbol *symbol)
{
    return holds_no_address(symbol) && !(symbol->attributes & (ATTR_OPTIONAL | ATTR_POINTER)) &&
           symbol->shape != SHAPE_ASSUMED && symbol->shape != SHAPE_ASSUMED_SIZE;
}

static bool spans_iterations(const GPtrArray *variables)
{
    FOR_EACH (const struct variable, variable, variables)
        if (!variable->level->parent)
            return true;
    return false;
}

static bool is_left_to_last_iteration(struct nest *nest, const struct variable *whole,
                                      const GPtrArray *parts)
{
    if (whole->symbol->rank == 0 || nest->is_serial || nest->original->kind != STMT_DO ||
        !expr_is_integer(nest->original->exprs[3], 1) || spans_iterations(parts) ||
        !cover_last_iteration_writes_all(nest, whole))
        return false;
    nest->needs_peeling = !nest->is_peeled;
    return true;
}

static bool classify_written(struct classifier *c, GPtrArray *accesses)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    struct nest *nest = c->nest;
    const struct variable *whole = variable_new(c->arena, accesses);
    struct symbol *symbol = whole->symbol;
    const bool is_private = privatise(c, accesses, nest->root, found);

    if (is_private && !(nest->is_serial && spans_iterations(found)) &&
        (is_dead_afterwards(nest, whole) || is_left_to_last_iteration(nest, whole, found))) {
        FOR_EACH (struct variable, variable, found)
            add(nest, variable, ROLE_PRIVATE);
        return true;
    }
    if (nest->is_serial ? can_be_carried(symbol) : can_be_merged(nest, symbol)) {
        add(nest, variable_new(c->arena, accesses), nest->is_serial ? ROLE_CARRIED : ROLE_MERGED);
        return true;
    }
    if (!is_private)
        return nest_refuse(nest,
                           "'%s' is not distributed, and its value is carried from one "
                           "iteration to another or from before the loop",
                           symbol->name);
    nest_refuse(nest, "'%s' is not distributed, and is set here and used later", symbol->name);
    if (symbol->rank > 0 || !is_only_assigned(whole))
        return false;
    g_ptr_array_add(nest->outputs, symbol);
    return true;
}

/* ---- The rest ---- */

static bool is_only_an_index(const struct variable *variable)
{
    FOR_EACH (const struct access, access, variable->accesses)
        if (!access->is_write || access->stmt->kind != STMT_DO)
            return false;
    return true;
}

static bool classify_index(struct nest *nest, struct variable *variable)
{
    add(nest, variable, ROLE_INDEX);
    if (g_ptr_array_find(nest->locals, variable->symbol, NULL) ||
        !liveness_after(nest->liveness, nest->original, variable->symbol))
        return true;
    FOR_EACH (struct scope, scope, nest->scopes) {
        if (scope->kind != SCOPE_DO || scope->stmt->exprs[0]->symbol != variable->symbol)
            continue;
        for (const struct scope *around = scope; around; around = around->parent)
            if (!around->is_affine)
                return nest_refuse(nest, "the last value of '%s' is used later",
                                   variable->symbol->name);
        g_ptr_array_add(nest->live_loops, scope);
    }
    return true;
}

static bool classify(struct classifier *c, GPtrArray *accesses)
{
    struct variable *variable = variable_new(c->arena, accesses);

    variable->selection = selection_of(c->nest, variable->symbol);
    if (variable->symbol->mapping)
        add(c->nest, variable, ROLE_MAPPED);
    else if (!variable->is_written)
        add(c->nest, variable, ROLE_SHARED);
    else if (is_only_an_index(variable))
        return classify_index(c->nest, variable);
    else if (!c->nest->is_serial && (variable->selection || reduction_recognise(variable)))
        add(c->nest, variable, ROLE_REDUCTION);
    else
        return classify_written(c, accesses);
    return variable->role != ROLE_REDUCTION || variable->selection ||
           reduction_may_reorder(c->nest, variable, variable->symbol->type);
}

bool symbol_has_other_names(const struct symbol *symbol)
{
    return symbol->overlay || symbol->storage == STORAGE_DUMMY ||
           (symbol->attributes & (ATTR_POINTER | ATTR_TARGET));
}

bool variables_are_visible(struct nest *nest, const GPtrArray *symbols)
{
    FOR_EACH (const struct symbol, symbol, symbols) {
        if (!symbol_has_other_names(symbol))
            continue;
        FOR_EACH (const struct symbol, other, symbols)
            if (other != symbol &&
                (g_hash_table_contains(nest->varying, symbol) ||
                 g_hash_table_contains(nest->varying, other)) &&
                symbols_may_alias(nest->effects, symbol, other))
                return nest_refuse(nest, "'%s' and '%s' may share storage", symbol->name,
                                   other->name);
    }
    FOR_EACH (const struct stmt, call, nest->calls)
        FOR_EACH (const struct symbol, symbol, symbols)
            if (g_hash_table_contains(nest->varying, symbol) &&
                !(symbol->attributes & ATTR_TEMPORARY) &&
                !expr_mentions(call->exprs[call->n_exprs - 1], symbol) &&
                effects_may_read(nest->effects, call, symbol) &&
                !expr_mentions(call->exprs[0], symbol))
                return nest_refuse(nest, "the call at line %d uses '%s', which the loop sets",
                                   call->span.line, symbol->name);
    return true;
}

bool variables_classify(struct nest *nest)
{
    struct classifier c = {nest, nest->sets->arena, cover_new(nest)};
    g_autoptr(GHashTable) accesses_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();

    FOR_EACH (struct access, access, nest->accesses) {
        if (!g_hash_table_contains(accesses_of, access->symbol)) {
            g_hash_table_insert(accesses_of, access->symbol, arena_list(c.arena));
            g_ptr_array_add(symbols, access->symbol);
        }
        g_ptr_array_add(g_hash_table_lookup(accesses_of, access->symbol), access);
    }
    if (!variables_are_visible(nest, symbols))
        return false;
    FOR_EACH (const struct symbol, symbol, symbols)
        if (!classify(&c, g_hash_table_lookup(accesses_of, symbol)))
            return false;
    return !nest->obstacle;
}
