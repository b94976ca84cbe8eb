/* The process among its peers: start and end, rank, clock, memory and fatal errors. */
#ifndef RT_CORE_H
#define RT_CORE_H

#include <stdbool.h>
#include <stddef.h>

/* Collective. rt_finish prints the statistics that HPF_STATS asks for; it may be called twice. */
void rt_start(int argc, char **argv);
void rt_finish(void);

int rt_rank(void);
int rt_size(void);
/* Whether this rank is running a piece of a group, where it may call nothing collective. */
bool rt_is_partitioned(void);

/* Collective. Copy "size" bytes, of any number, from rank 0 to all. */
void rt_broadcast(void *data, size_t size);
void rt_broadcast_from(int root, void *data, size_t size);
void rt_barrier(void);

/* Seconds since rt_start, by this rank's own clock. */
double rt_clock(void);

/* These never return NULL, even for no bytes. Release their results with free. */
void *rt_allocate(size_t size);
void *rt_allocate_zeroed(size_t count, size_t size);
void *rt_reallocate(void *memory, size_t count, size_t size);

/* Print the message and a newline to standard error, and end all ranks with status 2. One rank may
 * call it or many: the message appears once.
 */
_Noreturn void rt_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same with any status. */
_Noreturn void rt_fail(int status, const char *message);

#endif
