/* The intrinsic procedures: one table that the checker, the folder and the emitter read. */
#ifndef HPF_IR_INTRINSIC_H
#define HPF_IR_INTRINSIC_H

#include <stdbool.h>

enum intrinsic_id {
    /* Conversions */
    INTRINSIC_INT,
    INTRINSIC_REAL,
    INTRINSIC_DBLE,
    INTRINSIC_CMPLX,
    INTRINSIC_DCMPLX,
    INTRINSIC_COMPLEX,
    INTRINSIC_LOGICAL,
    INTRINSIC_INT2,
    INTRINSIC_INT8,

    /* Numeric */
    INTRINSIC_ABS,
    INTRINSIC_AIMAG,
    INTRINSIC_AINT,
    INTRINSIC_ANINT,
    INTRINSIC_CEILING,
    INTRINSIC_FLOOR,
    INTRINSIC_NINT,
    INTRINSIC_CONJG,
    INTRINSIC_DIM,
    INTRINSIC_DPROD,
    INTRINSIC_MAX,
    INTRINSIC_MIN,
    INTRINSIC_MOD,
    INTRINSIC_MODULO,
    INTRINSIC_SIGN,
    INTRINSIC_MERGE,
    INTRINSIC_ISNAN,

    /* Mathematical */
    INTRINSIC_ACOS,
    INTRINSIC_ACOSH,
    INTRINSIC_ASIN,
    INTRINSIC_ASINH,
    INTRINSIC_ATAN,
    INTRINSIC_ATAN2,
    INTRINSIC_ATANH,
    INTRINSIC_COS,
    INTRINSIC_COSH,
    INTRINSIC_ERF,
    INTRINSIC_ERFC,
    INTRINSIC_ERFC_SCALED,
    INTRINSIC_EXP,
    INTRINSIC_GAMMA,
    INTRINSIC_HYPOT,
    INTRINSIC_LOG,
    INTRINSIC_LOG10,
    INTRINSIC_LOG_GAMMA,
    INTRINSIC_SIN,
    INTRINSIC_SINH,
    INTRINSIC_SQRT,
    INTRINSIC_TAN,
    INTRINSIC_TANH,
    INTRINSIC_BESSEL_J0,
    INTRINSIC_BESSEL_J1,
    INTRINSIC_BESSEL_JN,
    INTRINSIC_BESSEL_Y0,
    INTRINSIC_BESSEL_Y1,
    INTRINSIC_BESSEL_YN,

    /* Parts of a real */
    INTRINSIC_EXPONENT,
    INTRINSIC_FRACTION,
    INTRINSIC_NEAREST,
    INTRINSIC_RRSPACING,
    INTRINSIC_SCALE,
    INTRINSIC_SET_EXPONENT,
    INTRINSIC_SPACING,

    /* Bits */
    INTRINSIC_BTEST,
    INTRINSIC_IAND,
    INTRINSIC_IBCLR,
    INTRINSIC_IBITS,
    INTRINSIC_IBSET,
    INTRINSIC_IEOR,
    INTRINSIC_IOR,
    INTRINSIC_ISHFT,
    INTRINSIC_ISHFTC,
    INTRINSIC_NOT,
    INTRINSIC_SHIFTA,
    INTRINSIC_SHIFTL,
    INTRINSIC_SHIFTR,
    INTRINSIC_DSHIFTL,
    INTRINSIC_DSHIFTR,
    INTRINSIC_LEADZ,
    INTRINSIC_ILEN,
    INTRINSIC_TRAILZ,
    INTRINSIC_POPCNT,
    INTRINSIC_POPPAR,
    INTRINSIC_MASKL,
    INTRINSIC_MASKR,
    INTRINSIC_MERGE_BITS,
    INTRINSIC_BGE,
    INTRINSIC_BGT,
    INTRINSIC_BLE,
    INTRINSIC_BLT,

    /* Characters */
    INTRINSIC_ACHAR,
    INTRINSIC_CHAR,
    INTRINSIC_IACHAR,
    INTRINSIC_ICHAR,
    INTRINSIC_ADJUSTL,
    INTRINSIC_ADJUSTR,
    INTRINSIC_INDEX,
    INTRINSIC_SCAN,
    INTRINSIC_VERIFY,
    INTRINSIC_LEN_TRIM,
    INTRINSIC_LGE,
    INTRINSIC_LGT,
    INTRINSIC_LLE,
    INTRINSIC_LLT,
    INTRINSIC_REPEAT,
    INTRINSIC_TRIM,
    INTRINSIC_IS_IOSTAT_END,
    INTRINSIC_IS_IOSTAT_EOR,

    /* Inquiries about types, which always fold */
    INTRINSIC_BIT_SIZE,
    INTRINSIC_DIGITS,
    INTRINSIC_EPSILON,
    INTRINSIC_HUGE,
    INTRINSIC_KIND,
    INTRINSIC_MAXEXPONENT,
    INTRINSIC_MINEXPONENT,
    INTRINSIC_NEW_LINE,
    INTRINSIC_PRECISION,
    INTRINSIC_RADIX,
    INTRINSIC_RANGE,
    INTRINSIC_TINY,
    INTRINSIC_SELECTED_CHAR_KIND,
    INTRINSIC_SELECTED_INT_KIND,
    INTRINSIC_SELECTED_REAL_KIND,

    /* Inquiries about objects */
    INTRINSIC_ALLOCATED,
    INTRINSIC_ASSOCIATED,
    INTRINSIC_PRESENT,
    INTRINSIC_IS_CONTIGUOUS,
    INTRINSIC_LEN,
    INTRINSIC_LBOUND,
    INTRINSIC_UBOUND,
    INTRINSIC_SHAPE,
    INTRINSIC_SIZE,
    INTRINSIC_SIZEOF,
    INTRINSIC_STORAGE_SIZE,
    INTRINSIC_LOC,
    INTRINSIC_NULL,
    INTRINSIC_IS_MAPPED, /* hpf/lower/ asks these two, and answers them after inlining */
    INTRINSIC_IS_DISTRIBUTED,
    INTRINSIC_NUMBER_OF_PROCESSORS,
    INTRINSIC_PROCESSORS_SHAPE,

    /* Reductions */
    INTRINSIC_ALL,
    INTRINSIC_ANY,
    INTRINSIC_PARITY,
    INTRINSIC_COUNT,
    INTRINSIC_SUM,
    INTRINSIC_PRODUCT,
    INTRINSIC_MAXVAL,
    INTRINSIC_MINVAL,
    INTRINSIC_IALL,
    INTRINSIC_IANY,
    INTRINSIC_IPARITY,
    INTRINSIC_NORM2,
    INTRINSIC_MAXLOC,
    INTRINSIC_MINLOC,
    INTRINSIC_FINDLOC,
    INTRINSIC_DOT_PRODUCT,

    /* Other transformations */
    INTRINSIC_MATMUL,
    INTRINSIC_CSHIFT,
    INTRINSIC_EOSHIFT,
    INTRINSIC_SPREAD,
    INTRINSIC_TRANSPOSE,
    INTRINSIC_RESHAPE,
    INTRINSIC_PACK,
    INTRINSIC_UNPACK,
    INTRINSIC_TRANSFER,

    /* The families of HPF_LIBRARY, which hpf/sema/library_call.c knows by their many names */
    INTRINSIC_PREFIX,
    INTRINSIC_SUFFIX,
    INTRINSIC_SCATTER,
    INTRINSIC_SORT,
    INTRINSIC_GRADE,

    /* Functions that depend on the outside or change it */
    INTRINSIC_COMMAND_ARGUMENT_COUNT,
    INTRINSIC_RAND,
    INTRINSIC_IRAND,
    INTRINSIC_SECOND,
    INTRINSIC_TIME,
    INTRINSIC_ETIME,
    INTRINSIC_DTIME,
    INTRINSIC_TIME8,
    INTRINSIC_SECNDS,
    INTRINSIC_SYSTEM,
    INTRINSIC_CHDIR,
    INTRINSIC_GETCWD,
    INTRINSIC_HOSTNM,
    INTRINSIC_UNLINK,
    INTRINSIC_RENAME,
    INTRINSIC_GETPID,
    INTRINSIC_ACCESS,
    INTRINSIC_STAT,
    INTRINSIC_FTELL,
    INTRINSIC_FGETC,
    INTRINSIC_FPUTC,
    INTRINSIC_ISATTY,
    INTRINSIC_MCLOCK,

    /* The subroutines of rt/library.h, which no program can name */
    INTRINSIC_LIBRARY_SCAN,
    INTRINSIC_LIBRARY_SORT,
    INTRINSIC_LIBRARY_PACK,
    INTRINSIC_LIBRARY_UNPACK,
    INTRINSIC_LIBRARY_RESHAPE,
    INTRINSIC_LIBRARY_UPDATE,
    INTRINSIC_LIBRARY_SETTLE,
    INTRINSIC_LIBRARY_MATMUL,

    /* Subroutines */
    INTRINSIC_CPU_TIME,
    INTRINSIC_DATE_AND_TIME,
    INTRINSIC_SYSTEM_CLOCK,
    INTRINSIC_RANDOM_NUMBER,
    INTRINSIC_RANDOM_SEED,
    INTRINSIC_MVBITS,
    INTRINSIC_MOVE_ALLOC,
    INTRINSIC_GET_COMMAND,
    INTRINSIC_GET_COMMAND_ARGUMENT,
    INTRINSIC_GET_ENVIRONMENT_VARIABLE,
    INTRINSIC_EXECUTE_COMMAND_LINE,
    INTRINSIC_GETARG,
    INTRINSIC_GETENV,
    INTRINSIC_SRAND,
    INTRINSIC_FLUSH,
    INTRINSIC_EXIT,
    INTRINSIC_ABORT,
    INTRINSIC_RANDOM_INIT,
    INTRINSIC_IDATE,
    INTRINSIC_ITIME,
    INTRINSIC_FDATE,
    INTRINSIC_SLEEP,
    INTRINSIC_FSEEK,
    INTRINSIC_GETLOG,
    INTRINSIC_LTIME,
    INTRINSIC_GMTIME,
    INTRINSIC_CHECK, /* this and the next are those of hpf/ir/probe.h */
    INTRINSIC_PROBE,
    /* For directives and mapped arguments; no program can name these */
    INTRINSIC_REALIGN,
    INTRINSIC_REDISTRIBUTE,
    INTRINSIC_BORROW,
    INTRINSIC_GIVE_BACK,
    INTRINSIC_ARE_DISTINCT,
    INTRINSIC_LEND,
    INTRINSIC_RECLAIM,
    INTRINSIC_ENTER_LOCAL,
    INTRINSIC_LEAVE_LOCAL,
    INTRINSIC_SHARE,
    INTRINSIC_LOCAL_QUERY,
    /* Only through HPF's modules. From the second on, each asks about its first argument */
    INTRINSIC_MY_PROCESSOR,
    INTRINSIC_HPF_ALIGNMENT,
    INTRINSIC_HPF_TEMPLATE,
    INTRINSIC_HPF_DISTRIBUTION,
    INTRINSIC_HPF_MAP_ARRAY,
    INTRINSIC_HPF_NUMBER_MAPPED,
    INTRINSIC_HPF_SUBGRID_INFO,
    INTRINSIC_ABSTRACT_TO_PHYSICAL,
    INTRINSIC_PHYSICAL_TO_ABSTRACT,
    INTRINSIC_LOCAL_TO_GLOBAL,
    INTRINSIC_GLOBAL_TO_LOCAL,

    INTRINSIC_PAUSE, /* the statement; no program can name it */

    N_INTRINSICS
};

enum intrinsic_class {
    CLASS_CONVERSION, /* elemental; expr_intrinsic turns it into EXPR_CONVERT or EXPR_COMPLEX */
    CLASS_ELEMENTAL,
    CLASS_SCALAR,  /* a pure function of scalars only */
    CLASS_INQUIRY, /* does not read the value of its first argument */
    CLASS_REDUCTION,
    CLASS_TRANSFORMATIONAL,
    CLASS_IMPURE, /* a function that hpf/lower/ leaves only as the right side of an assignment */
    CLASS_SUBROUTINE
};

/* The type of the result. A KIND argument overrides the kind. */
enum intrinsic_result {
    RESULT_NONE,
    RESULT_SAME,    /* as the first argument */
    RESULT_SECOND,  /* as the second argument */
    RESULT_PART,    /* as the first argument, but real for a complex */
    RESULT_PRODUCT, /* as the product, or the conjunction, of the first two arguments */
    RESULT_INTEGER,
    RESULT_INTEGER2,
    RESULT_INTEGER8,
    RESULT_REAL, /* default real, but of a complex argument's kind */
    RESULT_SINGLE,
    RESULT_DOUBLE,
    RESULT_COMPLEX,
    RESULT_DOUBLE_COMPLEX,
    RESULT_COMPLEX_OF_PARTS, /* of the wider real argument's kind */
    RESULT_LOGICAL,
    RESULT_CHARACTER1,
    RESULT_STRING /* of a length that only LEN tells */
};

/* The rank of the result. expr_intrinsic works it out. */
enum intrinsic_rank {
    RANK_SCALAR,
    RANK_ELEMENTAL,
    RANK_FIRST,  /* as the first argument */
    RANK_SECOND, /* as the second argument */
    RANK_ONE_MORE,
    RANK_VECTOR,
    RANK_VECTOR_UNLESS_DIM,
    RANK_REDUCED,  /* one less with DIM, else a scalar */
    RANK_LOCATION, /* one less with DIM, else a vector */
    RANK_GRADE,    /* as the first argument with DIM, else a matrix */
    RANK_MATMUL,
    RANK_SIZE_OF_SECOND,
    RANK_TRANSFER
};

/* Sets of types. The bit of a type is 1 << its enum base_type. */
enum intrinsic_types {
    ANY_INTEGER = 1 << 1,
    ANY_REAL = 1 << 2,
    ANY_COMPLEX = 1 << 3,
    ANY_LOGICAL = 1 << 4,
    ANY_CHARACTER = 1 << 5,
    ANY_DERIVED = 1 << 6,
    ANY_INT_OR_REAL = ANY_INTEGER | ANY_REAL,
    ANY_FLOAT = ANY_REAL | ANY_COMPLEX,
    ANY_NUMERIC = ANY_INTEGER | ANY_FLOAT,
    ANY_ORDERED = ANY_INT_OR_REAL | ANY_CHARACTER,
    ANY_ALGEBRAIC = ANY_NUMERIC | ANY_LOGICAL,
    ANY_TYPE = ANY_ALGEBRAIC | ANY_CHARACTER | ANY_DERIVED
};

enum intrinsic_arg_flag {
    ARG_OPTIONAL = 1 << 0,
    ARG_SCALAR = 1 << 1,
    ARG_ARRAY = 1 << 2,
    ARG_SAME = 1 << 3,    /* of the first argument's type and kind */
    ARG_REPEATS = 1 << 4, /* any number of further arguments are like this one */
    ARG_KIND = 1 << 5,    /* gives the result's kind, and has no place in an EXPR_INTRINSIC */
    ARG_OUT = 1 << 6,     /* written */
    ARG_KEEPS = 1 << 7,   /* written, and its old value matters */
    ARG_INOUT = ARG_OUT | ARG_KEEPS,
    ARG_ANSWER = ARG_SCALAR | ARG_OUT | ARG_OPTIONAL
};

enum { MAX_INTRINSIC_ARGS = 11 };

struct intrinsic {
    const char *name;
    enum intrinsic_class class;
    enum intrinsic_result result;
    enum intrinsic_rank rank;
    const char *stem; /* the <math.h> function for doubles that computes it, or NULL */
    struct intrinsic_arg {
        const char *keyword; /* NULL after the last */
        unsigned types, flags;
    } args[MAX_INTRINSIC_ARGS + 1];
};

/* Another name of an intrinsic, such as DSQRT. */
struct intrinsic_specific {
    const char *name;
    enum intrinsic_id id;
    unsigned type; /* of its arguments */
    int kind;      /* of its arguments; 0 for any */
    /* RESULT_NONE, or what the generic result is converted to, as for AMAX0. */
    enum intrinsic_result conversion;
};

const struct intrinsic *intrinsic_get(enum intrinsic_id id);
static inline bool intrinsic_inquires_mapping(enum intrinsic_id id)
{
    return id >= INTRINSIC_HPF_ALIGNMENT && id <= INTRINSIC_GLOBAL_TO_LOCAL;
}
/* Look up a generic or specific name, in lower case. */
bool intrinsic_find(const char *name, enum intrinsic_id *id);
const struct intrinsic_specific *intrinsic_find_specific(const char *name);
/* How many arguments an EXPR_INTRINSIC has, absent ones included. MAX and MIN may have more. */
int intrinsic_n_args(enum intrinsic_id id);
/* The position of "keyword" among them, or -1. */
int intrinsic_arg_position(enum intrinsic_id id, const char *keyword);

static inline bool intrinsic_is_library(enum intrinsic_id id)
{
    return id >= INTRINSIC_LIBRARY_SCAN && id <= INTRINSIC_LIBRARY_MATMUL;
}

#endif
