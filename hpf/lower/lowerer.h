/* What the files of hpf/lower/ share.
 *
 * An expression is lowered in two steps. "Preparing" it emits whatever must run once, such as
 * function calls and whole reductions, and leaves an expression whose extents are known. A prepared
 * scalar is in scalar form. Of a prepared array, single elements can then be taken inside loops.
 */
#ifndef HPF_LOWER_LOWERER_H
#define HPF_LOWER_LOWERER_H

#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"

/* Where statements go. To leave the loops, branches and blocks entered since, restore a copy. */
struct cursor {
    GPtrArray *stmts;
    struct stmt *block; /* whose body that is, if temporaries may join its locals; else NULL */
};

struct lowerer {
    struct program *program;
    struct arena *arena;
    struct span span; /* of the source statement */
    struct cursor at;
    bool distributes;        /* some array of the program is mapped */
    GHashTable *subroutines; /* the set of the functions that get their result as a last dummy */
    GHashTable *constants;   /* a flat EXPR_ARRAY -> the static symbol that holds it */
};

struct range {
    const struct expr *first, *last, *step;
};

/* A place along one axis: "offset" / "step" elements from its start. Leaving the quotient undone
 * keeps a subscript affine when its section has the same step.
 */
struct position {
    const struct expr *offset, *step;
};

/* The loops and conditions around a statement, innermost first. */
struct level {
    const struct level *outer;
    struct symbol *index; /* NULL for a condition */
    struct range range;
    const struct expr *condition;
    const struct independent *directive; /* if one says that its iterations are independent */
};

/* An array of at most this many elements is not worth distributing. */
enum { MAX_UNPLACED_SIZE = 64 };

enum loop_order { IN_ORDER, ANY_ORDER };

/* ---- cursor.c: emitting statements ---- */

void lower_emit(struct lowerer *l, struct stmt *stmt);
void lower_set(struct lowerer *l, const struct expr *target, const struct expr *value);
void lower_point(struct lowerer *l, const struct expr *pointer, const struct expr *target);
/* "length" is NULL unless the array's is deferred. */
void lower_allocate(struct lowerer *l, const struct expr *array, const struct range *bounds,
                    const struct expr *length);
/* "call" is an EXPR_CALL or EXPR_INTRINSIC in scalar form. */
void lower_emit_call(struct lowerer *l, const struct expr *call);
void lower_enter(struct lowerer *l, GPtrArray *stmts);
/* Emit an IF and go into its body. */
struct stmt *lower_enter_if(struct lowerer *l, const struct expr *condition);
struct stmt *lower_enter_do(struct lowerer *l, struct symbol *index, struct range range,
                            enum loop_order order);
/* Enter a nest with the first axis innermost, and set "at" to the position of its iteration.
 * Return the innermost loop.
 */
struct stmt *lower_enter_loops(struct lowerer *l, int rank, const struct range *ranges,
                               enum loop_order order, struct position *at);
/* Go into a new block that is not emitted yet. */
struct stmt *lower_enter_draft(struct lowerer *l);

/* Temporaries last until the cursor is restored. A character type needs its length. */
const struct expr *lower_scalar(struct lowerer *l, const char *name, struct type type);
const struct expr *lower_array(struct lowerer *l, const char *name, struct type type, int rank,
                               const struct range *bounds);
/* The same with a mapping, which may be NULL. */
const struct expr *lower_mapped_array(struct lowerer *l, const char *name, struct type type,
                                      int rank, const struct range *bounds,
                                      struct mapping *mapping);
/* "attribute" is ATTR_ALLOCATABLE or ATTR_POINTER. */
const struct expr *lower_deferred(struct lowerer *l, const char *name, struct type type, int rank,
                                  enum attribute attribute);
/* A new variable that holds a prepared scalar. */
const struct expr *lower_variable(struct lowerer *l, const char *name, const struct expr *value);
/* The type of a prepared expression, with its length. */
struct type lower_type(struct lowerer *l, const struct expr *value);

/* ---- prepare.c ---- */

typedef const struct expr *lower_step(struct lowerer *l, const struct expr *expr, const void *user);

/* NULL gives NULL. */
const struct expr *lower_prepare(struct lowerer *l, const struct expr *expr);
const struct expr *lower_prepare_operands(struct lowerer *l, const struct expr *expr);
bool lower_is_prepared(struct lowerer *l, const struct expr *expr);
/* In scalar form as an actual argument: an array becomes a variable or a plain section. */
const struct expr *lower_actual(struct lowerer *l, const struct expr *expr);
/* A temporary with the shape of a prepared array, and one that also holds its value. */
const struct expr *lower_temporary_like(struct lowerer *l, const struct expr *array);
const struct expr *lower_materialise(struct lowerer *l, const struct expr *array);
/* A prepared array whose elements are cheap and safe to take more than once. */
const struct expr *lower_reusable(struct lowerer *l, const struct expr *array);
/* Apply "step" to each subscript, section bound and substring bound of a designator. */
const struct expr *lower_map_subscripts(struct lowerer *l, const struct expr *designator,
                                        lower_step *step, const void *user);
/* "arg" of an intrinsic, or "otherwise" where it is left out or an absent dummy argument. */
const struct expr *lower_or_default(struct lowerer *l, const struct expr *arg,
                                    const struct expr *otherwise);

/* ---- element.c: loops over prepared arrays, and their elements ---- */

/* A section with the shape of "array" among its operands, mapped if possible. NULL if none. */
const struct expr *lower_model(const struct expr *array);
/* The loops that visit "model", by its own subscripts where those of "partner", which may be NULL,
 * stay affine too.
 */
void lower_ranges(struct lowerer *l, const struct expr *model, const struct expr *partner,
                  struct range *ranges);
/* From 1 to "extent". */
struct range lower_counting(struct lowerer *l, const struct expr *extent);
/* Enter those loops. */
void lower_enter_array(struct lowerer *l, const struct expr *model, const struct expr *partner,
                       enum loop_order order, struct position *at);
/* A scalar, or NULL, gives itself. */
const struct expr *lower_element(struct lowerer *l, const struct expr *array,
                                 const struct position *at);
/* "target" = "value", element by element, for two that do not overlap. */
void lower_fill(struct lowerer *l, const struct expr *target, const struct expr *value);
struct position lower_position(struct lowerer *l, const struct expr *count);
const struct expr *lower_count(struct lowerer *l, struct position position);
/* How many elements come before the one at "at" in array element order, as an integer(8). */
const struct expr *lower_count_before(struct lowerer *l, const struct expr *array,
                                      const struct position *at);
/* The operand whose shape a shift, scan, scatter or sort has, or NULL. */
const struct expr *lower_shape_giver(const struct expr *expr);
bool lower_is_elemental(const struct expr *expr);
/* Whether an axis of a designator runs along a distributed axis of its array. */
bool lower_crosses_ranks(const struct expr *designator, int axis);
/* Whether it is a variable or a section without vector subscripts. */
bool lower_is_plain(const struct expr *expr);

/* ---- align.c ---- */

/* A mapping, or NULL, that puts the element at "indices" of a temporary where "element" lies. */
struct mapping *lower_mapping_at(struct lowerer *l, const struct expr *element, int rank,
                                 struct symbol *const *indices);
/* A mapping, or NULL, for a temporary that lies with "model", which may be NULL. Its first axes
 * follow the model's by "ranges", and the others are the indices of "space".
 */
struct mapping *lower_mapping_like(struct lowerer *l, const struct expr *model,
                                   const struct range *ranges, const struct level *space);

/* ---- rearrange.c: the intrinsics that only move elements ---- */

const struct expr *lower_prepare_rearrangement(struct lowerer *l, const struct expr *call);
/* For a source that may be distributed. */
void lower_reshape(struct lowerer *l, const struct expr *target, const struct expr *call);
const struct expr *lower_rearranged_element(struct lowerer *l, const struct expr *call,
                                            const struct position *at);

/* ---- dim.c: the argument DIM ---- */

/* The axis, from 0, that a constant or absent DIM selects. */
int lower_dim_axis(const struct expr *call);
/* Whether it is an intrinsic with a DIM that is known only at run time. */
bool lower_has_variable_dim(const struct expr *call);
/* The call with operands that have no such DIM if it has one, so that the cases do not multiply. */
const struct expr *lower_prepare_dim(struct lowerer *l, const struct expr *call);
/* Go into the case that its DIM has "value", and return the IF. The last case needs none. */
const struct stmt *lower_enter_case(struct lowerer *l, const struct expr *call, int value);
const struct expr *lower_with_dim(struct lowerer *l, const struct expr *call, int value);
/* An element of such a call, chosen from those for each constant DIM. */
const struct expr *lower_element_by_dim(struct lowerer *l, const struct expr *call,
                                        const struct position *at);

/* ---- reduce.c. Here and in gather.c, "call" has prepared operands ---- */

const struct expr *lower_prepare_reduction(struct lowerer *l, const struct expr *call);
const struct expr *lower_reduced_element(struct lowerer *l, const struct expr *call,
                                         const struct position *at);
/* Whether the array has a constant size that any order of loops suits. */
bool lower_is_small(struct lowerer *l, const struct expr *array);

/* ---- columns.c ---- */

/* Whether it is a SUM over one axis of a large matrix that need not be distributed. */
bool lower_suits_columns(struct lowerer *l, const struct expr *call);
const struct expr *lower_sum_columns(struct lowerer *l, const struct expr *call, bool may_regroup);

/* ---- library.c ---- */

/* A condition of an IF, which place.c resolves: whether an array of a prepared expression lies
 * across ranks, where a collective call may stand.
 */
const struct expr *lower_is_distributed(struct lowerer *l, const struct expr *expr);
/* The same for whether one has a mapping at all. */
const struct expr *lower_is_mapped(struct lowerer *l, const struct expr *expr);
/* Call a subroutine of rt/library.h with prepared arguments, but on copies of mapped sections that
 * belong to one rank or one iteration of a loop.
 */
void lower_call_library_anywhere(struct lowerer *l, enum intrinsic_id id,
                                 const struct expr *const *args);
/* Emit such a call for the case that "condition" holds, and go into the other case. */
void lower_call_library_if(struct lowerer *l, const struct expr *condition, enum intrinsic_id id,
                           const struct expr *const *args);

/* Whether it is a call such as UNPACK, a scan or a product of matrices, whose elements come all at
 * once... */
bool lower_fills_whole(struct lowerer *l, const struct expr *expr);
/* ...whether, with prepared operands, it can give them straight to the plain "target"... */
bool lower_may_fill(struct lowerer *l, const struct expr *target, const struct expr *call);
/* ...and doing so. */
void lower_fill_whole(struct lowerer *l, const struct expr *target, const struct expr *call);

/* ---- combine.c ---- */

void lower_scan(struct lowerer *l, const struct expr *target, const struct expr *call);
void lower_scatter(struct lowerer *l, const struct expr *target, const struct expr *call);

/* ---- matmul.c ---- */

/* "target" is plain, and the prepared operands of "call" do not overlap it. */
void lower_matmul(struct lowerer *l, const struct expr *target, const struct expr *call);
/* MATMUL of a matrix and a vector is a sum along one axis of the matrix. */
const struct expr *lower_prepare_vector_product(struct lowerer *l, const struct expr *call);

/* ---- gather.c: values that are built one element after another ---- */

const struct expr *lower_prepare_constructor(struct lowerer *l, const struct expr *constructor);
const struct expr *lower_constructed_element(struct lowerer *l, const struct expr *constructor,
                                             struct position at);
const struct expr *lower_prepare_structure(struct lowerer *l, const struct expr *structure);
const struct expr *lower_pack(struct lowerer *l, const struct expr *call);
void lower_unpack(struct lowerer *l, const struct expr *target, const struct expr *call);

/* ---- call.c ---- */

void lower_choose_subroutines(struct lowerer *l);
void lower_convert_subroutines(struct lowerer *l);
/* The call with its arguments in scalar form, or prepared if it is elemental. */
const struct expr *lower_arguments(struct lowerer *l, const struct expr *call);
/* These take such a call. The first returns false if the function chooses its result's bounds. */
bool lower_result_bounds(struct lowerer *l, const struct expr *call, struct range *bounds);
void lower_call_into(struct lowerer *l, const struct expr *target, const struct expr *call);
const struct expr *lower_call_result(struct lowerer *l, const struct expr *call);
/* One element of an elemental call. NULL for a subroutine. */
const struct expr *lower_call_element(struct lowerer *l, const struct expr *call,
                                      const struct position *at);
void lower_subroutine_call(struct lowerer *l, const struct expr *call);
/* Whether a subroutine may change the argument "args[position]". */
bool lower_call_writes(const struct expr *call, int position);

/* ---- overlap.c ---- */

/* Whether evaluating "expr", which may be NULL, may read a part of the designator "target"... */
bool lower_may_read(struct lowerer *l, const struct expr *expr, const struct expr *target);
/* ...or would for some other values of their subscripts. */
bool lower_may_ever_read(struct lowerer *l, const struct expr *expr, const struct expr *target);
/* Find the constant c for which "expr" is c * index + what does not depend on "index". */
bool lower_coefficient(struct lowerer *l, const struct expr *expr, struct symbol *index,
                       int64_t *coefficient);
/* The least or greatest value of an affine expression within "levels". NULL if it is not affine. */
const struct expr *lower_extreme(struct lowerer *l, const struct level *levels,
                                 const struct expr *expr, bool greatest);
/* Whether no iteration of the loops in "nest" touches what another one writes. */
bool lower_is_pointwise(struct lowerer *l, const struct stmt *nest);
/* Whether every read in "nest" sees the old value, once this has reversed loops as needed. */
bool lower_orient(struct lowerer *l, const struct stmt *nest);

/* ---- space.c: nests over the index space of a FORALL, which may be NULL ---- */

struct draft {
    struct cursor outside;
    struct stmt *block;
};

/* Enter the loops and conditions of "space" in a block that is not emitted yet. */
struct draft lower_begin_nest(struct lowerer *l, const struct level *space, enum loop_order order);
/* Leave it, and return it with indices of its own. */
struct stmt *lower_end_nest(struct lowerer *l, const struct level *space, struct draft draft);
/* Evaluate "value" throughout "space", where "mask" holds if it is not NULL, and return what stands
 * for it there from now on. It lies with "model", and an array gets its subscripts.
 */
const struct expr *lower_save(struct lowerer *l, const struct level *space,
                              const struct expr *value, const struct expr *model,
                              const struct expr *mask);
/* A temporary that has, for each point of "space", a scalar or an array like "model", by "rank". */
const struct expr *lower_expanded(struct lowerer *l, const struct level *space, struct type type,
                                  int rank, const struct expr *model);

/* ---- assign.c, masked.c, io.c ---- */

struct assignment {
    const struct expr *target, *value;
    const struct expr *mask;    /* of a WHERE, or NULL */
    const struct expr *defined; /* the call of a defined assignment, or NULL */
    bool is_pointer, may_reallocate, is_in_forall;
};

/* "stmt" is an assignment of any kind, or the call that stands for a defined one. */
struct assignment lower_assignment_of(const struct stmt *stmt);
void lower_assign(struct lowerer *l, const struct level *space, struct assignment assignment);
/* Assign the element at "at" of a prepared assignment. */
void lower_assign_element(struct lowerer *l, const struct assignment *assignment,
                          const struct position *at);
/* A WHERE, a FORALL, or an assignment in one. */
void lower_masked(struct lowerer *l, const struct level *space, const struct stmt *stmt);
void lower_io(struct lowerer *l, struct stmt *stmt);
void lower_io_item(struct lowerer *l, struct stmt *item);

/* ---- lower.c ---- */

struct lowerer lowerer_new(struct program *program);
/* A new list in scalar form. */
GPtrArray *lower_stmts(struct lowerer *l, const GPtrArray *stmts);

/* ---- Short forms ---- */

static inline const struct expr *number(struct lowerer *l, int64_t value)
{
    return expr_int4(l->arena, value);
}

static inline const struct expr *apply(struct lowerer *l, const struct expr *a, enum op op,
                                       const struct expr *b)
{
    return expr_binary(l->arena, op, a, b);
}

static inline const struct expr *negation(struct lowerer *l, const struct expr *condition)
{
    return expr_unary(l->arena, OP_NOT, condition);
}

/* An argument of an intrinsic, other than the first. NULL if it is absent or there is none. */
static inline const struct expr *argument(const struct expr *call, const char *keyword)
{
    const int position = intrinsic_arg_position(call->intrinsic, keyword);

    return position > 0 ? call->args[position] : NULL;
}

/* ALLOCATED, PRESENT or another question about one object. */
static inline const struct expr *ask(struct lowerer *l, enum intrinsic_id id,
                                     const struct expr *object)
{
    return expr_intrinsic(l->arena, id, TYPE_BOOL, 1, &object);
}

/* Whether copying its bytes copies a value: it has no pointer or allocatable component. */
static inline bool is_flat_value(struct lowerer *l, const struct expr *expr)
{
    return expr_element_bytes(l->arena, expr) != NULL;
}

static inline bool has_attribute(const struct expr *named, unsigned attributes)
{
    return named && (named->kind == EXPR_VARIABLE || named->kind == EXPR_COMPONENT) &&
           named->symbol->attributes & attributes;
}

#endif
