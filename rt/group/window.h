/* The boxes of a window operand that this rank's cells read, and the loads that fill them. */
#ifndef RT_GROUP_WINDOW_H
#define RT_GROUP_WINDOW_H

#include "rt/group/transfer.h"

struct rt_window {
    enum {
        RT_WINDOW_EMPTY,
        RT_WINDOW_IN_ARRAY, /* one local tile with its shadows holds it, and does not change */
        RT_WINDOW_OWN,
        RT_WINDOW_SHARED /* it is part of one box that serves the rank's other cells too */
    } kind;
    struct rt_box box;   /* flat; the shared box, if there is one */
    struct rt_tile tile; /* of RT_WINDOW_IN_ARRAY */
};

/* Collective. Make room in the shadows for the windows that reach a little past a tile. */
void rt_widen_for_windows(const struct rt_grid *grid, int operand);

/* Return one window for each of this rank's cells, in order. The caller frees them. */
struct rt_window *rt_find_windows(const struct rt_grid *grid, int operand,
                                  struct rt_transfers *loads);

#endif
