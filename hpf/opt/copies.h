/* Marking the copies of distributed arguments, for HPF_REPORT_COPIES and the listing. */
#ifndef HPF_OPT_COPIES_H
#define HPF_OPT_COPIES_H

#include "hpf/ir/ir.h"

/* The probe, and its arguments. */
#define COPY_PROBE "rt_report_copy"
enum { COPY_PROCEDURE, COPY_DUMMY, COPY_ARRAY, COPY_IS_RETURN, COPY_BYTES };

/* Add to "out" the mark that "data", an array or a section, is copied with communication for
 * call->args[position]: before the call, or with "is_return" after it. It stands at "model".
 */
void copies_note(struct arena *arena, GPtrArray *out, const struct stmt *model,
                 const struct expr *call, int position, const struct expr *data, bool is_return);

#endif
