/* The storage of generated programs: heap variables, overlays and single mapped elements. */
#ifndef RT_STORAGE_H
#define RT_STORAGE_H

#include "rt/array.h"
#include "rt/core.h"
#include "rt/fortran/program.h"

#include <stdlib.h>
#include <string.h>

/* What STAT= receives, as in gfortran. */
enum { RT_NOT_ALLOCATED = 1, RT_CANNOT_ALLOCATE = 5014 };

static inline int64_t rt_extent(int64_t lower, int64_t upper)
{
    return upper < lower ? 0 : upper - lower + 1;
}

/* How many values first:last:step has. */
static inline int64_t rt_trips(int64_t first, int64_t last, int64_t step)
{
    if (step > 0)
        return last < first ? 0
                            : (int64_t)(((uint64_t)last - (uint64_t)first) / (uint64_t)step) + 1;
    return last > first ? 0 : (int64_t)(((uint64_t)first - (uint64_t)last) / -(uint64_t)step) + 1;
}

/* The product of two extents, or more than can be allocated if that overflows. */
static inline int64_t rt_times(int64_t a, int64_t b)
{
    int64_t product;

    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

/* As malloc, but at the start of a cache line. The largest blocks get huge pages, which spare
 * sweeps most of their TLB misses.
 */
enum { RT_WORTH_ALIGNING = 4 << 10 };
void *rt_try_new_large(int64_t bytes) __attribute__((malloc));

/* Room for "count" elements, even for none, or NULL if there is not that much memory. */
static inline void *rt_try_new(int64_t count, size_t size)
{
    int64_t bytes = rt_times(count, (int64_t)size);

    if (bytes >= RT_WORTH_ALIGNING)
        return rt_try_new_large(bytes);
    return malloc(bytes > 0 ? (size_t)bytes : 1);
}

static inline void *rt_new(int64_t count, size_t size)
{
    void *memory = rt_try_new(count, size);

    if (!memory)
        rt_fatal("Error allocating %lld elements of %zu bytes", (long long)count, size);
    return memory;
}

static inline void *rt_duplicate(const void *memory, int64_t count, size_t size)
{
    return memcpy(rt_new(count, size), memory, (size_t)count * size);
}

/* For ALLOCATE and DEALLOCATE without STAT=. "data" is that of the variable "name". */
static inline void rt_check_unallocated(const void *data, const char *name, const char *file,
                                        int line)
{
    if (data)
        rt_runtime_error(file, line, "Attempting to allocate already allocated variable '%s'",
                         name);
}

static inline void rt_check_allocated(const void *data, const char *name, const char *file,
                                      int line)
{
    if (!data)
        rt_runtime_error(file, line, "Attempt to DEALLOCATE unallocated '%s'", name);
}

static inline void rt_check_memory(const void *data, const char *name, const char *file, int line)
{
    if (!data)
        rt_runtime_error(file, line, "Not enough memory to allocate '%s'", name);
}

/* Cleanup functions. "variable" is a pointer or a descriptor. */
static inline void rt_release(void *variable)
{
    free(*(void **)variable);
}

static inline void rt_release_array(struct rt_array **variable)
{
    if (*variable)
        rt_array_free(*variable);
}

/* For codegen/c/unnest.c: a static pointer, and the value that it gets back when a block is left.
 */
struct rt_saved_pointer {
    void *pointer;
    const volatile void *value;
};

static inline void rt_restore_pointer(const struct rt_saved_pointer *saved)
{
    memcpy(saved->pointer, &saved->value, sizeof saved->value);
}

/* A member of an overlay shares its bytes with members of other types. */
#define RT_OVERLAID(type) type __attribute__((may_alias))

typedef void (*rt_procedure)(void);

/* "procedure", hidden from the optimiser, so that it may be called with other types than it has. */
static inline rt_procedure rt_opaque(rt_procedure procedure)
{
    __asm__("" : "+r"(procedure));
    return procedure;
}

/* ---- Collective ---- */

static inline void *rt_array_load(struct rt_array *array, const int64_t *index, void *value,
                                  size_t size)
{
    return memcpy(value, rt_array_get(array, index), size);
}

/* Read or write the element of a mapped array that has the subscripts "...". */
#define RT_GET(type, array, ...)                                                                   \
    (*(type *)rt_array_load(array, (const int64_t[]){__VA_ARGS__}, &(type){0}, sizeof(type)))
#define RT_PUT(type, value, array, ...)                                                            \
    rt_array_put(array, (const int64_t[]){__VA_ARGS__}, (const type[]){value})

/* For ALLOCATE with STAT=: whether every rank has room for the elements, or for its share of them.
 */
bool rt_has_room(int64_t count, size_t size, bool is_distributed);

/* Give every element the value "value". */
void rt_array_fill(struct rt_array *array, int rank, const void *value);

#endif
