/* Identifying the MPI C compiler, and building the runtime for it.
 *
 * The installed library suits only the MPI that hpfc was built with. For any other, and for a
 * sanitizer, it is built from the installed sources and kept in the user's cache.
 */
#include "hpfc/mpicc.h"

#include "hpf/support/limits.h"

/* The folder "name" beside the one that holds this executable. */
static const char *own_folder(struct arena *arena, const char *name)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(executable ? executable : ".");
    g_autofree char *root = g_path_get_dirname(bin);

    return system_join(arena, root, name);
}

bool mpicc_begin(const struct command *command, struct job *job)
{
    char **words = NULL;

    if (!g_shell_parse_argv(command->mpicc ? command->mpicc : "mpicc", NULL, &words, NULL)) {
        diag_error(command->diags, (struct span){0}, "'%s' is no command", command->mpicc);
        return false;
    }
    arena_own(command->arena, words, (GDestroyNotify)g_strfreev);
    *job = (struct job){.words = arena_list(command->arena)};
    job_add_words(job, (const char *const *)words);
    return true;
}

/* What the compiler prints for one option, or nothing. */
static const char *ask(const struct command *command, const char *option)
{
    struct diags muted = {.n_errors = MAX_SHOWN_ERRORS + 1};
    struct command quiet = *command;
    struct job job;

    quiet.diags = &muted;
    if (!mpicc_begin(&quiet, &job))
        return "";
    job_add(&job, option);
    job.keeps_output = job.keeps_errors = true;
    return system_run(&quiet, &job) ? job.output : "";
}

bool mpicc_is_clang(const struct command *command)
{
    return strstr(ask(command, "--version"), "clang version") != NULL;
}

void mpicc_add_runtime_headers(const struct command *command, struct job *job)
{
    job_add(job, "-iquote");
    job_add(job, own_folder(command->arena, "include/hpfc"));
}

static bool sanitizes(const struct command *command)
{
    FOR_EACH (const char, flag, command->c_flags)
        if (g_str_has_prefix(flag, "-fsanitize="))
            return true;
    return false;
}

static bool suits_installed_runtime(const struct command *command)
{
    g_autofree char *found = g_find_program_in_path("mpicc");

    return !sanitizes(command) && !command->mpicc && found &&
           system_is_same_file(found, HPFC_BUILD_MPICC);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_files(struct arena *arena, GPtrArray *files, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    if (!folder)
        g_ptr_array_add(files, (void *)path);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        add_files(arena, files, system_join(arena, path, name));
}

static void digest(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* The runtime suits every processor, so that it can tell when the program does not. As the
 * installed one, it is optimised at every level, unless a sanitizer makes that slow to build.
 */
static bool applies_to_runtime(const struct command *command, const char *flag)
{
    return !g_str_has_prefix(flag, "-m") && (!g_str_has_prefix(flag, "-O") || sanitizes(command));
}

/* A name for all that the library depends on. */
static const char *cached_path(const struct command *command, const GPtrArray *files)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    struct source_file file;

    digest(checksum, command->mpicc ? command->mpicc : "");
    digest(checksum, ask(command, "-show"));
    digest(checksum, ask(command, "--version"));
    FOR_EACH (const char, flag, command->c_flags)
        if (applies_to_runtime(command, flag))
            digest(checksum, flag);
    FOR_EACH (const char, path, files) {
        if (!system_read(command, path, &file))
            return NULL;
        digest(checksum, file.text);
    }
    return arena_printf(command->arena, "%s/hpfc/runtime-%.32s.a", g_get_user_cache_dir(),
                        g_checksum_get_string(checksum));
}

/* SimGrid would make malloc a macro, which <malloc.h> cannot bear. */
static bool compile_part(const struct command *command, const char *source, const char *object)
{
    struct job job;

    if (!mpicc_begin(command, &job))
        return false;
    job_add_words(&job, (const char *[]){"-O3", "-w", "-D_GNU_SOURCE", "-DSMPI_NO_OVERRIDE_MALLOC",
                                         "-c", source, "-o", object, NULL});
    FOR_EACH (const char, flag, command->c_flags)
        if (applies_to_runtime(command, flag))
            job_add(&job, flag);
    mpicc_add_runtime_headers(command, &job);
    return system_run(command, &job);
}

static bool build_library(const struct command *command, const struct workspace *workspace,
                          const GPtrArray *files, const char *library)
{
    struct job archiver = {.words = arena_list(command->arena)};

    job_add_words(&archiver, (const char *[]){"ar", "rcs", library, NULL});
    FOR_EACH (const char, path, files) {
        const char *object = arena_printf(command->arena, "%s/rt%u.o", workspace->path, path_index);

        if (!g_str_has_suffix(path, ".c"))
            continue;
        if (!compile_part(command, path, object))
            return false;
        job_add(&archiver, object);
    }
    return system_run(command, &archiver);
}

/* A cache that cannot be written costs only time. */
static void keep(const char *library, const char *cached)
{
    g_autofree char *folder = g_path_get_dirname(cached);
    g_autofree char *bytes = NULL;
    size_t size;

    if (g_mkdir_with_parents(folder, 0700) == 0 &&
        g_file_get_contents(library, &bytes, &size, NULL))
        g_file_set_contents(cached, bytes, (gssize)size, NULL);
}

const char *mpicc_find_runtime(const struct command *command, const struct workspace *workspace)
{
    struct arena *arena = command->arena;
    GPtrArray *files = arena_list(arena);

    if (suits_installed_runtime(command))
        return own_folder(arena, "lib/libhpfrt.a");
    add_files(arena, files, own_folder(arena, "share/hpfc/rt"));
    add_files(arena, files, own_folder(arena, "include/hpfc"));
    g_ptr_array_sort(files, compare_paths);

    const char *cached = cached_path(command, files);
    const char *library = system_join(arena, workspace->path, "runtime.a");

    if (!cached || g_file_test(cached, G_FILE_TEST_IS_REGULAR))
        return cached;
    if (!build_library(command, workspace, files, library))
        return NULL;
    keep(library, cached);
    return library;
}
