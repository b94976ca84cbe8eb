/* What the checks and probes in generated code call. "where" is the file and line. */
#ifndef RT_TOOLS_CHECK_H
#define RT_TOOLS_CHECK_H

#include "rt/array.h"

/* Report "message", with the values in place of its {}, and end all ranks. Any rank may call it. */
_Noreturn void rt_check_fail(const char *where, const char *message, int n_values,
                             const int64_t *values) __attribute__((cold));

/* HPF_REPORT_COPIES: "array" is copied for the argument "dummy", which is a name or a position. */
void rt_report_copy(const char *where, const char *procedure, const char *dummy, const char *array,
                    bool is_return, int64_t bytes);

#endif
