/* A plan's key spells out all that the plan depends on: the description, and the mapping, shadows
 * and fresh shadows of its arrays. Plans are deterministic, so ranks need not agree on what is
 * cached.
 */
#include "rt/group/cache.h"

#include "rt/base/world.h"
#include "rt/data/storage.h"

#include <string.h>
#include <sys/queue.h>

enum { USUAL_PLANS = 512, N_BUCKETS = 8192, MOST_BYTES = 32 << 20, HASH_ROTATION = 29 };

static const uint64_t hash_multiplier = 0x9e3779b97f4a7c15;

struct key {
    RT_LIST(int64_t) words;
    uint64_t hash;
};

struct entry {
    struct key key;
    struct rt_plan *plan;
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_age;
};

static struct bucket {
    LIST_HEAD(, entry) entries;
    uint64_t last_dropped; /* the hash of its key */
} buckets[N_BUCKETS];

static struct {
    TAILQ_HEAD(, entry) by_age; /* the most recently used last */
    size_t n, most, bytes;
    struct key wanted;
} cache = {.by_age = TAILQ_HEAD_INITIALIZER(cache.by_age), .most = USUAL_PLANS};

static void put(struct key *key, int64_t word)
{
    RT_PUSH(key->words, word);
    key->hash = (key->hash ^ key->hash >> HASH_ROTATION) * hash_multiplier + (uint64_t)word;
}

static void put_box(struct key *key, int rank, const struct rt_box *box)
{
    for (int a = 0; a < rank; a++) {
        put(key, box->lo[a]);
        put(key, box->hi[a]);
    }
}

static void put_vector(struct key *key, int rank, const int *vector)
{
    for (int a = 0; a < rank; a++)
        put(key, vector[a]);
}

static void put_array(struct key *key, const struct rt_group *group, const struct rt_array *array)
{
    const struct rt_storage *storage = array->storage;
    int rank = storage->shape.rank;
    int first = 0;

    while (group->operands[first].kind == RT_SCRATCH || !group->operands[first].array ||
           group->operands[first].array->storage != storage)
        first++;
    put(key, storage->mapping);
    put(key, first);
    for (int a = 0; a < rank; a++)
        put(key, array->shift[a]);
    put_box(key, rank, &storage->shadows);
}

static void put_fresh(struct key *key, const struct rt_storage *storage)
{
    put(key, (int64_t)storage->fresh.entries.n);
    for (size_t e = 0; e < storage->fresh.entries.n; e++) {
        const struct rt_fresh *fresh = &storage->fresh.entries.items[e];

        put(key, (int64_t)fresh->points.components);
        put_box(key, storage->shape.rank, &fresh->points.box);
        put_vector(key, storage->shape.rank, fresh->distance);
    }
}

static void put_operand(struct key *key, const struct rt_group *group,
                        const struct rt_operand *operand)
{
    put(key, operand->kind);
    if (operand->kind == RT_SCRATCH) {
        put(key, (int64_t)operand->element_size);
        put(key, operand->n_fields);
        put(key, operand->is_sparse);
        return;
    }
    if (!operand->array) {
        put(key, 0);
        return;
    }
    put_array(key, group, operand->array);
    put(key, (int64_t)operand->reads);
    put(key, (int64_t)operand->writes);
    if (operand->kind == RT_WINDOW) {
        put(key, (intptr_t)operand->window);
        for (int p = 0; p < group->n_parameters; p++)
            put(key, group->parameters[p]);
        return;
    }
    put(key, operand->is_staged + operand->is_brief);
    put_vector(key, group->rank, operand->axis);
    for (int g = 0; g < group->rank; g++)
        put(key, operand->offset[g]);
    put_fresh(key, operand->array->storage);
}

static void spell_key(struct key *key, const struct rt_group *group)
{
    const int header[] = {group->rank,          group->lane_axis,   (int)group->independent_axes,
                          (int)group->disabled, group->n_operands,  group->n_kernels,
                          group->n_needs,       group->n_parameters};

    key->words.n = 0;
    key->hash = 0;
    put_vector(key, sizeof header / sizeof *header, header);
    put(key, rt_world.grain);
    put(key, rt_group_threads(group));
    for (int o = 0; o < group->n_operands; o++)
        put_operand(key, group, &group->operands[o]);
    for (int k = 0; k < group->n_kernels; k++) {
        put_box(key, group->rank, &group->kernels[k].domain);
        put_vector(key, group->rank, group->kernels[k].direction);
    }
    for (const struct rt_need *need = group->needs; need < group->needs + group->n_needs; need++) {
        put_vector(key, 3, (const int[]){need->operand, need->kernel, (int)need->timing});
        put(key, (int64_t)need->components);
        put_vector(key, group->rank, need->distance);
        put_box(key, group->rank, &need->domain);
    }
}

static bool same_key(const struct key *a, const struct key *b)
{
    return a->hash == b->hash && a->words.n == b->words.n &&
           memcmp(a->words.items, b->words.items, RT_LIST_BYTES(a->words)) == 0;
}

static size_t bytes_of(const struct entry *entry)
{
    return rt_plan_bytes(entry->plan) + RT_LIST_BYTES(entry->key.words);
}

static struct bucket *bucket_of(const struct key *key)
{
    return &buckets[(key->hash * hash_multiplier >> HASH_ROTATION) % N_BUCKETS];
}

static void drop(struct entry *entry)
{
    LIST_REMOVE(entry, in_bucket);
    TAILQ_REMOVE(&cache.by_age, entry, by_age);
    bucket_of(&entry->key)->last_dropped = entry->key.hash;
    cache.n--;
    cache.bytes -= bytes_of(entry);
    rt_plan_free(entry->plan);
    free(entry->key.words.items);
    free(entry);
}

static void keep(struct entry *entry)
{
    cache.n++;
    cache.bytes += bytes_of(entry);
    for (struct entry *oldest = TAILQ_FIRST(&cache.by_age), *next;
         oldest && (cache.n > cache.most || cache.bytes > MOST_BYTES); oldest = next) {
        next = TAILQ_NEXT(oldest, by_age);
        drop(oldest);
    }
    LIST_INSERT_HEAD(&bucket_of(&entry->key)->entries, entry, in_bucket);
    TAILQ_INSERT_TAIL(&cache.by_age, entry, by_age);
}

const struct rt_plan *rt_plan_for(const struct rt_group *group)
{
    struct entry *entry;

    spell_key(&cache.wanted, group);

    const struct bucket *bucket = bucket_of(&cache.wanted);

    LIST_FOREACH (entry, &bucket->entries, in_bucket)
        if (same_key(&entry->key, &cache.wanted)) {
            TAILQ_REMOVE(&cache.by_age, entry, by_age);
            TAILQ_INSERT_TAIL(&cache.by_age, entry, by_age);
            return entry->plan;
        }
    /* A plan that comes back shows that more are worth keeping. */
    cache.most += bucket->last_dropped == cache.wanted.hash;
    entry = rt_allocate_zeroed(1, sizeof *entry);
    entry->plan = rt_plan_new(group);
    spell_key(&entry->key, group); /* again, since shadows may have grown */
    keep(entry);
    return entry->plan;
}
