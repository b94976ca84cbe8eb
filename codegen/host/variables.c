/* The declarations of variables: on the stack, on the heap, static, mapped or in an overlay. */
#include "codegen/host/host.h"
#include "codegen/host/usage.h"
#include "hpf/opt/effects.h"
#include "hpf/support/options.h"

enum { LARGEST_ON_STACK = 65536 };

const struct c_expr *variables_on_heap(struct emitter *emitter, struct c_block *block,
                                       const char *type, const char *name,
                                       const struct c_expr *count)
{
    struct arena *arena = emitter->arena;
    const struct c_expr *memory =
        count ? c_call(arena, "rt_new", count, c_sizeof(arena, type)) : names_null(emitter);

    c_declaration(block, types_pointer(emitter, type), name, memory)->attributes =
        "cleanup(rt_release)";
    return c_name(arena, name);
}

static void declare_length(struct emitter *emitter, struct c_block *block, const char *type,
                           const char *name, const struct symbol *symbol)
{
    g_hash_table_insert(emitter->host->lengths, (void *)symbol,
                        (void *)c_declare(block, type, name, c_int(emitter->arena, 0)));
    g_hash_table_remove(emitter->host->references, symbol);
}

static struct reference declared_shape(struct emitter *emitter, const struct symbol *symbol)
{
    return reference_held(emitter, holder_of_symbol(emitter, symbol));
}

/* ---- Overlays ---- */

static void declare_overlay(struct emitter *emitter, struct c_block *block, const char *type,
                            const char *name, const struct overlay *overlay)
{
    struct c_stmt *bytes = c_declaration(block, type, name, NULL);

    bytes->extent = c_int(emitter->arena, MAX(overlay->size, 1));
    bytes->attributes = overlay->link_name ? "common, aligned(16)" : "aligned(32)";
    bytes->link_name = overlay->link_name;
}

static void declare_member(struct emitter *emitter, struct c_block *block, const char *prefix,
                           const char *bytes, const struct symbol *symbol)
{
    struct arena *arena = emitter->arena;
    const char *element =
        is_dynamic(symbol) ? types_holder(emitter, symbol) : emit_type(emitter, symbol->type);
    bool is_number = symbol->type.base != TYPE_DERIVED && symbol->type.base != TYPE_CHARACTER;

    if (is_number && !is_dynamic(symbol))
        element = arena_printf(arena, "RT_OVERLAID(%s)", element);
    c_declare(block, arena_printf(arena, "%s%s *const", prefix, element),
              emit_name(emitter, symbol),
              c_cast("void *", c_offset(c_name(arena, bytes), symbol->overlay_offset)));
}

/* Members may fill each other's gaps, so their values are copied in when the program starts. */
static void initialise_member(struct emitter *emitter, const struct symbol *symbol)
{
    struct arena *arena = emitter->arena;
    const struct expr *value = symbol->initial;
    struct c_block *block = emitter->host->start;
    struct reference storage = declared_shape(emitter, symbol);
    const struct c_expr *size = reference_element_size(emitter, &storage);
    const struct c_expr *address;

    if (value->kind != EXPR_ARRAY) {
        block = reference_loop(emitter, block, &storage, &address);
        c_evaluate(block, c_call(arena, "memcpy", address,
                                 constant_table(emitter, symbol->type, &value, 1), size));
        return;
    }
    for (int first = 0, n; first < value->n_args; first += n + 1) {
        for (n = 0; first + n < value->n_args && value->args[first + n];)
            n++;
        address = c_add(storage.address,
                        c_multiply(c_int(arena, first), storage.length ? size : c_int(arena, 1)));
        if (n > 0)
            c_evaluate(block, c_call(arena, "memcpy", address,
                                     constant_table(emitter, symbol->type, value->args + first, n),
                                     c_multiply(c_int(arena, n), size)));
    }
}

static void declare_static_member(struct emitter *emitter, const struct symbol *symbol)
{
    struct host *host = emitter->host;
    const struct overlay *overlay = symbol->overlay;
    bool is_first = !g_hash_table_contains(host->file_names.objects, overlay);
    const char *name = names_global(emitter, overlay, "overlay");

    if (is_first)
        declare_overlay(emitter, host->declarations, overlay->link_name ? "char" : "static char",
                        name, overlay);
    declare_member(emitter, host->declarations, "static ", name, symbol);
    if (symbol->initial && !is_dynamic(symbol))
        initialise_member(emitter, symbol);
}

/* ---- Statics ---- */

void variables_declare_static(struct emitter *emitter, const struct symbol *symbol)
{
    struct host *host = emitter->host;
    const char *name = names_global(emitter, symbol, symbol->name);

    /* After a foreign call, any procedure may name the statics that callbacks change. */
    if (!host->usage->has_exports)
        g_hash_table_insert(host->statics, (void *)name, (void *)symbol);
    if (symbol->overlay) {
        declare_static_member(emitter, symbol);
        return;
    }

    /* C cannot repeat a string in an initialiser. */
    const bool is_filled = symbol->type.base == TYPE_CHARACTER && symbol->rank > 0 &&
                           symbol->initial && symbol->initial->rank == 0 && !symbol->mapping &&
                           types_bytes(symbol) > LARGEST_ON_STACK;
    const char *prefix =
        has_attribute(symbol, ATTR_CONSTANT) && !is_filled ? "static const " : "static ";
    struct c_stmt *declaration = types_declare(emitter, host->declarations,
                                               symbol->mapping ? "static " : prefix, name, symbol);

    if (has_deferred_length(symbol))
        declare_length(emitter, host->declarations, "static int64_t",
                       names_fresh_global(emitter, arena_printf(emitter->arena, "%s_length", name)),
                       symbol);
    if (is_filled)
        initialise_member(emitter, symbol);
    else if (!symbol->mapping)
        declaration->expr = constant_initialiser(emitter, symbol, symbol->initial);
}

void variables_create_static(struct emitter *emitter, const struct symbol *symbol)
{
    if (!symbol->mapping || is_dynamic(symbol) ||
        !g_hash_table_add(emitter->host->created, (void *)symbol))
        return;
    if (symbol->mapping->template->model && symbol->mapping->template->model->kind == EXPR_VARIABLE)
        variables_create_static(emitter, symbol->mapping->template->model->symbol);

    struct c_block *block = emitter->host->start;
    struct reference shape = declared_shape(emitter, symbol);

    c_assign(block, emit_mapped(emitter, symbol), placement_create(emitter, block, symbol, &shape));
    mapped_initialise(emitter, block, symbol);
}

/* ---- Locals ---- */

static void declare_dynamic(struct emitter *emitter, struct c_block *block,
                            const struct symbol *symbol, bool is_released)
{
    struct c_stmt *declaration =
        types_declare(emitter, block, "", emit_name(emitter, symbol), symbol);

    declaration->expr =
        symbol->rank > 0 && !symbol->mapping ? c_braces(emitter->arena, NULL) : names_null(emitter);
    if (is_released && (symbol->mapping || has_attribute(symbol, ATTR_ALLOCATABLE)))
        declaration->attributes =
            symbol->mapping ? "cleanup(rt_release_array)" : "cleanup(rt_release)";
    if (has_deferred_length(symbol))
        declare_length(emitter, block, "int64_t", names_companion(emitter, symbol, "length"),
                       symbol);
}

static void declare_mapped(struct emitter *emitter, struct c_block *block,
                           const struct symbol *symbol)
{
    struct reference shape = declared_shape(emitter, symbol);
    const struct c_expr *array = placement_create(emitter, block, symbol, &shape);

    c_declaration(block, types_holder(emitter, symbol), emit_name(emitter, symbol), array)
        ->attributes = "cleanup(rt_release_array)";
    mapped_initialise(emitter, block, symbol);
}

/* Whether several threads may be running the code that is being emitted. An internal procedure that
 * they reach may write its host's variables. */
static bool may_run_in_team(const struct emitter *emitter)
{
    return emitter->program->options->has_threads &&
           (emitter->region_depth > 0 ||
            (!emitter->procedure->is_main &&
             !(effects_of_procedure(emitter->host->effects, emitter->procedure) &
               ~(unsigned)EFFECT_WRITES_OUTER)));
}

/* Scalars start as zero, so that a program that forgets to set one takes one path on all ranks. As
 * in gfortran, a large variable is static unless its procedure is recursive.
 */
static void declare_in_place(struct emitter *emitter, struct c_block *block,
                             const struct symbol *symbol)
{
    const char *name = emit_name(emitter, symbol);
    struct reference storage = declared_shape(emitter, symbol);
    int64_t bytes = types_bytes(symbol);
    bool is_large = bytes > LARGEST_ON_STACK;
    bool may_be_static = !emitter->procedure->is_recursive &&
                         !has_attribute(symbol, ATTR_TEMPORARY) && !may_run_in_team(emitter);

    if (bytes < 0 || (is_large && !may_be_static && (symbol->rank > 0 || storage.length))) {
        const struct c_expr *count = reference_count(emitter, &storage);

        variables_on_heap(emitter, block, emit_type(emitter, symbol->type), name,
                          storage.length ? c_multiply(count, storage.length) : count);
    } else if (is_large && may_be_static) {
        types_declare(emitter, block, "static ", name, symbol);
    } else if (symbol->rank > 0 || is_large) {
        types_declare(emitter, block, "", name, symbol);
    } else {
        bool is_aggregate = storage.length || symbol->type.base == TYPE_DERIVED;

        types_declare(emitter, block, "", name, symbol)->expr =
            is_aggregate ? c_braces(emitter->arena, NULL) : c_int(emitter->arena, 0);
    }
    lifetime_initialise(emitter, block, &storage);
}

/* Allocatable components are freed by a nested function that runs when the block is left. */
static void guard_components(struct emitter *emitter, struct c_block *block,
                             const struct symbol *symbol)
{
    struct c_stmt *release = c_function(block, "void", names_companion(emitter, symbol, "release"));

    c_declare(release->parameters, "char *", emit_fresh(emitter, "guard"), NULL);
    lifetime_release(emitter, release->body, holder_of_symbol(emitter, symbol));
    c_declaration(block, "char", names_companion(emitter, symbol, "guard"), NULL)->attributes =
        arena_printf(emitter->arena, "cleanup(%s)", release->name);
}

void variables_declare_result(struct emitter *emitter, struct c_block *block,
                              const struct symbol *result)
{
    if (is_dynamic(result))
        declare_dynamic(emitter, block, result, false);
    else
        declare_in_place(emitter, block, result);
}

void emit_local(struct emitter *emitter, struct c_block *block, const struct symbol *symbol)
{
    if (is_dynamic(symbol))
        declare_dynamic(emitter, block, symbol, true);
    else if (symbol->mapping)
        declare_mapped(emitter, block, symbol);
    else
        declare_in_place(emitter, block, symbol);
    if (!has_attribute(symbol, ATTR_POINTER) && types_contain(symbol->type, ATTR_ALLOCATABLE))
        guard_components(emitter, block, symbol);
}

/* An overlay comes with the first of its members in a list. "names" has those of earlier ones. */
static void declare_local_member(struct emitter *emitter, struct c_block *block,
                                 const struct symbol *member, GHashTable *names)
{
    const char *name = g_hash_table_lookup(names, member->overlay);

    if (!name) {
        name = emit_fresh(emitter, "overlay");
        g_hash_table_insert(names, member->overlay, (void *)name);
        declare_overlay(emitter, block, "char", name, member->overlay);
    }
    declare_member(emitter, block, "", name, member);
}

void variables_declare_locals(struct emitter *emitter, struct c_block *block,
                              const GPtrArray *locals)
{
    g_autoptr(GHashTable) overlays = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct symbol, local, locals) {
        if (local->overlay)
            declare_local_member(emitter, block, local, overlays);
        else if (local != emitter->procedure->result &&
                 !g_hash_table_contains(emitter->host->counters, local))
            emit_local(emitter, block, local);
    }
}

void variables_declare_in_main(struct emitter *emitter, struct c_block *block,
                               const struct symbol *symbol)
{
    const struct c_expr *value = constant_initialiser(emitter, symbol, symbol->initial);

    if (is_dynamic(symbol))
        declare_dynamic(emitter, block, symbol, true);
    else
        types_declare(emitter, block, "", emit_name(emitter, symbol), symbol)->expr =
            value                                      ? value
            : symbol->rank > 0 || symbol->type.derived ? c_braces(emitter->arena, NULL)
                                                       : c_int(emitter->arena, 0);
}
