/* From the scalar form of the IR to a C tree: what codegen/kernel/ and codegen/io/ call.
 *
 * A function that takes a block adds to its end whatever must run first, such as temporaries, so
 * its result is valid from there to the end of that block. Results have no side effects of their
 * own, but for reads of mapped elements, which are collective.
 *
 * Types are int8_t to int64_t (logicals too, holding 0 or 1), float, double, their _Complex forms,
 * char and structs. Lengths, extents and offsets are int64_t.
 */
#ifndef CODEGEN_HOST_EMIT_H
#define CODEGEN_HOST_EMIT_H

#include "codegen/c/tree.h"
#include "hpf/ir/ir.h"

struct emitter {
    struct program *program;
    struct arena *arena;
    const struct procedure *procedure; /* being translated */
    const struct stmt *stmt;           /* being translated */
    struct io_statement *io;           /* codegen/io/'s own: the enclosing I/O statement */
    int region_depth;                  /* above 0 while kernel_emit_region runs */
    GHashTable *tallies;               /* codegen/kernel/tally.c's own */
    bool is_narrow;                    /* vectors are those of rt/simd_narrow.h */
    struct host *host;                 /* private to codegen/host/ */
};

/* The whole program as the file-level statements of one C file. */
struct c_block *emit_program(struct program *program);

/* ---- Names, types and declarations ---- */

/* The Fortran name, with a suffix if it is taken. Every symbol has its own. */
const char *emit_name(struct emitter *emitter, const struct symbol *symbol);
/* A name like "stem" that nothing else has until the current statement ends, nor later if it is
 * declared at file level by then.
 */
const char *emit_fresh(struct emitter *emitter, const char *stem);
const char *emit_label(struct emitter *emitter, const struct label *label);

/* Of one element; "char" for a character of any length. */
const char *emit_type(struct emitter *emitter, struct type type);
/* Declare a STORAGE_LOCAL symbol, which lives to the end of "block". It may be declared again in
 * another block, also an inner one, which gives a private copy.
 */
void emit_local(struct emitter *emitter, struct c_block *block, const struct symbol *symbol);
/* Declare a variable with a fresh name and return it. "value" may be NULL. */
const struct c_expr *emit_temporary(struct emitter *emitter, struct c_block *block,
                                    const char *type, const char *stem, const struct c_expr *value);
/* A static function before the current procedure, with a fresh name. Its "parameters" and "body"
 * are to be filled in.
 */
struct c_stmt *emit_function(struct emitter *emitter, const char *result_type, const char *stem);
/* "file:line", with the file's base name. */
const char *emit_position(struct emitter *emitter, struct span span);

/* ---- Copies for threads ---- */

const struct effects *emit_effects(const struct emitter *emitter);
bool emit_can_stand_in(const struct symbol *symbol);
/* Until emit_end_stand_in, a replicated variable means "object": a C variable of its type, or for
 * an array or a character a pointer to the first element.
 */
void emit_stand_in(struct emitter *emitter, struct c_block *block, const struct symbol *symbol,
                   const struct c_expr *object);
void emit_end_stand_in(struct emitter *emitter, const struct symbol *symbol);

/* ---- Statements ---- */

void emit_stmt(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);
void emit_stmts(struct emitter *emitter, struct c_block *block, const GPtrArray *stmts);

/* ---- Scalars ---- */

/* The value of a scalar that is not a character. A replicated variable gives an lvalue. */
const struct c_expr *emit_expr(struct emitter *emitter, struct c_block *block,
                               const struct expr *expr);
/* Assign "value" to a scalar designator that is not a character, mapped or not. */
void emit_store(struct emitter *emitter, struct c_block *block, const struct expr *target,
                const struct c_expr *value);

/* A pointer to a scalar of any type: to the variable or to a copy of its value. It is NULL
 * for an absent dummy argument. If "after" is given the scalar may be changed through the pointer,
 * and "after" gets the statements, if any, that then store it back (as for a mapped element).
 */
const struct c_expr *emit_address(struct emitter *emitter, struct c_block *block,
                                  const struct expr *expr, struct c_block *after);

struct string_value {
    const struct c_expr *data, *length; /* char *, and a count that is not negative */
};

/* A scalar character expression. "after" is as for emit_address. */
struct string_value emit_string(struct emitter *emitter, struct c_block *block,
                                const struct expr *expr, struct c_block *after);
/* The length of a character expression of any rank. */
const struct c_expr *emit_length(struct emitter *emitter, struct c_block *block,
                                 const struct expr *expr);
/* A char * to "size" bytes that last to the end of "block". */
const struct c_expr *emit_buffer(struct emitter *emitter, struct c_block *block,
                                 const struct c_expr *size);

/* ---- Arrays ---- */

/* The struct rt_array * of a mapped symbol. */
const struct c_expr *emit_mapped(struct emitter *emitter, const struct symbol *symbol);

/* These take a variable, component or section, and the first two also a scalar. */
const struct c_expr *emit_element_size(struct emitter *emitter, struct c_block *block,
                                       const struct expr *expr); /* in bytes */
const struct c_expr *emit_element_count(struct emitter *emitter, struct c_block *block,
                                        const struct expr *expr);

/* A pointer to all the elements in Fortran order: to the array itself if it is replicated and
 * contiguous, else to a copy. A scalar gives its address. "after" is as for emit_address.
 */
const struct c_expr *emit_data(struct emitter *emitter, struct c_block *block,
                               const struct expr *array, struct c_block *after);
/* A pointer to gfortran's descriptor (rt/descriptor.h) of an array, with its "span" equal to the
 * size of an element. It describes a copy only if the array is mapped or a section of components.
 */
const struct c_expr *emit_descriptor(struct emitter *emitter, struct c_block *block,
                                     const struct expr *array, struct c_block *after);

#endif
