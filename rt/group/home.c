/* A home is a tile of the array, or else a buffer in the workspace. */
#include "rt/group/home.h"

#include "rt/base/world.h"
#include "rt/group/residence.h"
#include "rt/group/window.h"

static int compare_cells(const void *a, const void *b)
{
    return rt_compare(((const struct rt_cell *)a)->number, ((const struct rt_cell *)b)->number);
}

struct rt_cell *rt_homes_cell(struct rt_homes *homes, int64_t number)
{
    if (number == RT_EVERY_CELL)
        return &homes->shared;
    return bsearch(&(struct rt_cell){.number = number}, homes->cells.items, homes->cells.n,
                   sizeof *homes->cells.items, compare_cells);
}

struct rt_place *rt_cell_home(const struct rt_homes *homes, const struct rt_cell *cell, int operand)
{
    return &homes->builder->plan->places.items[cell->homes + (size_t)operand];
}

static struct rt_cell new_cell(struct rt_builder *builder, int64_t number, const struct rt_box *box)
{
    struct rt_cell cell = {.number = number, .box = *box, .homes = builder->plan->places.n};

    for (int o = 0; o < builder->grid->group->n_operands; o++)
        RT_PUSH(builder->plan->places, (struct rt_place){.memory = RT_WORKSPACE});
    return cell;
}

static struct rt_place place_in_array(const struct rt_grid *grid, int operand, int64_t tile)
{
    struct rt_place place = *rt_storage_place(grid->members[operand].storage, tile);

    place.memory = operand;
    return place;
}

static struct rt_place new_buffer(struct rt_builder *builder, const struct rt_shape *shape,
                                  const struct rt_box *box, enum rt_padding padding,
                                  const int64_t *aligned)
{
    struct rt_layout layout = {rt_shape_first_axis(shape), padding, 0,
                               rt_shape_all_components(shape)};
    struct rt_place place;

    layout.aligned = layout.inner < 0 ? 0 : aligned[layout.inner];

    int64_t bytes = rt_place_lay_out(&place, shape, box, &layout);

    place.memory = RT_WORKSPACE;
    place.offset += rt_builder_take(builder, bytes);
    return place;
}

static struct rt_place new_copy(struct rt_builder *builder, const struct rt_member *member,
                                const struct rt_cell *cell)
{
    const struct rt_grid *grid = builder->grid;
    int lane = grid->group->lane_axis;
    struct rt_box points = rt_box_widened(grid->rank, &cell->box, &member->margins);
    struct rt_box box = rt_member_elements(grid, member, &points);

    points = cell->box;
    points.lo[lane] = rt_grid_lane_start(grid, &cell->box, cell->box.lo[lane]);

    struct rt_box aligned = rt_member_elements(grid, member, &points);

    return new_buffer(builder, &member->shape, &box, RT_PADDED_CHEAP, aligned.lo);
}

static void house_aligned(struct rt_homes *homes, int operand)
{
    const struct rt_grid *grid = homes->builder->grid;
    const struct rt_member *member = &grid->members[operand];

    for (size_t c = 0; c < homes->cells.n; c++) {
        const struct rt_cell *cell = &homes->cells.items[c];

        if (member->residence == RT_COPIED) {
            if (member->touched)
                *rt_cell_home(homes, cell, operand) = new_copy(homes->builder, member, cell);
            continue;
        }

        struct rt_tile tile = rt_home_tile(grid, member, &cell->box);

        if (tile.owner == rt_world.rank)
            *rt_cell_home(homes, cell, operand) = place_in_array(grid, operand, tile.number);
    }
}

/* A window that comes whole in one transfer is read where it arrives. */
static bool is_whole(const struct rt_grid *grid, const struct rt_transfer *load,
                     const struct rt_window *window)
{
    const struct rt_member *member = &grid->members[load->operand];

    return !(grid->group->disabled & RT_NO_DIRECT_BUFFERS) && window->kind != RT_WINDOW_IN_ARRAY &&
           load->span.n == __builtin_popcountll(member->reads) &&
           rt_box_contains(member->shape.rank, &load->box, &window->box);
}

static void house_windows(struct rt_homes *homes, int operand, const struct rt_window *windows)
{
    const struct rt_grid *grid = homes->builder->grid;
    const struct rt_shape *shape = &grid->members[operand].shape;
    bool has_shared = false;

    for (size_t c = 0; c < homes->cells.n; c++) {
        const struct rt_window *window = &windows[c];
        bool is_shared = window->kind == RT_WINDOW_SHARED;
        struct rt_place *home =
            rt_cell_home(homes, is_shared ? &homes->shared : &homes->cells.items[c], operand);

        if (window->kind == RT_WINDOW_IN_ARRAY)
            *home = place_in_array(grid, operand, window->tile.number);
        else if (window->kind == RT_WINDOW_OWN || (is_shared && !has_shared))
            *home = new_buffer(homes->builder, shape, &window->box, RT_DENSE, window->box.lo);
        has_shared |= is_shared;
    }
}

/* Settle each window's final place, once its messages have theirs. */
static void settle_windows(struct rt_homes *homes, int operand, const struct rt_window *windows)
{
    const struct rt_builder *builder = homes->builder;
    int64_t element_size = (int64_t)builder->grid->members[operand].shape.element_size;
    const struct rt_window *shared = windows;

    while (shared < windows + homes->cells.n && shared->kind != RT_WINDOW_SHARED)
        shared++;
    for (size_t a = 0; a < homes->awaited.n; a++) {
        struct rt_awaited *awaited = &homes->awaited.items[a];
        const struct rt_cell *cell = rt_homes_cell(homes, awaited->transfer.to.number);

        if (awaited->transfer.operand != operand ||
            builder->states.items[awaited->arrival.message].is_direct ||
            awaited->arrival.place.offset % rt_gcd(element_size, RT_CACHE_LINE) != 0)
            continue;
        awaited->stays_in_message =
            is_whole(builder->grid, &awaited->transfer,
                     cell == &homes->shared ? shared : &windows[cell - homes->cells.items]);
        if (awaited->stays_in_message)
            *rt_cell_home(homes, cell, operand) = awaited->arrival.place;
    }
    for (size_t c = 0; c < homes->cells.n; c++)
        if (windows[c].kind == RT_WINDOW_SHARED)
            *rt_cell_home(homes, &homes->cells.items[c], operand) =
                *rt_cell_home(homes, &homes->shared, operand);
}

/* This rank's end of a load or a store, in the array or in a home. */
static struct rt_parcel parcel_of(struct rt_homes *homes, const struct rt_transfer *transfer,
                                  bool is_source, bool is_store)
{
    const struct rt_grid *grid = homes->builder->grid;
    const struct rt_member *member = &grid->members[transfer->operand];
    int64_t number = is_source ? transfer->from.number : transfer->to.number;
    struct rt_parcel parcel = {.transfer = *transfer};

    parcel.place = is_source == is_store
                       ? *rt_cell_home(homes, rt_homes_cell(homes, number), transfer->operand)
                       : place_in_array(grid, transfer->operand, number);
    parcel.may_be_direct = is_store || !member->changed;
    /* Another operand may be loading the same shadow. */
    if (member->residence == RT_IN_WINDOWS && !is_source && parcel.place.memory != RT_WORKSPACE)
        parcel.may_be_direct = false;
    return parcel;
}

static bool is_incoming(const struct rt_transfer *transfer)
{
    return transfer->from.rank != rt_world.rank;
}

/* Receives are posted first, and local copies are made while the messages fly. */
static void start_exchange(struct rt_homes *homes, struct rt_transfers *transfers, bool is_store)
{
    struct rt_parcels parcels = {0};

    rt_transfers_sort(transfers);
    homes->awaited.n = 0;
    for (size_t t = 0; t < transfers->list.n; t++)
        if (is_incoming(&transfers->list.items[t]))
            RT_PUSH(homes->awaited, (struct rt_awaited){.transfer = transfers->list.items[t]});
    for (size_t a = 0; a < homes->awaited.n; a++) {
        RT_PUSH(parcels.list, parcel_of(homes, &homes->awaited.items[a].transfer, false, is_store));
        parcels.list.items[a].arrival = &homes->awaited.items[a].arrival;
    }
    rt_builder_receive(homes->builder, &parcels);
    for (size_t t = 0; t < transfers->list.n; t++)
        if (transfers->list.items[t].to.rank != rt_world.rank)
            RT_PUSH(parcels.list, parcel_of(homes, &transfers->list.items[t], true, is_store));
    rt_builder_send(homes->builder, &parcels);
    for (size_t t = 0; t < transfers->list.n; t++) {
        const struct rt_transfer *transfer = &transfers->list.items[t];

        if (transfer->from.rank != transfer->to.rank)
            continue;

        struct rt_parcel from = parcel_of(homes, transfer, true, is_store);
        struct rt_parcel to = parcel_of(homes, transfer, false, is_store);

        rt_builder_copy(homes->builder, transfer->operand, &transfer->box, transfer->span,
                        &to.place, &from.place);
    }
    rt_builder_await_strided(homes->builder);
    free(parcels.list.items);
    free(transfers->list.items);
}

static void deliver(struct rt_homes *homes, const struct rt_awaited *awaited, bool is_store)
{
    struct rt_parcel parcel = parcel_of(homes, &awaited->transfer, false, is_store);

    rt_builder_deliver(homes->builder, &awaited->arrival, &awaited->transfer,
                       awaited->stays_in_message ? NULL : &parcel.place);
}

static int compare_awaited(const void *a, const void *b)
{
    const struct rt_transfer *x = &((const struct rt_awaited *)a)->transfer;
    const struct rt_transfer *y = &((const struct rt_awaited *)b)->transfer;

    return x->to.number != y->to.number ? rt_compare(x->to.number, y->to.number)
                                        : rt_compare((int64_t)x->order, (int64_t)y->order);
}

static void assign_awaited(struct rt_homes *homes)
{
    RT_SORT(homes->awaited, compare_awaited);
    for (size_t a = 0; a < homes->awaited.n; a++) {
        struct rt_cell *cell = rt_homes_cell(homes, homes->awaited.items[a].transfer.to.number);

        if (cell->end_awaited == 0)
            cell->first_awaited = a;
        cell->end_awaited = a + 1;
    }
}

void rt_homes_load(struct rt_homes *homes, struct rt_builder *builder)
{
    const struct rt_grid *grid = builder->grid;
    int n_operands = grid->group->n_operands;
    struct rt_window **windows = rt_allocate_zeroed((size_t)n_operands, sizeof(struct rt_window *));
    struct rt_transfers loads = {0};

    *homes = (struct rt_homes){builder, .shared = new_cell(builder, RT_EVERY_CELL, &grid->hull)};
    for (struct rt_walk w = rt_walk_begin(&grid->cells, &grid->reach); rt_walk_next(&w);)
        if (w.tile.owner == rt_world.rank)
            RT_PUSH(homes->cells, new_cell(builder, w.tile.number, &w.tile.box));
    for (int o = 0; o < n_operands; o++)
        if (grid->members[o].residence == RT_IN_WINDOWS)
            rt_widen_for_windows(grid, o);
    for (int o = 0; o < n_operands; o++) {
        if (grid->members[o].residence == RT_IN_WINDOWS) {
            windows[o] = rt_find_windows(grid, o, &loads);
            house_windows(homes, o, windows[o]);
        } else if (grid->members[o].storage) {
            rt_find_loads(grid, o, &loads);
            house_aligned(homes, o);
        }
    }
    start_exchange(homes, &loads, false);
    for (int o = 0; o < n_operands; o++) {
        if (windows[o])
            settle_windows(homes, o, windows[o]);
        free(windows[o]);
    }
    free(windows);
    assign_awaited(homes);
    for (size_t c = 0; c < homes->cells.n && grid->group->disabled & RT_NO_OVERLAP; c++)
        rt_homes_complete(homes, &homes->cells.items[c]);
}

void rt_homes_complete(struct rt_homes *homes, struct rt_cell *cell)
{
    if (cell != &homes->shared)
        rt_homes_complete(homes, &homes->shared);
    for (; cell->first_awaited < cell->end_awaited; cell->first_awaited++)
        deliver(homes, &homes->awaited.items[cell->first_awaited], false);
}

void rt_homes_store(struct rt_homes *homes)
{
    const struct rt_grid *grid = homes->builder->grid;
    struct rt_transfers stores = {0};

    for (size_t c = 0; c < homes->cells.n; c++)
        rt_homes_complete(homes, &homes->cells.items[c]);
    for (int o = 0; o < grid->group->n_operands; o++)
        rt_find_stores(grid, o, &stores);
    start_exchange(homes, &stores, true);
    for (size_t a = 0; a < homes->awaited.n; a++)
        deliver(homes, &homes->awaited.items[a], true);
    free(homes->awaited.items);
    free(homes->cells.items);
}
