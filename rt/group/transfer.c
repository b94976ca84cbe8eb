/* From needs to transfers: unite what a cell reads, take away what it has, and split the rest among
 * its owners.
 */
#include "rt/group/transfer.h"

#include "rt/base/world.h"
#include "rt/group/residence.h"

enum { ALL_NEEDS = -1 };

/* One region to be gathered for one cell: of all the operand's needs, or of only one. */
struct request {
    const struct rt_grid *grid;
    const struct rt_tile *cell;
    int operand;
    int need;
};

static void rt_transfers_add_one(struct rt_transfers *transfers, struct rt_transfer model,
                                 const struct rt_patch *patch)
{
    if (model.from.rank != rt_world.rank && model.to.rank != rt_world.rank)
        return;
    model.box = patch->box;
    for (rt_components rest = patch->components; rt_take_span(&rest, &model.span);) {
        model.order = transfers->list.n;
        RT_PUSH(transfers->list, model);
    }
}

void rt_transfers_add(struct rt_transfers *transfers, struct rt_transfer model,
                      const struct rt_tiling *tiling, const struct rt_patch *patch, bool is_store)
{
    for (struct rt_walk w = rt_walk_begin(tiling, &patch->box); rt_walk_next(&w);) {
        *(is_store ? &model.to : &model.from) = (struct rt_end){w.tile.owner, w.tile.number};
        rt_transfers_add_one(transfers, model, &(struct rt_patch){w.part, patch->components});
    }
}

static bool coalesces(const struct rt_grid *grid)
{
    return !(grid->group->disabled & RT_NO_COALESCE);
}

static struct rt_transfer model_of(const struct request *request)
{
    const struct rt_grid *grid = request->grid;
    struct rt_end cell = {request->cell->owner, request->cell->number};
    int channel =
        request->need == ALL_NEEDS ? request->operand : grid->group->n_operands + request->need;

    return (struct rt_transfer){.operand = request->operand,
                                .channel = coalesces(grid) ? 0 : channel,
                                .from = cell,
                                .to = cell};
}

/* The elements at some points, within the operand's bounds. */
static struct rt_patch patch_at(const struct rt_grid *grid, int operand,
                                const struct rt_box *points, rt_components components)
{
    const struct rt_member *member = &grid->members[operand];
    struct rt_patch patch = {rt_member_elements(grid, member, points), components};

    rt_box_clip(member->shape.rank, &patch.box, &member->shape.bounds);
    return patch;
}

static struct rt_patch patch_needed(const struct request *request, const struct rt_need *need)
{
    struct rt_box points = need->domain;

    rt_box_clip(request->grid->rank, &points, &request->cell->box);
    points = rt_box_shifted(request->grid->rank, &points, need->distance);
    return patch_at(request->grid, need->operand, &points, need->components);
}

/* Add or remove what the request's needs with this timing read, in one kernel or, for -1, all. */
static void apply_needs(const struct request *request, int kernel, enum rt_timing timing,
                        void (*apply)(struct rt_region *, const struct rt_patch *),
                        struct rt_region *region)
{
    for (size_t n = 0; n < request->grid->needs.n; n++) {
        const struct rt_need *need = &request->grid->needs.items[n];

        if (need->operand == request->operand && need->timing == timing &&
            (kernel < 0 || need->kernel == kernel) &&
            (request->need == ALL_NEEDS || request->need == (int)n)) {
            struct rt_patch patch = patch_needed(request, need);

            apply(region, &patch);
        }
    }
}

/* Add what a cell reads at its own points. Written elements count too, since a kernel may leave
 * some as they are, and so do those that other cells will ask for.
 */
static void add_own_points(const struct request *request, struct rt_region *region)
{
    const struct rt_grid *grid = request->grid;
    const struct rt_member *member = &grid->members[request->operand];
    struct rt_box points = request->cell->box;

    rt_box_clip(grid->rank, &points, &grid->hull);

    struct rt_patch own = patch_at(grid, request->operand, &points, member->reads | member->writes);

    rt_region_add(region, &own);
    for (size_t n = 0; n < grid->needs.n; n++) {
        const struct rt_need *need = &grid->needs.items[n];

        if (need->operand != request->operand || need->timing == RT_BEFORE_GROUP)
            continue;
        points = rt_box_shifted(grid->rank, &need->domain, need->distance);
        rt_box_clip(grid->rank, &points, &request->cell->box);
        own = patch_at(grid, request->operand, &points, need->components);
        rt_region_add(region, &own);
    }
}

/* Remove what the cell's home holds, or gets on behalf of an earlier operand. */
static void discount_home(const struct request *request, struct rt_region *region)
{
    const struct rt_grid *grid = request->grid;
    const struct rt_member *member = &grid->members[request->operand];
    struct rt_tile home = rt_home_tile(grid, member, &request->cell->box);
    struct request earlier = *request;

    rt_region_remove(region, &(struct rt_patch){home.box, ~(rt_components)0});
    if (!(grid->group->disabled & RT_NO_ELIMINATION))
        rt_fresh_discount(&member->storage->fresh, &home.box, region);
    if (!coalesces(grid))
        return;
    for (earlier.operand = 0; earlier.operand < request->operand; earlier.operand++) {
        const struct rt_member *other = &grid->members[earlier.operand];

        if (rt_members_share_tiles(other, member) &&
            rt_home_tile(grid, other, &request->cell->box).number == home.number)
            apply_needs(&earlier, -1, RT_BEFORE_GROUP, rt_region_remove, region);
    }
}

static void add_loads(const struct request *request, struct rt_transfers *loads)
{
    const struct rt_member *member = &request->grid->members[request->operand];
    struct rt_region region = {.rank = member->shape.rank};

    if (request->need != ALL_NEEDS || coalesces(request->grid))
        apply_needs(request, -1, RT_BEFORE_GROUP, rt_region_add, &region);
    if (request->need == ALL_NEEDS && member->residence != RT_IN_PLACE)
        add_own_points(request, &region);
    if (rt_member_is_resident(member))
        discount_home(request, &region);
    rt_region_simplify(&region);
    for (size_t p = 0; p < region.patches.n; p++)
        rt_transfers_add(loads, model_of(request), &member->storage->tiling,
                         &region.patches.items[p], false);
    free(region.patches.items);
}

static bool has_loads(const struct rt_grid *grid, int operand)
{
    const struct rt_member *member = &grid->members[operand];

    if (member->residence != RT_IN_PLACE)
        return member->touched != 0;
    for (size_t n = 0; n < grid->needs.n; n++)
        if (grid->needs.items[n].operand == operand &&
            grid->needs.items[n].timing == RT_BEFORE_GROUP)
            return rt_tiling_count(&member->storage->tiling) > 1;
    return false;
}

void rt_find_loads(const struct rt_grid *grid, int operand, struct rt_transfers *loads)
{
    const struct rt_member *member = &grid->members[operand];

    if (!has_loads(grid, operand))
        return;
    for (struct rt_walk w = rt_walk_begin(&grid->cells, &grid->reach); rt_walk_next(&w);) {
        struct rt_box points = rt_box_widened(grid->rank, &w.tile.box, &member->margins);
        struct rt_box elements = rt_member_elements(grid, member, &points);
        struct request request = {grid, &w.tile, operand, ALL_NEEDS};

        if (w.tile.owner != rt_world.rank && !rt_owns_any(&member->storage->tiling, &elements))
            continue;
        add_loads(&request, loads);
        for (request.need = 0; !coalesces(grid) && request.need < (int)grid->needs.n;
             request.need++)
            add_loads(&request, loads);
    }
}

void rt_find_stores(const struct rt_grid *grid, int operand, struct rt_transfers *stores)
{
    const struct rt_member *member = &grid->members[operand];

    if (member->residence != RT_COPIED || !member->writes)
        return;
    for (struct rt_walk w = rt_walk_begin(&grid->cells, &grid->hull); rt_walk_next(&w);) {
        struct rt_patch patch = patch_at(grid, operand, &w.part, member->writes);

        rt_transfers_add(stores, model_of(&(struct request){grid, &w.tile, operand, ALL_NEEDS}),
                         &member->storage->tiling, &patch, true);
    }
}

/* Strips of one tile see each other's results in place. */
static bool share_memory(const struct rt_grid *grid, const struct rt_member *member,
                         const struct rt_tile *a, const struct rt_tile *b)
{
    if (a->number == b->number)
        return true;
    return grid->strip_axis >= 0 && member->residence == RT_IN_PLACE && !member->is_buffered &&
           rt_tile_at(&grid->tiles, a->box.lo).number == rt_tile_at(&grid->tiles, b->box.lo).number;
}

static void add_links(const struct request *request, int kernel, enum rt_timing timing,
                      struct rt_transfers *links)
{
    const struct rt_grid *grid = request->grid;
    const struct rt_member *member = &grid->members[request->operand];
    struct rt_region region = {.rank = member->shape.rank};
    struct rt_transfer model = model_of(request);

    apply_needs(request, kernel, timing, rt_region_add, &region);
    if (region.patches.n == 0)
        return;

    struct rt_patch own = patch_at(grid, request->operand, &request->cell->box, ~(rt_components)0);

    rt_region_remove(&region, &own);
    if (timing == RT_BEFORE_KERNEL && !(grid->group->disabled & RT_NO_ELIMINATION))
        apply_needs(request, kernel - 1, RT_IN_SWEEP, rt_region_remove, &region);
    rt_region_simplify(&region);
    for (size_t p = 0; p < region.patches.n; p++) {
        const struct rt_patch *patch = &region.patches.items[p];
        struct rt_box points = rt_member_points(grid, member, &patch->box);

        for (struct rt_walk w = rt_walk_begin(&grid->cells, &points); rt_walk_next(&w);) {
            struct rt_patch part = patch_at(grid, request->operand, &w.part, patch->components);

            model.from = (struct rt_end){w.tile.owner, w.tile.number};
            if (!share_memory(grid, member, &w.tile, request->cell))
                rt_transfers_add_one(links, model, &part);
        }
    }
    free(region.patches.items);
}

void rt_find_links(const struct rt_grid *grid, int kernel, enum rt_timing timing,
                   struct rt_transfers *links)
{
    const struct rt_box *domain = &grid->group->kernels[kernel].domain;
    int n_requests = coalesces(grid) ? grid->group->n_operands : (int)grid->needs.n;
    struct rt_box margins = {0};

    if (!rt_grid_has_link(grid, kernel, timing))
        return;
    for (int o = 0; o < grid->group->n_operands; o++)
        rt_box_include(grid->rank, &margins, &grid->members[o].margins);
    for (struct rt_walk w = rt_walk_begin(&grid->cells, domain); rt_walk_next(&w);) {
        struct rt_box sources = rt_box_widened(grid->rank, &w.tile.box, &margins);

        if (!rt_owns_any(&grid->cells, &sources))
            continue;
        for (int r = 0; r < n_requests; r++) {
            struct request request = {grid, &w.tile, r, ALL_NEEDS};

            if (!coalesces(grid))
                request = (struct request){grid, &w.tile, grid->needs.items[r].operand, r};
            add_links(&request, kernel, timing, links);
        }
    }
}

int rt_transfer_peer(const struct rt_transfer *transfer)
{
    return transfer->from.rank == rt_world.rank ? transfer->to.rank : transfer->from.rank;
}

static int compare_transfers(const void *a, const void *b)
{
    const struct rt_transfer *x = a;
    const struct rt_transfer *y = b;

    if (x->sent != y->sent)
        return rt_compare(x->sent, y->sent);
    if (rt_transfer_peer(x) != rt_transfer_peer(y))
        return rt_compare(rt_transfer_peer(x), rt_transfer_peer(y));
    if (x->channel != y->channel)
        return rt_compare(x->channel, y->channel);
    return rt_compare((int64_t)x->order, (int64_t)y->order);
}

void rt_transfers_sort(struct rt_transfers *transfers)
{
    RT_SORT(transfers->list, compare_transfers);
}
