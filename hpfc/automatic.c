/* The program is surveyed once, and then translated with the choices until nothing speaks against
 * them: no error, and no repeated loop or call that would use a chosen array on every rank.
 */
#include "hpfc/automatic.h"

#include "cp/region.h"
#include "hpf/lower/lower.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
#include "hpfc/modules.h"
#include "hpfc/passes.h"
#include "hpfc/system.h"

enum { MAX_TRIALS = 8 };

/* The same command, but it prints nothing and keeps its messages. */
static struct command *quiet_command(const struct command *command)
{
    struct command *quiet = ARENA_NEW(command->arena, struct command, 1);

    *quiet = *command;
    quiet->diags = ARENA_NEW(command->arena, struct diags, 1);
    quiet->diags->kept = arena_own(command->arena, g_ptr_array_new_with_free_func(g_free),
                                   (GDestroyNotify)g_ptr_array_unref);
    quiet->dumps = arena_list(command->arena);
    quiet->prints_times = false;
    quiet->options.checks = 0;
    quiet->options.partition = true;
    return quiet;
}

static struct program *read_program(const struct command *command, const struct inputs *inputs,
                                    const GPtrArray *additions)
{
    FOR_EACH (struct source, source, inputs->sources)
        source->front.additions = additions;

    struct program *program = modules_compile(command, inputs->sources);

    if (program)
        inputs_link(inputs, program);
    return program;
}

static bool heed_serial_loops(struct survey *survey, const struct plan *plan,
                              const GPtrArray *stmts)
{
    bool has_changed = false;

    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_DO && g_hash_table_contains(plan->obstacles, stmt) &&
            nest_steered_axes(stmt) & STEERS_DISTRIBUTED)
            has_changed |= choose_heed_turns(survey, stmt->span);
        has_changed |= heed_serial_loops(survey, plan, stmt->body);
        has_changed |= heed_serial_loops(survey, plan, stmt->orelse);
    }
    return has_changed;
}

/* Return whether the choices stand. */
static bool try_choices(const struct command *command, const struct inputs *inputs,
                        struct survey *survey, bool is_last)
{
    const struct command *quiet = quiet_command(command);
    const GPtrArray *additions = choose_directives(survey);
    struct program *program = read_program(quiet, inputs, additions);
    bool has_changed = false;

    if (additions->len == 0)
        return true;

    const bool is_translated = program && passes_translate(quiet, program);

    FOR_EACH (const struct message, message, quiet->diags->kept)
        has_changed |= choose_heed(survey, message);
    FOR_EACH (const struct procedure, procedure, is_translated ? program->procedures : NULL)
        has_changed |= heed_serial_loops(survey, program->plan, procedure->body);
    if (has_changed ? is_last : !is_translated)
        choose_give_up_all(survey, "no trial translation succeeded with it distributed");
    return is_translated && !has_changed;
}

const struct survey *automatic_choose(const struct command *command, const struct inputs *inputs)
{
    const struct command *quiet = quiet_command(command);
    struct program *program = read_program(quiet, inputs, NULL);

    if (program)
        lower_program(program);
    if (quiet->diags->n_errors > 0 || !program)
        return NULL;

    struct survey *survey =
        choose_survey(program, ((struct source *)inputs->sources->pdata[0])->front.sema);

    for (int trial = 1; !try_choices(command, inputs, survey, trial >= MAX_TRIALS);)
        trial++;
    return survey;
}

bool automatic_suggest(const struct command *command, const struct inputs *inputs)
{
    g_autoptr(GString) diff = g_string_new(NULL);

    choose_print_diff(diff, ((struct source *)inputs->sources->pdata[0])->front.additions);
    return system_write(command, "-", diff->str, diff->len, false);
}

void automatic_note_if_serial(const struct command *command, const struct program *program)
{
    if (command->is_silent || !program->main || program_has_mappings(program))
        return;
    command->diags->last_was_muted = false;
    diag_note(command->diags, (struct span){0},
              "no array is distributed, so every rank will run the whole program; %s",
              command->chooses_mappings ? "--list tells why" : "--auto chooses a mapping");
}
