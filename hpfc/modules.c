/* Finding and writing module files. */
#include "hpfc/modules.h"

#include "hpfc/passes.h"
#include "hpfc/system.h"

struct module_search {
    const struct command *command;
    GPtrArray *folders;
    GHashTable *known; /* the same as a set */
};

static void add_folders(struct module_search *search, const GPtrArray *folders)
{
    FOR_EACH (char, folder, folders)
        if (g_hash_table_add(search->known, folder))
            g_ptr_array_add(search->folders, folder);
}

static const char *module_path(struct arena *arena, const char *folder, const char *name)
{
    return system_join(arena, folder, arena_printf(arena, "%s.mod", name));
}

/* A file of the right name that hpfc did not write is passed over, as gfortran's may lie about. */
static struct front_source *find_module(const char *name, void *user)
{
    struct module_search *search = user;
    const struct command *command = search->command;
    GPtrArray *found = arena_list(command->arena);
    const char *foreign = NULL;

    FOR_EACH (const char, folder, search->folders) {
        const char *path = module_path(command->arena, folder, name);

        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        if (!source_find_stored(command, path, found))
            return NULL;
        if (found->len > 0) {
            struct source *source = found->pdata[0];

            add_folders(search, source->module_folders);
            source->front.modules_only = true;
            return &source->front;
        }
        foreign = path;
    }
    if (foreign)
        diag_error(command->diags, (struct span){0},
                   "'%s' was made by another compiler: rebuild it with hpfc", foreign);
    return NULL;
}

struct program *modules_compile(const struct command *command, const GPtrArray *sources)
{
    struct arena *arena = command->arena;
    struct module_search search = {command, arena_list(arena),
                                   arena_table(arena, g_str_hash, g_str_equal)};
    GPtrArray *fronts = arena_list(arena);

    FOR_EACH (struct source, source, sources) {
        add_folders(&search, source->module_folders);
        g_ptr_array_add(fronts, &source->front);
    }
    add_folders(&search, command->include_folders);
    return passes_read(command, fronts, find_module, &search);
}

bool modules_write(const struct command *command, const struct source *source)
{
    const char *folder = command->module_folder ? command->module_folder : ".";
    g_autoptr(GBytes) stored = source_store(source);

    FOR_EACH (const char, module, source->front.modules)
        if (!system_write(command, module_path(command->arena, folder, module),
                          g_bytes_get_data(stored, NULL), g_bytes_get_size(stored), false))
            return false;
    return true;
}
