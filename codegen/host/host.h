/* What the files of codegen/host/ share. Blocks and "after" are used as emit.h describes. */
#ifndef CODEGEN_HOST_HOST_H
#define CODEGEN_HOST_HOST_H

#include "codegen/host/emit.h"

/* The C names that are taken in a scope, and what has them. */
struct name_scope {
    GHashTable *taken;
    GHashTable *suffixes; /* stem -> the last one tried for it */
    GHashTable *objects;  /* symbol, label, procedure, overlay or derived type -> name */
};

struct host {
    struct effects *effects;
    struct usage *usage;
    bool has_regions, has_spans;
    struct name_scope file_names;
    GHashTable *statics;         /* name -> the static symbol that has it */
    GPtrArray *derived_types;    /* that the C names, in the order of their first use */
    GHashTable *helpers;         /* derived type -> struct type_helpers */
    GHashTable *prototypes;      /* foreign procedure -> struct c_stmt */
    struct callbacks *callbacks; /* foreign.c's, once it needs them */
    GHashTable *profiled;        /* probe.c's set of statements, once it needs it */
    GHashTable *created;         /* the set of the mapped statics that "start" makes so far */
    GHashTable *stand_ins;       /* symbol -> the C object that it means for now */
    GHashTable *lengths;         /* symbol -> the lvalue of its hidden length */

    /* The parts of the file, in order, and the statements that run when the program starts. */
    struct c_block *types, *declarations, *helper_functions, *file_level, *start;

    /* Of the current outermost procedure. */
    struct name_scope local_names;
    GHashTable *mentioned; /* the statics whose names its locals may not hide; NULL for all */
    const struct stmt *last_block; /* the STMT_BLOCK that was entered last */
    GPtrArray *lent_names;         /* from emit_fresh, in the statements that are open */
    guint n_file_level;         /* how many statements of "file_level" have their names reserved */
    GHashTable *counters;       /* the set of the variables that their DO loops declare */
    GHashTable *placed_labels;  /* the set of the labels that stand in the C under their names */
    GHashTable *references;     /* symbol -> its struct reference */
    GHashTable *presences;      /* optional VALUE dummy -> its hidden flag */
    GPtrArray *pending_entries; /* dummies whose bounds are not assigned yet */
    GHashTable *undeclared;     /* locals that internal procedures use and that are still to come */
    const GPtrArray *internal;  /* its internal procedures, until they are defined */
};

static inline bool has_attribute(const struct symbol *symbol, unsigned any)
{
    return (symbol->attributes & any) != 0;
}

/* Whether its C object is a pointer or a descriptor that may be empty. */
static inline bool is_dynamic(const struct symbol *symbol)
{
    return has_attribute(symbol, ATTR_ALLOCATABLE | ATTR_POINTER);
}

static inline bool has_deferred_length(const struct symbol *symbol)
{
    return symbol->type.base == TYPE_CHARACTER && !symbol->type.length && is_dynamic(symbol);
}

/* ---- names.c ---- */

void names_open(struct arena *arena, struct name_scope *scope);
/* The name of an object at file level, made from "stem" at the first call. */
const char *names_global(struct emitter *emitter, const void *object, const char *stem);
const char *names_fresh_global(struct emitter *emitter, const char *stem);
/* Keep everything from having "name". */
void names_reserve(struct emitter *emitter, const char *name);
/* Let later statements use the names that emit_fresh has given since there were "n_lent". */
void names_take_back(struct emitter *emitter, guint n_lent);
/* Give "symbol" a name that is taken back likewise. */
void names_lend(struct emitter *emitter, const struct symbol *symbol);
/* If "label" stands in the C already, give it another name from here on. */
void names_renew_label(struct emitter *emitter, const struct label *label);
/* "name" as C allows it: what C or its library owns starts with a capital. */
const char *names_legal(struct arena *arena, const char *name);
/* A fresh name for something that belongs to "symbol", such as a_stride2. */
const char *names_companion(struct emitter *emitter, const struct symbol *symbol, const char *role);
const struct c_expr *names_expr(struct emitter *emitter, const struct symbol *symbol);
const struct c_expr *names_null(struct emitter *emitter);

/* ---- types.c ---- */

const char *types_pointer(struct emitter *emitter, const char *type);
const char *types_descriptor(struct emitter *emitter, int rank);
/* Of the pointer, descriptor or struct rt_array * that holds a dynamic or mapped symbol. */
const char *types_holder(struct emitter *emitter, const struct symbol *symbol);
/* The number of C elements of a symbol that is stored in place, or -1 if it is not constant. */
int64_t types_count(const struct symbol *symbol);
/* Its size in bytes, not counting padding, or -1 likewise. */
int64_t types_bytes(const struct symbol *symbol);
/* Declare a variable or component whose size is constant. "prefix" is such as "static ". */
struct c_stmt *types_declare(struct emitter *emitter, struct c_block *block, const char *prefix,
                             const char *name, const struct symbol *symbol);
/* The member that holds the deferred length of a component. */
const char *types_length_member(struct emitter *emitter, const struct symbol *component);
/* Whether a component, at any depth, has one of the attributes. */
bool types_contain(struct type type, unsigned attributes);
void types_define_all(struct emitter *emitter);

/* ---- constant.c ---- */

/* The initialiser of a symbol that is stored in place, or NULL if all its bytes are zero. */
const struct c_expr *constant_initialiser(struct emitter *emitter, const struct symbol *symbol,
                                          const struct expr *value);
/* The name of a new static array that holds "count" items. */
const struct c_expr *constant_table(struct emitter *emitter, struct type type,
                                    const struct expr *const *items, int count);
bool constant_is_zero(const struct expr *value);

/* ---- reference.c ---- */

/* Where a scalar or array lies in replicated memory. */
struct reference {
    struct type type;
    const struct c_expr *address; /* of the first element */
    const struct c_expr *length;  /* of a character */
    int rank;
    struct reference_axis {
        /* The last axis of an assumed size has no upper bound and no extent. */
        const struct c_expr *lower, *upper, *extent, *stride;
    } axes[MAX_RANK];
    const struct c_expr *span;   /* the bytes in a stride of 1; NULL if it is one element */
    const struct c_expr *offset; /* as in a descriptor, if there is one */
    bool is_contiguous;
};

/* The C object of a variable, or of a component of a scalar, and that of its deferred length. */
struct holder {
    const struct symbol *symbol;
    const struct c_expr *object, *length;
};

bool is_designator(const struct expr *expr);
struct holder holder_of_symbol(struct emitter *emitter, const struct symbol *symbol);
struct holder holder_of_component(struct emitter *emitter, const struct c_expr *structure,
                                  const struct symbol *component);
struct holder holder_of(struct emitter *emitter, struct c_block *block, const struct expr *whole);
/* The lvalue of the pointer in a dynamic holder. */
const struct c_expr *holder_data(struct holder holder);

struct reference reference_held(struct emitter *emitter, struct holder holder);
/* Mapped data is copied. */
struct reference reference_of(struct emitter *emitter, struct c_block *block,
                              const struct expr *designator, struct c_block *after);
/* Only the length and the bounds: no mapped data moves. */
struct reference reference_shape(struct emitter *emitter, struct c_block *block,
                                 const struct expr *designator);
void reference_set_bounds(struct reference_axis *axis, const struct c_expr *lower,
                          const struct c_expr *upper);
/* Give it the strides of Fortran order. */
void reference_make_dense(struct emitter *emitter, struct reference *reference);
const struct c_expr *reference_element_size(struct emitter *emitter,
                                            const struct reference *reference);
const struct c_expr *reference_count(struct emitter *emitter, const struct reference *reference);
/* Open loops over the elements. Return their body, and set "address" to the element's. */
struct c_block *reference_loop(struct emitter *emitter, struct c_block *block,
                               const struct reference *array, const struct c_expr **address);
/* "value" as an int64_t. */
const struct c_expr *widened(const struct c_expr *value);

/* ---- spans.c ---- */

bool spans_are_possible(const struct program *program, const struct usage *usage);

/* ---- array.c ---- */

/* A compound literal of "type", or without one an initialiser. */
const struct c_expr *array_descriptor(struct emitter *emitter, const char *type,
                                      const struct reference *array);
/* The address of a new descriptor of the array as it lies. */
const struct c_expr *array_described(struct emitter *emitter, struct c_block *block,
                                     const struct reference *array);
/* As emit_descriptor, but it may also ask for contiguous elements. */
const struct c_expr *array_describe(struct emitter *emitter, struct c_block *block,
                                    const struct reference *array, bool contiguous,
                                    struct c_block *after);
const struct c_expr *array_pack(struct emitter *emitter, struct c_block *block,
                                const struct reference *array, struct c_block *after);

/* ---- placement.c ---- */

/* A call that makes the array of "symbol" with the length and bounds of "shape". */
const struct c_expr *placement_create(struct emitter *emitter, struct c_block *block,
                                      const struct symbol *symbol, const struct reference *shape);
/* Emit a call of an intrinsic that moves arrays or asks where they lie. Return false if it is
 * another one. */
bool placement_emit_call(struct emitter *emitter, struct c_block *block, const struct expr *call);

/* ---- pointer.c ---- */

/* "bounds" is NULL, or has a lower bound and a NULL for each axis. */
void pointer_assign_mapped(struct emitter *emitter, struct c_block *block, struct holder pointer,
                           const struct expr *target, const struct expr *const *bounds);
/* A call of a test on two parts, or "otherwise" if one is not distributed. */
const struct c_expr *pointer_compare_mapped(struct emitter *emitter, struct c_block *block,
                                            const char *function, const struct expr *a,
                                            const struct expr *b, bool otherwise);

/* ---- mapped.c ---- */

/* The braces of a struct rt_box, or with a "type" its compound literal. */
const struct c_expr *mapped_box(struct arena *arena, const char *type, int rank,
                                const struct c_expr *const *lower,
                                const struct c_expr *const *upper);
/* Whether "expr" is a mapped array, or a section or element of one; and its struct rt_part. */
bool mapped_is_part(const struct expr *expr);
const struct c_expr *mapped_part(struct emitter *emitter, struct c_block *block, const char *type,
                                 const struct expr *part);
/* Give the new array of "symbol" its initial values. */
void mapped_initialise(struct emitter *emitter, struct c_block *block, const struct symbol *symbol);
bool mapped_is_element(const struct expr *expr);
const struct c_expr *mapped_get(struct emitter *emitter, struct c_block *block,
                                const struct expr *element);
void mapped_put(struct emitter *emitter, struct c_block *block, const struct expr *element,
                const struct c_expr *value);
/* Point "shape" at a copy of a whole mapped array, or of an element or section of one. */
void mapped_copy(struct emitter *emitter, struct c_block *block, const struct expr *designator,
                 struct reference *shape, struct c_block *after);

/* ---- entry.c ---- */

/* Prepare a dummy, at once or when entry_note_assignment has seen all its bounds. */
void entry_prepare(struct emitter *emitter, struct c_block *block, const struct symbol *dummy);
void entry_note_assignment(struct emitter *emitter, struct c_block *block, struct symbol *variable);

/* ---- expr.c, intrinsic.c, inquiry.c, string.c ---- */

/* The value of "expr", in a new variable unless it is a literal. */
const struct c_expr *expr_saved(struct emitter *emitter, struct c_block *block,
                                const struct expr *expr, const char *stem);
/* The value of a scalar that may be left out or be an absent dummy. */
const struct c_expr *expr_or_default(struct emitter *emitter, struct c_block *block,
                                     const struct expr *expr, const struct c_expr *otherwise);
/* A function of <math.h> or <complex.h>, given its name for doubles. */
const char *intrinsic_math_name(struct emitter *emitter, const char *stem, struct type type);
/* A function of the runtime, such as rt_modulo_i4. */
const char *intrinsic_runtime_name(struct emitter *emitter, const char *stem, struct type type);
const struct c_expr *intrinsic_emit(struct emitter *emitter, struct c_block *block,
                                    const struct expr *call);
/* Copy the source of TRANSFER to "size" bytes at "result". */
void intrinsic_transfer(struct emitter *emitter, struct c_block *block, const struct expr *source,
                        const struct c_expr *result, const struct c_expr *size);
const struct c_expr *inquiry_emit(struct emitter *emitter, struct c_block *block,
                                  const struct expr *call);
const struct c_expr *inquiry_is_present(struct emitter *emitter, const struct symbol *dummy);
const struct c_expr *string_compare(struct emitter *emitter, struct c_block *block, enum c_op op,
                                    const struct expr *left, const struct expr *right);
void string_assign(struct c_block *block, struct string_value target, struct string_value value);
/* A declared length, which counts as 0 if it is negative. */
const struct c_expr *string_declared_length(struct emitter *emitter, struct c_block *block,
                                            const struct expr *length);
/* Report a construct that is not translated, and return a stand-in for its value. */
const struct c_expr *host_refuse(struct emitter *emitter, const char *construct);

/* ---- variables.c ---- */

void variables_declare_static(struct emitter *emitter, const struct symbol *symbol);
/* Have the start of the program make it, if it is mapped. All statics must be declared. */
void variables_create_static(struct emitter *emitter, const struct symbol *symbol);
/* A result that is returned by value. */
void variables_declare_result(struct emitter *emitter, struct c_block *block,
                              const struct symbol *result);
/* A static that only the main program uses, as a local of that. */
void variables_declare_in_main(struct emitter *emitter, struct c_block *block,
                               const struct symbol *symbol);
void variables_declare_locals(struct emitter *emitter, struct c_block *block,
                              const GPtrArray *locals);
/* A pointer to "count" elements on the heap, which are freed when "block" is left. */
const struct c_expr *variables_on_heap(struct emitter *emitter, struct c_block *block,
                                       const char *type, const char *name,
                                       const struct c_expr *count);

/* ---- lifetime.c ---- */

/* Empty the pointer and allocatable components of new storage. */
void lifetime_initialise(struct emitter *emitter, struct c_block *block,
                         const struct reference *storage);
/* Free the allocatable components of the elements. */
void lifetime_release_parts(struct emitter *emitter, struct c_block *block,
                            const struct reference *storage);
/* Free what an allocated holder has, and empty it. */
void lifetime_deallocate(struct emitter *emitter, struct c_block *block, struct holder holder);
/* Free all that a variable or component owns, if anything. */
void lifetime_release(struct emitter *emitter, struct c_block *block, struct holder holder);
/* Give elements that are shallow copies their own allocatable components. */
void lifetime_deepen(struct emitter *emitter, struct c_block *block,
                     const struct reference *storage);

/* ---- allocate.c, assign.c ---- */

void allocate_emit(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);
void allocate_emit_deallocate(struct emitter *emitter, struct c_block *block,
                              const struct stmt *stmt);
/* Allocate an empty holder with the length and bounds of "shape", or end the program. */
void allocate_like(struct emitter *emitter, struct c_block *block, struct holder holder,
                   const struct reference *shape);
void allocate_move(struct emitter *emitter, struct c_block *block, const struct expr *from,
                   const struct expr *to);
void assign_value(struct emitter *emitter, struct c_block *block, const struct expr *target,
                  const struct expr *value);
/* The target takes over the allocatable components of "value", which is no character. */
void assign_owned(struct emitter *emitter, struct c_block *block, const struct expr *target,
                  const struct c_expr *value);
void assign_pointer(struct emitter *emitter, struct c_block *block, const struct expr *pointer,
                    const struct expr *target);
/* The same, perhaps with new bounds or from an address. */
void assign_pointer_stmt(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);

/* ---- signature.c ---- */

/* How gfortran passes a dummy argument. */
enum passing {
    PASS_ADDRESS,
    PASS_VALUE,
    PASS_DESCRIPTOR, /* the address of a new one */
    PASS_HOLDER,     /* the address of an allocatable or a pointer */
    PASS_MAPPED,
    PASS_PROCEDURE
};

enum passing signature_passing(const struct symbol *dummy);
const char *signature_type(struct emitter *emitter, const struct symbol *dummy);
/* Whether "result", which may be NULL, comes back through the first argument. */
bool signature_hides_result(const struct symbol *result, bool is_bind_c);
const char *signature_result_type(struct emitter *emitter, const struct symbol *result,
                                  bool is_bind_c);
/* The type of the hidden argument that goes with "dummy": a length, a flag of presence or NULL. */
const char *signature_hidden_type(const struct symbol *dummy, bool is_bind_c);

struct parameter {
    const char *type;
    const struct symbol *dummy;
    bool is_hidden; /* it only goes with the dummy */
};

/* The struct parameter of each C parameter, in order. */
GPtrArray *signature_parameters(struct emitter *emitter, const struct procedure *procedure);

/* ---- argument.c, call.c, foreign.c ---- */

struct argument {
    const struct symbol *dummy; /* NULL for a hidden argument */
    const struct expr *actual;  /* NULL for a hidden or absent one */
    bool is_written;

    /* Set by argument_pass. */
    enum passing passing;
    const char *type;
    const struct c_expr *value, *hidden;
};

void argument_pass(struct emitter *emitter, struct c_block *block, struct argument *argument,
                   struct c_block *after);
bool argument_is_procedure(const struct expr *actual);
/* The same as call_procedure_pointer, for a procedure that is called who knows where. */
const struct c_expr *argument_give_away(struct emitter *emitter, struct c_block *block,
                                        const struct expr *procedure);
/* The dummy that an implicit interface has for "actual". */
const struct symbol *argument_implied_dummy(struct emitter *emitter, const struct expr *actual);
/* Declare a local of type "type" that is a pointer, an allocatable or a scalar as "model" is. */
struct symbol *argument_new_like(struct emitter *emitter, struct c_block *block,
                                 const struct symbol *model, struct type type);

/* Call a subroutine, or a function whose result "target" gets or, if "is_pointer", points to. */
void call_emit(struct emitter *emitter, struct c_block *block, const struct expr *expr,
               const struct expr *target, bool is_pointer);
/* An EXPR_PROCEDURE, a dummy procedure or the target of a pointer as an rt_procedure. */
const struct c_expr *call_procedure_pointer(struct emitter *emitter, struct c_block *block,
                                            const struct expr *procedure);

/* Refuse what cannot pass between a procedure and foreign code. */
void foreign_check_interface(struct emitter *emitter, const struct procedure *procedure);
/* The prototype of a foreign procedure. The first call declares it with the types given. */
const struct c_stmt *foreign_prototype(struct emitter *emitter, const struct procedure *procedure,
                                       const char *result_type, const GPtrArray *arguments);
bool foreign_runs_once(struct emitter *emitter, const struct expr *call,
                       const GPtrArray *arguments);
/* Note before a call on rank 0 where it may write, and have "after" give that to all ranks. */
void foreign_locate(struct emitter *emitter, struct c_block *block, struct c_block *after,
                    const GPtrArray *arguments);

/* ---- probe.c ---- */

void probe_emit(struct emitter *emitter, struct c_block *block, const struct expr *call);
bool probe_watches(const struct emitter *emitter, const struct expr *call);
/* For --check=assertions, around a foreign call that runs on every rank: add to "block" and to
 * "after" the test that all ranks get the same from it. "result" may be NULL.
 */
void probe_watch_call(struct emitter *emitter, struct c_block *block, struct c_block *after,
                      const struct expr *call, const GPtrArray *arguments,
                      const struct c_expr *result);
/* If "stmt" has a row of its own in a profile, charge the rest of "block" to its line. */
void probe_mark_line(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);

/* ---- procedure.c ---- */

const char *procedure_name(struct emitter *emitter, const struct procedure *procedure);
void procedure_declare(struct emitter *emitter, struct c_block *block,
                       const struct procedure *procedure);
/* Define a procedure at file level, with the internal ones that need its variables inside it. */
void procedure_define(struct emitter *emitter, struct c_block *block,
                      const struct procedure *procedure);
/* Define the internal procedures if, with "locals", all that they use is declared. */
void procedure_note_locals(struct emitter *emitter, struct c_block *block, const GPtrArray *locals);

#endif
