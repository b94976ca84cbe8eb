/* The reports of failed checks and of copied arguments. */
#include "rt/base/world.h"
#include "rt/core.h"
#include "rt/tools/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

char *rt_fill_in(const char *message, int n_values, const int64_t *values)
{
    char *text =
        rt_allocate(strlen(message) + (size_t)n_values * sizeof "-9223372036854775808" + 1);
    char *end = text;

    for (int v = 0; v < n_values && strstr(message, "{}"); v++) {
        const int length = (int)(strstr(message, "{}") - message);

        end += sprintf(end, "%.*s%" PRId64, length, message, values[v]);
        message += length + 2;
    }
    stpcpy(end, message);
    return text;
}

void rt_check_fail(const char *where, const char *message, int n_values, const int64_t *values)
{
    rt_fatal("%s: check failed: %s", where, rt_fill_in(message, n_values, values));
}

void rt_report_copy(const char *where, const char *procedure, const char *dummy, const char *array,
                    bool is_return, int64_t bytes)
{
    if (rt_world.reports_copies && rt_world.size > 1 && rt_world.rank == 0)
        fprintf(stderr, "hpf copy: %s: %s '%s', argument '%s' (array '%s'): %" PRId64 " bytes\n",
                where, is_return ? "return from" : "call of", procedure, dummy, array, bytes);
}
