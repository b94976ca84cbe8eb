/* Mapped arrays that only pass values along inside kernels become private fields. */
#ifndef CP_CONTRACT_H
#define CP_CONTRACT_H

#include "cp/region.h"

/* For a plan whose kernels are fused. */
void contract_arrays(struct plan *plan);

#endif
