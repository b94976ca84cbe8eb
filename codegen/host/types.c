/* C types for the IR's, and the definitions of derived types. */
#include "codegen/host/host.h"

enum { DESCRIPTOR_BYTES = 40, DESCRIPTOR_AXIS_BYTES = 24 };

static const struct {
    int kind;
    const char *integer, *real, *complex;
} number_types[] = {
    {1, "int8_t", NULL, NULL},
    {2, "int16_t", NULL, NULL},
    {4, "int32_t", "float", "float complex"},
    {8, "int64_t", "double", "double complex"},
    {10, NULL, "long double", "long double complex"},
    {16, NULL, "rt_quad", "rt_complex_quad"},
};

static const char *struct_type(struct emitter *emitter, const struct derived_type *derived)
{
    struct host *host = emitter->host;

    if (!g_hash_table_contains(host->file_names.objects, derived))
        g_ptr_array_add(host->derived_types, (void *)derived);
    return arena_printf(emitter->arena, "struct %s", names_global(emitter, derived, derived->name));
}

const char *emit_type(struct emitter *emitter, struct type type)
{
    if (type.base == TYPE_NONE)
        return "void";
    if (type.base == TYPE_CHARACTER)
        return "char";
    if (type.base == TYPE_DERIVED)
        return struct_type(emitter, type.derived);
    for (size_t i = 0; i < G_N_ELEMENTS(number_types); i++) {
        const char *name = type.base == TYPE_REAL      ? number_types[i].real
                           : type.base == TYPE_COMPLEX ? number_types[i].complex
                                                       : number_types[i].integer;

        if (number_types[i].kind == type.kind && name)
            return name;
    }
    host_refuse(emitter, arena_printf(emitter->arena, "numbers of kind %d", type.kind));
    return "int";
}

const char *types_pointer(struct emitter *emitter, const char *type)
{
    return arena_printf(emitter->arena, "%s%s*", type, g_str_has_suffix(type, "*") ? "" : " ");
}

const char *types_descriptor(struct emitter *emitter, int rank)
{
    return arena_printf(emitter->arena, "struct rt_descriptor%d", rank);
}

const char *types_holder(struct emitter *emitter, const struct symbol *symbol)
{
    if (symbol->mapping)
        return "struct rt_array *";
    if (symbol->rank > 0 && has_attribute(symbol, ATTR_POINTER))
        return arena_printf(emitter->arena, "struct rt_pointer%d", symbol->rank);
    if (symbol->rank > 0)
        return types_descriptor(emitter, symbol->rank);
    return types_pointer(emitter, emit_type(emitter, symbol->type));
}

static bool is_literal(const struct expr *expr)
{
    return expr && expr->kind == EXPR_INTEGER;
}

static int64_t saturating_product(int64_t a, int64_t b)
{
    int64_t product;

    return __builtin_mul_overflow(a, MAX(b, 0), &product) ? INT64_MAX : product;
}

int64_t types_count(const struct symbol *symbol)
{
    int64_t count = 1;

    if (symbol->type.base == TYPE_CHARACTER) {
        if (!is_literal(symbol->type.length))
            return -1;
        count = MAX(symbol->type.length->integer, 0);
    }
    for (int axis = 0; axis < symbol->rank; axis++) {
        if (!is_literal(symbol->lower[axis]) || !is_literal(symbol->upper[axis]))
            return -1;
        count = saturating_product(count,
                                   symbol->upper[axis]->integer - symbol->lower[axis]->integer + 1);
    }
    return count;
}

int64_t types_bytes(const struct symbol *symbol)
{
    struct type type = symbol->type;
    int64_t size = type.base == TYPE_COMPLEX ? 2 * type.kind : type.kind;
    int64_t count = types_count(symbol);

    if (is_dynamic(symbol))
        return DESCRIPTOR_BYTES + DESCRIPTOR_AXIS_BYTES * symbol->rank;
    if (type.base == TYPE_DERIVED) {
        size = 0;
        FOR_EACH (const struct symbol, component, type.derived->components)
            if (__builtin_add_overflow(size, types_bytes(component), &size))
                return INT64_MAX;
    }
    return count < 0 ? -1 : saturating_product(count, size);
}

struct c_stmt *types_declare(struct emitter *emitter, struct c_block *block, const char *prefix,
                             const char *name, const struct symbol *symbol)
{
    bool is_held = is_dynamic(symbol) || symbol->mapping;
    bool is_volatile = has_attribute(symbol, ATTR_VOLATILE) && !is_held;
    const char *type = is_held ? types_holder(emitter, symbol) : emit_type(emitter, symbol->type);
    struct c_stmt *declaration = c_declaration(
        block, arena_printf(emitter->arena, "%s%s%s", prefix, is_volatile ? "volatile " : "", type),
        name, NULL);

    if (!is_held && (symbol->rank > 0 || symbol->type.base == TYPE_CHARACTER))
        declaration->extent = c_int(emitter->arena, types_count(symbol));
    return declaration;
}

const char *types_length_member(struct emitter *emitter, const struct symbol *component)
{
    return arena_printf(emitter->arena, "%s_Length", component->name);
}

bool types_contain(struct type type, unsigned attributes)
{
    if (type.base != TYPE_DERIVED)
        return false;
    FOR_EACH (const struct symbol, component, type.derived->components)
        if (has_attribute(component, attributes) ||
            (component->mapping && attributes & ATTR_ALLOCATABLE) ||
            (!is_dynamic(component) && types_contain(component->type, attributes)))
            return true;
    return false;
}

/* Define a struct after those that it holds in place. */
static void define(struct emitter *emitter, const struct derived_type *derived, GHashTable *defined)
{
    if (!g_hash_table_add(defined, (void *)derived))
        return;

    struct c_block *members = c_block_new(emitter->arena);

    FOR_EACH (const struct symbol, component, derived->components) {
        if (component->type.base == TYPE_DERIVED && !is_dynamic(component))
            define(emitter, component->type.derived, defined);
        types_declare(emitter, members, "", names_legal(emitter->arena, component->name),
                      component);
    }
    FOR_EACH (const struct symbol, component, derived->components)
        if (has_deferred_length(component))
            c_declare(members, "int64_t", types_length_member(emitter, component), NULL);

    struct c_stmt *definition = c_stmt(emitter->host->types, C_STRUCT);

    definition->type = struct_type(emitter, derived);
    definition->body = members;
}

void types_define_all(struct emitter *emitter)
{
    GHashTable *defined = arena_table(emitter->arena, NULL, NULL);

    FOR_EACH (const struct derived_type, derived, emitter->host->derived_types)
        define(emitter, derived, defined);
}
