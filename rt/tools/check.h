/* What the checks and probes in generated code call. "where" is the file and line. */
#ifndef RT_TOOLS_CHECK_H
#define RT_TOOLS_CHECK_H

#include "rt/array.h"

/* Report "message", with the values in place of its {}, and end all ranks. Any rank may call it. */
_Noreturn void rt_check_fail(const char *where, const char *message, int n_values,
                             const int64_t *values) __attribute__((cold));

/* The message so filled in, on the heap. */
char *rt_fill_in(const char *message, int n_values, const int64_t *values);

/* INDEPENDENT loops are numbered from 0. No element of "variable" that an iteration writes may be
 * read by another, nor written unless it "may_be_scratch". "pattern" names it as a message would.
 */
void rt_iterations_begin(const char *where, int loop, const char *index);
void rt_iteration_access(const char *where, int loop, int64_t iteration, int variable,
                         const char *pattern, int n_subscripts, const int64_t *subscripts,
                         bool is_write, bool may_be_scratch);
void rt_iterations_end(const char *where, int loop);

/* Collective. "shadow" holds the low and the high width of each axis. The ranks that own the box
 * first:last of "home" must own the element or have it in a shadow, and for LOCAL a current one.
 */
void rt_check_held(const char *where, bool is_local, const char *directive, const char *home_name,
                   const struct rt_array *home, const int64_t *first, const int64_t *last,
                   const char *name, struct rt_array *array, const int64_t *index,
                   const int64_t *shadow);
/* Collective. All shadows of the array, or those of one element, count as filled now. */
void rt_note_reflect(const char *where, struct rt_array *array, const int64_t *shadow);
void rt_note_refresh(const char *where, struct rt_array *array, const int64_t *index);

/* Collective, and idle in partitioned loops. The data is numbers of "kind" bytes, at most 8. */
bool rt_is_agreed(const void *data, int64_t size);
void rt_check_agreed(const char *where, const char *what, const void *data, int64_t size, int kind,
                     bool is_real);

/* HPF_REPORT_COPIES: "array" is copied for the argument "dummy", which is a name or a position. */
void rt_report_copy(const char *where, const char *procedure, const char *dummy, const char *array,
                    bool is_return, int64_t bytes);

#endif
