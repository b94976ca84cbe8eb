/* The statements that watch a program and change nothing in it: checks and probes.
 *
 * Both are calls of intrinsic subroutines that no program can name, so every pass carries them
 * along as it does any other call.
 */
#ifndef HPF_IR_PROBE_H
#define HPF_IR_PROBE_H

#include "hpf/ir/ir.h"

/* The arguments of a check. */
enum { CHECK_FAILURE, CHECK_MESSAGE, CHECK_VALUES };

/* End the program if "failure" holds. Each {} in "message" takes one of the integers "values". A
 * check has no effects, so it may run on any rank and inside partitioned loops. It stands at the
 * place of "model", in the source and among inlined calls.
 */
struct stmt *check_new(struct arena *arena, const struct stmt *model, const struct expr *failure,
                       const char *message, int n_values, const struct expr *const *values);
bool stmt_is_check(const struct stmt *stmt);
/* Warn that "check" fails whenever it is reached. A value that is no constant is shown by name. */
void check_warn(const struct program *program, const struct stmt *check);

/* Call "function" of rt/tools/ on every rank. It gets "file:line", then "args": a string as a C
 * string, a whole mapped array as its struct rt_array *, an integer or logical as a number, and an
 * EXPR_STRUCTURE of those as a pointer to int64_t.
 */
struct stmt *probe_new(struct arena *arena, const struct stmt *model, const char *function,
                       int n_args, const struct expr *const *args);
bool stmt_is_probe(const struct stmt *stmt);
/* The arguments after the function's name if "stmt" is a probe of "function", else NULL. */
const struct expr *const *probe_args(const struct stmt *stmt, const char *function);

/* The designator or value that an argument was made from. */
const struct expr *probe_operand(const struct expr *arg);

const struct expr *probe_text(struct arena *arena, const char *text);
const struct expr *probe_list(struct arena *arena, int n_items, const struct expr *const *items);
/* The C string that probe_text was given. */
const char *probe_text_of(struct arena *arena, const struct expr *text);

#endif
