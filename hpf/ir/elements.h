/* Constants as lists of literals in array element order, private to the constant evaluator. */
#ifndef HPF_IR_ELEMENTS_H
#define HPF_IR_ELEMENTS_H

#include "hpf/ir/ir.h"

#include "hpf/support/limits.h"

/* A list for the caller to release. NULL if "expr" is NULL or not constant. */
GPtrArray *elements_of(struct arena *arena, const struct expr *expr);

/* These return whether what they are given is constant. */
bool elements_integer(struct arena *arena, const struct expr *expr, int64_t *value);
bool elements_shape(struct arena *arena, const struct expr *expr, int64_t *extents);
/* Add the result of a reduction or another transformational intrinsic to "out". */
bool elements_transform(struct arena *arena, GPtrArray *out, const struct expr *call);

#endif
