/* The list of passes. After each, the IR is checked and, if that is asked for, printed. */
#include "hpfc/passes.h"

#include "check/check.h"
#include "codegen/c/print.h"
#include "codegen/c/unnest.h"
#include "codegen/host/emit.h"
#include "comm/traffic.h"
#include "cp/partition.h"
#include "hpf/ir/print.h"
#include "hpf/ir/verify.h"
#include "hpf/lower/lower.h"
#include "hpf/opt/opt.h"

static const char first_pass[] = "front";
static const char last_pass[] = "c";

/* Those in between. Each leaves the scalar form. */
static const struct pass {
    const char *name;
    void (*run)(struct program *program);
    void (*dump)(FILE *out, const struct program *program);
} passes[] = {
    {"lower", lower_program, program_print},
    {"pointers", opt_distribute_pointers, program_print},
    {"check", check_insert, program_print},
    {"structure", opt_structure_jumps, program_print},
    {"shapes", opt_infer_shapes, program_print},
    {"inline", opt_inline, program_print},
    {"place", lower_place_temporaries, program_print},
    {"members", opt_split_structures, program_print},
    {"unroll", opt_unroll, program_print},
    {"propagate", opt_propagate, program_print},
    {"hoist", check_hoist, program_print},
    {"webs", opt_split_webs, program_print},
    {"assert", check_assertions, program_print},
    {"defer", opt_defer_updates, program_print},
    {"dynamic", opt_follow_remappings, program_print},
    {"cp", cp_partition, cp_dump},
    {"comm", comm_plan, comm_dump},
};

bool passes_include(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        if (strcmp(passes[i].name, name) == 0)
            return true;
    return strcmp(name, first_pass) == 0 || strcmp(name, last_pass) == 0;
}

void passes_print_names(FILE *out)
{
    fprintf(out, " %s", first_pass);
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        fprintf(out, " %s", passes[i].name);
    fprintf(out, " %s", last_pass);
}

void passes_report_time(const struct command *command, const char *step, gint64 start)
{
    if (command->prints_times)
        fprintf(stderr, "%-12s %8.3f s\n", step,
                (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
}

static bool wants_dump(const struct command *command, const char *name)
{
    return g_ptr_array_find_with_equal_func(command->dumps, name, g_str_equal, NULL);
}

static bool finish(const struct command *command, const struct program *program,
                   const struct pass *pass, enum ir_form form, gint64 start)
{
    if (program->diags->n_errors > 0)
        return false;
    if (wants_dump(command, pass->name)) {
        pass->dump(stdout, program);
        fflush(stdout);
    }

    bool is_sound = program_verify(program, form);

    if (!is_sound)
        fprintf(stderr, "hpfc: internal error: the pass '%s' left broken IR\n", pass->name);
    passes_report_time(command, pass->name, start);
    return is_sound;
}

struct program *passes_read(const struct command *command, const GPtrArray *sources,
                            front_module_finder *find_module, void *user)
{
    const struct pass front = {first_pass, NULL, program_print};
    struct program *program = ARENA_NEW(command->arena, struct program, 1);
    gint64 start = g_get_monotonic_time();

    *program = (struct program){
        .arena = command->arena, .diags = command->diags, .options = &command->options};
    if (!front_compile(program, sources, find_module, user))
        return NULL;
    return finish(command, program, &front, FORM_ARRAY, start) ? program : NULL;
}

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

const GString *passes_translate(const struct command *command, struct program *program)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        gint64 start = g_get_monotonic_time();

        passes[i].run(program);
        if (!finish(command, program, &passes[i], FORM_SCALAR, start))
            return NULL;
    }

    gint64 start = g_get_monotonic_time();
    struct c_block *unit = emit_program(program);
    GString *text = arena_own(command->arena, g_string_new(NULL), free_text);

    if (program->diags->n_errors > 0)
        return NULL;
    if (command->options.is_for_clang)
        c_unnest(unit);
    c_print(text, unit, command->marks_lines);
    if (wants_dump(command, last_pass))
        fputs(text->str, stdout);
    passes_report_time(command, last_pass, start);
    return text;
}
