/* Expressions: from syntax to typed IR.
 *
 * A function that returns NULL or false has reported why, or an earlier error has.
 */
#ifndef HPF_SEMA_EXPR_H
#define HPF_SEMA_EXPR_H

#include "hpf/sema/scope.h"

/* ---- expr.c ---- */

const struct expr *sema_expr(struct scope *scope, const struct syn *syn);
const struct expr *sema_typed(struct scope *scope, const struct syn *syn, enum base_type base);
const struct expr *sema_scalar(struct scope *scope, const struct syn *syn, enum base_type base);
/* As sema_expr, but a BOZ or Hollerith constant gives its bits to a value of "type". */
const struct expr *sema_value_for(struct scope *scope, const struct syn *syn, struct type type);
/* The same for what a pointer may get. All the others refuse NULL(). */
const struct expr *sema_value_or_null(struct scope *scope, const struct syn *syn, struct type type);
bool sema_constant_integer(struct scope *scope, const struct syn *syn, int64_t *value);
/* Convert as assignment does, except that a string keeps its length. */
const struct expr *sema_convert(struct scope *scope, struct span span, struct type type,
                                const struct expr *value);
/* The value of a constant expression, with exactly this type and length. */
const struct expr *sema_constant_as(struct scope *scope, struct span span, struct type type,
                                    const struct expr *value);
/* A string cut or padded to "length". */
const struct expr *sema_fit_string(struct arena *arena, const struct expr *string,
                                   const struct expr *length);
/* Check that shapes agree as far as they are known. A scalar agrees with any. */
bool sema_conform(struct scope *scope, struct span span, const struct expr *a,
                  const struct expr *b);
bool sema_is_null(const struct expr *expr);
/* NULL() with the type and rank of "pointer". */
const struct expr *sema_null(struct arena *arena, struct type type, int rank);

/* ---- literal.c ---- */

const struct expr *literal_value(struct scope *scope, const struct syn *syn);
/* A constant of "type" with the bits of a BOZ constant, or the bytes of a string. */
const struct expr *literal_as_bits(struct scope *scope, const struct syn *syn, struct type type);
/* A Hollerith constant as an actual argument: integers that hold its bytes. */
const struct expr *literal_hollerith_words(struct scope *scope, const struct syn *syn);

/* ---- designator.c ---- */

/* A name, or what follows from it by subscripts, components, substrings and calls. */
const struct expr *designator_expr(struct scope *scope, const struct syn *syn);
/* A designator that may be given a value. */
const struct expr *designator_variable(struct scope *scope, const struct syn *syn);
bool designator_check_definable(struct scope *scope, struct span span, const struct expr *expr);
/* The variable or component that "expr" is the whole of, or NULL. */
struct symbol *designator_symbol(const struct expr *expr);
bool designator_has(const struct expr *expr, unsigned attributes);
/* Whether it is a variable or a part of one, without vector subscripts. */
bool designator_is_addressable(const struct expr *expr);
/* The part of an array designator, which may be a section, that subscripts select. */
const struct expr *designator_select(struct arena *arena, const struct expr *array,
                                     const struct expr *const *subscripts);
/* A bound of those subscripts. */
const struct expr *designator_bound(struct arena *arena, const struct expr *array, int axis,
                                    bool is_upper);
/* An assumed-size array has no shape, so few places can take the whole of one. */
bool designator_check_sized(struct scope *scope, struct span span, const struct expr *expr);

/* ---- operator.c, constructor.c ---- */

const struct expr *operator_expr(struct scope *scope, const struct syn *syn);
const struct expr *constructor_array(struct scope *scope, const struct syn *syn);
const struct expr *constructor_structure(struct scope *scope, struct entity *type,
                                         const GPtrArray *actuals, struct span span);
/* Give "name" a new integer variable in "inner", of the type that it has outside. */
struct symbol *constructor_index(struct scope *inner, const struct syn *name);
/* Set first, last and step from a SYN_RANGE, in "type". */
bool constructor_triplet(struct scope *scope, const struct syn *range, struct type type,
                         const struct expr **triplet);

/* ---- call.c ---- */

struct actual {
    const struct syn *syn; /* without its keyword */
    const char *keyword;
    const struct expr *value;
};

/* A list of struct actual, without alternate returns. */
GPtrArray *call_actuals(struct scope *scope, const GPtrArray *args);
/* Operands as the actuals of a defined operation. "right" may be NULL. */
GPtrArray *call_operands(struct scope *scope, const struct syn *syn, const struct expr *left,
                         const struct expr *right);
/* The reference "name(args)" to a function or subroutine. */
const struct expr *call_reference(struct scope *scope, const struct syn *name,
                                  const GPtrArray *args, struct span span, bool is_function);
/* The specific of the generic "name" that takes "actuals", or NULL without an error. */
struct entity *call_find_specific(struct scope *scope, const char *name, const GPtrArray *actuals);
const struct expr *call_procedure(struct scope *scope, struct entity *entity,
                                  const GPtrArray *actuals, struct span span, bool is_function);
/* The procedure that "syn" names, as a value; NULL without an error if it names none. */
const struct expr *call_procedure_value(struct scope *scope, const struct syn *syn);

/* ---- intrinsic_call.c ---- */

bool intrinsic_call_exists(const char *name, bool is_function);
/* Whether gfortran or HPF has an intrinsic of this name that the table lacks. */
bool intrinsic_call_is_missing(const char *name);
/* CALL of an intrinsic. The subroutine form of a function emits an assignment, and gives NULL. */
const struct expr *intrinsic_call_subroutine(struct scope *scope, const char *name,
                                             const GPtrArray *actuals, struct span span);
const struct expr *intrinsic_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                  struct span span);
/* The actuals in the order of "row", and checked against it; or NULL after an error. */
const struct expr **intrinsic_call_match(struct scope *scope, const char *name,
                                         enum intrinsic_id id, const struct intrinsic *row,
                                         const GPtrArray *actuals, struct span span);
/* A procedure that computes the specific intrinsic, to pass as an argument. */
const struct expr *intrinsic_call_wrapper(struct scope *scope, const char *name, struct span span);

/* ---- library_call.c ---- */

/* Whether "name" is a function of HPF_LIBRARY that has no row in the intrinsic table. */
bool library_call_exists(const char *name);
const struct expr *library_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                struct span span);

/* ---- c_binding.c ---- */

/* Whether "name" is a procedure of ISO_C_BINDING that the intrinsic table lacks. */
bool c_binding_exists(const char *name);
/* A subroutine emits its statements, and gives NULL. */
const struct expr *c_binding_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                  struct span span, bool is_function);

/* ---- statement_function.c ---- */

const struct expr *statement_function_expand(struct scope *scope, struct entity *function,
                                             const GPtrArray *args, struct span span);

#endif
