/* The two orders in which pieces are handed out. */
#ifndef RT_GROUP_ORDER_H
#define RT_GROUP_ORDER_H

#include "rt/group/home.h"

/* For a grid without links: cell by cell, starting with what needs no message. */
void rt_order_apart(struct rt_homes *homes);
/* For a grid with links: all ranks follow one order of batches, kernels and wavefronts. */
void rt_order_linked(struct rt_homes *homes);

#endif
