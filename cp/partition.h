/* The pass that partitions a program's loops. */
#ifndef CP_PARTITION_H
#define CP_PARTITION_H

#include "cp/region.h"

#include <stdio.h>

/* Replace the nests over distributed data by STMT_REGIONs, set the program's "plan", and warn of
 * the loops that are left to run on every rank.
 */
void cp_partition(struct program *program);
void cp_dump(FILE *out, const struct program *program);

#endif
