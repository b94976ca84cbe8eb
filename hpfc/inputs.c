/* Collecting sources and symbols from files, object files and libraries. */
#include "hpfc/inputs.h"

#include "hpfc/modules.h"
#include "hpfc/system.h"
#include "hpfc/toolchain.h"

/* The file that -lNAME means, or NULL. */
static const char *find_library(const struct command *command, const char *name)
{
    struct arena *arena = command->arena;
    const char *files[] = {arena_printf(arena, "lib%s.so", name),
                           arena_printf(arena, "lib%s.a", name)};
    const char *path = NULL;

    FOR_EACH (const char, folder, command->library_folders)
        for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
            if (g_file_test(path = system_join(arena, folder, files[i]), G_FILE_TEST_EXISTS))
                return path;
    path = toolchain_find_library(command, files[0]);
    return path ? path : toolchain_find_library(command, files[1]);
}

static void add_symbols(const struct command *command, struct inputs *inputs, const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    bool is_numerical =
        g_regex_match_simple("^lib((open|ref|c|flexi)?blas|blis|lapack|fftw|mkl_)", file, 0, 0);
    const char *listing = toolchain_list_symbols(command, path);
    g_auto(GStrv) lines = g_strsplit(listing ? listing : "", "\n", -1);

    if (!listing)
        inputs->symbols = NULL;
    for (char **line = lines; *line; line++) {
        char *name = arena_printf(command->arena, "%.*s", (int)strcspn(*line, " @"), *line);

        if (inputs->symbols)
            g_hash_table_add(inputs->symbols, name);
        if (is_numerical && !strstr(*line, " U"))
            g_hash_table_add(inputs->numerical, name);
    }
}

static void gather(const struct command *command, struct inputs *inputs, const char *input,
                   GPtrArray *members)
{
    const char *path = g_str_has_prefix(input, "-l") ? find_library(command, input + 2) : input;
    guint n_sources = inputs->sources->len;

    if (!path || g_regex_match_simple("^-Wl,(.*,)?(-l|[^-].*[.](o|a|so)(,|$))", input, 0, 0))
        inputs->symbols = NULL;
    else if (*path == '-')
        return;
    else if (source_is_fortran(path))
        g_ptr_array_add(inputs->sources, source_read(command, path));
    else if (source_find_stored(command, path,
                                g_str_has_suffix(path, ".a") ? members : inputs->sources) &&
             inputs->sources->len == n_sources)
        add_symbols(command, inputs, path);
}

/* Only the front end can tell what the sources that are not stored define. This trial is silent
 * but for errors, which the real run would report too.
 */
static bool find_definitions(const struct command *command, const GPtrArray *sources,
                             const GPtrArray *members)
{
    struct diags quiet = {0};
    struct command trial = *command;
    GPtrArray *unstored = arena_list(command->arena);

    FOR_EACH (struct source, source, sources)
        if (source->definitions->len == 0)
            g_ptr_array_add(unstored, source);
    if (unstored->len == 0 || members->len == 0)
        return true;
    for (int warning = 0; warning < N_WARNINGS; warning++)
        quiet.levels[warning] = WARNING_OFF;
    trial.diags = &quiet;
    trial.dumps = arena_list(command->arena);

    const struct program *program = modules_compile(&trial, unstored);

    if (!program)
        return false;
    FOR_EACH (struct source, source, unstored)
        source_note_definitions(source, program);
    return true;
}

static void note_defined(GHashTable *defined, const struct source *source)
{
    FOR_EACH (char, name, source->definitions)
        g_hash_table_add(defined, name);
}

static bool clashes(GHashTable *defined, const struct source *source)
{
    FOR_EACH (const char, name, source->definitions)
        if (g_hash_table_contains(defined, name))
            return true;
    return false;
}

/* MPICH knows constants such as MPI_IN_PLACE by their addresses in these COMMON blocks. */
static const char *const mpi_blocks[] = {"mpipriv1_", "mpipriv2_", "mpiprivc_", "mpifcmb5_",
                                         "mpifcmb9_"};

bool inputs_gather(const struct command *command, struct inputs *inputs)
{
    struct arena *arena = command->arena;
    GPtrArray *members = arena_list(arena);
    GHashTable *defined = arena_table(arena, g_str_hash, g_str_equal);

    *inputs = (struct inputs){.sources = arena_list(arena),
                              .symbols = arena_table(arena, g_str_hash, g_str_equal),
                              .numerical = arena_table(arena, g_str_hash, g_str_equal)};
    for (size_t i = 0; i < G_N_ELEMENTS(mpi_blocks); i++)
        g_hash_table_add(inputs->symbols, (char *)mpi_blocks[i]);
    FOR_EACH (const char, input, command->inputs)
        gather(command, inputs, input, members);
    if (command->diags->n_errors > 0 || !find_definitions(command, inputs->sources, members))
        return false;
    FOR_EACH (const struct source, source, inputs->sources)
        note_defined(defined, source);
    FOR_EACH (struct source, member, members) {
        if (clashes(defined, member))
            continue;
        note_defined(defined, member);
        g_ptr_array_add(inputs->sources, member);
    }
    return true;
}

static void forget_unless_named(const struct program *program, const char **link_name)
{
    GHashTable *symbols = program->options->foreign_symbols;

    if (symbols && *link_name && !g_hash_table_contains(symbols, *link_name))
        *link_name = NULL;
}

void inputs_link(const struct inputs *inputs, struct program *program)
{
    FOR_EACH (struct procedure, procedure, program->procedures) {
        if (procedure->body)
            forget_unless_named(program, &procedure->link_name);
        else if (procedure->link_name)
            procedure->is_pure |= g_hash_table_contains(inputs->numerical, procedure->link_name);
    }
    /* A name without the underscore is from BIND(C), and may be the C library's. */
    FOR_EACH (struct symbol, symbol, program->statics)
        if (symbol->overlay && symbol->overlay->link_name &&
            g_str_has_suffix(symbol->overlay->link_name, "_"))
            forget_unless_named(program, &symbol->overlay->link_name);
}
