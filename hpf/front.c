/* The front end's stages, each of which runs over the whole program before the next. */
#include "hpf/front.h"

#include "hpf/sema/declare.h"
#include "hpf/sema/openmp.h"
#include "hpf/sema/stmt.h"

static void resolve_declarations(struct scope *scope)
{
    if (scope->procedure)
        procedure_interface(scope->procedure);
    variable_resolve_all(scope);
    data_initialize(scope);
}

static void translate_body(struct scope *scope)
{
    if (scope->kind == SCOPE_UNIT && !scope->host && !scope->source->modules_only)
        body_translate(scope);
}

/* The scopes of further entries would only repeat the errors of their originals. */
static void run_stage(const struct sema *sema, void (*stage)(struct scope *))
{
    FOR_EACH (struct scope, scope, sema->scopes)
        if (!scope_is_broken(scope) && !(scope->original && sema->program->diags->n_errors > 0))
            stage(scope);
}

/* Return whether some bound may need 8 bytes. */
static bool analyse(struct program *program, const GPtrArray *sources,
                    front_module_finder *find_module, void *user)
{
    struct arena *arena = program->arena;

    struct sema *sema = ARENA_NEW(arena, struct sema, 1);

    *sema = (struct sema){.program = program,
                          .scopes = arena_list(arena),
                          .modules = arena_table(arena, g_str_hash, g_str_equal),
                          .externals = arena_table(arena, g_str_hash, g_str_equal),
                          .foreign = arena_table(arena, g_str_hash, g_str_equal),
                          .entities = arena_table(arena, NULL, NULL),
                          .shared_types = arena_table(arena, g_str_hash, g_str_equal),
                          .templates = mapping_new_template_set(arena),
                          .mapped = arena_table(arena, NULL, NULL),
                          .data_nodes = arena_table(arena, NULL, NULL),
                          .common_blocks = arena_list(arena),
                          .openmp = ARENA_NEW(arena, struct openmp, 1),
                          .find_module = find_module,
                          .finder_data = user};

    program->procedures = arena_list(arena);
    program->statics = arena_list(arena);
    program->main = NULL;
    FOR_EACH (struct front_source, source, sources) {
        source->sema = sema;
        units_add_source(sema, source);
    }
    FOR_EACH (struct scope, scope, sema->scopes)
        units_declare(scope);
    storage_associate(sema);
    run_stage(sema, resolve_declarations);
    run_stage(sema, mapping_declare);
    run_stage(sema, mapping_resolve);
    run_stage(sema, translate_body);
    storage_export(sema);
    consistency_of_commons(sema);
    return sema->has_met_wide_bound;
}

/* Loops with 4-byte indices vectorise better, so bounds have that size unless the program shows a
 * need for more. Any array may get its bounds from any other, so then it is analysed again.
 */
bool front_compile(struct program *program, const GPtrArray *sources,
                   front_module_finder *find_module, void *user)
{
    struct diags *diags = program->diags;
    const int n_errors = diags->n_errors;

    if (analyse(program, sources, find_module, user) && diags->n_errors == n_errors) {
        program->has_wide_bounds = diags->is_repeating = true;
        analyse(program, sources, find_module, user);
        diags->is_repeating = false;
    }
    return diags->n_errors == n_errors;
}
