/* The buffers of a visit lie in blocks of workspace, which the next visit takes over. */
#include "rt/group/visit.h"

#include "rt/group/residence.h"

/* Lay out the operand for the visit's points and margins, from the start of the first vector. */
static int64_t lay_out_buffer(const struct rt_visit *visit, const struct rt_member *member,
                              struct rt_place *place)
{
    const struct rt_grid *grid = visit->homes->builder->grid;
    int lane = grid->group->lane_axis;
    struct rt_box points = visit->box;

    points.lo[lane] = rt_grid_lane_start(grid, &visit->cell->box, points.lo[lane]);

    struct rt_layout layout = {member->inner, RT_PADDED, points.lo[lane] + member->offset[lane],
                               rt_shape_all_components(&member->shape)};

    points = rt_box_widened(grid->rank, &points, &member->margins);
    points.hi[lane] +=
        rt_round_up(rt_box_extent(&points, lane), RT_LANES) - rt_box_extent(&points, lane);

    struct rt_box box = rt_member_elements(grid, member, &points);

    return rt_round_up(rt_place_lay_out(place, &member->shape, &box, &layout), RT_CACHE_LINE);
}

/* Copy the elements at some points between a staged operand's home and its buffer. */
static void stage(const struct rt_visit *visit, int operand, const struct rt_box *points,
                  bool is_write_back)
{
    struct rt_builder *builder = visit->homes->builder;
    const struct rt_member *member = &builder->grid->members[operand];
    const struct rt_place *buffer = &builder->plan->places.items[visit->places + (size_t)operand];
    const struct rt_place *home = rt_cell_home(visit->homes, visit->cell, operand);
    struct rt_box own = rt_member_elements(builder->grid, member, &visit->cell->box);
    struct rt_box box = rt_member_elements(builder->grid, member, points);
    struct rt_box stored = member->shape.bounds;
    rt_components components = is_write_back ? member->writes : member->touched;

    if (rt_member_is_resident(member)) {
        struct rt_tile tile = rt_home_tile(builder->grid, member, &visit->cell->box);

        if (!rt_box_meets(member->shape.rank, &own, &stored))
            return;
        stored = rt_storage_extent(member->storage, &tile.box);
    }
    if (!rt_box_clip(member->shape.rank, &box, &stored))
        return;
    for (struct rt_span span; rt_take_span(&components, &span);)
        rt_builder_copy(builder, operand, &box, span, is_write_back ? home : buffer,
                        is_write_back ? buffer : home);
}

static bool has_buffers(const struct rt_grid *grid)
{
    for (int o = 0; o < grid->group->n_operands; o++)
        if (grid->members[o].is_buffered)
            return true;
    return false;
}

static struct rt_block *block_of(struct rt_visit *visit, int operand)
{
    const struct rt_grid *grid = visit->homes->builder->grid;

    return grid->group->operands[operand].is_brief && !grid->members[operand].changed
               ? &visit->brief
               : &visit->lasting;
}

static void release(const struct rt_visit *visit, struct rt_block *block)
{
    if (block->bytes > 0)
        rt_builder_release(visit->homes->builder, block->offset, block->bytes);
    block->bytes = 0;
}

static void open_buffers(struct rt_visit *visit)
{
    struct rt_builder *builder = visit->homes->builder;
    const struct rt_grid *grid = builder->grid;

    visit->places = builder->plan->places.n;
    for (int o = 0; o < grid->group->n_operands; o++) {
        struct rt_place place = *rt_cell_home(visit->homes, visit->cell, o);

        if (grid->members[o].is_buffered) {
            int64_t bytes = lay_out_buffer(visit, &grid->members[o], &place);

            place.memory = RT_WORKSPACE;
            place.offset += block_of(visit, o)->bytes;
            block_of(visit, o)->bytes += bytes + RT_SLACK;
        }
        RT_PUSH(builder->plan->places, place);
    }
    visit->lasting.offset = rt_builder_take(builder, visit->lasting.bytes);
    if (visit->brief.bytes > 0)
        visit->brief.offset = rt_builder_take(builder, visit->brief.bytes);
    for (int o = 0; o < grid->group->n_operands; o++) {
        const struct rt_member *member = &grid->members[o];
        struct rt_box points = rt_box_widened(grid->rank, &visit->box, &member->margins);

        if (member->is_buffered)
            builder->plan->places.items[visit->places + (size_t)o].offset +=
                block_of(visit, o)->offset;
        if (member->is_buffered && member->storage)
            stage(visit, o, &points, false);
    }
}

static void open_visit(struct rt_visit *visit)
{
    if (visit->is_open)
        return;
    visit->is_open = true;
    visit->places = visit->cell->homes;
    if (has_buffers(visit->homes->builder->grid))
        open_buffers(visit);
}

struct rt_place rt_visit_place(struct rt_visit *visit, int operand)
{
    open_visit(visit);
    return visit->homes->builder->plan->places.items[visit->places + (size_t)operand];
}

void rt_visit_run(struct rt_visit *visit, int kernel)
{
    struct rt_builder *builder = visit->homes->builder;
    const struct rt_grid *grid = builder->grid;
    struct rt_planned_piece piece = {.kernel = kernel, .box = visit->box};

    if (!rt_box_clip(grid->rank, &piece.box, &grid->group->kernels[kernel].domain))
        return;
    open_visit(visit);
    piece.places = visit->places;
    piece.lane_start =
        rt_grid_lane_start(grid, &visit->cell->box, piece.box.lo[grid->group->lane_axis]);
    rt_builder_step(builder, RT_STEP_PIECE, builder->plan->pieces.n);
    RT_PUSH(builder->plan->pieces, piece);
    release(visit, &visit->brief);
}

void rt_visit_write_back(const struct rt_visit *visit)
{
    const struct rt_grid *grid = visit->homes->builder->grid;
    struct rt_box points = visit->box;

    if (!visit->is_open || !rt_box_clip(grid->rank, &points, &grid->hull))
        return;
    for (int o = 0; o < grid->group->n_operands; o++)
        if (grid->members[o].is_buffered && grid->members[o].storage)
            stage(visit, o, &points, true);
}

void rt_visit_close(struct rt_visit *visit)
{
    release(visit, &visit->brief);
    release(visit, &visit->lasting);
}
