/* Collecting sources from files, object files and archives. */
#include "hpfc/inputs.h"

#include "hpfc/modules.h"
#include "hpfc/system.h"

/* The archive that -lNAME means, if it is in a folder that -L names, or NULL. */
static const char *find_archive(const struct command *command, const char *name)
{
    struct arena *arena = command->arena;

    FOR_EACH (const char, folder, command->library_folders) {
        const char *stem = system_join(arena, folder, arena_printf(arena, "lib%s", name));
        const char *archive = arena_printf(arena, "%s.a", stem);

        if (g_file_test(arena_printf(arena, "%s.so", stem), G_FILE_TEST_EXISTS))
            return NULL;
        if (g_file_test(archive, G_FILE_TEST_EXISTS))
            return archive;
    }
    return NULL;
}

static void gather(const struct command *command, const char *input, GPtrArray *sources,
                   GPtrArray *members)
{
    if (*input == '-') {
        const char *archive = input[1] == 'l' ? find_archive(command, input + 2) : NULL;

        if (archive)
            source_find_stored(command, archive, members);
    } else if (source_is_fortran(input)) {
        g_ptr_array_add(sources, source_read(command, input));
    } else {
        source_find_stored(command, input, g_str_has_suffix(input, ".a") ? members : sources);
    }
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

GPtrArray *inputs_gather(const struct command *command)
{
    GPtrArray *sources = arena_list(command->arena);
    GPtrArray *members = arena_list(command->arena);
    GHashTable *defined = arena_table(command->arena, g_str_hash, g_str_equal);

    FOR_EACH (const char, input, command->inputs)
        gather(command, input, sources, members);
    if (command->diags->n_errors > 0 || !find_definitions(command, sources, members))
        return NULL;
    FOR_EACH (const struct source, source, sources)
        note_defined(defined, source);
    FOR_EACH (struct source, member, members) {
        if (clashes(defined, member))
            continue;
        note_defined(defined, member);
        g_ptr_array_add(sources, member);
    }
    return sources;
}
