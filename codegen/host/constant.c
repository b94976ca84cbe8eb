/* Constants of the IR, and the default values of derived types, as C initialisers. */
#include "codegen/host/host.h"
#include "hpf/ir/walk.h"

#include <math.h>

/* Equal neighbours share one range from this many on. */
enum { SHORTEST_RUN = 8 };

bool constant_is_zero(const struct expr *value)
{
    switch (value->kind) {
    case EXPR_INTEGER:
    case EXPR_LOGICAL:
        return value->integer == 0;
    case EXPR_REAL:
        return value->real == 0 && !signbit(value->real);
    case EXPR_COMPLEX:
        return constant_is_zero(value->args[0]) && constant_is_zero(value->args[1]);
    default:
        return false;
    }
}

/* "value" is an EXPR_STRUCTURE, or NULL for the default. */
static const struct c_expr *structure(struct emitter *emitter, struct type type,
                                      const struct expr *value)
{
    struct c_expr *braces = c_braces(emitter->arena, NULL);

    FOR_EACH (const struct symbol, component, type.derived->components) {
        const struct expr *given = value ? value->args[component_index] : NULL;
        const struct c_expr *member =
            constant_initialiser(emitter, component, given ? given : component->initial);

        if (member)
            c_field(braces, names_legal(emitter->arena, component->name), member);
    }
    return braces->n_args > 0 ? braces : NULL;
}

/* One element that is no character, or NULL if it is zero. */
static const struct c_expr *element(struct emitter *emitter, struct type type,
                                    const struct expr *value)
{
    if (type.base == TYPE_DERIVED)
        return structure(emitter, type, value);
    if (!value || constant_is_zero(value))
        return NULL;
    return emit_expr(emitter, c_block_new(emitter->arena), value);
}

static const struct c_expr *characters(struct emitter *emitter, int64_t length,
                                       const struct expr *const *items, int n_items, int64_t count)
{
    size_t size = (size_t)MAX(length, 0);
    char *bytes = arena_alloc(emitter->arena, size * (size_t)count + 1);

    for (int64_t i = 0; i < count; i++) {
        const struct expr *item = n_items == 1 ? items[0] : i < n_items ? items[i] : NULL;

        if (!item)
            continue;
        memset(bytes + (size_t)i * size, ' ', size);
        memcpy(bytes + (size_t)i * size, item->string.bytes, MIN(size, item->string.length));
    }
    return c_string(emitter->arena, bytes, size * (size_t)count);
}

static bool is_same_item(const struct expr *a, const struct expr *b)
{
    return a == b || (a && b && expr_equal(a, b) && constant_is_zero(a) == constant_is_zero(b));
}

static const struct c_expr *elements(struct emitter *emitter, struct type type,
                                     const struct expr *const *items, int count)
{
    if (type.base == TYPE_CHARACTER)
        return characters(emitter, type.length->integer, items, count, count);

    struct c_expr *braces = c_braces(emitter->arena, NULL);
    const struct c_expr *zero =
        type.base == TYPE_DERIVED ? c_braces(emitter->arena, NULL) : c_int(emitter->arena, 0);
    int next = 0; /* the position that a plain item would take */

    for (int i = 0, run; i < count; i += run) {
        const struct c_expr *value = element(emitter, type, items[i]);

        for (run = 1; i + run < count && is_same_item(items[i], items[i + run]);)
            run++;
        if (run < SHORTEST_RUN)
            run = 1;
        if (run > 1 && !value)
            continue;
        if (run > 1)
            c_item_range(braces, i, i + run - 1, value);
        else if (i == next)
            c_item(braces, value ? value : zero);
        else
            c_item_at(braces, i, value ? value : zero);
        next = i + run;
    }
    return braces;
}

const struct c_expr *constant_initialiser(struct emitter *emitter, const struct symbol *symbol,
                                          const struct expr *value)
{
    struct type type = symbol->type;
    int64_t count = is_dynamic(symbol) ? 0 : types_count(symbol);

    if (count <= 0)
        return NULL;
    if (value && value->kind == EXPR_ARRAY)
        return elements(emitter, type, value->args, value->n_args);
    if (type.base == TYPE_CHARACTER)
        return value ? characters(emitter, type.length->integer, &value, 1,
                                  count / type.length->integer)
                     : NULL;

    const struct c_expr *each = element(emitter, type, value);

    if (!each || symbol->rank == 0)
        return each;

    struct c_expr *braces = c_braces(emitter->arena, NULL);

    c_item_range(braces, 0, count - 1, each);
    return braces;
}

const struct c_expr *constant_table(struct emitter *emitter, struct type type,
                                    const struct expr *const *items, int count)
{
    int64_t length = type.base == TYPE_CHARACTER ? MAX(type.length->integer, 0) : 1;

    return c_declare_array(emitter->host->file_level,
                           arena_printf(emitter->arena, "static %s", emit_type(emitter, type)),
                           names_fresh_global(emitter, "constants"),
                           c_int(emitter->arena, count * length),
                           count > 0 ? elements(emitter, type, items, count) : NULL);
}
