/* The whole program as one C file: types, statics, prototypes, procedures and "main". */
#include "codegen/host/host.h"
#include "codegen/host/usage.h"
#include "hpf/opt/effects.h"
#include "hpf/support/options.h"

static void open_procedure_scope(struct emitter *emitter)
{
    struct host *host = emitter->host;

    names_open(emitter->arena, &host->local_names);
    host->references = arena_table(emitter->arena, NULL, NULL);
    host->presences = arena_table(emitter->arena, NULL, NULL);
    host->lent_names = arena_list(emitter->arena);
    host->counters = arena_table(emitter->arena, NULL, NULL);
    host->placed_labels = arena_table(emitter->arena, NULL, NULL);
    host->n_file_level = 0;
    host->pending_entries = arena_list(emitter->arena);
}

static struct host *host_new(struct program *program)
{
    struct arena *arena = program->arena;
    struct host *host = ARENA_NEW(arena, struct host, 1);

    *host = (struct host){
        .effects = arena_own(arena, effects_new(program), (GDestroyNotify)effects_free),
        .usage = usage_find(program),
        .statics = arena_table(arena, g_str_hash, g_str_equal),
        .derived_types = arena_list(arena),
        .helpers = arena_table(arena, NULL, NULL),
        .prototypes = arena_table(arena, NULL, NULL),
        .stand_ins = arena_table(arena, NULL, NULL),
        .lengths = arena_table(arena, NULL, NULL),
        .created = arena_table(arena, NULL, NULL),
        .start = c_block_new(arena),
    };
    host->has_spans = spans_are_possible(program, host->usage);
    names_open(arena, &host->file_names);
    return host;
}

/* No static may have a name that the linker knows for something else. */
static void name_procedures(struct emitter *emitter)
{
    const struct usage *usage = emitter->host->usage;

    FOR_EACH (const struct overlay, common, usage->commons)
        names_reserve(emitter, common->link_name);
    FOR_EACH (const struct procedure, procedure, emitter->program->procedures)
        if (!procedure->body || usage_is_exported(usage, procedure))
            procedure_name(emitter, procedure);
    FOR_EACH (const struct procedure, procedure, emitter->program->procedures)
        if (procedure->link_name && (!procedure->body || usage_is_exported(usage, procedure)))
            names_reserve(emitter, procedure->link_name);
    FOR_EACH (const struct procedure, procedure, usage->procedures)
        procedure_name(emitter, procedure);
}

static void add_procedure(struct emitter *emitter, struct c_block *unit,
                          const struct procedure *procedure)
{
    struct host *host = emitter->host;

    open_procedure_scope(emitter);
    host->mentioned =
        g_hash_table_lookup(host->usage->mentioned, procedure->host ? procedure->host : procedure);
    host->file_level = c_sequence(unit);
    procedure_define(emitter, unit, procedure);
}

static const char *byte_order(const char *convert)
{
    static const char *const orders[][2] = {{"swap", "RT_CONVERT_SWAP"},
                                            {"big-endian", "RT_CONVERT_BIG"},
                                            {"little-endian", "RT_CONVERT_LITTLE"}};

    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (g_strcmp0(convert, orders[i][0]) == 0)
            return orders[i][1];
    return "RT_CONVERT_NATIVE";
}

/* Without a main program of its own, the program starts before the foreign "main" does. */
static void add_start(struct emitter *emitter, struct c_block *unit)
{
    struct arena *arena = emitter->arena;
    const struct procedure *main_program = emitter->program->main;
    struct c_stmt *function = main_program ? c_function(unit, "int", "main")
                                           : c_function(unit, "static void", "rt_before_main");
    const struct c_expr *count = c_declare(function->parameters, "int", "Argc", NULL);
    const struct c_expr *words = c_declare(function->parameters, "char **", "Argv", NULL);

    if (emitter->program->options->is_reproducible)
        c_evaluate(function->body, c_call0(arena, "rt_be_reproducible"));
    if (emitter->program->options->has_threads)
        c_evaluate(function->body, c_call0(arena, "RT_TEAM_ENABLE"));
    c_evaluate(function->body,
               c_call(arena, "rt_program_start", count, words,
                      c_name(arena, byte_order(emitter->program->options->convert))));
    c_append(function->body, emitter->host->start);
    if (!main_program) {
        function->attributes = "constructor";
        c_evaluate(function->body, c_call(arena, "atexit", c_name(arena, "rt_program_end")));
        return;
    }
    c_evaluate(function->body, c_call0(arena, procedure_name(emitter, main_program)));
    c_evaluate(function->body, c_call0(arena, "rt_program_end"));
    c_return(function->body, c_int(arena, 0));
}

struct c_block *emit_program(struct program *program)
{
    struct host *host = host_new(program);
    struct emitter emitter = {.program = program,
                              .arena = program->arena,
                              .tallies = arena_table(program->arena, NULL, NULL),
                              .host = host};
    struct c_block *unit = c_block_new(program->arena);
    const struct usage *usage = host->usage;

    c_comment(unit, "Generated by hpfc.");
    if (program->options->is_reproducible)
        c_directive(unit, "define RT_REPRODUCIBLE");
    if (program->options->is_for_clang)
        c_directive(unit, "include \"rt/clang.h\"");
    c_directive(unit, "include \"rt/hpf.h\"");

    struct c_block *more_headers = c_sequence(unit);

    host->types = c_sequence(unit);
    host->file_level = c_sequence(unit);
    c_comment(unit, "Static variables and procedures");
    host->declarations = c_sequence(unit);
    host->helper_functions = c_sequence(unit);

    open_procedure_scope(&emitter);
    name_procedures(&emitter);
    FOR_EACH (const struct symbol, symbol, usage->statics)
        variables_declare_static(&emitter, symbol);
    FOR_EACH (const struct symbol, symbol, usage->statics)
        variables_create_static(&emitter, symbol);
    FOR_EACH (const struct procedure, procedure, usage->procedures)
        if (!usage_is_nested(usage, procedure))
            procedure_declare(&emitter, host->declarations, procedure);
    FOR_EACH (const struct procedure, procedure, usage->procedures)
        if (!usage_is_nested(usage, procedure))
            add_procedure(&emitter, unit, procedure);
    add_start(&emitter, unit);
    if (host->has_regions) {
        c_directive(more_headers, "include \"rt/simd_complex.h\"");
        c_directive(more_headers, "include \"rt/simd_narrow.h\"");
    }
    if (program->options->is_reproducible)
        c_directive(more_headers, "include \"rt/reproducible.h\"");
    types_define_all(&emitter);
    return unit;
}
