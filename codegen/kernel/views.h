/* A kernel's pointers into its operands, and the prefetches through them. */
#ifndef CODEGEN_KERNEL_VIEWS_H
#define CODEGEN_KERNEL_VIEWS_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

struct views;

/* Declare what holds for a whole piece. "group" and "piece" point to the runtime's structures. */
const struct views *views_declare(struct emitter *emitter, struct c_block *block,
                                  const struct body *body, const struct c_expr *group,
                                  const struct c_expr *piece);
/* Declare the views whose origin is the current point. */
void views_move_to_point(const struct views *views, struct c_block *block);
/* After that, prefetch for later points. The current one is "offset" from the row's start.
 * "may_stream" tells that the stores there are those that may bypass the cache.
 */
void views_prefetch(const struct views *views, struct c_block *block, const struct c_expr *offset,
                    bool may_stream);
/* Whether the kernel is a recurrence along its rows that prefetches between chunks of them. A
 * prefetch in its loop would stop the C compiler from carrying values in registers.
 */
bool views_runs_in_chunks(const struct body *body);

/* The grid axis of the loop just outside the innermost, or -1. */
int views_row_axis(const struct body *body);
/* The bytes for each point that must stay in cache from one plane to the next; 0 if none is
 * read again.
 */
int64_t views_revisited_bytes(const struct views *views);
/* Whether the body's streamed stores bypass the cache in this piece; NULL if it has none. */
const struct c_expr *views_bypass(const struct views *views);

#endif
