/* How a program uses its arrays.
 *
 * The LARGE axes of an array are those that are worth cutting. Arrays whose large axes run along
 * the same loops, in order, form a FAMILY, together with the dummies that stand for them. A family
 * gets one distribution.
 */
#ifndef CHOOSE_SURVEY_H
#define CHOOSE_SURVEY_H

#include "choose/choose.h"
#include "hpf/opt/access.h"

enum trait {
    TRAIT_USED,       /* some loop runs along it */
    TRAIT_SWEEP,      /* a recurrence runs along it */
    TRAIT_WAVEFRONT,  /* one that runs along another axis too */
    TRAIT_TRIANGULAR, /* the part that is assigned grows or shrinks with an outer loop */
    TRAIT_IRREGULAR,  /* its subscripts depend on data or on several loops */
    N_TRAITS
};

/* How far a family has fallen back from its best distribution. */
enum retreat {
    RETREAT_NONE,
    RETREAT_POSSIBLE, /* the last trial cut several of its axes */
    RETREAT_PENDING,  /* and failed */
    RETREAT_MADE      /* so only one is cut now */
};

struct array {
    struct symbol *symbol;
    const struct stmt *allocation; /* the first */
    int allocation_number;
    const struct call_node *owner; /* of a local or a dummy */

    int n_uses, n_constant_uses[MAX_RANK];
    unsigned small_axes;
    int n_large, large[MAX_RANK];

    struct array *parent;             /* towards the head of its family; NULL at the head */
    unsigned traits[N_TRAITS];        /* at the head: bit k for the k-th large axis */
    enum retreat retreat;             /* at the head */
    const char *family_reason;        /* at the head: why all of it stays replicated, or NULL */
    const char *reason;               /* the same for this array alone */
    const struct addition *directive; /* the last that was chosen for it */
};

struct survey {
    struct program *program;
    const struct sema *sema;
    struct arena *arena;
    struct effects *effects;
    GPtrArray *arrays;    /* in the order of their symbols */
    GHashTable *array_of; /* struct symbol -> struct array */
};

/* NULL for a scalar, a temporary or a constant. */
struct array *survey_array(const struct survey *survey, const struct symbol *symbol);
/* The array that a whole array, a section or an element is of, or NULL. */
struct array *survey_part(const struct survey *survey, const struct expr *expr);
struct array *family_head(struct array *array);
void family_join(struct array *a, struct array *b);
/* The position of an axis among the large ones, or -1. */
int array_large_position(const struct array *array, int axis);
/* As declared or first allocated; NULL if neither tells. */
const struct expr *array_bound(const struct array *array, int axis, bool is_upper);
/* For each axis of "dummy", the axis of the actual's array that it runs along, or -1. */
void array_pair_axes(const struct expr *actual, const struct symbol *dummy, int *along);

/* Whether it is a loop over a few components, which runs along no axis that matters. */
bool survey_is_short(const struct stmt *loop);

/* The last stage of choose_survey. */
void survey_find_traits(struct survey *survey);

#endif
