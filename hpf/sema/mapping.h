/* What the files that resolve mapping directives share. */
#ifndef HPF_SEMA_MAPPING_H
#define HPF_SEMA_MAPPING_H

#include "hpf/sema/scope.h"

/* One directive as it applies to one entity. */
struct map_directive {
    const struct syn *attribute; /* NULL if there is none */
    const GPtrArray *list;       /* align sources, formats or widths; NULL if left out */
    struct span span;
};

struct map_directives {
    struct scope *scope; /* where they stand */
    struct map_directive align, distribute, shadow;
    bool inherits;

    enum progress progress;
    /* Where the entity lies on its ultimate align target. The template is NULL if it is
     * replicated; some of its distributed axes may be met by no axis of the entity.
     */
    struct mapping placement;
    unsigned replicated_axes; /* of the template */
};

/* The rank and bounds of an array or template. */
struct map_extent {
    int rank;
    const struct expr *lower[MAX_RANK], *upper[MAX_RANK];
};

/* ---- mapping.c ---- */

bool mapping_extent(struct entity *entity, struct map_extent *extent);
/* The entity's directives with their placement worked out, or NULL if it is replicated. */
const struct map_directives *mapping_place(struct entity *entity);
/* An integer of a directive, as it is on entry to the scope. */
const struct expr *mapping_integer(struct scope *scope, const struct syn *syn);
/* Replace first, last and step by those that the SYN_RANGE gives. */
bool mapping_triplet(struct scope *scope, const struct syn *range, const struct expr **triplet);

/* ---- distribute.c, align.c: these fill in the placement ---- */

void distribute_place(struct entity *entity, const struct map_extent *extent);
/* An equal template that is known already, if its bounds cannot change, or else "template". */
const struct template *distribute_share(const struct scope *scope, const struct template *template);
void align_place(struct entity *entity, const struct map_extent *extent);

#endif
