/* The arithmetic of the reduction intrinsics, for the constant evaluator and for lowering. */
#ifndef HPF_IR_REDUCTION_H
#define HPF_IR_REDUCTION_H

#include "hpf/ir/ir.h"

/* The result for an empty array. */
const struct expr *reduction_identity(struct arena *arena, enum intrinsic_id id, struct type type);
/* "total" with one more element. NORM2 sums squares here. */
const struct expr *reduction_step(struct arena *arena, enum intrinsic_id id,
                                  const struct expr *total, const struct expr *element);
/* One term of DOT_PRODUCT or MATMUL, and the reduction that gathers such terms. */
const struct expr *reduction_product_term(struct arena *arena, enum intrinsic_id id,
                                          const struct expr *a, const struct expr *b);
enum intrinsic_id reduction_of_products(struct type type);

#endif
