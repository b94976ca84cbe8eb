/* HPF_PROFILE: time and traffic by source line.
 *
 * Everything is charged to the innermost line that is open. Generated code opens one for the length
 * of a block with
 *
 *     RT_PROFILED line = rt_profile_line("heat.f90:12");
 */
#ifndef RT_TOOLS_PROFILE_H
#define RT_TOOLS_PROFILE_H

#include <stdbool.h>

extern bool rt_is_profiling;

/* "where" lasts as long as the program. Closing a line that is not open does nothing.
 * These are not marked cold: GCC would then optimise whole loops around them for size.
 */
void rt_profile_open(const char *where) __attribute__((leaf));
void rt_profile_close(const char *where) __attribute__((leaf));

static inline const char *rt_profile_line(const char *where)
{
    if (__builtin_expect(rt_is_profiling, false))
        rt_profile_open(where);
    return where;
}

static inline void rt_profile_end_line(const char *const *where)
{
    if (__builtin_expect(rt_is_profiling, false))
        rt_profile_close(*where);
}

#define RT_PROFILED __attribute__((cleanup(rt_profile_end_line))) const char *

/* Around each wait for other ranks. */
void rt_profile_begin_wait(void);
void rt_profile_end_wait(void);

/* Collective. The second prints the profile, if one was started, on rank 0. */
void rt_profile_start(void);
void rt_profile_finish(void);

#endif
