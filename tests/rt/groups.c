/* Random groups over randomly distributed arrays give what their kernels give when they run in turn
 * on plain arrays. Usage: rt-groups [FIRST_SEED LAST_SEED]
 */
#include "rt/base/world.h"
#include "rt/reduce.h"
#include "tests/rt/model.h"

#include <stdlib.h>
#include <string.h>

/* Operands 0 to N_ARRAYS - 1 are the arrays, with the anchor first. The others follow. */
enum { N_ARRAYS = 3, SECOND_USE = N_ARRAYS, SCRATCH, WINDOW, N_OPERANDS };
enum { MOST_KERNELS = 3, MOST_READS = 6, N_FIELDS = 3, GROUPS_PER_SEED = 6, USUAL_SEEDS = 600 };

struct scene {
    int rank;
    struct rt_box points;
    size_t element_size;
    struct model models[N_ARRAYS];
    struct rt_operand aligned[N_ARRAYS];
    int32_t maps[N_ARRAYS][RT_MAX_RANK][MODEL_MAP_SIZE];
};

struct access {
    int operand, component;
    int distance[RT_MAX_RANK];
    struct rt_box domain;
};

/* Each kernel sets one component to a hash of its point and of what it reads. */
struct statement {
    struct access target, reads[MOST_READS];
    int n_reads;
};

/* Array axis a of the window is read at scale * point[axis] + offset. */
enum { WINDOW_AXIS, WINDOW_SCALE, WINDOW_OFFSET, WINDOW_TERMS };

struct program {
    const struct scene *scene;
    struct rt_group group;
    struct rt_operand operands[N_OPERANDS];
    int model_of[N_OPERANDS];
    struct rt_kernel kernels[MOST_KERNELS];
    struct statement statements[MOST_KERNELS];
    struct rt_need needs[MOST_KERNELS * MOST_READS];
    int64_t parameters[RT_MAX_RANK * WINDOW_TERMS];
};

/* Lay an array over the points: with its axes permuted and shifted, maybe a little larger or
 * smaller, and maybe with one more axis, of components or not.
 */
static void draw_array(struct scene *scene, int m, const struct rt_axis_mapping *mapping)
{
    struct rt_array_spec spec = {.rank = scene->rank + draw(0, 1),
                                 .element_size = scene->element_size};
    struct rt_operand *operand = &scene->aligned[m];

    draw_permutation(spec.rank, operand->axis);
    for (int g = 0; g < scene->rank; g++) {
        int a = operand->axis[g];

        operand->offset[g] = one_in(3) ? draw(-3, 3) : 0;
        spec.bounds.lo[a] = scene->points.lo[g] + operand->offset[g] + one_in(6);
        spec.bounds.hi[a] = scene->points.hi[g] + operand->offset[g] - one_in(6);
        spec.axes[a] = mapping[g];
        spec.axes[a].offset -= mapping[g].stride * (operand->offset[g] + (m > 0 && one_in(12)));
    }
    if (spec.rank > scene->rank) {
        int a = operand->axis[scene->rank];

        spec.bounds.lo[a] = draw(-1, 1);
        spec.bounds.hi[a] = spec.bounds.lo[a] + N_FIELDS - 1;
        spec.component_axes = one_in(5) ? 0 : 1U << a;
    }
    scene->models[m] = model_new(&spec);
    operand->array = scene->models[m].array;
}

static void draw_scene(struct scene *scene)
{
    static const int longest[] = {0, 60, 30, 12};
    struct rt_axis_mapping shared[RT_MAX_RANK];

    *scene = (struct scene){.rank = draw(1, 3), .element_size = one_in(3) ? 4 : 8};
    for (int g = 0; g < scene->rank; g++) {
        scene->points.lo[g] = draw(-3, 3);
        scene->points.hi[g] = scene->points.lo[g] + draw(0, longest[scene->rank]);
    }
    draw_mapping(scene->rank, &scene->points, shared, scene->maps[0]);
    for (int m = 0; m < N_ARRAYS; m++) {
        struct rt_axis_mapping own[RT_MAX_RANK];
        bool is_misaligned = m > 0 && one_in(4);

        if (is_misaligned)
            draw_mapping(scene->rank, &scene->points, own, scene->maps[m]);
        draw_array(scene, m, is_misaligned ? own : shared);
    }
}

static const struct rt_array_spec *spec_of(const struct program *p, int operand)
{
    return &p->scene->models[p->model_of[operand]].spec;
}

static struct access draw_access(const struct program *p, int operand)
{
    bool has_components = operand == SCRATCH || spec_of(p, operand)->rank > p->group.rank;

    return (struct access){.operand = operand,
                           .component = has_components ? draw(0, N_FIELDS - 1) : 0};
}

/* An extra axis that is not a component axis is one component, which no kernel reads in part. */
static rt_components mask_of(const struct program *p, const struct access *access)
{
    bool is_masked = access->operand == SCRATCH || spec_of(p, access->operand)->component_axes;

    return (rt_components)1 << (is_masked ? access->component : 0);
}

/* The first kernel that writes what the access names, or n_kernels. */
static int first_writer(const struct program *p, const struct access *access)
{
    int k = 0;

    while (k < p->group.n_kernels && (p->statements[k].target.operand != access->operand ||
                                      mask_of(p, &p->statements[k].target) != mask_of(p, access)))
        k++;
    return k;
}

static struct rt_box draw_part(int rank, const struct rt_box *box, int least_inset)
{
    struct rt_box part = *box;

    for (int g = 0; g < rank; g++) {
        part.lo[g] += one_in(2) ? 0 : draw(least_inset, one_in(8) ? rt_box_extent(box, g) : 2);
        part.hi[g] -= one_in(2) ? 0 : draw(least_inset, 2);
    }
    return part;
}

/* Draw a distance that keeps the group's promises, and return the timing that goes with it. */
static enum rt_timing draw_distance(const struct program *p, int k, struct access *read)
{
    const struct access *target = &p->statements[k].target;
    int writer = first_writer(p, read);
    bool is_own = target->operand == read->operand && mask_of(p, target) == mask_of(p, read);
    int sense = read->operand == SCRATCH || !one_in(3) ? -1 : 1;

    for (int g = 0; g < p->group.rank; g++) {
        if (one_in(3) || (writer < p->group.n_kernels && rt_has_axis(p->group.independent_axes, g)))
            continue;
        read->distance[g] = is_own ? sense * p->kernels[k].direction[g] * draw(1, 3) : draw(-2, 2);
    }
    if (is_own && sense < 0)
        return RT_IN_SWEEP;
    return writer < k || one_in(4) ? RT_BEFORE_KERNEL : RT_BEFORE_GROUP;
}

static void draw_read(struct program *p, int k)
{
    struct statement *statement = &p->statements[k];
    struct access read = draw_access(p, draw(0, SCRATCH));

    if (one_in(3))
        read = statement->target;
    if (read.operand == SCRATCH && first_writer(p, &read) > k)
        return;

    struct rt_need need = {.operand = read.operand,
                           .kernel = k,
                           .timing = draw_distance(p, k, &read),
                           .components = mask_of(p, &read)};
    bool is_at_point = memcmp(read.distance, need.distance, sizeof need.distance) == 0;

    if (read.operand == SCRATCH && first_writer(p, &read) == k && is_at_point)
        return;
    read.domain =
        one_in(4) ? draw_part(p->group.rank, &p->kernels[k].domain, 0) : p->kernels[k].domain;
    statement->reads[statement->n_reads++] = read;
    p->operands[read.operand].reads |= need.components;
    memcpy(need.distance, read.distance, sizeof need.distance);
    need.domain = read.domain;
    if (!is_at_point)
        p->needs[p->group.n_needs++] = need;
}

static void draw_kernel(struct program *p, int k)
{
    struct access *target = &p->statements[k].target;

    p->kernels[k].domain = draw_part(p->group.rank, &p->scene->points, -2);
    for (int g = 0; g < p->group.rank; g++)
        if (!rt_has_axis(p->group.independent_axes, g))
            p->kernels[k].direction[g] = one_in(6) ? 0 : 2 * draw(0, 1) - 1;
    /* The last array stays unchanged, so that it can be named twice. */
    *target = draw_access(p, one_in(3) ? SCRATCH : draw(0, N_ARRAYS - 2));
    if (target->operand == SCRATCH)
        target->component = k;
    p->operands[target->operand].writes |= mask_of(p, target);
}

static void window_box(const int64_t *parameters, const struct rt_box *tile, struct rt_box *box)
{
    for (int a = 0; a < RT_MAX_RANK; a++) {
        const int64_t *terms = &parameters[a * WINDOW_TERMS];
        int64_t first = terms[WINDOW_SCALE] * tile->lo[terms[WINDOW_AXIS]] + terms[WINDOW_OFFSET];
        int64_t last = terms[WINDOW_SCALE] * tile->hi[terms[WINDOW_AXIS]] + terms[WINDOW_OFFSET];

        box->lo[a] = rt_smaller(first, last);
        box->hi[a] = rt_larger(first, last);
    }
}

static void draw_window(struct program *p)
{
    const struct rt_array_spec *spec = spec_of(p, WINDOW);

    p->operands[WINDOW] = (struct rt_operand){.kind = RT_WINDOW, .window = window_box};
    if (one_in(2))
        return;
    p->operands[WINDOW].array = p->scene->models[p->model_of[WINDOW]].array;
    for (int a = 0; a < spec->rank; a++) {
        int64_t *terms = &p->parameters[a * WINDOW_TERMS];

        terms[WINDOW_AXIS] = draw(0, p->group.rank - 1);
        terms[WINDOW_SCALE] = rt_has_axis(spec->component_axes, a) ? 0 : draw(-1, 1);
        terms[WINDOW_OFFSET] =
            terms[WINDOW_SCALE] > 0 ? draw(-1, 1) : draw(spec->bounds.lo[a], spec->bounds.hi[a]);
        if (rt_has_axis(spec->component_axes, a))
            p->operands[WINDOW].reads = 1U << (terms[WINDOW_OFFSET] - spec->bounds.lo[a]);
    }
    p->operands[WINDOW].reads |= one_in(2) || !spec->component_axes;
}

static void draw_program(struct program *p, const struct scene *scene)
{
    *p = (struct program){.scene = scene, .model_of = {0, 1, 2, [SECOND_USE] = N_ARRAYS - 1}};
    p->group = (struct rt_group){.where = "groups.c",
                                 .rank = scene->rank,
                                 .n_operands = N_OPERANDS,
                                 .n_parameters = RT_MAX_RANK * WINDOW_TERMS,
                                 .operands = p->operands,
                                 .kernels = p->kernels,
                                 .needs = p->needs,
                                 .parameters = p->parameters};
    p->group.lane_axis = draw(0, scene->rank - 1);
    p->group.independent_axes = (unsigned)draw(0, (1 << scene->rank) - 1);
    p->group.disabled = one_in(3) ? (unsigned)draw(0, 2 * RT_NO_OVERLAP - 1) : 0;
    p->group.n_kernels = draw(1, MOST_KERNELS);
    for (int o = 0; o <= SECOND_USE; o++) {
        p->operands[o] = scene->aligned[p->model_of[o]];
        p->operands[o].is_staged = one_in(4);
    }
    p->operands[SECOND_USE].offset[0] += one_in(2) ? 0 : draw(-4, 4);
    p->operands[SCRATCH] = (struct rt_operand){
        .kind = RT_SCRATCH, .element_size = scene->element_size, .n_fields = N_FIELDS};
    p->model_of[WINDOW] = draw(0, N_ARRAYS - 1);
    draw_window(p);
    for (int k = 0; k < p->group.n_kernels; k++)
        draw_kernel(p, k);
    for (int k = 0; k < p->group.n_kernels; k++)
        for (int r = draw(0, MOST_READS); r > 0; r--)
            draw_read(p, k);
}

/* The address that an access names at a point, or NULL if it holds no value. */
static char *address_of(const struct program *p, const struct rt_view *views,
                        const struct access *access, const int64_t *point)
{
    const struct rt_operand *operand = &p->operands[access->operand];
    const struct rt_array_spec *spec = spec_of(p, access->operand);
    bool is_scratch = access->operand == SCRATCH;
    int rank = p->group.rank;
    int64_t index[RT_MAX_RANK] = {0};

    for (int g = 0; g < rank; g++)
        index[is_scratch ? g : operand->axis[g]] =
            point[g] + access->distance[g] + operand->offset[g];
    if (is_scratch)
        index[rank] = access->component;
    else if (spec->rank > rank)
        index[operand->axis[rank]] = spec->bounds.lo[operand->axis[rank]] + access->component;
    if (is_scratch ? !box_holds(rank, &p->kernels[access->component].domain, index)
                   : !box_holds(spec->rank, &spec->bounds, index))
        return NULL;
    return view_at(&views[access->operand], is_scratch ? rank + 1 : spec->rank, index,
                   spec->element_size);
}

static char *window_address(const struct program *p, const struct rt_view *views,
                            const int64_t *point)
{
    const struct rt_array_spec *spec = spec_of(p, WINDOW);
    struct rt_box at;
    struct rt_box box;

    memcpy(at.lo, point, sizeof at.lo);
    memcpy(at.hi, point, sizeof at.hi);
    window_box(p->parameters, &at, &box);
    if (!p->operands[WINDOW].array || !box_holds(spec->rank, &spec->bounds, box.lo))
        return NULL;
    return view_at(&views[WINDOW], spec->rank, box.lo, spec->element_size);
}

static uint64_t mix(const struct program *p, uint64_t hash, const char *address)
{
    uint64_t value = 1;

    if (address)
        memcpy(&value, address, p->scene->element_size);
    return hash * 1000003 + value;
}

static void run_point(const struct program *p, int k, const struct rt_view *views,
                      const int64_t *point)
{
    const struct statement *statement = &p->statements[k];
    uint64_t hash = (uint64_t)(point[0] + 31 * point[1] + 977 * point[2]);
    char *target = address_of(p, views, &statement->target, point);

    hash = mix(p, hash, window_address(p, views, point));
    for (const struct access *r = statement->reads; r < statement->reads + statement->n_reads; r++)
        if (box_holds(p->group.rank, &r->domain, point))
            hash = mix(p, hash, address_of(p, views, r, point));
    if (target)
        memcpy(target, &hash, p->scene->element_size);
}

static int64_t run_box(const struct program *p, int k, const struct rt_box *box,
                       const struct rt_view *views)
{
    int64_t step[RT_MAX_RANK];
    int64_t point[RT_MAX_RANK] = {0};

    if (rt_box_is_empty(p->group.rank, box))
        return 0;
    memcpy(step, box->lo, sizeof step);
    do {
        for (int g = 0; g < p->group.rank; g++)
            point[g] = p->kernels[k].direction[g] < 0 ? box->lo[g] + box->hi[g] - step[g] : step[g];
        run_point(p, k, views, point);
    } while (rt_box_step(p->group.rank, box, step));
    return rt_box_volume(p->group.rank, box);
}

static int64_t run_plain(const struct program *p)
{
    const struct model *windowed = &p->scene->models[p->model_of[WINDOW]];
    struct rt_box margins = {{-2, -2, -2}, {2, 2, 2}};
    struct rt_box scratch_box = rt_box_widened(p->group.rank, &p->scene->points, &margins);
    struct rt_view views[N_OPERANDS];
    int64_t n_points = 0;
    int64_t offset;

    scratch_box.hi[p->group.rank] = N_FIELDS - 1;
    for (int o = 0; o < N_OPERANDS; o++)
        views[o] = p->scene->models[p->model_of[o]].plain;

    char *snapshot = memcpy(rt_allocate(windowed->bytes), windowed->memory, windowed->bytes);
    char *scratch = rt_allocate(view_lay_out(&views[SCRATCH], p->group.rank + 1, &scratch_box,
                                             p->scene->element_size, &offset));

    views[SCRATCH].base = scratch + offset;
    views[WINDOW].base = snapshot + ((char *)windowed->plain.base - windowed->memory);
    for (int k = 0; k < p->group.n_kernels; k++)
        n_points += run_box(p, k, &p->kernels[k].domain, views);
    free(snapshot);
    free(scratch);
    return n_points;
}

static void check_piece(const struct program *p, const struct rt_piece *piece)
{
    int lane = p->group.lane_axis;

    CHECK(!rt_box_is_empty(p->group.rank, &piece->box));
    CHECK(rt_box_contains(p->group.rank, &p->kernels[piece->kernel].domain, &piece->box));
    CHECK(piece->lane_start <= piece->box.lo[lane] && piece->lane_start + 8 > piece->box.lo[lane]);
    CHECK(piece->views[SCRATCH].stride[lane] == 1);
    for (int o = 0; o <= SECOND_USE; o++)
        CHECK(!p->operands[o].is_staged || piece->views[o].stride[p->operands[o].axis[lane]] == 1);
}

static void check_program(const struct program *p)
{
    int64_t n_points = 0;
    struct rt_reduction count = {&n_points, 1, RT_INTEGER, sizeof n_points, RT_SUM};
    struct rt_run *run = rt_group_begin(&p->group);

    for (const struct rt_piece *piece; (piece = rt_group_next(run));) {
        check_piece(p, piece);
        n_points += run_box(p, piece->kernel, &piece->box, piece->views);
    }
    rt_reduce_end(&count, 1);
    CHECK(n_points == run_plain(p));
}

static void put_somewhere(struct model *model)
{
    const struct rt_array_spec *spec = &model->spec;
    int64_t index[RT_MAX_RANK];
    uint64_t value = (uint64_t)draw(0, INT16_MAX);

    for (int a = 0; a < spec->rank; a++)
        index[a] = draw(spec->bounds.lo[a], spec->bounds.hi[a]);
    if (model->bytes == 0)
        return;
    rt_array_put(model->array, index, &value);
    memcpy(view_at(&model->plain, spec->rank, index, spec->element_size), &value,
           spec->element_size);
}

/* Two programs take turns, so that plans are found again and shadows are fresh or spoilt. */
static void check_seed(int seed)
{
    static const int grains[] = {0, 0, 1, 3, 8, 20, 1000};
    static struct scene scene;
    struct program programs[2];

    model_reseed(seed);
    rt_world.grain = grains[draw(0, sizeof grains / sizeof *grains - 1)];
    rt_world.spans_nodes = one_in(2);
    rt_world.cache_bytes = 1 << draw(8, 20);
    draw_scene(&scene);
    draw_program(&programs[0], &scene);
    draw_program(&programs[1], &scene);
    for (int turn = 0; turn < GROUPS_PER_SEED; turn++) {
        check_program(&programs[draw(0, 1)]);
        if (one_in(4))
            put_somewhere(&scene.models[draw(0, N_ARRAYS - 1)]);
    }
    for (int m = 0; m < N_ARRAYS; m++) {
        model_compare(&scene.models[m]);
        model_free(&scene.models[m]);
    }
}

int main(int argc, char **argv)
{
    rt_start(argc, argv);

    int first = argc > 2 ? (int)strtol(argv[1], NULL, 10) : 1;
    int last = argc > 2 ? (int)strtol(argv[2], NULL, 10) : USUAL_SEEDS / (1 + rt_size() / 4);

    for (int seed = first; seed <= last; seed++)
        check_seed(seed);
    rt_finish();
    return 0;
}
