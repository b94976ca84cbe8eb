/* The allocatable parts of derived types: emptying, copying and freeing them. Each type that needs
 * them gets two functions at file level.
 */
#include "codegen/host/host.h"

enum helper { HELPER_RELEASE, HELPER_DEEPEN, N_HELPERS };

static const char *const helper_roles[N_HELPERS] = {"release", "deepen"};

struct type_helpers {
    const char *names[N_HELPERS];
};

static void deepen_component(struct emitter *emitter, struct c_block *block, struct holder holder);

static void define_function(struct emitter *emitter, struct type type, enum helper helper,
                            const char *name)
{
    const char *pointer = types_pointer(emitter, emit_type(emitter, type));
    struct c_stmt *prototype = c_function(emitter->host->declarations, "static void", name);
    struct c_stmt *function = c_function(emitter->host->helper_functions, "static void", name);
    const struct c_expr *self = c_deref(c_declare(function->parameters, pointer, "Self", NULL));

    prototype->parameters = function->parameters;
    prototype->body = NULL;
    FOR_EACH (const struct symbol, component, type.derived->components)
        (helper == HELPER_RELEASE ? lifetime_release : deepen_component)(
            emitter, function->body, holder_of_component(emitter, self, component));
}

static const char *helper_name(struct emitter *emitter, struct type type, enum helper helper)
{
    struct type_helpers *helpers = g_hash_table_lookup(emitter->host->helpers, type.derived);

    if (!helpers) {
        helpers = ARENA_NEW(emitter->arena, struct type_helpers, 1);
        g_hash_table_insert(emitter->host->helpers, (void *)type.derived, helpers);
    }
    if (helpers->names[helper])
        return helpers->names[helper];

    const char *name = names_fresh_global(
        emitter, arena_printf(emitter->arena, "%s_%s", type.derived->name, helper_roles[helper]));

    helpers->names[helper] = name;
    define_function(emitter, type, helper, name);
    return name;
}

static void call_on_each(struct emitter *emitter, struct c_block *block,
                         const struct reference *storage, enum helper helper)
{
    const struct c_expr *address;

    if (!types_contain(storage->type, ATTR_ALLOCATABLE))
        return;
    block = reference_loop(emitter, block, storage, &address);
    c_evaluate(block, c_call(emitter->arena, helper_name(emitter, storage->type, helper), address));
}

void lifetime_initialise(struct emitter *emitter, struct c_block *block,
                         const struct reference *storage)
{
    const struct c_expr *address;

    if (!types_contain(storage->type, ATTR_POINTER | ATTR_ALLOCATABLE))
        return;
    block = reference_loop(emitter, block, storage, &address);
    c_assign(block, c_deref(address), c_braces(emitter->arena, emit_type(emitter, storage->type)));
}

void lifetime_release_parts(struct emitter *emitter, struct c_block *block,
                            const struct reference *storage)
{
    call_on_each(emitter, block, storage, HELPER_RELEASE);
}

void lifetime_deallocate(struct emitter *emitter, struct c_block *block, struct holder holder)
{
    struct reference storage = reference_held(emitter, holder);

    lifetime_release_parts(emitter, block, &storage);
    c_evaluate(block, c_call(emitter->arena,
                             !holder.symbol->mapping            ? "free"
                             : holder.symbol->mapping->is_fixed ? "rt_array_deallocate"
                                                                : "rt_array_free",
                             holder_data(holder)));
    c_assign(block, holder_data(holder), names_null(emitter));
}

void lifetime_release(struct emitter *emitter, struct c_block *block, struct holder holder)
{
    if (holder.symbol->mapping && is_dynamic(holder.symbol)) {
        c_evaluate(block, c_call(emitter->arena, "rt_array_free", holder.object));
        c_assign(block, holder.object, names_null(emitter));
    } else if (has_attribute(holder.symbol, ATTR_ALLOCATABLE)) {
        lifetime_deallocate(emitter, c_if(block, holder_data(holder))->body, holder);
    } else if (!has_attribute(holder.symbol, ATTR_POINTER)) {
        struct reference storage = reference_held(emitter, holder);

        lifetime_release_parts(emitter, block, &storage);
    }
}

static void deepen_component(struct emitter *emitter, struct c_block *block, struct holder holder)
{
    const bool is_pointer = has_attribute(holder.symbol, ATTR_POINTER);

    if (holder.symbol->mapping)
        c_assign(c_if(block, holder.object)->body, holder.object,
                 c_call(emitter->arena, "rt_array_duplicate", holder.object,
                        c_int(emitter->arena, is_pointer)));
    if (holder.symbol->mapping || is_pointer)
        return;

    struct reference storage = reference_held(emitter, holder);

    if (has_attribute(holder.symbol, ATTR_ALLOCATABLE)) {
        const struct c_expr *data = holder_data(holder);

        block = c_if(block, data)->body;
        c_assign(block, data,
                 c_call(emitter->arena, "rt_duplicate", data, reference_count(emitter, &storage),
                        reference_element_size(emitter, &storage)));
    }
    lifetime_deepen(emitter, block, &storage);
}

void lifetime_deepen(struct emitter *emitter, struct c_block *block,
                     const struct reference *storage)
{
    call_on_each(emitter, block, storage, HELPER_DEEPEN);
}
