/* Procedure pointers. Each is a variable of one derived type that holds an address, so only
 * references through one are special.
 *
 * A function that returns NULL has reported why, or an earlier error has.
 */
#ifndef HPF_SEMA_PROCEDURE_POINTER_H
#define HPF_SEMA_PROCEDURE_POINTER_H

#include "hpf/sema/scope.h"

/* Turn the procedures that the scope declares as POINTER into such variables. */
void procedure_pointer_declare(struct scope *scope);
struct type procedure_pointer_type(const struct scope *scope);
/* Whether "type" is theirs. */
bool procedure_pointer_is(struct type type);

/* The address in a pointer, as an integer. */
const struct expr *procedure_pointer_address(const struct scope *scope, const struct expr *pointer);
const struct expr *procedure_pointer_holding(const struct scope *scope, const struct expr *address);
/* A pointer to "target", which is a procedure, another such pointer or NULL(). */
const struct expr *procedure_pointer_to(struct scope *scope, struct span span,
                                        const struct expr *target);
/* If "value" is a procedure pointer, what it points to, as a procedure to pass. Otherwise "value".
 */
const struct expr *procedure_pointer_target(struct scope *scope, const struct expr *value);
const struct expr *procedure_pointer_call(struct scope *scope, const struct expr *pointer,
                                          const GPtrArray *args, struct span span,
                                          bool is_function);
/* ASSOCIATED, of "actuals" (struct actual) of which one is a procedure pointer. */
const struct expr *procedure_pointer_associated(struct scope *scope, const GPtrArray *actuals);

#endif
