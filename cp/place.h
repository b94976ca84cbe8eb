/* Placing a nest on a grid: which loops run along which axes, where each variable lies, and the
 * home of each statement.
 */
#ifndef CP_PLACE_H
#define CP_PLACE_H

#include "cp/region.h"

/* Where the elements of a variable lie. On a grid axis that none of its own axes follows, the
 * index counts as 0, and the offset of a private variable may use the indices of the loops that
 * it is private to.
 */
struct place {
    struct alignment alignment;
    bool is_known;
    bool is_pinned; /* private to one point, and left in memory as it is declared */
};

/* Statements of one scope that hold no loop along a grid axis, and run as one unit. */
struct task {
    struct scope *scope;
    GPtrArray *stmts;
    guint first_access, end_access;
    bool has_home;
    struct linear home[MAX_RANK]; /* the point, in terms of the loop indices */
};

struct placement {
    struct nest *nest;
    struct arena *arena;
    struct grid grid;
    int *loop_axis;       /* by scope id: the grid axis, or -1 */
    struct place *places; /* by variable id */
    GPtrArray *tasks;
};

/* The mapped array whose owners should run the nest, or NULL if it uses none. */
struct symbol *place_choose_anchor(const struct nest *nest);
/* The axes of a mapped array that are distributed, as a bit set. */
unsigned place_distributed_axes(const struct symbol *array);
/* The axis of a mapped array that is contiguous in memory. */
int place_contiguous_axis(const struct symbol *array);

/* Place the nest on the grid of the anchor's "axes". Return NULL if there is an obstacle. */
struct placement *place_nest(struct nest *nest, struct symbol *anchor, unsigned axes);

/* Whether "ref" lies at a small constant distance from the task's home. */
bool place_distance(const struct placement *placement, const struct task *task,
                    const struct variable *variable, const struct expr *ref,
                    struct distance *distance);

/* The stages of place_nest. */
void axes_assign(struct placement *placement);
bool tasks_collect(struct placement *placement);
bool homes_choose(struct placement *placement);

/* The loop around "scope", itself included, that runs along grid axis g, or NULL. */
struct scope *axes_loop_around(const struct placement *placement, struct scope *scope, int g);

#endif
