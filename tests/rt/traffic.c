/* Exact numbers of messages and elements on four ranks, with each optimisation on and off. */
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/group/cache.h"
#include "rt/reduce.h"
#include "tests/rt/model.h"

enum { SIDE = 16, HALF = SIDE / 2, MOST_NEEDS = 8 };

/* A group over two equal arrays of SIDE * SIDE points, each with three components. */
struct bench {
    struct rt_group group;
    struct rt_operand operands[2];
    struct rt_kernel kernels[2];
    struct rt_need needs[MOST_NEEDS];
};

static void open_bench(struct bench *b, enum rt_format first, enum rt_format second)
{
    struct rt_array_spec spec = {.rank = 3,
                                 .element_size = sizeof(double),
                                 .bounds = {{1, 1, 1}, {SIDE, SIDE, 3}},
                                 .component_axes = 1 << 2};

    for (int a = 0; a < 2; a++)
        spec.axes[a] = (struct rt_axis_mapping){
            .format = a == 0 ? first : second, .order = a, .lo = 1, .hi = SIDE, .stride = 1};
    *b = (struct bench){.group = {.where = "traffic.c",
                                  .rank = 2,
                                  .independent_axes = 3,
                                  .n_operands = 2,
                                  .n_kernels = 1,
                                  .operands = b->operands,
                                  .kernels = b->kernels,
                                  .needs = b->needs}};
    for (int i = 0; i < 2; i++) {
        b->operands[i] = (struct rt_operand){.array = rt_array_new(&spec), .axis = {0, 1}};
        b->kernels[i].domain = spec.bounds;
    }
}

static void close_bench(struct bench *b)
{
    rt_array_free(b->operands[0].array);
    rt_array_free(b->operands[1].array);
}

static struct rt_need *add_need(struct bench *b, int operand, rt_components components, int i,
                                int j)
{
    struct rt_need *need = &b->needs[b->group.n_needs++];

    *need = (struct rt_need){.operand = operand,
                             .components = components,
                             .distance = {i, j},
                             .domain = b->kernels[0].domain};
    b->operands[operand].reads |= components;
    return need;
}

/* Whether running the group makes all ranks together send this much. */
static bool sends(struct bench *b, unsigned disabled, int64_t messages, int64_t elements)
{
    struct rt_traffic before = rt_traffic;

    b->group.disabled = disabled;
    for (struct rt_run *run = rt_group_begin(&b->group); rt_group_next(run);)
        continue;

    int64_t sent[] = {rt_traffic.messages - before.messages, rt_traffic.bytes - before.bytes};

    rt_reduce_end(&(struct rt_reduction){sent, 2, RT_INTEGER, sizeof *sent, RT_SUM}, 1);
    return sent[0] == messages && sent[1] == elements * (int64_t)sizeof(double);
}

static void check_coalescing(void)
{
    struct bench b;

    open_bench(&b, RT_BLOCK, RT_BLOCK);
    add_need(&b, 0, 1, 1, 0);
    add_need(&b, 0, 1, 2, 0);
    add_need(&b, 1, 5, 1, 0);
    CHECK(sends(&b, RT_NO_ELIMINATION, 2, (2 + 2) * SIDE));
    CHECK(sends(&b, RT_NO_ELIMINATION | RT_NO_COALESCE, 6, (1 + 2 + 2) * SIDE));
    add_need(&b, 0, 1, 0, 1);
    CHECK(sends(&b, RT_NO_ELIMINATION, 4, 5 * SIDE));
    add_need(&b, 0, 1, 1, 1); /* one corner */
    CHECK(sends(&b, RT_NO_ELIMINATION, 5, 5 * SIDE + 1));
    close_bench(&b);
}

static void check_elimination(void)
{
    struct bench b;

    open_bench(&b, RT_WHOLE, RT_BLOCK);
    add_need(&b, 0, 3, 0, 1);
    CHECK(sends(&b, 0, 3, 3 * 2 * SIDE));
    CHECK(sends(&b, 0, 0, 0));
    CHECK(sends(&b, RT_NO_ELIMINATION, 3, 3 * 2 * SIDE));

    /* The first column is nobody's shadow. */
    b.operands[0].writes = 1;
    b.kernels[0].domain.hi[1] = 1;
    CHECK(sends(&b, 0, 0, 0));
    b.kernels[0].domain.hi[1] = SIDE;
    CHECK(sends(&b, 0, 0, 0));
    b.operands[0].writes = 0;
    CHECK(sends(&b, 0, 3, 3 * SIDE));
    rt_array_put(b.operands[0].array, (int64_t[]){1, HALF + 1, 1}, &(double){1});
    CHECK(sends(&b, 0, 3, 3 * 2 * SIDE));
    close_bench(&b);
}

static size_t first_step(const struct rt_plan *plan, enum rt_step_kind kind)
{
    size_t s = 0;

    while (s < plan->steps.n && plan->steps.items[s].kind != kind)
        s++;
    return s;
}

static void check_plans(void)
{
    struct bench b;

    open_bench(&b, RT_WHOLE, RT_BLOCK);
    add_need(&b, 0, 1, 0, 1);
    add_need(&b, 0, 1, 0, -1);

    const struct rt_plan *plan = rt_plan_for(&b.group);

    CHECK(rt_plan_for(&b.group) == plan);
    CHECK(plan->copies.n == 0);
    CHECK(first_step(plan, RT_STEP_PIECE) < first_step(plan, RT_STEP_WAIT));
    b.group.disabled = RT_NO_DIRECT_BUFFERS | RT_NO_OVERLAP;
    plan = rt_plan_for(&b.group);
    CHECK(plan->copies.n == plan->messages.n && plan->pieces.n == 1);
    CHECK(first_step(plan, RT_STEP_PIECE) > first_step(plan, RT_STEP_WAIT));
    close_bench(&b);
}

/* Forward and back along the second axis, across three cuts. */
static void check_sweep(enum rt_format first, enum rt_format second, int64_t grain,
                        int64_t messages)
{
    struct bench b;

    open_bench(&b, first, second);
    b.group.n_kernels = 2;
    b.group.independent_axes = 1;
    b.operands[0].writes = 3;
    for (int k = 0; k < 2; k++) {
        struct rt_need *need = add_need(&b, 0, k == 0 ? 3 : 1, 0, 2 * k - 1);

        need->kernel = k;
        need->timing = RT_IN_SWEEP;
        b.kernels[k].direction[1] = 1 - 2 * k;
    }
    rt_world.grain = grain;
    CHECK(sends(&b, 0, messages, 3 * (2 + 1) * SIDE));
    close_bench(&b);
}

int main(int argc, char **argv)
{
    rt_start(argc, argv);
    CHECK(rt_size() == 4);
    check_coalescing();
    check_elimination();
    check_plans();
    check_sweep(RT_MULTI, RT_MULTI, SIDE, 2 * 3 * 4);
    check_sweep(RT_MULTI, RT_MULTI, 2, 2 * 3 * 4 * 2);
    check_sweep(RT_WHOLE, RT_BLOCK, SIDE, 2 * 3);
    check_sweep(RT_WHOLE, RT_BLOCK, 4, 2 * 3 * 4);
    rt_finish();
    return 0;
}
