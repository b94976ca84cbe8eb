/* The intrinsics for the command line, the environment and commands, which are rank 0's. */
#include "rt/core.h"
#include "rt/fortran/batch.h"
#include "rt/fortran/character.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/program.h"
#include "rt/fortran/subroutines.h"

enum { COMMAND_MESSAGE_LENGTH = 256 };

/* What libgfortran says of a string that it has fetched. */
struct fetch {
    int32_t length, status;
};

static void report_fetch(struct fetch fetch, rt_argument value, rt_argument length,
                         rt_argument status)
{
    rt_datum_set_integer(length, fetch.length);
    rt_datum_set_integer(status, fetch.status);
    RT_SHARE(value, length, status);
}

int32_t rt_intrinsic_command_argument_count(void)
{
    return (int32_t)rt_shared(gf_iargc());
}

void rt_intrinsic_get_command(rt_argument command, rt_argument length, rt_argument status)
{
    struct fetch fetch = {0};

    gf_get_command_i4(rt_datum_text(command), &fetch.length, &fetch.status,
                      rt_datum_length(command));
    report_fetch(fetch, command, length, status);
}

void rt_intrinsic_get_command_argument(rt_argument number, rt_argument value, rt_argument length,
                                       rt_argument status)
{
    struct fetch fetch = {0};

    gf_get_command_argument_i4(RT_NARROWED(number, 0), rt_datum_text(value), &fetch.length,
                               &fetch.status, rt_datum_length(value));
    report_fetch(fetch, value, length, status);
}

void rt_intrinsic_getarg(rt_argument pos, rt_argument value)
{
    rt_intrinsic_get_command_argument(pos, value, NULL, NULL);
}

void rt_intrinsic_get_environment_variable(rt_argument name, rt_argument value, rt_argument length,
                                           rt_argument status, rt_argument trim_name)
{
    struct fetch fetch = {0};

    if (rt_rank() == 0)
        gf_get_environment_variable_i4(name->address, rt_datum_text(value), &fetch.length,
                                       &fetch.status, RT_NARROWED(trim_name, 1),
                                       rt_datum_length(name), rt_datum_length(value));
    report_fetch(fetch, value, length, status);
}

void rt_intrinsic_getenv(rt_argument name, rt_argument value)
{
    rt_intrinsic_get_environment_variable(name, value, NULL, NULL, NULL);
}

void rt_intrinsic_execute_command_line(rt_argument command, rt_argument wait, rt_argument exitstat,
                                       rt_argument cmdstat, rt_argument cmdmsg)
{
    int32_t exit_status = rt_datum_integer_or(exitstat, 0);
    int32_t failure = 0;
    char message[COMMAND_MESSAGE_LENGTH];

    if (rt_rank() == 0)
        gf_execute_command_line_i4(command->address, RT_NARROWED(wait, 1), &exit_status, &failure,
                                   message, rt_datum_length(command), sizeof message);
    if (failure > 0 && !rt_datum_is_present(cmdstat))
        rt_runtime_error(NULL, 0, "EXECUTE_COMMAND_LINE: %.*s",
                         (int)rt_len_trim(message, sizeof message), message);
    if (failure > 0 && rt_datum_is_present(cmdmsg))
        rt_string_assign(cmdmsg->address, cmdmsg->size, message, sizeof message);
    rt_datum_set_integer(exitstat, exit_status);
    rt_datum_set_integer(cmdstat, failure);
    RT_SHARE(exitstat, cmdstat, cmdmsg);
}
