/* EXTRINSIC procedures, and the inquiries about mappings and processors. */
#ifndef HPF_SEMA_EXTRINSIC_H
#define HPF_SEMA_EXTRINSIC_H

#include "hpf/sema/scope.h"

/* ---- extrinsic.c ---- */

/* Check the scope's prefix. All scopes do so before any resolves its mappings. */
void extrinsic_declare(struct scope *scope);
/* Give the scope's procedure the model that its prefix, or that of a host, names. */
void extrinsic_describe(const struct scope *scope, struct procedure *procedure);
/* The symbol that the prefix of an interface body names, or NULL. */
const char *extrinsic_link_name(const struct scope *scope);
/* What a call through the interface "entity" invokes. If that says more of the model or the
 * mappings than the definition does, it becomes a procedure that calls the definition.
 */
struct procedure *extrinsic_wrap(struct entity *entity, struct procedure *definition);

/* ---- inquiry.c ---- */

/* Whether "name" is a mapping inquiry of HPF_LIBRARY, or a procedure of HPF_LOCAL_LIBRARY. */
bool inquiry_exists(const char *name);
/* The value of a function. The call of a subroutine is emitted, and gives NULL. */
const struct expr *inquiry_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                struct span span, bool is_function);

#endif
