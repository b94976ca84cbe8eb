/* Zeroed memory for bulk data, on huge pages when it is large. */
#ifndef RT_BASE_PAGES_H
#define RT_BASE_PAGES_H

#include <stddef.h>

enum { RT_CACHE_LINE = 64 };

struct rt_pages {
    char *data; /* starts a cache line, with RT_SLACK spare bytes on either side */
    size_t size;
    void *block;
    size_t mapped_bytes; /* of the block, or 0 if it is from the heap */
};

struct rt_pages rt_pages_new(size_t size);
/* For data of which little will be touched: it stays on small pages until some of it is dense. */
struct rt_pages rt_pages_sparse(size_t size);
void rt_pages_expect_dense(const struct rt_pages *pages, size_t start, size_t size);
void rt_pages_free(struct rt_pages *pages);
/* The first "size" bytes will not be used again: let the system have them. */
void rt_pages_give_back(const struct rt_pages *pages, size_t size);

#endif
