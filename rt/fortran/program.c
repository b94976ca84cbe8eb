/* Starts libgfortran with the program's arguments and options, and ends the program in each of
 * Fortran's ways, with gfortran's messages and exit codes.
 */
#include "rt/fortran/program.h"

#include "rt/alone.h"
#include "rt/base/failure.h"
#include "rt/base/message.h"
#include "rt/core.h"
#include "rt/fortran/crash.h"
#include "rt/fortran/io.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/subroutines.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MESSAGE_SIZE = 1024,
    ABORT_STATUS = 128 + SIGABRT /* as a shell reports it */
};

/* The positions in the list that libgfortran's set_options takes. */
enum library_option {
    WARNED_STANDARDS,
    ALLOWED_STANDARDS,
    PEDANTIC,
    BACKTRACE,
    SIGNED_ZERO,
    N_OPTIONS
};

void rt_program_start(int argc, char **argv, enum rt_convert convert)
{
    static const int options[N_OPTIONS] = {[ALLOWED_STANDARDS] = 4095, [SIGNED_ZERO] = 1};

    rt_start(argc, argv);
    rt_output.abandon = rt_io_save_all;
    rt_crash_catch();
    gf_set_args(argc, argv);
    gf_set_options(N_OPTIONS, options);
    if (convert != RT_CONVERT_NATIVE)
        gf_set_convert((int)convert);
    rt_intrinsic_random_seed(NULL, NULL, NULL);
    rt_traffic = (struct rt_traffic){0}; /* start-up does not count */
}

void rt_program_end(void)
{
    /* Simulated ranks share one libgfortran, and rank 0 may still hold a unit's lock. */
    if (rt_rank() == 0)
        rt_io_flush_all();
    rt_finish();
}

/* In a partitioned loop or a local procedure a rank is on its own. Elsewhere all ranks come here.
 */
static _Noreturn void leave(int status, const char *message)
{
    if (rt_is_partitioned() || rt_is_apart())
        rt_fail(status, message);
    if (rt_rank() == 0 && *message)
        (void)fprintf(stderr, "%s\n", message);
    rt_program_end();
    exit(rt_rank() == 0 ? status : EXIT_SUCCESS);
}

static _Noreturn void stop(bool is_error, int status, const char *code, int64_t length)
{
    const size_t size = sizeof "ERROR STOP " + (size_t)length;
    static char *message;

    message = rt_allocate(size);
    (void)snprintf(message, size, "%sSTOP %.*s", is_error ? "ERROR " : "", (int)length, code);
    leave(status, message);
}

void rt_stop_text(bool is_error, const char *text, int64_t length)
{
    if (!text && !is_error)
        leave(EXIT_SUCCESS, "");
    stop(is_error, is_error ? EXIT_FAILURE : EXIT_SUCCESS, text ? text : "", length);
}

void rt_stop_number(bool is_error, int64_t number)
{
    char code[sizeof "-2147483648"];

    stop(is_error, (int)number, code, snprintf(code, sizeof code, "%" PRId32, (int32_t)number));
}

void rt_intrinsic_exit(const struct rt_datum *status)
{
    leave(rt_datum_is_present(status) ? (int)rt_datum_integer(status) : EXIT_SUCCESS, "");
}

void rt_intrinsic_abort(void)
{
    leave(ABORT_STATUS, "\nProgram aborted.");
}

void rt_runtime_error(const char *file, int line, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (file)
        rt_fatal("At line %d of file %s\nFortran runtime error: %s", line, file, message);
    rt_fatal("Fortran runtime error: %s", message);
}
