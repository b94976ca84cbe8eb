/* This rank's cells, the HOME where each keeps each operand while the group runs, and the exchanges
 * that fill the homes before it and empty them afterwards.
 */
#ifndef RT_GROUP_HOME_H
#define RT_GROUP_HOME_H

#include "rt/group/builder.h"

/* A load from another rank. */
struct rt_awaited {
    struct rt_transfer transfer;
    struct rt_arrival arrival;
    bool stays_in_message;
};

struct rt_cell {
    int64_t number;
    struct rt_box box;
    size_t homes;                      /* in the plan's places: the first of one per operand */
    size_t first_awaited, end_awaited; /* its loads that have not been delivered */
};

struct rt_homes {
    struct rt_builder *builder;
    RT_LIST(struct rt_cell) cells; /* by ascending number */
    RT_LIST(struct rt_awaited) awaited;
    struct rt_cell shared; /* stands for RT_EVERY_CELL */
};

/* Give the cells their homes, start the loads from other ranks and make the local ones. */
void rt_homes_load(struct rt_homes *homes, struct rt_builder *builder);
/* Deliver all the loads of a cell. */
void rt_homes_complete(struct rt_homes *homes, struct rt_cell *cell);
/* Make the stores, and release "homes". */
void rt_homes_store(struct rt_homes *homes);

struct rt_cell *rt_homes_cell(struct rt_homes *homes, int64_t number);
/* The result lasts until the plan gets another place. */
struct rt_place *rt_cell_home(const struct rt_homes *homes, const struct rt_cell *cell,
                              int operand);

#endif
