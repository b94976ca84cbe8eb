/* Running the MPI C compiler in a temporary folder. */
#include "hpfc/toolchain.h"

#include "hpf/ir/walk.h"
#include "hpfc/mpicc.h"
#include "hpfc/passes.h"
#include "hpfc/source.h"
#include "hpfc/system.h"

/* Arithmetic is as gfortran's. The user's flags follow these, and so override them. */
static const char *const generated_c_flags[] = {"-std=c11",
                                                "-O3",
                                                "-march=native",
                                                "-ffp-contract=fast",
                                                "-fno-math-errno",
                                                "-w",
                                                "-ffunction-sections",
                                                "-fopenmp-simd",
                                                NULL};
static const char *const gcc_flags[] = {
    "-fcx-fortran-rules",
    /* Which elements a vector function rounds must not depend on a rank's addresses. */
    "--param=vect-max-peeling-for-alignment=0",
#ifdef __x86_64__
    "-mcmodel=medium", /* for statics of more than 2 GiB */
#endif
    NULL};

/* Each copy of a statement must round alike. GCC 12's vectoriser fuses a product into alternating
 * sums and differences even when it is told not to.
 */
static const char *const reproducible_flags[] = {"-ffp-contract=off", "-fno-tree-vectorize", NULL};

struct build {
    const struct command *command;
    struct workspace workspace;
    struct job job;
};

static const char *temporary(const struct build *build, const char *name)
{
    return system_join(build->command->arena, build->workspace.path, name);
}

/* Start a job that writes the temporary file "product", unless that is NULL. */
static bool begin_job(struct build *build, const char *product)
{
    if (!mpicc_begin(build->command, &build->job))
        return false;
    if (product) {
        job_add(&build->job, "-o");
        job_add(&build->job, temporary(build, product));
    }
    return true;
}

static bool deliver(const struct build *build, const char *product, const char *output,
                    bool is_executable)
{
    struct source_file file;

    return system_read(build->command, temporary(build, product), &file) &&
           system_write(build->command, output, file.text, file.size, is_executable);
}

static void add_prefixed(struct build *build, const char *option, const GPtrArray *values)
{
    FOR_EACH (const char, value, values) {
        job_add(&build->job, option);
        job_add_file(build->command->arena, &build->job, value);
    }
}

static void add_user_flags(struct build *build)
{
    job_add(&build->job, "-O3");
    job_add_all(&build->job, build->command->c_flags);
    job_add_all(&build->job, build->command->macros);
    add_prefixed(build, "-I", build->command->include_folders);
}

/* ---- Object files ---- */

static bool assemble(struct build *build, GBytes *stored)
{
    g_autoptr(GString) text = g_string_new(".section .note.GNU-stack,\"\"\n"
                                           ".section .hpfc.source,\"e\"");
    size_t size;
    const unsigned char *bytes = g_bytes_get_data(stored, &size);

    for (size_t i = 0; i < size; i++)
        g_string_append_printf(text, "%s%u", i % 32 == 0 ? "\n.byte " : ",", bytes[i]);
    g_string_append_c(text, '\n');
    if (!system_write(build->command, temporary(build, "source.s"), text->str, text->len, false) ||
        !begin_job(build, "source.o"))
        return false;
    job_add(&build->job, "-c");
    job_add(&build->job, temporary(build, "source.s"));
    return system_run(build->command, &build->job);
}

bool toolchain_store(const struct command *command, GBytes *stored, const char *output)
{
    struct build build = {.command = command};

    if (!workspace_open(command, &build.workspace))
        return false;

    bool is_done = assemble(&build, stored) && deliver(&build, "source.o", output, false);

    workspace_close(&build.workspace);
    return is_done;
}

static bool compile_users(struct build *build, const char *path, bool is_quiet)
{
    if (!begin_job(build, "user.o"))
        return false;
    add_user_flags(build);
    job_add(&build->job, "-c");
    job_add_file(build->command->arena, &build->job, path);
    build->job.keeps_errors = is_quiet;
    return system_run(build->command, &build->job);
}

bool toolchain_compile_c(const struct command *command, const char *path, const char *output)
{
    struct build build = {.command = command};

    if (!workspace_open(command, &build.workspace))
        return false;

    bool is_done = compile_users(&build, path, false) && deliver(&build, "user.o", output, false);

    workspace_close(&build.workspace);
    return is_done;
}

/* ---- Foreign code ---- */

const char *toolchain_find_library(const struct command *command, const char *name)
{
    struct build build = {.command = command};

    if (!begin_job(&build, NULL))
        return NULL;
    job_add(&build.job, arena_printf(command->arena, "-print-file-name=%s", name));
    build.job.keeps_output = build.job.keeps_errors = true;
    if (!system_run(command, &build.job) || !g_path_is_absolute(build.job.output))
        return NULL;
    return g_strchomp(arena_printf(command->arena, "%s", build.job.output));
}

/* A linker script, such as libm.so, has no symbols of its own. */
static const char *run_nm(const struct command *command, const char *path)
{
    struct job job = {
        .words = arena_list(command->arena), .keeps_output = true, .keeps_errors = true};
    bool is_shared = g_regex_match_simple("[.]so[.0-9]*$", path, 0, 0);

    job_add(&job, "nm");
    job_add(&job, is_shared ? "-PD" : "-Pg");
    job_add_file(command->arena, &job, path);
    return system_run(command, &job) || is_shared ? job.output : NULL;
}

const char *toolchain_list_symbols(const struct command *command, const char *path)
{
    struct build build = {.command = command};

    if (!g_str_has_suffix(path, ".c"))
        return run_nm(command, path);
    if (!workspace_open(command, &build.workspace))
        return NULL;

    const char *symbols =
        compile_users(&build, path, true) ? run_nm(command, temporary(&build, "user.o")) : NULL;

    workspace_close(&build.workspace);
    return symbols;
}

/* ---- Programs ---- */

static bool compile_generated(struct build *build, const GString *text)
{
    const struct command *command = build->command;
    gint64 start = g_get_monotonic_time();

    if (!system_write(command, temporary(build, "program.c"), text->str, text->len, false) ||
        !begin_job(build, "program.o"))
        return false;
    job_add_words(&build->job, generated_c_flags);
    if (!command->options.is_for_clang)
        job_add_words(&build->job, gcc_flags);
    job_add_all(&build->job, command->c_flags);
    if (command->options.is_reproducible)
        job_add_words(&build->job, reproducible_flags);
    mpicc_add_runtime_headers(command, &build->job);
    job_add(&build->job, "-c");
    job_add(&build->job, temporary(build, "program.c"));

    bool is_done = system_run(command, &build->job);

    if (!is_done && build->job.errors)
        fputs("hpfc: error: the C compiler failed on the generated code; -S keeps it\n", stderr);
    passes_report_time(command, "C compiler", start);
    return is_done;
}

struct first_use {
    const struct procedure *procedure;
    const struct stmt *stmt;
    struct span span;
};

static bool find_use_in_expr(const struct expr *expr, void *user)
{
    struct first_use *use = user;

    if (expr->kind == EXPR_PROCEDURE && expr->procedure == use->procedure && !use->span.file)
        use->span = expr->span.file ? expr->span : use->stmt->span;
    return !use->span.file;
}

static bool find_use(struct stmt *stmt, void *user)
{
    struct first_use *use = user;

    use->stmt = stmt;
    for (int i = 0; i < stmt->n_exprs; i++)
        if (stmt->exprs[i])
            expr_walk(stmt->exprs[i], find_use_in_expr, use);
    return !use->span.file;
}

/* Turn the linker's complaints about procedures into errors at the Fortran that uses them. */
static void explain_link_failure(const struct program *program, const char *errors)
{
    int n_errors = program->diags->n_errors;

    FOR_EACH (const struct procedure, procedure, program->procedures) {
        struct first_use use = {.procedure = procedure};

        if (procedure->body || !procedure->link_name ||
            !strstr(errors, arena_printf(program->arena, "undefined reference to `%s'",
                                         procedure->link_name)))
            continue;
        FOR_EACH (const struct procedure, caller, program->procedures)
            if (caller->body && !use.span.file)
                stmts_walk(caller->body, find_use, &use);
        diag_error(program->diags, use.span, "no source, object file or library defines '%s'",
                   procedure->name);
    }
    if (!program->main && strstr(errors, "undefined reference to `main'"))
        diag_error(program->diags, (struct span){0},
                   "there is no main program; use -c to compile a part of one");
    if (program->diags->n_errors == n_errors)
        fputs(errors, stderr);
}

/* All but the one that passing an internal procedure as an argument draws. */
static void pass_on_warnings(const char *errors)
{
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);

    for (char **line = lines; *line; line++)
        if (**line && !strstr(*line, "program.o: requires executable stack"))
            fprintf(stderr, "%s\n", *line);
}

/* Whether the program calls MPI's Fortran routines, and names no library for them itself. */
static bool needs_mpi_fortran(const struct command *command, const struct program *program)
{
    FOR_EACH (const char, input, command->inputs)
        if (g_str_has_prefix(input, "-lmpi"))
            return false;
    FOR_EACH (const struct procedure, procedure, program->procedures)
        if (!procedure->body && !procedure->is_bind_c && g_str_has_prefix(procedure->name, "mpi_"))
            return true;
    return false;
}

static bool link_program(struct build *build, const struct program *program)
{
    const struct command *command = build->command;
    gint64 start = g_get_monotonic_time();
    const char *runtime = mpicc_find_runtime(command, &build->workspace);

    if (!runtime || !begin_job(build, "program"))
        return false;
    add_user_flags(build);
    add_prefixed(build, "-L", command->library_folders);
    job_add(&build->job, temporary(build, "program.o"));
    FOR_EACH (const char, input, command->inputs)
        if (*input == '-' || !source_is_fortran(input))
            job_add_file(command->arena, &build->job, input);
    job_add(&build->job, runtime);
    if (needs_mpi_fortran(command, program))
        job_add(&build->job, "-lmpifort");
    job_add(&build->job, "-Wl,--gc-sections");
    job_add(&build->job, "-lgfortran");
#ifdef __x86_64__
    job_add(&build->job, "-lquadmath");
#endif
    job_add(&build->job, "-lm");
    build->job.keeps_errors = true;

    bool is_done = system_run(command, &build->job);

    if (is_done)
        pass_on_warnings(build->job.errors);
    else if (build->job.errors)
        explain_link_failure(program, build->job.errors);
    passes_report_time(command, "linker", start);
    return is_done;
}

bool toolchain_link(const struct command *command, const struct program *program,
                    const GString *text, const char *output)
{
    struct build build = {.command = command};

    if (!workspace_open(command, &build.workspace))
        return false;

    bool is_done = compile_generated(&build, text) && link_program(&build, program) &&
                   deliver(&build, "program", output, true);

    workspace_close(&build.workspace);
    return is_done;
}
