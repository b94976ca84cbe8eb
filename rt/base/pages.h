/* Zeroed memory for bulk data, on huge pages when it is large. */
#ifndef RT_BASE_PAGES_H
#define RT_BASE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

enum { RT_CACHE_LINE = 64 };

struct rt_pages {
    char *data;        /* starts a cache line, with RT_SLACK spare bytes on either side */
    size_t size, room; /* the latter is the most that it could hold */
    void *block;
    size_t mapped_bytes; /* of the block, or 0 if it is from the heap */
    bool is_sparse;
};

struct rt_pages rt_pages_new(size_t size);
/* The same, but with any contents. */
struct rt_pages rt_pages_used(size_t size);
/* For data of which little will be touched: it stays on small pages until some of it is dense. */
struct rt_pages rt_pages_sparse(size_t size);
void rt_pages_expect_dense(const struct rt_pages *pages, size_t start, size_t size);
/* A large block is kept for the next of its size, until other memory is needed. */
void rt_pages_free(struct rt_pages *pages);
/* Return that many bytes of kept blocks to the system, before taking as many from it. */
void rt_pages_make_room(size_t size);
/* The first "size" bytes will not be used again: let the system have them. */
void rt_pages_give_back(const struct rt_pages *pages, size_t size);

#endif
