/* The PAUSE statement: waits for "go" on standard input, with gfortran's prompts. */
#include "rt/core.h"
#include "rt/fortran/io.h"
#include "rt/fortran/program.h"
#include "rt/fortran/subroutines.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { STANDARD_INPUT = 5 };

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
