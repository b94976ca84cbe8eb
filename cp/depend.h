/* Dependences between the units of a band. */
#ifndef CP_DEPEND_H
#define CP_DEPEND_H

#include "cp/place.h"

enum edge_kind {
    EDGE_NEAR,      /* "to" at point p + distance must follow "from" at p */
    EDGE_NOT_AFTER, /* "from" must not be in a later kernel than "to" */
    EDGE_BARRIER    /* "from" must be done everywhere before "to" starts */
};

struct edge {
    enum edge_kind kind;
    struct unit *from, *to;
    struct distance distance;
    struct use first; /* EDGE_NEAR on a field: what "from" does to it */
    const struct symbol *symbol;
};

/* Fill in the band's "edges". */
void depend_find(struct plan *plan, const struct placement *placement, struct band *band);
/* The unit that makes each access of the band's nest, or NULL. Release it with g_free. */
struct unit **depend_units_by_access(const struct band *band);

#endif
