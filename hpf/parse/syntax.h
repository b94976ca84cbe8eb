/* The syntax tree: what the source says, with no name resolved. */
#ifndef HPF_PARSE_SYNTAX_H
#define HPF_PARSE_SYNTAX_H

#include "hpf/front.h"

/* Every list in parentheses is a list of arguments; its use tells which forms are valid. */
enum syn_kind {
    SYN_NAME,       /* text. A generic specification is a name such as "operator(==)" */
    SYN_INTEGER,    /* text; left: kind or NULL */
    SYN_REAL,       /* text; left: kind or NULL */
    SYN_LOGICAL,    /* code; left: kind or NULL */
    SYN_STRING,     /* text, length; left: kind or NULL */
    SYN_HOLLERITH,  /* text, length */
    SYN_BOZ,        /* text: digits; code: base */
    SYN_COMPLEX,    /* (left, right) */
    SYN_PAREN,      /* (left) */
    SYN_APPLY,      /* left(items) */
    SYN_MEMBER,     /* left%text */
    SYN_OPERATOR,   /* left text right, with no right if unary; code: enum op or enum syn_op */
    SYN_ARRAY,      /* [left :: items] */
    SYN_IMPLIED_DO, /* (items, left = right), with a SYN_RANGE on the right */
    SYN_RANGE,      /* left:right:step, each optional */
    SYN_STAR,       /* "*"; left: the label of an alternate return, or NULL */
    SYN_KEYWORD,    /* text = left */
    SYN_RENAME,     /* text => left */
    SYN_TYPE,       /* code: enum syn_type; *left or (items) */
    SYN_ATTRIBUTE,  /* code: enum syn_attribute; (items), NULL if absent; see the enumerators */
    SYN_ENTITY,     /* text(items)*left = right; code: enum syn_entity */
    SYN_GROUP,      /* /text/ items, of COMMON or NAMELIST; or one EQUIVALENCE set */
    SYN_DATA,       /* the objects in "items" take the values in "left->items" */
    SYN_REPEAT      /* left*right among DATA values */
};

enum syn_op { SYN_OP_PLUS = OP_NOT + 1, SYN_OP_DEFINED };

enum syn_type {
    SYN_TYPE_INTEGER,
    SYN_TYPE_REAL,
    SYN_TYPE_COMPLEX,
    SYN_TYPE_LOGICAL,
    SYN_TYPE_CHARACTER,
    SYN_TYPE_DOUBLE,
    SYN_TYPE_DOUBLE_COMPLEX,
    SYN_TYPE_BYTE,
    SYN_TYPE_DERIVED,
    SYN_TYPE_PROCEDURE
};

enum syn_entity {
    SYN_ENTITY_PLAIN,
    SYN_ENTITY_DATA,   /* "right->items" are DATA values: real a(2) /1, 2/ */
    SYN_ENTITY_STARRED /* DISTRIBUTE a *(items); also the code of the target in WITH *t */
};

enum syn_attribute {
    SYN_ALLOCATABLE,
    SYN_ASYNCHRONOUS,
    SYN_BIND,
    SYN_CONTIGUOUS,
    SYN_DIMENSION,
    SYN_EXTERNAL,
    SYN_INTENT_IN,
    SYN_INTENT_OUT,
    SYN_INTENT_INOUT,
    SYN_INTRINSIC,
    SYN_NOPASS,
    SYN_OPTIONAL,
    SYN_PARAMETER,
    SYN_POINTER,
    SYN_PRIVATE,
    SYN_PROTECTED,
    SYN_PUBLIC,
    SYN_SAVE,
    SYN_TARGET,
    SYN_VALUE,
    SYN_VOLATILE,

    SYN_ELEMENTAL,
    SYN_EXTRINSIC,
    SYN_F77_PASSING, /* LAYOUT and PASS_BY; a local part is always packed, and its own handle */
    SYN_IMPURE,
    SYN_PURE,
    SYN_RECURSIVE,
    SYN_RESULT,

    SYN_ALIGN,      /* (items) WITH left */
    SYN_DISTRIBUTE, /* (items) ONTO left; right: a SYN_STAR if one stands before the formats */
    SYN_ASYNCID,
    SYN_DYNAMIC,
    SYN_INHERIT,
    SYN_PROCESSORS,
    SYN_RANGE_OF, /* items: a SYN_GROUP per list */
    SYN_SEQUENCE, /* items: names, and a SYN_GROUP per COMMON block */
    SYN_NO_SEQUENCE,
    SYN_SHADOW,
    SYN_SUBSET,
    SYN_TEMPLATE,

    SYN_BEGIN,
    SYN_HOME, /* items: references; likewise for the next five */
    SYN_EXT_HOME,
    SYN_LOCAL,
    SYN_RESIDENT,
    SYN_REFLECT,
    SYN_INDEX_REUSE,
    SYN_NEW,
    SYN_REDUCTION /* text: the kind, or NULL */
};

struct syn {
    enum syn_kind kind;
    struct span span;
    int code;
    const char *text;
    size_t length;
    struct syn *left, *right, *step;
    GPtrArray *items; /* struct syn */
};

enum syn_stmt_kind {
    /* Program units and other scopes */
    S_PROGRAM,    /* name or NULL; body; arms: the procedures after CONTAINS */
    S_MODULE,     /* likewise */
    S_BLOCK_DATA, /* likewise */
    S_SUBROUTINE, /* likewise; attributes: prefixes; args; items: suffixes */
    S_FUNCTION,   /* as S_SUBROUTINE, with a SYN_TYPE among the prefixes; expr: *length */
    S_INTERFACE,  /* name or NULL; code: is abstract; body */
    S_TYPE,       /* name; attributes; body */
    S_ENUM,       /* body */

    /* Specifications */
    S_USE,              /* name; code: has ONLY; items */
    S_IMPORT,           /* items */
    S_IMPLICIT,         /* items: a SYN_APPLY of a type to letters; none for IMPLICIT NONE */
    S_DECLARE,          /* expr: type, or NULL in an attribute statement; attributes; items */
    S_ENUMERATOR,       /* items */
    S_COMMON,           /* items */
    S_EQUIVALENCE,      /* items */
    S_NAMELIST,         /* items */
    S_SEQUENCE,         /* of a type */
    S_MODULE_PROCEDURE, /* items */
    S_MAP,              /* attributes; items; code: the entities carry the attribute's list */

    /* Allowed among both */
    S_DATA,   /* items */
    S_FORMAT, /* expr */
    S_ENTRY,  /* as S_FUNCTION */

    /* Constructs. Each has "body", and "end" unless it is the one-statement form */
    S_IF,         /* expr; arms: S_ELSE */
    S_SELECT,     /* expr; arms: S_CASE */
    S_WHERE,      /* expr; arms: S_ELSEWHERE */
    S_DO,         /* code: label or 0; name and args for a counted loop, or expr for WHILE */
    S_FORALL,     /* args */
    S_CONCURRENT, /* code: label or 0; args */
    S_BLOCK,
    S_ASSOCIATE, /* args */

    /* Actions */
    S_ASSIGNMENT,         /* name: target; expr */
    S_POINTER_ASSIGNMENT, /* name: pointer; expr */
    S_CALL,               /* expr */
    S_CONTINUE,
    S_GOTO,          /* expr: label */
    S_COMPUTED_GOTO, /* args; expr */
    S_ASSIGNED_GOTO, /* name */
    S_ASSIGN,        /* code: label; name */
    S_ARITHMETIC_IF, /* expr; args */
    S_EXIT,          /* name or NULL */
    S_CYCLE,         /* name or NULL */
    S_RETURN,        /* expr or NULL */
    S_STOP,          /* expr or NULL; code: is ERROR STOP */
    S_PAUSE,
    S_ALLOCATE,   /* expr: type or NULL; args */
    S_DEALLOCATE, /* args */
    S_NULLIFY,    /* args */
    S_IO,         /* code: enum io_kind; args: control list; items */

    /* Executable directives */
    S_INDEPENDENT, /* attributes */
    S_ADVICE,      /* attributes; code: enum syn_advice; expr: an ASYNCID or NULL */
    S_END_ADVICE,  /* code: enum syn_advice */
    S_REMAP,       /* as S_MAP; expr: an ASYNCID or NULL */

    /* Parts of a construct or unit, which never stand in a "body" */
    S_ELSE,      /* expr or NULL; body */
    S_CASE,      /* args, NULL for DEFAULT; body */
    S_ELSEWHERE, /* expr or NULL; body */
    S_CONTAINS,
    S_END /* code: the enum syn_stmt_kind that it closes, or S_END for a bare END */
};

/* The directives that can have a block. RESIDENT, which also stands for LOCAL, begins as ON does.
 */
enum syn_advice { ADVICE_ON, ADVICE_RESIDENT, ADVICE_ASYNCHRONOUS, ADVICE_TASK_REGION };

struct syn_stmt {
    enum syn_stmt_kind kind;
    struct span span;
    int label, code;
    const char *construct; /* the name before a construct, or after its other parts and any END */
    struct syn *name, *expr;
    GPtrArray *attributes, *args, *items; /* struct syn */
    GPtrArray *body, *arms;               /* struct syn_stmt */
    GPtrArray *hints;                     /* struct hint, or NULL */
    struct syn_stmt *end;
    bool is_broken; /* a unit that lost more than a simple action to a syntax error */
};

/* Return the program units of "source", as a list of struct syn_stmt. */
GPtrArray *parse_source(struct arena *arena, struct diags *diags,
                        const struct front_source *source);

/* The item of an attribute list that is "which", or NULL. */
const struct syn *syn_find_attribute(const GPtrArray *attributes, enum syn_attribute which);
/* The type that "syn", parsed as an expression, spells. */
struct syn *syn_type_of(struct arena *arena, const struct syn *syn);
bool syn_is_name(const struct syn *syn, const char *name);

static inline int syn_count(const GPtrArray *list)
{
    return list ? (int)list->len : 0;
}

static inline struct syn *syn_at(const GPtrArray *list, int index)
{
    return index < syn_count(list) ? list->pdata[index] : NULL;
}

#endif
