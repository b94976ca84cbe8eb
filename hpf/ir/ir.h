/* The typed whole-program IR.
 *
 * Names are resolved, generics and operators are bound, every conversion is explicit, and named
 * scalar constants are folded. Expressions are immutable and may be shared; statements are
 * mutable and stand in one list each. Everything lives in the program's arena.
 *
 * The front end gives the ARRAY FORM. hpf/lower/ turns it into the SCALAR FORM, in which
 *  - there is no WHERE, FORALL, array assignment, array constructor or transformational intrinsic;
 *  - an expression of rank > 0 is a variable, or a section of one without vector subscripts, and
 *    stands only as an actual argument, I/O item, pointer target or operand of an inquiry;
 *  - a user function is called only as the whole right side of an assignment to a variable. That is
 *    an array only if the function is not one that has become a subroutine with a last dummy more.
 */
#ifndef HPF_IR_IR_H
#define HPF_IR_IR_H

#include "hpf/ir/intrinsic.h"
#include "hpf/support/arena.h"
#include "hpf/support/diag.h"
#include "hpf/support/quad.h"

#include <stdint.h>

enum { MAX_RANK = 7 };

/* ---- Types ---- */

enum base_type {
    TYPE_NONE,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_LOGICAL,
    TYPE_CHARACTER,
    TYPE_DERIVED
};

struct derived_type {
    const char *name;
    GPtrArray *components; /* struct symbol, laid out as a C struct */
    bool is_sequence;
};

struct type {
    enum base_type base;
    int kind;                  /* gfortran's: bytes, or bytes of one part of a complex */
    const struct expr *length; /* of a character; NULL where only LEN at run time tells */
    const struct derived_type *derived;
};

/* ---- Mappings ---- */

enum dist_format { DIST_NONE, DIST_BLOCK, DIST_CYCLIC, DIST_GEN_BLOCK, DIST_INDIRECT, DIST_MULTI };

/* A distributed index space: a TEMPLATE, or the one that a distributed array stands for.
 * Arrays that point to the same template are known to be aligned. The expressions are evaluated
 * whenever an array is created on it; for an array's own they are its LBOUND and UBOUND.
 */
struct template
{
    const char *name;
    int rank;
    struct template_axis {
        const struct expr *lower, *upper;
        enum dist_format format;
        const struct expr *argument;   /* m of BLOCK(m) or CYCLIC(m), a map array, or NULL */
        const struct expr *processors; /* extent of the ONTO axis, or NULL */
        const struct expr *rank_step;  /* between those processors, if they are a section */
    } axes[MAX_RANK];
    const struct expr *n_processors,
        *first_processor; /* of such a section's arrangement, or NULL */
    /* If only the run tells how it is distributed: an array or section of its shape that lies as it
     * does. The formats are then those that it starts with, or a guess.
     */
    const struct expr *model;
    unsigned spare_axes; /* those that REDISTRIBUTE may distribute */
};

/* What a dummy's directives ask of its actual argument. */
enum mapping_request {
    MAPPING_INHERITED,
    MAPPING_PRESCRIBED,
    MAPPING_DESCRIBED,
    MAPPING_CHANGED /* the procedure remaps it, which the caller must not see */
};

/* Where a distributed array lies. Alignment chains are composed. The array is spread over all ranks
 * by the distributed template axes that it meets. If it meets none, it has no mapping.
 */
struct mapping {
    const struct template *template;
    struct mapping_axis {
        int template_axis;                  /* -1 if collapsed */
        const struct expr *stride, *offset; /* index i lies at stride * i + offset */
        int shadow_low, shadow_high;        /* declared, then widened by comm/ */
    } axes[MAX_RANK];
    /* Bit a is set if axis a is undistributed and has small constant bounds. Such axes, with at
     * most 64 elements together, are stored between the first other axis and the rest.
     */
    unsigned component_axes;
    unsigned spare_axes;                    /* those that REALIGN may distribute */
    const struct expr *positions[MAX_RANK]; /* per template axis, if it sits at one index there */
    int *n_aligned;                         /* how many variables are declared on the template */
    enum mapping_request request;
    bool is_dynamic, is_realigned, is_inherited;
    bool is_fixed; /* a pointer may reach it, so it is mapped in every instance, without components
                    */
    bool is_template; /* the array has no elements, and stands for its mapping alone */
    struct span span;
};

/* ---- Symbols ---- */

enum storage {
    STORAGE_LOCAL,     /* lives while the STMT_BLOCK that lists it runs */
    STORAGE_DUMMY,     /* by reference, unless ATTR_VALUE */
    STORAGE_STATIC,    /* module, SAVE, main program and COMMON variables */
    STORAGE_COMPONENT, /* of a derived type */
    STORAGE_VIEW       /* an array inside a kernel: element = name[sum(subscript * stride)] */
};

enum shape_kind {
    SHAPE_EXPLICIT,
    SHAPE_ASSUMED_SIZE, /* the last upper bound is NULL */
    SHAPE_ASSUMED,      /* upper bounds are NULL */
    SHAPE_DEFERRED      /* a bound is NULL unless it is the same constant at every allocation */
};

enum attribute {
    ATTR_ALLOCATABLE = 1 << 0,
    ATTR_POINTER = 1 << 1,
    ATTR_TARGET = 1 << 2,
    ATTR_OPTIONAL = 1 << 3,
    ATTR_INTENT_IN = 1 << 4, /* INOUT is both */
    ATTR_INTENT_OUT = 1 << 5,
    ATTR_VALUE = 1 << 6,
    ATTR_CONSTANT = 1 << 7,  /* a named array or structure constant */
    ATTR_TEMPORARY = 1 << 8, /* made by the compiler */
    ATTR_PROCEDURE = 1 << 9, /* a dummy procedure */
    ATTR_VOLATILE = 1 << 10,
    ATTR_CONTIGUOUS = 1 << 11,
    ATTR_CACHED = 1 << 12 /* named by ON_ADB: its stores never bypass the cache */
};

/* Bytes that several symbols share: EQUIVALENCE, or COMMON whose declarations differ or that
 * foreign code may name. COMMON members that agree everywhere are one plain static symbol each.
 */
struct overlay {
    const char *link_name; /* NULL if no foreign code can name it */
    int64_t size;
    GPtrArray *symbols;
};

struct symbol {
    const char *name; /* lower case; not unique */
    int id;           /* unique, rising in order of creation */
    struct span span;
    struct type type;
    enum storage storage;
    unsigned attributes;

    /* Each bound, like a character length, is a constant or a scalar variable that is assigned
     * once, before the symbol's block is entered, and never again while it runs.
     */
    int rank;
    enum shape_kind shape;
    const struct expr *lower[MAX_RANK], *upper[MAX_RANK];
    const struct expr *strides[MAX_RANK]; /* STORAGE_VIEW only */
    const char *accessor; /* of a view: if set, the element is at accessor(name, sum, its size) */

    /* A constant. For an array, one scalar for all or a flat EXPR_ARRAY with NULL for gaps. */
    const struct expr *initial;
    struct mapping *mapping; /* NULL if replicated */
    struct overlay *overlay;
    int64_t overlay_offset;
    struct procedure *interface; /* ATTR_PROCEDURE only */
    bool has_wide_bounds;        /* those that only inquiries tell are 8-byte integers */
};

/* ---- Expressions ---- */

enum expr_kind {
    EXPR_INTEGER,    /* integer */
    EXPR_REAL,       /* real, rounded to its kind */
    EXPR_LOGICAL,    /* integer */
    EXPR_STRING,     /* string */
    EXPR_COMPLEX,    /* args: real part, imaginary part */
    EXPR_VARIABLE,   /* symbol */
    EXPR_INDEX,      /* args: array, then per axis a scalar, a vector or an EXPR_RANGE */
    EXPR_RANGE,      /* args: first, last, step; all present */
    EXPR_COMPONENT,  /* args: structure; symbol */
    EXPR_SUBSTRING,  /* args: string, first, last; all present */
    EXPR_OPERATOR,   /* op; args: one or two, of one type except for an integer exponent */
    EXPR_CONVERT,    /* args: the value to convert to this type */
    EXPR_INTRINSIC,  /* intrinsic; args: in the standard's order, NULL if absent, without KIND */
    EXPR_CALL,       /* args: an EXPR_PROCEDURE or dummy procedure, then actuals, NULL if absent */
    EXPR_PROCEDURE,  /* procedure */
    EXPR_ARRAY,      /* args: the items of a constructor */
    EXPR_IMPLIED_DO, /* args: variable, first, last, step, then items */
    EXPR_STRUCTURE   /* args: one per component */
};

enum op {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_NEGATE,
    OP_PARENTHESES, /* kept only around a designator, which it turns into a value */
    OP_CONCAT,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_AND,
    OP_OR,
    OP_EQV,
    OP_NEQV,
    OP_NOT
};

struct expr {
    enum expr_kind kind;
    struct type type;
    int rank;
    struct span span;
    union {
        int64_t integer;
        quad real;
        struct {
            const char *bytes;
            size_t length;
        } string;
        struct symbol *symbol;
        struct procedure *procedure;
        enum op op;
        enum intrinsic_id intrinsic;
    };
    int n_args;
    const struct expr **args;
};

/* ---- Statements ---- */

enum stmt_kind {
    STMT_ASSIGN,         /* exprs: target, value */
    STMT_POINTER_ASSIGN, /* exprs: pointer, target, perhaps lower, upper or NULL per axis */
    STMT_CALL,           /* exprs: an EXPR_CALL or EXPR_INTRINSIC of TYPE_NONE */
    STMT_IF,             /* exprs: condition; body, orelse. SELECT CASE is a chain of these */
    STMT_DO,             /* exprs: variable, first, last, step; body; independent */
    STMT_LOOP,           /* body, repeated until a jump leaves it */
    STMT_BLOCK,          /* locals; body. Any jump out of it releases the locals */
    STMT_LABEL,          /* label */
    STMT_GOTO,           /* label. EXIT, CYCLE, RETURN and every other branch are these */
    STMT_WHERE,          /* exprs: mask; body, orelse */
    STMT_FORALL,         /* exprs: mask or NULL, then variable, first, last, step per index; body */
    STMT_ALLOCATE,       /* exprs: object, STAT or NULL, lower, upper per axis, deferred length */
    STMT_DEALLOCATE,     /* exprs: object, STAT or NULL */
    STMT_IO,             /* exprs: per enum io_specifier, NULL if absent; io; body of the list */
    STMT_IO_ITEM,        /* exprs: what the enclosing STMT_IO transfers; io. Implied DO is DO */
    STMT_STOP,           /* exprs: code or NULL; is_error_stop */
    STMT_REGION          /* region: partitioned loops. "body" keeps their serial form */
};

struct label {
    const char *name;
    int id;
};

enum io_kind {
    IO_READ,
    IO_WRITE,
    IO_OPEN,
    IO_CLOSE,
    IO_INQUIRE,
    IO_REWIND,
    IO_BACKSPACE,
    IO_ENDFILE,
    IO_FLUSH
};

enum reduction_op {
    REDUCE_UNSTATED,
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MAX,
    REDUCE_MIN,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_EQV,
    REDUCE_NEQV,
    REDUCE_IAND,
    REDUCE_IOR,
    REDUCE_IEOR
};

struct reduction_clause {
    struct symbol *variable;
    enum reduction_op op;
};

/* An INDEPENDENT directive. */
struct independent {
    GPtrArray *new_variables; /* struct symbol */
    GPtrArray *reductions;    /* struct reduction_clause */
    struct span span;
    bool may_regroup;   /* no directive: the sums of a MATMUL, which have no order to keep */
    bool suits_vectors; /* no directive: see codegen/kernel/executor.h */
};

/* The calls through which a statement was inlined, innermost first. */
struct inline_site {
    const struct procedure *callee;
    struct span call;
    const struct inline_site *outer;
};

struct stmt {
    enum stmt_kind kind;
    struct span span;
    const struct inline_site *inlined;
    int n_exprs;
    const struct expr **exprs;
    GPtrArray *body, *orelse; /* struct stmt; never NULL in the kinds that have them */
    /* The locals of flattened blocks that began here, whose old values do not matter; or NULL. */
    GPtrArray *fresh;
    /* A STMT_BLOCK that copies mapped actuals around a call. It runs replicated, as it is. */
    bool is_fallback;
    const char *complaint; /* the warning about such a block, unless it ends up partitioned */
    bool is_guarded;       /* such a block that runs only if a test of shapes fails */
    union {
        GPtrArray *locals;                     /* struct symbol */
        const struct independent *independent; /* DO and FORALL; may be NULL */
        struct label *label;
        enum io_kind io;
        bool is_error_stop;
        bool is_address; /* a pointer assignment whose target is an integer, from C_F_POINTER */
        struct region *region;
    };
};

/* ---- Programs ---- */

enum extrinsic_model { MODEL_GLOBAL, MODEL_LOCAL, MODEL_SERIAL };

struct procedure {
    const char *name;
    const char *link_name; /* gfortran's symbol */
    struct span span;
    GPtrArray *dummies;    /* struct symbol */
    struct symbol *result; /* of a function */
    GPtrArray *body;       /* struct stmt; NULL if the procedure is foreign */
    /* ARRAY FORM: the assignments to the variables that hold the bounds and lengths of the dummies
     * and the result, also of a foreign procedure. Callers work out the result's shape from them.
     */
    GPtrArray *specifications;
    /* An internal procedure names its host's symbols directly. */
    struct procedure *host;
    enum extrinsic_model model;
    bool takes_addresses; /* it is EXTRINSIC, in a language without assumed shapes */
    bool is_main, is_pure, is_elemental, is_recursive, is_bind_c, has_explicit_interface;
};

struct program {
    struct arena *arena;
    struct diags *diags;
    const struct options *options; /* hpf/support/options.h */
    GPtrArray *procedures;         /* struct procedure */
    GPtrArray *statics;            /* struct symbol */
    struct procedure *main;
    bool has_mapped_components;
    bool has_local_procedures; /* EXTRINSIC ones that are not PURE */
    bool observes_mappings;    /* through those, or through inquiries */
    bool has_wide_bounds;      /* some array may have a bound that 4 bytes cannot hold */
    struct plan *plan;         /* cp/region.h */
    int next_id;               /* for symbols and labels */
};

#endif
