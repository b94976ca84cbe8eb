/* Elements, sections and aliases of randomly distributed arrays behave as a plain array's do. */
#include "tests/rt/model.h"

#include <stdlib.h>
#include <string.h>

enum { N_SEEDS = 100, ROUNDS_PER_SEED = 6, ELEMENTS_PER_ROUND = 12 };

/* The array under other lower bounds. */
struct subject {
    struct model model;
    struct rt_array *alias;
    int shift[RT_MAX_RANK];
};

static char *plain_element(const struct subject *s, const int64_t *index)
{
    int64_t at[RT_MAX_RANK];

    for (int a = 0; a < s->model.spec.rank; a++)
        at[a] = index[a] - s->shift[a];
    return view_at(&s->model.plain, s->model.spec.rank, at, s->model.spec.element_size);
}

static void check_element(const struct subject *s)
{
    const struct rt_box *bounds = rt_array_bounds(s->alias);
    size_t size = s->model.spec.element_size;
    int64_t value = draw(0, INT32_MAX - 1);
    int64_t index[RT_MAX_RANK];

    for (int a = 0; a < s->model.spec.rank; a++)
        index[a] = draw(bounds->lo[a], bounds->hi[a]);
    if (one_in(2)) {
        rt_array_put(s->alias, index, &value);
        memcpy(plain_element(s, index), &value, size);
    }
    CHECK(memcmp(rt_array_get(s->alias, index), plain_element(s, index), size) == 0);
}

/* Read a section, and write it back changed. */
static void check_section(const struct subject *s, bool is_on_root)
{
    const struct rt_box *bounds = rt_array_bounds(s->alias);
    int rank = s->model.spec.rank;
    size_t size = s->model.spec.element_size;
    struct rt_box box = {0};
    struct rt_box numbers = {0};
    int64_t step[RT_MAX_RANK];
    int64_t number[RT_MAX_RANK] = {0};

    for (int a = 0; a < rank; a++) {
        box.lo[a] = draw(bounds->lo[a], bounds->hi[a]);
        box.hi[a] = draw(bounds->lo[a], bounds->hi[a]);
        step[a] = (box.hi[a] < box.lo[a]) == one_in(12) ? draw(1, 3) : -draw(1, 3);
        numbers.hi[a] = (box.hi[a] - box.lo[a] + step[a]) / step[a] - 1;
    }

    size_t bytes = (size_t)rt_box_volume(rank, &numbers) * size;
    char *buffer = rt_allocate_zeroed(bytes, 1);
    char *passed = is_on_root && rt_rank() != 0 ? NULL : buffer;

    (is_on_root ? rt_array_gather_root : rt_array_gather)(s->alias, &box, step, passed);
    for (size_t b = 0; b < bytes; b += size, rt_box_step(rank, &numbers, number)) {
        int64_t index[RT_MAX_RANK];

        for (int a = 0; a < rank; a++)
            index[a] = box.lo[a] + number[a] * step[a];
        CHECK(!passed || memcmp(buffer + b, plain_element(s, index), size) == 0);
        buffer[b] = ++*plain_element(s, index);
    }
    (is_on_root ? rt_array_scatter_root : rt_array_scatter)(s->alias, &box, step, passed);
    free(buffer);
}

static void check_seed(int seed)
{
    static const int longest[] = {0, 60, 60, 30};
    static int32_t maps[RT_MAX_RANK][MODEL_MAP_SIZE];
    struct subject subject;
    int64_t lower[RT_MAX_RANK];

    model_reseed(seed);

    struct rt_array_spec spec = {.rank = draw(1, 3), .element_size = one_in(2) ? 4 : 8};

    for (int a = 0; a < spec.rank; a++) {
        spec.bounds.lo[a] = draw(-3, 3);
        spec.bounds.hi[a] = spec.bounds.lo[a] + draw(0, longest[spec.rank]);
        subject.shift[a] = draw(-5, 5);
        lower[a] = spec.bounds.lo[a] + subject.shift[a];
    }
    draw_mapping(spec.rank, &spec.bounds, spec.axes, maps);
    if (spec.axes[0].format == RT_WHOLE && rt_box_extent(&spec.bounds, 0) <= 20)
        spec.component_axes = 1;
    subject.model = model_new(&spec);
    subject.alias = rt_array_alias(subject.model.array, lower);
    for (int round = 0; round < ROUNDS_PER_SEED; round++) {
        for (int e = 0; e < ELEMENTS_PER_ROUND; e++)
            check_element(&subject);
        check_section(&subject, one_in(2));
    }
    rt_array_free(subject.alias);
    model_compare(&subject.model);
    model_free(&subject.model);
}

/* Large enough to be mapped, to overflow the element cache, and to move when its shadows grow. */
static void check_large_array(void)
{
    enum { SIDE = 1200, STEP = 50 };
    struct rt_array_spec spec = {.rank = 2, .element_size = 8, .bounds = {{1, 1}, {SIDE, SIDE}}};

    spec.axes[1] = (struct rt_axis_mapping){.format = RT_BLOCK, .lo = 1, .hi = SIDE, .stride = 1};

    struct model model = model_new(&spec);
    struct rt_operand operand = {.array = model.array, .reads = 1, .axis = {0, 1}};
    struct rt_kernel kernel = {.domain = spec.bounds};
    struct rt_need need = {.components = 1, .distance = {0, 2}, .domain = spec.bounds};
    struct rt_group group = {.where = __func__,
                             .rank = 2,
                             .n_operands = 1,
                             .n_kernels = 1,
                             .n_needs = 1,
                             .operands = &operand,
                             .kernels = &kernel,
                             .needs = &need};

    for (struct rt_run *run = rt_group_begin(&group); rt_group_next(run);)
        CHECK(rt_is_partitioned());
    for (int pass = 0; pass < 2; pass++)
        for (int64_t i[] = {1, 1}; i[0] <= SIDE; i[0] += STEP)
            for (i[1] = 1; i[1] <= SIDE; i[1] += STEP)
                CHECK(memcmp(rt_array_get(model.array, i), view_at(&model.plain, 2, i, 8), 8) == 0);
    model_compare(&model);
    model_free(&model);
}

int main(int argc, char **argv)
{
    rt_start(argc, argv);
    for (int seed = 1; seed <= N_SEEDS; seed++)
        check_seed(seed);
    check_large_array();
    rt_finish();
    return 0;
}
