/* Partitioned loops: who runs each statement instance, and in which order.
 *
 * The loops over distributed axes dissolve into a GRID of points. Each statement becomes a UNIT,
 * which runs at the point that it writes, on the rank that owns that point. Scalars and scratch
 * arrays that are private to the loops become FIELDS over the grid, as distributed arrays are.
 * Units that can share one pass over a tile form a KERNEL, and kernels that take a batch of lines
 * through the cache together form a GROUP.
 */
#ifndef CP_REGION_H
#define CP_REGION_H

#include "sets/linear.h"
#include "sets/variable.h"

/* Arrays are read from shadows up to this far from the point, and through windows beyond. */
enum { MAX_DISTANCE = 8 };

struct distance {
    int on[MAX_RANK];
};

/* Index of axis "axis[g]" = coordinate g of the point + "offset[g]". */
struct alignment {
    int axis[MAX_RANK];
    struct linear offset[MAX_RANK];
};

struct grid {
    int rank;
    struct symbol *anchor; /* the mapped array whose owners own the points */
    struct alignment alignment;
};

enum field_kind {
    FIELD_ARRAY,   /* a mapped array at constant distances from the point */
    FIELD_WINDOW,  /* a mapped array read anywhere else */
    FIELD_PRIVATE, /* one scalar for each point */
    FIELD_DERIVED  /* one scalar for each point, which its readers compute for themselves */
};

/* In a unit, a field is an element of its "placeholder". Except in a window, the subscripts on the
 * axes of its alignment are constants: the distance from the point.
 */
struct field {
    enum field_kind kind;
    struct symbol *placeholder;
    struct symbol *array;       /* FIELD_ARRAY and FIELD_WINDOW */
    struct alignment alignment; /* but for FIELD_WINDOW */
    isl_map *window;            /* FIELD_WINDOW: { point -> element }, without component axes */
    struct recipe *recipe;      /* FIELD_DERIVED */
};

struct use {
    struct field *field;
    const struct expr *ref;
    uint64_t components;
    struct distance distance;
    bool is_write;
    bool is_scalar; /* names one plain number, whatever the values of other variables */
};

struct unit {
    struct stmt *stmt;      /* over the coordinates of the point */
    isl_set *domain;        /* the points at which it runs; interned */
    GArray *uses;           /* struct use */
    bool is_simple;         /* an assignment, which leaves nothing of the old value */
    bool has_effects;       /* on more than its fields: on a reduction or a pinned variable */
    bool is_pinned;         /* uses a private variable that stays in memory */
    GPtrArray *work_arrays; /* struct symbol: all those, if each lane could have its own; or NULL */
    const struct nest *nest; /* its source, with "task"; NULL for a unit that recomputes */
    const struct task *task;
    int index;  /* in its band, in the order of the source */
    int kernel; /* in its band */
};

struct kernel {
    GPtrArray *units; /* in the order in which they run at one point */
    /* Per axis, 1 or -1 if points depend on earlier points in that direction, else 0. */
    struct distance direction;
    bool continues; /* it takes private fields from earlier kernels, so it is in their group */
    bool is_vector;
    const struct grid *grid; /* of its first band */
    struct span span;
};

/* One partitioned nest of the source. */
struct band {
    struct nest *nest;
    struct grid grid;
    GPtrArray *units, *edges, *kernels;
    GPtrArray *fields;
    struct irregular *irregular; /* see cp/irregular.h; such a band has no units */
    GPtrArray *merged; /* struct expr: the sections of replicated arrays that it assigns */
};

struct group {
    GPtrArray *kernels;
    unsigned independent_axes; /* bit g is set if no dependence crosses axis g */
    int lane_axis;
    bool is_staged;  /* the lane axis is not the arrays' contiguous one, so they are transposed */
    bool is_chained; /* it follows the group before it through the cache; see cp/chain.h */
    struct traffic *traffic; /* see comm/traffic.h */
};

/* What the passes from sets/ to codegen/ share. */
struct plan {
    struct program *program;
    struct arena *arena;
    struct sets *sets;
    struct symbol *point[MAX_RANK]; /* the coordinates */
    GHashTable *fields;             /* placeholder -> struct field */
    GHashTable *warnings;           /* see warn.h */
    GPtrArray *regions;
    GPtrArray *settled_choices; /* STMT_IF; see versions.h */
    GHashTable *obstacles;      /* struct stmt -> why not, for each nest that was tried in vain */
    GHashTable *untiled_bodies; /* struct stmt -> its body as written, for each loop of steps.h */
    GPtrArray *joined_loops;    /* struct stmt; see rows.h */
};

/* Consecutive bands on one grid. */
struct region {
    struct plan *plan;
    struct grid grid;
    struct span span;
    GPtrArray *bands, *groups;
    GPtrArray *reductions;     /* struct variable, one for each symbol */
    const struct steps *steps; /* see cp/steps.h; NULL if it runs once where it stands */
};

#endif
