/* Files and child processes, through GLib and without a shell. */
#include "hpfc/system.h"

#include "hpf/support/limits.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

static bool report(const struct command *command, GError *error)
{
    if (!error)
        return true;
    diag_error(command->diags, (struct span){0}, "%s", error->message);
    g_error_free(error);
    return false;
}

bool system_read(const struct command *command, const char *path, struct source_file *file)
{
    GError *error = NULL;
    char *text;

    if (g_file_get_contents(path, &text, &file->size, &error)) {
        file->name = path;
        file->text = arena_own(command->arena, text, g_free);
    }
    return report(command, error);
}

bool system_write(const struct command *command, const char *path, const char *bytes, size_t size,
                  bool is_executable)
{
    /* A device, such as /dev/null, must not be replaced. */
    bool is_device =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    GError *error = NULL;

    if (strcmp(path, "-") == 0)
        return fwrite(bytes, 1, size, stdout) == size;
    if (is_device) {
        FILE *device = fopen(path, "we");
        bool is_written = device && fwrite(bytes, 1, size, device) == size;

        if (device && fclose(device) == 0 && is_written)
            return true;
        diag_error(command->diags, (struct span){0}, "cannot write '%s': %s", path,
                   g_strerror(errno));
        return false;
    }
    g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                             is_executable ? 0777 : 0666, &error);
    return report(command, error);
}

bool system_is_same_file(const char *a, const char *b)
{
    GStatBuf first;
    GStatBuf second;

    return g_stat(a, &first) == 0 && g_stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *system_join(struct arena *arena, const char *folder, const char *name)
{
    return arena_own(arena, g_build_filename(folder, name, NULL), g_free);
}

void job_add(struct job *job, const char *word)
{
    g_ptr_array_add(job->words, (void *)word);
}

void job_add_words(struct job *job, const char *const *words)
{
    while (*words)
        job_add(job, *words++);
}

void job_add_file(struct arena *arena, struct job *job, const char *path)
{
    job_add(job, *path == '@' ? system_join(arena, ".", path) : path);
}

void job_add_all(struct job *job, const GPtrArray *words)
{
    FOR_EACH (const char, word, words)
        job_add(job, word);
}

static void prepare_child(void *job)
{
    const rlim_t bytes = (rlim_t)MAX_PREPROCESSOR_MEBIBYTES << 20;
    sigset_t none;

    if (((const struct job *)job)->is_bounded) {
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
        setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_PREPROCESSOR_SECONDS, MAX_PREPROCESSOR_SECONDS});
    }
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

bool system_run(const struct command *command, struct job *job)
{
    /* The linker's messages are read, so they must not be translated. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    GError *error = NULL;
    char *output = NULL;
    char *errors = NULL;
    int status;

    if (command->prints_commands)
        FOR_EACH (const char, word, job->words)
            fprintf(stderr, "%s%c", word, word_index + 1 < job->words->len ? ' ' : '\n');
    job_add(job, NULL);
    fflush(stdout);
    if (!g_spawn_sync(job->folder, (char **)job->words->pdata, environment, G_SPAWN_SEARCH_PATH,
                      prepare_child, job, job->keeps_output ? &output : NULL,
                      job->keeps_errors ? &errors : NULL, &status, &error))
        return report(command, error);
    job->output = output ? arena_own(command->arena, output, g_free) : "";
    if (WIFSIGNALED(status)) {
        g_free(errors);
        diag_error(command->diags, (struct span){0}, "'%s' did not finish: %s",
                   (const char *)job->words->pdata[0], g_strsignal(WTERMSIG(status)));
        return false;
    }
    job->errors = errors ? arena_own(command->arena, errors, g_free) : "";
    return g_spawn_check_wait_status(status, NULL);
}

bool workspace_open(const struct command *command, struct workspace *workspace)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    GError *error = NULL;
    sigset_t deferred;

    sigemptyset(&deferred);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaddset(&deferred, signals[i]);
    sigprocmask(SIG_BLOCK, &deferred, &workspace->old_mask);

    char *path = g_dir_make_tmp("hpfc-XXXXXX", &error);

    if (path)
        workspace->path = arena_own(command->arena, path, g_free);
    else
        sigprocmask(SIG_SETMASK, &workspace->old_mask, NULL);
    return report(command, error);
}

void workspace_close(struct workspace *workspace)
{
    g_autoptr(GDir) folder = g_dir_open(workspace->path, 0, NULL);

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(workspace->path, name, NULL);

        g_unlink(path);
    }
    g_rmdir(workspace->path);
    sigprocmask(SIG_SETMASK, &workspace->old_mask, NULL);
}
