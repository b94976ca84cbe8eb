/* What the inspectors of a nest read: a schedule holds until one of these changes. */
#ifndef COMM_INPUTS_H
#define COMM_INPUTS_H

#include "comm/inspect.h"

/* Fill in the inspection's "index_arrays", "inputs" and "has_hidden_inputs". */
void inputs_find(const struct irregular *irregular);

#endif
