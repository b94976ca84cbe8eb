/* The dependences between the iterations of one loop, whether its data is distributed or not. */
#ifndef SETS_CARRIED_H
#define SETS_CARRIED_H

#include "sets/nest.h"

enum carried_kind {
    CARRIED_REDUCTION, /* the variable is only ever combined with other values */
    CARRIED_POSSIBLE,  /* the sets are not exact */
    CARRIED_CERTAIN    /* for some values of the parameters, at least */
};

/* "to" may touch, in a later iteration, what "from" does, and one of them writes. */
struct carried {
    enum carried_kind kind;
    const struct access *from, *to;
};

/* One for each variable that ties the iterations of the DO loop "loop". Replicated variables that
 * each iteration sets before it reads them do not, and NEW ones do not. Without an answer, return
 * NULL and say why in "obstacle". "around" needs no liveness.
 */
GPtrArray *carried_find(const struct surroundings *around, const struct stmt *loop,
                        const char **obstacle);

#endif
