/* The intrinsics that ask about the command line and the environment, or act on the system. Rank 0
 * calls libgfortran, and the others get its results.
 */
#include "rt/core.h"
#include "rt/fortran/batch.h"
#include "rt/fortran/character.h"
#include "rt/fortran/io.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/program.h"
#include "rt/fortran/subroutines.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { STANDARD_INPUT = 5, COMMAND_MESSAGE_LENGTH = 256 };

static int32_t shared(int32_t value)
{
    rt_broadcast(&value, sizeof value);
    return value;
}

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
    return shared(gf_iargc());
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

    gf_get_command_argument_i4(&(int32_t){rt_datum_integer_or(number, 0)}, rt_datum_text(value),
                               &fetch.length, &fetch.status, rt_datum_length(value));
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
                                       &fetch.status, &(int32_t){rt_datum_integer_or(trim_name, 1)},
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
        gf_execute_command_line_i4(command->address, &(int32_t){rt_datum_integer_or(wait, 1)},
                                   &exit_status, &failure, message, rt_datum_length(command),
                                   sizeof message);
    if (failure > 0 && !rt_datum_is_present(cmdstat))
        rt_runtime_error(NULL, 0, "EXECUTE_COMMAND_LINE: %.*s",
                         (int)rt_len_trim(message, sizeof message), message);
    if (failure > 0 && rt_datum_is_present(cmdmsg))
        rt_string_assign(cmdmsg->address, cmdmsg->size, message, sizeof message);
    rt_datum_set_integer(exitstat, exit_status);
    rt_datum_set_integer(cmdstat, failure);
    RT_SHARE(exitstat, cmdstat, cmdmsg);
}

/* Have rank 0 call one of libgfortran's functions from a string to a status. */
static int32_t call_with_text(int32_t (*function)(char *, size_t), rt_argument text)
{
    return shared(rt_rank() == 0 ? function(text->address, rt_datum_length(text)) : 0);
}

int32_t rt_intrinsic_system(rt_argument command)
{
    return call_with_text(gf_system, command);
}

int32_t rt_intrinsic_chdir(rt_argument name)
{
    return call_with_text(gf_chdir_i4, name);
}

int32_t rt_intrinsic_unlink(rt_argument path)
{
    return call_with_text(gf_unlink, path);
}

int32_t rt_intrinsic_getcwd(rt_argument name)
{
    int32_t status = call_with_text(gf_getcwd, name);

    RT_SHARE(name);
    return status;
}

int32_t rt_intrinsic_hostnm(rt_argument name)
{
    int32_t status = call_with_text(gf_hostnm, name);

    RT_SHARE(name);
    return status;
}

int32_t rt_intrinsic_rename(rt_argument path1, rt_argument path2)
{
    return shared(rt_rank() == 0 ? gf_rename_i4(path1->address, path2->address,
                                                rt_datum_length(path1), rt_datum_length(path2))
                                 : 0);
}

int32_t rt_intrinsic_getpid(void)
{
    return shared(getpid());
}

void rt_intrinsic_flush(rt_argument unit)
{
    if (rt_rank() == 0)
        gf_flush_i4(rt_datum_is_present(unit) ? &(int32_t){rt_datum_integer_or(unit, 0)} : NULL);
}

static void announce_pause(rt_argument code)
{
    if (!code)
        (void)fputs("PAUSE \n", stderr);
    else if (code->type == RT_TYPE_CHARACTER)
        (void)fprintf(stderr, "PAUSE %.*s\n", (int)code->size, rt_datum_text(code));
    else
        (void)fprintf(stderr, "PAUSE %" PRId64 "\n", rt_datum_integer(code));
    (void)fputs("To resume execution, type go.  Other input will terminate the job.\n", stderr);
}

void rt_intrinsic_pause(rt_argument code)
{
    char answer[] = "   ";
    int32_t iostat = 0;
    struct rt_io *io = rt_io_new(RT_IO_READ, NULL, 0);

    if (rt_rank() == 0)
        announce_pause(code);
    rt_io_specify(io, RT_SPEC_UNIT, RT_AN_INTEGER(4, &(int32_t){STANDARD_INPUT}));
    rt_io_specify(io, RT_SPEC_FMT, RT_A_STRING(3, "(a)"));
    rt_io_specify(io, RT_SPEC_IOSTAT, RT_AN_INTEGER(4, &iostat));
    rt_io_start(io);
    rt_io_item(io, RT_A_STRING(sizeof answer - 1, answer));
    rt_io_end(io);
    if (strcmp(answer, "go ") != 0)
        rt_stop_text(false, NULL, 0);
    if (rt_rank() == 0)
        (void)fputs("RESUMED\n", stderr);
}
