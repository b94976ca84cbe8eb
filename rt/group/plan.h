/* A PLAN is this rank's part of a group as a straight list of steps. It holds no addresses: memory
 * o is that of operand o's array, and RT_WORKSPACE is a buffer that all groups share.
 */
#ifndef RT_GROUP_PLAN_H
#define RT_GROUP_PLAN_H

#include "rt/base/copy.h"
#include "rt/data/fresh.h"

enum { RT_WORKSPACE = -1 };

/* A STRAND is a run of copies and pieces. Strands come one for each thread, and may run at once. */
enum rt_step_kind {
    RT_STEP_RECEIVE,
    RT_STEP_SEND,
    RT_STEP_WAIT,
    RT_STEP_COPY,
    RT_STEP_PIECE,
    RT_STEP_STRAND
};

struct rt_step {
    enum rt_step_kind kind;
    size_t index; /* of a message, a copy or a piece, or of the step after a strand */
};

struct rt_message {
    int peer, memory;
    int64_t offset, bytes;
    int64_t strides; /* 1 + the copy that says where its bytes lie, or 0 if they are contiguous */
};

struct rt_planned_piece {
    int kernel;
    struct rt_box box;
    int64_t lane_start;
    size_t places; /* the first of one per operand */
};

/* What the group does to an array's record of fresh shadows. */
struct rt_effect {
    int operand;
    bool is_write;
    struct rt_fresh fresh; /* a write has no distance */
};

struct rt_plan {
    RT_LIST(struct rt_step) steps;
    RT_LIST(struct rt_message) messages;
    RT_LIST(struct rt_copy) copies;
    RT_LIST(struct rt_planned_piece) pieces;
    RT_LIST(struct rt_place) places;
    RT_LIST(struct rt_effect) effects; /* in order */
    int64_t workspace_bytes;
    bool has_links;
};

/* Collective, since shadows may grow. */
struct rt_plan *rt_plan_new(const struct rt_group *group);
void rt_plan_free(struct rt_plan *plan);
size_t rt_plan_bytes(const struct rt_plan *plan);

#endif
