/* From a chain of groups to the trapezoid in one tile. */
#include "rt/group/trapezoid.h"

#include "rt/base/world.h"
#include "rt/group/run.h"

static const int64_t far_away = INT64_MAX / 8;

static int64_t reach_of(const struct rt_group *group, int g)
{
    int64_t reach = 0;

    for (int n = 0; n < group->n_needs; n++)
        reach = rt_larger(reach, llabs(group->needs[n].distance[g]));
    return reach;
}

/* Add to "span" the distances, times "sign", at which "reader" reads what "writer" writes. */
static void add_distances(struct rt_box *span, const struct rt_group *writer,
                          const struct rt_group *reader, int sign)
{
    for (const struct rt_need *need = reader->needs; need < reader->needs + reader->n_needs;
         need++) {
        const struct rt_array *read = reader->operands[need->operand].array;

        for (const struct rt_operand *o = writer->operands;
             o < writer->operands + writer->n_operands; o++) {
            if (!(o->writes & need->components) || !o->array || !read ||
                o->array->storage != read->storage)
                continue;
            for (int g = 0; g < reader->rank; g++) {
                span->lo[g] = rt_smaller(span->lo[g], (int64_t)sign * need->distance[g]);
                span->hi[g] = rt_larger(span->hi[g], (int64_t)sign * need->distance[g]);
            }
        }
    }
}

/* A box around zero that holds { p - q : "later" at q depends on "earlier" at p }. */
static struct rt_box dependence_span(const struct rt_group *earlier, const struct rt_group *later)
{
    struct rt_box span = {0};

    add_distances(&span, earlier, later, 1);
    add_distances(&span, later, earlier, -1);
    return span;
}

/* The first layer that matters to layer k. Before it they repeat, in larger boxes with less lag. */
static int first_to_heed(const struct rt_layer *layers, int k)
{
    int h = k;

    while (h > 0 && layers[--h].group != layers[k].group)
        continue;
    return h;
}

/* Shrink the layer to the points that find all that they use of the operand in one local tile. */
static bool keep_local(const struct rt_group *group, int o, const int64_t *centre,
                       struct rt_layer *layer)
{
    const struct rt_operand *operand = &group->operands[o];
    const struct rt_storage *storage = operand->array->storage;
    const struct rt_box *bounds = &storage->shape.bounds;
    struct rt_box whole = *bounds;

    for (int g = 0; g < group->rank; g++) {
        int a = operand->axis[g];

        whole.lo[a] = whole.hi[a] =
            rt_clamp(centre[g] + operand->offset[g] - operand->array->shift[a], bounds->lo[a],
                     bounds->hi[a]);
    }

    struct rt_tile tile = rt_tile_at(&storage->tiling, whole.lo);

    if (rt_box_is_empty(storage->shape.rank, bounds) || tile.owner != rt_world.rank ||
        !rt_box_contains(storage->shape.rank, &tile.box, &whole))
        return false;
    for (int g = 0; g < group->rank; g++) {
        int a = operand->axis[g];
        int64_t shift = operand->array->shift[a] - operand->offset[g];

        if (tile.box.lo[a] > bounds->lo[a])
            layer->box.lo[g] =
                rt_larger(layer->box.lo[g], tile.box.lo[a] + shift + reach_of(group, g));
        if (tile.box.hi[a] < bounds->hi[a])
            layer->box.hi[g] =
                rt_smaller(layer->box.hi[g], tile.box.hi[a] + shift - reach_of(group, g));
        if (o == 0 && g == group->lane_axis)
            layer->aligned = tile.box.lo[a] + shift;
    }
    layer->views[o] =
        rt_view_of(operand, storage->pages.data, rt_storage_place(storage, tile.number));
    return true;
}

/* Cut "hole" off the layer, on the side where that loses the least share of "domain". */
static void avoid(int rank, struct rt_layer *layer, const struct rt_box *hole,
                  const struct rt_box *domain)
{
    struct rt_box best = layer->box;
    double least_loss = 2;

    if (!rt_box_meets(rank, &layer->box, hole))
        return;
    best.hi[0] = best.lo[0] - 1;
    for (int g = rank - 1; g >= 0; g--) {
        int64_t lo = rt_larger(layer->box.lo[g], domain->lo[g]);
        int64_t hi = rt_smaller(layer->box.hi[g], domain->hi[g]);
        int64_t below = hole->hi[g] - lo + 1, above = hi - hole->lo[g] + 1;
        double loss = (double)rt_smaller(below, above) / (double)rt_larger(hi - lo + 1, 1);

        if (loss >= least_loss)
            continue;
        least_loss = loss;
        best = layer->box;
        if (below < above)
            best.lo[g] = hole->hi[g] + 1;
        else
            best.hi[g] = hole->lo[g] - 1;
    }
    layer->box = best;
}

/* Keep "writer" off the elements that a window of "reader", which is not later, will copy. */
static void spare_window(const struct rt_group *reader, const struct rt_operand *window,
                         const struct rt_group *writer, const struct rt_box *hull,
                         struct rt_layer *layer)
{
    struct rt_box elements = window->array->bounds, points = {0};

    window->window(reader->parameters, &window->readers, &elements);
    for (const struct rt_operand *o = writer->operands; o < writer->operands + writer->n_operands;
         o++) {
        if (!o->writes || o->array->storage != window->array->storage)
            continue;
        for (int g = 0; g < writer->rank; g++) {
            int a = o->axis[g];
            int64_t shift = o->array->shift[a] - window->array->shift[a] - o->offset[g];

            points.lo[g] = elements.lo[a] + shift;
            points.hi[g] = elements.hi[a] + shift;
        }
        if (!rt_box_is_empty(writer->rank, &points))
            avoid(writer->rank, layer, &points, hull);
    }
}

static void shape_layer(struct rt_layer *layers, int k, const int64_t *centre,
                        const struct rt_box *hull)
{
    struct rt_layer *layer = &layers[k];
    const struct rt_group *group = layer->group;

    for (int o = 0; o < group->n_operands; o++) {
        const struct rt_operand *operand = &group->operands[o];

        if (!operand->array ||
            (operand->kind == RT_ALIGNED && !keep_local(group, o, centre, layer))) {
            layer->box.hi[0] = layer->box.lo[0] - 1;
            return;
        }
    }
    for (int h = first_to_heed(layers, k); h <= k; h++)
        for (int o = 0; o < layers[h].group->n_operands; o++) {
            const struct rt_operand *window = &layers[h].group->operands[o];

            if (window->kind != RT_WINDOW || !window->array ||
                rt_box_is_empty(group->rank, &window->readers))
                continue;
            if (h == k)
                avoid(group->rank, layer, &window->readers, hull);
            spare_window(layers[h].group, window, group, hull, layer);
        }
}

struct rt_layer *rt_trapezoid_new(const struct rt_group *const *groups, int n_groups, int n_steps)
{
    struct rt_layer *layers =
        rt_allocate_zeroed((size_t)n_groups * (size_t)n_steps, sizeof *layers);

    for (int k = 0; k < n_groups * n_steps; k++) {
        struct rt_layer *layer = &layers[k];

        layer->group = groups[k % n_groups];
        layer->views = rt_allocate_zeroed((size_t)layer->group->n_operands, sizeof *layer->views);
        for (int h = first_to_heed(layers, k); h < k; h++) {
            const struct rt_box span = dependence_span(layers[h].group, layer->group);

            for (int g = 0; g < layer->group->rank; g++)
                layer->lag[g] = rt_larger(layer->lag[g], layers[h].lag[g] + span.hi[g]);
        }
    }
    return layers;
}

void rt_trapezoid_confine(struct rt_layer *layers, int n, const struct rt_box *share,
                          const struct rt_box *tile)
{
    for (struct rt_layer *layer = layers; layer < layers + n; layer++)
        for (int g = 0; g < layer->group->rank; g++) {
            const int64_t reach = reach_of(layer->group, g);

            layer->box.lo[g] = share->lo[g] > tile->lo[g] ? share->lo[g] + reach : -far_away;
            layer->box.hi[g] = share->hi[g] < tile->hi[g] ? share->hi[g] - reach : far_away;
        }
}

void rt_trapezoid_fit(struct rt_layer *layers, int n, const struct rt_box *hull,
                      const int64_t *centre)
{
    const int rank = layers->group->rank;

    for (int k = 0; k < n; k++) {
        struct rt_box *box = &layers[k].box;

        for (int h = first_to_heed(layers, k); h < k; h++) {
            const struct rt_box span = dependence_span(layers[h].group, layers[k].group);

            for (int g = 0; g < rank; g++) {
                box->lo[g] = rt_larger(box->lo[g], layers[h].box.lo[g] - span.lo[g]);
                box->hi[g] = rt_smaller(box->hi[g], layers[h].box.hi[g] - span.hi[g]);
            }
        }
        shape_layer(layers, k, centre, hull);
    }
}

void rt_trapezoid_free(struct rt_layer *layers, int n)
{
    for (int k = 0; k < n; k++)
        free(layers[k].views);
    free(layers);
}

struct rt_box rt_chain_hull(const struct rt_group *const *groups, int n)
{
    struct rt_box hull = groups[0]->kernels[0].domain;

    for (int k = 1; k < n; k++) {
        const struct rt_box *domain = &groups[k]->kernels[0].domain;

        if (rt_box_is_empty(groups[k]->rank, &hull))
            hull = *domain;
        else if (!rt_box_is_empty(groups[k]->rank, domain))
            rt_box_include(groups[k]->rank, &hull, domain);
    }
    return hull;
}
