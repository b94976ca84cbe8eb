/* Specification parts: from their syntax to entities, and from those to types and symbols.
 *
 * A function that returns NULL or false has reported why, or an earlier error has.
 */
#ifndef HPF_SEMA_DECLARE_H
#define HPF_SEMA_DECLARE_H

#include "hpf/sema/scope.h"
#include "hpf/sema/types.h"

/* ---- units.c ---- */

/* Parse a source and enter its units. */
void units_add_source(struct sema *sema, struct front_source *source);
/* Declare what a unit and the procedures in it name, unless that is done. */
void units_declare(struct scope *scope);
/* Enter the procedure that "stmt" defines or describes, and its entries, in "host". */
struct entity *units_add_procedure(struct scope *host, enum scope_kind kind,
                                   const struct syn_stmt *stmt);

/* ---- declare.c ---- */

void declare_specifications(struct scope *scope);
/* Give generic interfaces their specifics, once the contained procedures are entered. */
void declare_specifics(struct scope *scope);
bool declare_is_specification(const struct syn_stmt *stmt);

/* ---- use.c, intrinsic_module.c ---- */

void use_declare(struct scope *scope, const struct syn_stmt *stmt);
/* Enter what the modules used without ONLY call "name". Most of their names are never asked for. */
void use_import(const struct scope *scope, const char *name);
/* The source of a module that the compiler supplies, or NULL. */
struct front_source *intrinsic_module_source(struct arena *arena, const char *name);
bool intrinsic_module_is_unsupported(const char *name);
/* numeric_module.c's part of those. One of them holds intrinsics that need no USE. */
struct front_source *numeric_module_source(struct arena *arena, const char *name);
#define NUMERIC_GNU_MODULE "hpfc_gnu_intrinsics"
/* The generic that stands there for an intrinsic that the table lacks, or NULL. */
struct entity *use_gnu_intrinsic(struct scope *scope, const struct syn *name);

/* ---- types.c ---- */

struct type types_default(const struct scope *scope, enum base_type base);
struct type types_double(const struct scope *scope, enum base_type base);
struct type types_character(struct arena *arena, int64_t length);
bool types_check_kind(const struct scope *scope, struct span span, struct type type);
/* Set "type"'s kind from a constant expression. */
bool types_set_kind(struct scope *scope, const struct syn *kind, struct type *type);
/* The type that a SYN_TYPE spells, with "length" in place of its own if that is not NULL. */
bool types_resolve(struct scope *scope, const struct syn *spec, const struct syn *length,
                   struct type *type);
/* The declared or implicit type. Its length is as written, and not yet captured. */
bool types_of_entity(struct entity *entity, struct type *type);
bool types_is_known(const struct entity *entity);

/* ---- derived.c ---- */

struct derived_type *derived_resolve(struct entity *entity);
/* The type that "name" stands for, or NULL without an error. */
struct entity *derived_find(const struct scope *scope, const char *name);
struct symbol *derived_component(const struct derived_type *derived, const char *name);
/* A constant that holds the default values of the components, or NULL if there are none. */
const struct expr *derived_default(const struct scope *scope, struct type type);

/* ---- variable.c ---- */

/* The symbol of a variable, dummy argument or named constant. */
struct symbol *variable_resolve(struct entity *entity);
/* Resolve all that must be, whether or not a statement refers to it. */
void variable_resolve_all(struct scope *scope);
/* An integer expression that is evaluated on entry to the scope, folded if it is constant. */
const struct expr *variable_specification(struct scope *scope, const struct syn *syn);
/* Note a bound that an array is given, and return it. It may be NULL. */
const struct expr *variable_note_bound(const struct scope *scope, const struct expr *bound);
/* Whether the scope runs statements on entry, which can give values to temporaries. */
bool variable_can_capture(const struct scope *scope);
/* "value" as a constant, or else as a temporary that takes it on entry to a procedure or block. */
const struct expr *variable_capture(struct scope *scope, const struct expr *value,
                                    const char *name);
/* The number of elements, or -1 if that is not constant. */
int64_t variable_element_count(const struct symbol *symbol);

/* ---- storage.c, data.c ---- */

/* Lay out COMMON and EQUIVALENCE. This comes before any other use of their members. */
void storage_associate(struct sema *sema);
/* Give their names to the COMMON blocks that foreign code may use, once calls are linked. */
/* consistency.c: for --check=consistency. The first needs all the bodies. */
void consistency_of_commons(const struct sema *sema);
void consistency_of_mappings(struct scope *scope, const struct procedure *callee, bool is_explicit,
                             const struct symbol *dummy, const struct expr *actual);
void storage_export(struct sema *sema);
/* Bytes of one element. */
int64_t storage_size(struct type type);
/* The position of an element with constant subscripts in array element order, or -1. */
int64_t storage_element_index(const struct scope *scope, const struct expr *element);
void data_initialize(struct scope *scope);

/* ---- procedure.c ---- */

/* The interface of a procedure that has an explicit one, or NULL without an error. */
struct procedure *procedure_interface(struct entity *entity);
/* What a call of "entity" invokes, or passing it passes. "result" is NULL for a subroutine. */
const struct expr *procedure_callee(struct entity *entity, const struct type *result);
/* A procedure with an empty body, which the compiler fills in. */
struct procedure *procedure_generate(struct scope *scope, const char *name, struct span span,
                                     const struct type *result);
const char *procedure_binding_label(struct scope *scope, const struct syn *bind, const char *name);

/* ---- mapping.c ---- */

/* Enter the templates and processors that a directive declares. */
void mapping_declare_spaces(struct scope *scope, const struct syn_stmt *stmt);
/* Record what the directives say of each entity. All scopes do so before any resolves them. */
void mapping_declare(struct scope *scope);
void mapping_resolve(struct scope *scope);
GHashTable *mapping_new_template_set(struct arena *arena);

#endif
