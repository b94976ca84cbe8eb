/* Bulk memory from the heap or from mmap. */
#include "rt/base/pages.h"

#include "rt/base/box.h"
#include "rt/base/jobs.h"
#include "rt/core.h"
#include "rt/group.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    LEAST_SPARSE_BYTES = 256 << 10,
    /* Successive blocks start in different cache sets, or arrays that are walked together would
     * evict one another.
     */
    STAGGER_STEP = 4096 + 9 * RT_CACHE_LINE,
    STAGGER_POSITIONS = 16,
    MOST_SPARES = 32,
    RESIDENCE_SAMPLES = 8,
    ROOM_FRACTION = 16 /* so that a block can hold a slightly larger one later */
};

/* Freed blocks, the oldest first. New pages cost several times as much as clearing old ones. */
static _Thread_local struct rt_pages spares[MOST_SPARES];
static _Thread_local int n_spares;

static char *aligned_up(char *address, size_t unit)
{
    return address + -(uintptr_t)address % unit;
}

static struct rt_pages map_pages(size_t size, bool is_sparse)
{
    static _Thread_local unsigned n_mapped;
    size_t lead = RT_SLACK + (size_t)(n_mapped++ % STAGGER_POSITIONS) * STAGGER_STEP;
    size_t used = lead + size + RT_SLACK;
    size_t room = is_sparse ? 0 : size / ROOM_FRACTION;
    struct rt_pages pages = {
        .size = size, .room = size + room, .mapped_bytes = used + room + HUGE_PAGE};

    rt_pages_make_room(size);
    pages.block = mmap(NULL, pages.mapped_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (is_sparse ? MAP_NORESERVE : 0), -1, 0);
    if (pages.block == MAP_FAILED)
        rt_fatal("cannot allocate %zu bytes: %s", size, strerror(errno));

    char *start = aligned_up(pages.block, HUGE_PAGE);

    /* The tail stays on small pages, so no more memory is taken than is used. */
    madvise(start, used - used % HUGE_PAGE, is_sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    pages.data = start + lead;
    pages.is_sparse = is_sparse;
    return pages;
}

static struct rt_pages take_spare(int s)
{
    const struct rt_pages pages = spares[s];

    memmove(&spares[s], &spares[s + 1], (size_t)(--n_spares - s) * sizeof *spares);
    return pages;
}

void rt_pages_make_room(size_t size)
{
    for (size_t freed = 0; n_spares > 0 && freed < size;) {
        const struct rt_pages oldest = take_spare(0);

        munmap(oldest.block, oldest.mapped_bytes);
        freed += oldest.size;
    }
}

static bool find_spare(size_t size, struct rt_pages *pages)
{
    for (int s = n_spares - 1; s >= 0; s--)
        if (size <= spares[s].room && spares[s].size <= size + size / ROOM_FRACTION) {
            *pages = take_spare(s);
            pages->size = size;
            return true;
        }
    return false;
}

/* Clearing a block that was hardly touched would only waste memory. */
static bool is_resident(const struct rt_pages *pages)
{
    const size_t page = (size_t)getpagesize();

    for (size_t s = 0; s < RESIDENCE_SAMPLES; s++) {
        unsigned char flags = 0;

        if (mincore(aligned_up(pages->data + pages->size / RESIDENCE_SAMPLES * s, page), 1,
                    &flags) != 0 ||
            !(flags & 1))
            return false;
    }
    return true;
}

struct rt_pages rt_pages_used(size_t size)
{
    struct rt_pages pages;

    return size >= HUGE_PAGE && find_spare(size, &pages) ? pages : rt_pages_new(size);
}

static void clear_part(const void *context, int part, int n_parts)
{
    const struct rt_pages *pages = context;
    const int64_t first = rt_part_start((int64_t)pages->size, RT_CACHE_LINE, part, n_parts);

    memset(pages->data + first, 0,
           (size_t)(rt_part_start((int64_t)pages->size, RT_CACHE_LINE, part + 1, n_parts) - first));
}

struct rt_pages rt_pages_new(size_t size)
{
    struct rt_pages pages;

    if (size >= HUGE_PAGE && find_spare(size, &pages)) {
        rt_share_work(clear_part, &pages, (int64_t)size);
        return pages;
    }
    if (size >= HUGE_PAGE)
        return map_pages(size, false);

    char *block = rt_allocate_zeroed(RT_CACHE_LINE + RT_SLACK + size + RT_SLACK, 1);

    return (struct rt_pages){
        .data = aligned_up(block + RT_SLACK, RT_CACHE_LINE), .size = size, .block = block};
}

struct rt_pages rt_pages_sparse(size_t size)
{
    return size >= LEAST_SPARSE_BYTES ? map_pages(size, true) : rt_pages_new(size);
}

void rt_pages_expect_dense(const struct rt_pages *pages, size_t start, size_t size)
{
    char *first = aligned_up(pages->data + start, HUGE_PAGE);
    int64_t bytes = rt_round_down(pages->data + start + size - first, HUGE_PAGE);

    if (pages->mapped_bytes && bytes > 0)
        madvise(first, (size_t)bytes, MADV_HUGEPAGE);
}

void rt_pages_free(struct rt_pages *pages)
{
    if (!pages->mapped_bytes) {
        free(pages->block);
    } else if (pages->is_sparse || !is_resident(pages)) {
        munmap(pages->block, pages->mapped_bytes);
    } else {
        rt_pages_make_room(n_spares == MOST_SPARES);
        spares[n_spares++] = *pages;
    }
    *pages = (struct rt_pages){0};
}

void rt_pages_give_back(const struct rt_pages *pages, size_t size)
{
    if (!pages->mapped_bytes)
        return;

    char *start = aligned_up(pages->block, HUGE_PAGE);

    madvise(start, (size_t)rt_round_down(pages->data + size - start, HUGE_PAGE), MADV_DONTNEED);
}
