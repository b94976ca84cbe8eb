/* Using facts in expressions, and choosing the values that are worth a fact. */
#ifndef HPF_OPT_SUBSTITUTE_H
#define HPF_OPT_SUBSTITUTE_H

#include "hpf/opt/facts.h"

enum { ANY_DEPTH = 1000 };

struct substituter {
    struct arena *arena;
    const GPtrArray *facts;
    int depth; /* the number of enclosing loops, or ANY_DEPTH to use every fact */
};

/* "expr" with each key replaced by its value. A variable that is an argument stays one. */
const struct expr *substitute_value(const struct substituter *substituter, const struct expr *expr);
/* The same for the expression of "stmt" at "position", which may be a target. */
const struct expr *substitute_operand(const struct substituter *substituter,
                                      const struct stmt *stmt, int position);

/* Whether "value" is a constant, a key, or a short formula of integers. */
bool substitute_is_free(const struct expr *value);
/* Whether it is a short formula that may have real arithmetic. */
bool substitute_is_cheap(const struct expr *value);

#endif
