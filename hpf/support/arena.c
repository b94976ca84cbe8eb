/* Zeroed memory and containers that are released together. */
#include "hpf/support/arena.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

enum { CHUNK_SIZE = 1 << 16, HUGE_PAGE = 2 << 20, ALIGNMENT = 16 };

struct owned {
    void *object;
    GDestroyNotify release;
};

struct arena {
    GArray *owned;
    char *free_space;
    size_t free_size, total_size;
};

struct arena *arena_new(void)
{
    struct arena *arena = g_new0(struct arena, 1);

    arena->owned = g_array_new(FALSE, FALSE, sizeof(struct owned));
    return arena;
}

void arena_free(struct arena *arena)
{
    for (guint i = arena->owned->len; i-- > 0;) {
        const struct owned *owned = &g_array_index(arena->owned, struct owned, i);

        owned->release(owned->object);
    }
    g_array_unref(arena->owned);
    g_free(arena);
}

void *arena_own(struct arena *arena, void *object, GDestroyNotify release)
{
    const struct owned owned = {object, release};

    if (object)
        g_array_append_val(arena->owned, owned);
    return object;
}

/* A large program's trees are walked again and again, so they go on huge pages. */
static void add_chunk(struct arena *arena)
{
    const bool is_huge = arena->total_size >= (size_t)4 * HUGE_PAGE;

    arena->free_size = is_huge ? HUGE_PAGE : CHUNK_SIZE;
    arena->total_size += arena->free_size;
    arena->free_space =
        arena_own(arena, g_aligned_alloc(1, arena->free_size, is_huge ? HUGE_PAGE : ALIGNMENT),
                  g_aligned_free);
    if (is_huge)
        madvise(arena->free_space, HUGE_PAGE, MADV_HUGEPAGE);
    memset(arena->free_space, 0, arena->free_size);
}

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > CHUNK_SIZE / 8)
        return arena_own(arena, g_malloc0(size), g_free);
    if (size > arena->free_size)
        add_chunk(arena);
    arena->free_size -= size;
    return arena->free_space + arena->free_size;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return arena_own(arena, text, g_free);
}

GPtrArray *arena_list(struct arena *arena)
{
    return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_table(struct arena *arena, GHashFunc hash, GEqualFunc equal)
{
    return arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}
