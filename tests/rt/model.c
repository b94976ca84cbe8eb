/* Random numbers, mappings and arrays for the runtime's property tests. */
#include "tests/rt/model.h"

#include <stdlib.h>
#include <string.h>

static int current_seed;
static unsigned short state[3];

void model_reseed(int seed)
{
    current_seed = seed;
    state[0] = (unsigned short)rt_size();
    state[1] = (unsigned short)seed;
    state[2] = (unsigned short)(seed * 7919);
}

int model_seed(void)
{
    return current_seed;
}

int draw(int64_t lo, int64_t hi)
{
    return (int)(hi < lo ? lo : lo + (nrand48(state) >> 4) % (hi - lo + 1));
}

bool one_in(int n)
{
    return draw(1, n) == 1;
}

void draw_permutation(int n, int *permutation)
{
    for (int i = 0; i < n; i++) {
        int j = draw(0, i);

        permutation[i] = j == i ? i : permutation[j];
        permutation[j] = i;
    }
}

static void draw_format(struct rt_axis_mapping *axis, int32_t *map)
{
    static const enum rt_format formats[] = {RT_WHOLE, RT_WHOLE,  RT_BLOCK,     RT_BLOCK,
                                             RT_BLOCK, RT_CYCLIC, RT_GEN_BLOCK, RT_INDIRECT};
    int64_t extent = rt_larger(axis->hi - axis->lo + 1, 0);

    axis->format = formats[draw(0, sizeof formats / sizeof *formats - 1)];
    axis->processors = one_in(4) ? draw(1, 5) : 0;
    if (axis->format == RT_CYCLIC || (axis->format == RT_BLOCK && one_in(4)))
        axis->block = draw(0, 4);
    if (axis->format == RT_GEN_BLOCK) {
        axis->map = map;
        axis->map_size = draw(1, 6);
        for (int q = 0; q < axis->map_size; q++) {
            map[q] = q == axis->map_size - 1 ? (int32_t)extent : draw(0, extent / 2);
            extent -= map[q];
        }
    } else if (axis->format == RT_INDIRECT) {
        axis->map = map;
        axis->map_size = extent;
        for (int t = 0; t < extent; t++)
            map[t] = t == 0 || one_in(3) ? draw(1, 5) : map[t - 1];
    }
}

void draw_mapping(int n, const struct rt_box *bounds, struct rt_axis_mapping *axes,
                  int32_t (*maps)[MODEL_MAP_SIZE])
{
    static const int strides[] = {1, 1, 1, 1, -1, 2, -3};
    bool is_multi = one_in(3);
    int order[RT_MAX_RANK];

    draw_permutation(n, order);
    for (int a = 0; a < n; a++) {
        struct rt_axis_mapping *axis = &axes[a];

        *axis = (struct rt_axis_mapping){.format = RT_MULTI, .order = order[a]};
        axis->stride = strides[draw(0, sizeof strides / sizeof *strides - 1)];
        axis->offset = draw(-2, 2);
        axis->shadow_lo = draw(0, 1);

        int64_t first = axis->stride * bounds->lo[a] + axis->offset;
        int64_t last = axis->stride * bounds->hi[a] + axis->offset;

        axis->lo = rt_smaller(first, last) - draw(0, 1);
        axis->hi = rt_larger(first, last) + draw(0, 1);
        if (!is_multi)
            draw_format(axis, maps[a]);
    }
}

size_t view_lay_out(struct rt_view *view, int rank, const struct rt_box *box, size_t element_size,
                    int64_t *offset)
{
    int64_t stride = 1;

    *offset = 0;
    for (int a = 0; a < rank; a++) {
        view->stride[a] = stride;
        *offset -= box->lo[a] * stride * (int64_t)element_size;
        stride *= rt_box_extent(box, a);
    }
    return (size_t)stride * element_size;
}

char *view_at(const struct rt_view *view, int rank, const int64_t *index, size_t element_size)
{
    int64_t at = 0;

    for (int a = 0; a < rank; a++)
        at += index[a] * view->stride[a];
    return (char *)view->base + at * (int64_t)element_size;
}

bool box_holds(int rank, const struct rt_box *box, const int64_t *index)
{
    for (int a = 0; a < rank; a++)
        if (index[a] < box->lo[a] || index[a] > box->hi[a])
            return false;
    return true;
}

struct model model_new(const struct rt_array_spec *spec)
{
    struct model model = {.spec = *spec, .array = rt_array_new(spec)};
    int64_t offset;

    model.bytes =
        view_lay_out(&model.plain, spec->rank, &spec->bounds, spec->element_size, &offset);
    model.memory = rt_allocate(model.bytes);
    model.plain.base = model.memory + offset;
    for (size_t b = 0; b < model.bytes; b++)
        model.memory[b] = (char)draw(0, UINT8_MAX);
    rt_array_scatter(model.array, &spec->bounds, NULL, model.memory);
    return model;
}

void model_free(struct model *model)
{
    rt_array_free(model->array);
    free(model->memory);
}

void model_compare(const struct model *model)
{
    char *gathered = rt_allocate(model->bytes);

    rt_array_gather_root(model->array, &model->spec.bounds, NULL, gathered);
    CHECK(rt_rank() != 0 || memcmp(gathered, model->memory, model->bytes) == 0);
    free(gathered);
}
