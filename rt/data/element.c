/* Reading and writing single elements from replicated code.
 *
 * The first few reads after a change come one by one from their owners. Later ones fetch the whole
 * block around the element. Blocks are nearly cubic, so that any loop order makes use of them, and
 * all arrays share one ring of them, in which the oldest gives way.
 */
#include "rt/data/element.h"

#include "rt/base/world.h"
#include "rt/data/storage.h"

#include <inttypes.h>
#include <string.h>

enum { BLOCK_BYTES = 32768, N_BLOCKS = 256, SINGLE_READS = 4 };

struct rt_element_cache {
    int bits[RT_MAX_RANK]; /* a block has 2^bits indices on each axis */
    struct block **blocks; /* by position in the array; NULL if absent */
    int n_present, n_single_reads;
    char *single;
};

static struct block {
    struct rt_element_cache *cache; /* NULL if the block is unused */
    int64_t position;
    struct rt_place place;
    char *data;
} ring[N_BLOCKS];

static unsigned n_fetched;

static struct rt_element_cache *cache_new(const struct rt_shape *shape)
{
    struct rt_element_cache *cache = rt_allocate_zeroed(1, sizeof *cache);
    size_t bytes = shape->element_size;
    int64_t n_positions = 1;

    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int a = 0; a < shape->rank && 2 * bytes <= BLOCK_BYTES; a++)
            if (rt_box_extent(&shape->bounds, a) > (int64_t)1 << cache->bits[a]) {
                cache->bits[a]++;
                bytes *= 2;
                has_grown = true;
            }
    }
    for (int a = 0; a < shape->rank; a++)
        n_positions *= ((shape->bounds.hi[a] - shape->bounds.lo[a]) >> cache->bits[a]) + 1;
    cache->blocks = rt_allocate_zeroed((size_t)n_positions, sizeof(struct block *));
    cache->single = rt_allocate(shape->element_size);
    return cache;
}

static void evict(struct block *block)
{
    block->cache->blocks[block->position] = NULL;
    block->cache->n_present--;
    block->cache = NULL;
}

void rt_element_cache_clear(struct rt_element_cache *cache)
{
    if (!cache)
        return;
    cache->n_single_reads = 0;
    for (int b = 0; b < N_BLOCKS && cache->n_present > 0; b++)
        if (ring[b].cache == cache)
            evict(&ring[b]);
}

void rt_element_cache_free(struct rt_element_cache *cache)
{
    if (!cache)
        return;
    rt_element_cache_clear(cache);
    free(cache->blocks);
    free(cache->single);
    free(cache);
}

static int64_t position_of(const struct rt_storage *storage, const int64_t *index)
{
    const struct rt_box *bounds = &storage->shape.bounds;
    int64_t position = 0;

    for (int a = 0; a < storage->shape.rank; a++) {
        int bits = storage->cache->bits[a];

        position = position * (((bounds->hi[a] - bounds->lo[a]) >> bits) + 1) +
                   ((index[a] - bounds->lo[a]) >> bits);
    }
    return position;
}

static struct block *fetch_block(struct rt_storage *storage, const int64_t *index)
{
    struct rt_array whole = {.storage = storage};
    struct rt_shape shape = storage->shape;
    struct block *block = &ring[n_fetched++ % N_BLOCKS];
    struct rt_box box = shape.bounds;

    for (int a = 0; a < shape.rank; a++) {
        int64_t side = (int64_t)1 << storage->cache->bits[a];

        box.lo[a] += rt_round_down(index[a] - box.lo[a], side);
        box.hi[a] = rt_smaller(box.hi[a], box.lo[a] + side - 1);
    }
    if (block->cache)
        evict(block);
    shape.component_axes = 0;

    int64_t bytes =
        rt_place_lay_out(&block->place, &shape, &box, &(struct rt_layout){.span = {0, 1}});

    block->data = rt_reallocate(block->data, (size_t)bytes, 1);
    rt_array_gather(&whole, &box, NULL, block->data);
    block->cache = storage->cache;
    block->position = position_of(storage, index);
    block->cache->blocks[block->position] = block;
    block->cache->n_present++;
    return block;
}

static void to_storage_index(const struct rt_array *array, const int64_t *index, int64_t *result)
{
    for (int a = 0; a < array->storage->shape.rank; a++) {
        if (index[a] < array->bounds.lo[a] || index[a] > array->bounds.hi[a])
            rt_fatal("subscript %d of a distributed array is %" PRId64 ", outside %" PRId64
                     ":%" PRId64,
                     a + 1, index[a], array->bounds.lo[a], array->bounds.hi[a]);
        result[a] = index[a] - array->shift[a];
    }
}

/* The element's address if this rank owns it, or else NULL. */
static char *owned_element(const struct rt_storage *storage, const int64_t *index, int *owner)
{
    int64_t number = 0;

    *owner = 0;
    if (rt_world.size > 1) {
        struct rt_tile tile = rt_tile_at(&storage->tiling, index);

        *owner = tile.owner;
        number = tile.number;
    }
    if (*owner != rt_world.rank)
        return NULL;
    return storage->pages.data +
           rt_place_offset(rt_storage_place(storage, number), &storage->shape, index);
}

static const void *read_single(struct rt_storage *storage, const int64_t *index)
{
    int owner;
    const char *element = owned_element(storage, index, &owner);

    if (element)
        memcpy(storage->cache->single, element, storage->shape.element_size);
    rt_broadcast_from(owner, storage->cache->single, storage->shape.element_size);
    storage->cache->n_single_reads++;
    return storage->cache->single;
}

const void *rt_array_get(struct rt_array *array, const int64_t *index)
{
    struct rt_storage *storage = array->storage;
    int64_t at[RT_MAX_RANK];
    int owner;

    to_storage_index(array, index, at);
    if (rt_world.size == 1)
        return owned_element(storage, at, &owner);
    if (!storage->cache)
        storage->cache = cache_new(&storage->shape);

    struct block *block = storage->cache->blocks[position_of(storage, at)];

    if (!block && storage->cache->n_single_reads < SINGLE_READS)
        return read_single(storage, at);
    if (!block)
        block = fetch_block(storage, at);
    return block->data + rt_place_offset(&block->place, &storage->shape, at);
}

void rt_array_put(struct rt_array *array, const int64_t *index, const void *value)
{
    struct rt_storage *storage = array->storage;
    int64_t at[RT_MAX_RANK];
    int owner;

    to_storage_index(array, index, at);

    char *element = owned_element(storage, at, &owner);
    struct block *block = storage->cache ? storage->cache->blocks[position_of(storage, at)] : NULL;

    if (element)
        memmove(element, value, storage->shape.element_size);
    if (block)
        memmove(block->data + rt_place_offset(&block->place, &storage->shape, at), value,
                storage->shape.element_size);
    rt_storage_renew(storage);
    storage->fresh.entries.n = 0;
}
