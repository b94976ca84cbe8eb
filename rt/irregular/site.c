/* A loop has a schedule for each CASE that recurs, such as a level of a mesh or a colour: a
 * geometry with the values of the scalar inputs. A case that is seen for the first time takes the
 * place of another such. Mapped inputs are compared by version, and replicated arrays with a copy.
 */
#include "rt/irregular/site.h"

#include <string.h>

enum { MOST_SCHEDULES = 64 };

static const uint64_t hash_multiplier = 0x100000001b3;

struct rt_site {
    struct rt_schedule schedules[MOST_SCHEDULES]; /* the most recently used first */
    uint64_t history[MOST_SCHEDULES];             /* a ring of the hashes of the last new cases */
    size_t n_cases;
};

/* Overwrites a key, and notes whether that changes it. */
struct speller {
    struct rt_key *key;
    size_t size;
    bool has_changed;
};

static void put_bytes(struct speller *speller, const void *data, size_t size)
{
    struct rt_key *key = speller->key;
    size_t start = speller->size;

    speller->size += size;
    if (size == 0 || (speller->size <= key->size && memcmp(key->bytes + start, data, size) == 0))
        return;
    if (speller->size > key->size) {
        key->bytes = rt_reallocate(key->bytes, speller->size, 1);
        key->size = speller->size;
    }
    memcpy(key->bytes + start, data, size);
    speller->has_changed = true;
}

static void put(struct speller *speller, int64_t word)
{
    put_bytes(speller, &word, sizeof word);
}

static void put_array(struct speller *speller, const struct rt_array *array)
{
    put(speller, array ? array->storage->mapping : 0);
    for (int a = 0; a < RT_MAX_RANK; a++) {
        bool has_axis = array && a < array->storage->shape.rank;

        put(speller, has_axis ? array->shift[a] : 0);
        put(speller, has_axis ? array->storage->shadows.lo[a] : 0);
        put(speller, has_axis ? array->storage->shadows.hi[a] : 0);
    }
}

static void spell_geometry(struct rt_key *key, const struct rt_irregular *loop,
                           const struct rt_group *group)
{
    struct speller speller = {.key = key};
    const struct rt_operand *anchor = &group->operands[0];

    put(&speller, anchor->array->storage->mapping);
    for (int g = 0; g < group->rank; g++) {
        put(&speller, group->kernels[0].domain.lo[g]);
        put(&speller, group->kernels[0].domain.hi[g]);
        put(&speller, anchor->offset[g] - anchor->array->shift[anchor->axis[g]]);
    }
    for (int i = 0; i < loop->n_indirects; i++)
        put_array(&speller, loop->indirects[i].array);
    key->size = speller.size;
}

static void spell_scalars(struct rt_key *key, const struct rt_irregular *loop)
{
    struct speller speller = {.key = key};

    for (int i = 0; i < loop->n_inputs; i++)
        if (!loop->inputs[i].is_array && loop->inputs[i].data)
            put_bytes(&speller, loop->inputs[i].data, (size_t)loop->inputs[i].bytes);
    key->size = speller.size;
}

void rt_array_begin_changing(struct rt_array *array, uint64_t members)
{
    if (array)
        array->storage->changing_members |= members;
}

void rt_array_end_changing(struct rt_array *array)
{
    if (array)
        array->storage->changing_members = 0;
}

static int64_t version_of(const struct rt_storage *storage, uint64_t members)
{
    int64_t version = storage->whole_version;

    for (; members; members &= members - 1)
        version = rt_larger(version, storage->member_versions[__builtin_ctzll(members)]);
    return version;
}

static void either(const void *context, const void *earlier, void *later)
{
    (void)context;
    *(bool *)later |= *(const bool *)earlier;
}

/* The undefined parts of a replicated array may differ between ranks, so they confer on arrays. */
static bool renew_inputs(struct rt_key *key, const struct rt_irregular *loop)
{
    struct speller speller = {.key = key};
    bool must_confer = false;

    for (int i = 0; i < loop->n_index_arrays; i++) {
        const struct rt_array *array = loop->index_arrays[i].array;

        put(&speller, array ? version_of(array->storage, loop->index_arrays[i].members) : 0);
        for (int a = 0; array && a < array->storage->shape.rank; a++)
            put(&speller, array->shift[a]);
    }
    for (const struct rt_input *input = loop->inputs; input != loop->inputs + loop->n_inputs;
         input++) {
        int64_t bytes = input->data ? input->bytes : 0;

        put(&speller, bytes);
        put_bytes(&speller, input->data, (size_t)bytes);
        must_confer = must_confer || input->is_array;
    }
    if (must_confer)
        rt_combine_all(&speller.has_changed, sizeof speller.has_changed, either, NULL);
    return speller.has_changed || loop->has_hidden_inputs;
}

static void free_schedule(struct rt_schedule *schedule)
{
    for (int i = 0; i < schedule->n_arrays; i++)
        rt_ghosts_free(&schedule->arrays[i].ghosts);
    free(schedule->arrays);
    free(schedule->geometry.bytes);
    free(schedule->scalars.bytes);
    free(schedule->inputs.bytes);
}

static bool keys_equal(const struct rt_key *a, const struct rt_key *b)
{
    return a->size == b->size && (a->size == 0 || memcmp(a->bytes, b->bytes, a->size) == 0);
}

static uint64_t hash_on(uint64_t hash, const struct rt_key *key)
{
    for (size_t b = 0; b < key->size; b++)
        hash = (hash ^ (unsigned char)key->bytes[b]) * hash_multiplier;
    return hash;
}

static bool has_been_seen(struct rt_site *site, uint64_t hash)
{
    for (size_t h = 0; h < MOST_SCHEDULES && h < site->n_cases; h++)
        if (site->history[h] == hash)
            return true;
    site->history[site->n_cases++ % MOST_SCHEDULES] = hash;
    return false;
}

/* The position of the case's schedule, which may be another's that it is to replace. */
static int find_case(struct rt_site *site, const struct rt_key *geometry,
                     const struct rt_key *scalars, bool *recurs)
{
    *recurs = true;
    for (int s = 0; s < MOST_SCHEDULES; s++)
        if (keys_equal(&site->schedules[s].geometry, geometry) &&
            keys_equal(&site->schedules[s].scalars, scalars))
            return s;
    *recurs = has_been_seen(site, hash_on(hash_on(1, geometry), scalars));
    for (int s = 0; s < MOST_SCHEDULES; s++)
        if (!site->schedules[s].recurs)
            return s;
    return MOST_SCHEDULES - 1;
}

struct rt_schedule *rt_schedule_for(const struct rt_irregular *loop, const struct rt_group *group)
{
    static struct rt_key geometry, scalars;
    bool recurs;

    if (!*loop->site)
        *loop->site = rt_allocate_zeroed(1, sizeof(struct rt_site));
    spell_geometry(&geometry, loop, group);
    spell_scalars(&scalars, loop);

    struct rt_schedule *schedule = (*loop->site)->schedules;
    int s = find_case(*loop->site, &geometry, &scalars, &recurs);
    struct rt_schedule found = schedule[s];

    memmove(schedule + 1, schedule, (size_t)s * sizeof found);
    *schedule = found;
    if (!keys_equal(&found.geometry, &geometry)) {
        free_schedule(&found);
        *schedule = (struct rt_schedule){
            .is_stale = true,
            .n_arrays = loop->n_indirects,
            .arrays = rt_allocate_zeroed((size_t)loop->n_indirects, sizeof *found.arrays)};
        spell_geometry(&schedule->geometry, loop, group);
    }
    spell_scalars(&schedule->scalars, loop);

    bool has_changed = renew_inputs(&schedule->inputs, loop);

    schedule->recurs = recurs;
    schedule->n_changes = has_changed ? schedule->n_changes + 1 : 0;
    schedule->is_stale = schedule->is_stale || has_changed;
    return schedule;
}
