/* The partitioner's warnings. Inlining, unrolling and retries meet one statement many times. */
#ifndef CP_WARN_H
#define CP_WARN_H

#include "cp/region.h"

/* As diag_warning, but only the first time that this text comes up at this place. */
void warn_once(struct plan *plan, enum warning warning, struct span span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#endif
