/* A tree of C, and its constructors.
 *
 * Leaves take an arena; every other node goes into the arena of its operand or block. Expressions
 * are immutable and may be shared. Types are C text, such as "const double *restrict". The printer
 * (print.h) owns parentheses, line breaks and escaping.
 */
#ifndef CODEGEN_C_TREE_H
#define CODEGEN_C_TREE_H

#include "hpf/support/arena.h"
#include "hpf/support/diag.h"
#include "hpf/support/quad.h"

#include <stdint.h>

/* ---- Expressions ---- */

enum c_op {
    C_NEGATE,
    C_NOT,
    C_COMPLEMENT,
    C_DEREFERENCE,
    C_ADDRESS,
    C_INCREMENT, /* postfix */
    C_DECREMENT, /* postfix */
    C_MULTIPLY,
    C_DIVIDE,
    C_REMAINDER,
    C_ADD,
    C_SUBTRACT,
    C_SHIFT_LEFT,
    C_SHIFT_RIGHT,
    C_LT,
    C_LE,
    C_GT,
    C_GE,
    C_EQ,
    C_NE,
    C_BIT_AND,
    C_BIT_XOR,
    C_BIT_OR,
    C_AND,
    C_OR,
    C_ASSIGN,
    C_ADD_ASSIGN,
    C_SUBTRACT_ASSIGN,
    C_COMMA
};

enum c_expr_kind {
    C_NAME,        /* text: an identifier, or a type as an argument of sizeof or a macro */
    C_INTEGER,     /* integer; text: a suffix or NULL */
    C_NUMBER,      /* text: an unsigned floating literal */
    C_STRING,      /* text, of "integer" bytes */
    C_OPERATOR,    /* op; args: one or two */
    C_CONDITIONAL, /* args: condition, then, else */
    C_CALL,        /* args: function, then arguments */
    C_CAST,        /* text: type; args: operand */
    C_MEMBER,      /* text: member; args: structure. (*p).m prints as p->m */
    C_INDEX,       /* args: array, subscript */
    C_BRACES,      /* text: the type of a compound literal, or NULL; args: items */
    C_DESIGNATED   /* text: ".member" or "[index]"; args: value */
};

struct c_expr {
    enum c_expr_kind kind;
    enum c_op op;
    const char *text;
    int64_t integer;
    int n_args;
    const struct c_expr **args;
    struct arena *arena;
};

/* Texts are not copied: they are literals or live in the arena. */
const struct c_expr *c_name(struct arena *arena, const char *name);
const struct c_expr *c_int(struct arena *arena, int64_t value);
const struct c_expr *c_long(struct arena *arena, int64_t value); /* with the suffix L */
/* A real of a Fortran kind, with the fewest digits that are exact. */
const struct c_expr *c_real(struct arena *arena, quad value, int kind);
const struct c_expr *c_string(struct arena *arena, const char *bytes, size_t length);
const struct c_expr *c_text(struct arena *arena, const char *text); /* a string up to its NUL */
const struct c_expr *c_sizeof(struct arena *arena, const char *type);

/* &*p and *&x cancel. */
const struct c_expr *c_unary(enum c_op op, const struct c_expr *operand);
const struct c_expr *c_binary(enum c_op op, const struct c_expr *left, const struct c_expr *right);
const struct c_expr *c_address(const struct c_expr *object);
const struct c_expr *c_deref(const struct c_expr *pointer);
/* Integer arithmetic that folds constants and drops identities. */
const struct c_expr *c_add(const struct c_expr *left, const struct c_expr *right);
const struct c_expr *c_subtract(const struct c_expr *left, const struct c_expr *right);
const struct c_expr *c_multiply(const struct c_expr *left, const struct c_expr *right);
const struct c_expr *c_offset(const struct c_expr *value, int64_t constant);
bool c_is_int(const struct c_expr *expr, int64_t value);

const struct c_expr *c_conditional(const struct c_expr *condition, const struct c_expr *then,
                                   const struct c_expr *otherwise);
const struct c_expr *c_cast(const char *type, const struct c_expr *operand);
const struct c_expr *c_member(const struct c_expr *structure, const char *member);
const struct c_expr *c_arrow(const struct c_expr *pointer, const char *member);
const struct c_expr *c_index(const struct c_expr *array, const struct c_expr *subscript);

const struct c_expr *c_apply(const struct c_expr *function, int n_args,
                             const struct c_expr *const *args);
/* c_call(arena, "f", x, y), with at least one argument; c_call0 has none. */
#define c_call(arena, function, ...) c_apply(c_name(arena, function), C_LIST(__VA_ARGS__))
#define c_call0(arena, function) c_apply(c_name(arena, function), 0, NULL)
/* The count and the array that c_apply and c_list take. */
#define C_LIST(...)                                                                                \
    (int)(sizeof((const struct c_expr *[]){__VA_ARGS__}) / sizeof(void *)),                        \
        ((const struct c_expr *[]){__VA_ARGS__})

/* An initialiser {...} to fill in, or with a type the compound literal (type){...}. It prints as
 * {0} while it is empty, and one item a line when it is long.
 */
struct c_expr *c_braces(struct arena *arena, const char *type);
void c_item(struct c_expr *braces, const struct c_expr *value);
void c_field(struct c_expr *braces, const char *member, const struct c_expr *value);
void c_item_at(struct c_expr *braces, int64_t index, const struct c_expr *value);
void c_item_range(struct c_expr *braces, int64_t first, int64_t last, const struct c_expr *value);
/* Braces with the given items. */
const struct c_expr *c_list(struct arena *arena, const char *type, int n_items,
                            const struct c_expr *const *items);

/* ---- Statements ---- */

struct c_block {
    struct arena *arena;
    GPtrArray *stmts; /* struct c_stmt */
};

enum c_stmt_kind {
    C_EVALUATE,  /* expr */
    C_DECLARE,   /* type, name, extent, attributes; expr: the initialiser or NULL */
    C_IF,        /* expr; body, orelse */
    C_FOR,       /* start, expr, step: each may be NULL; body */
    C_SWITCH,    /* expr; body, of C_CASE */
    C_CASE,      /* expr, or NULL for default; body, after which a break is printed */
    C_BLOCK,     /* body */
    C_LABEL,     /* name */
    C_GOTO,      /* name */
    C_BREAK,     /* */
    C_CONTINUE,  /* */
    C_RETURN,    /* expr or NULL */
    C_COMMENT,   /* name: any text */
    C_DIRECTIVE, /* name: what follows the # */
    C_STRUCT,    /* type: "struct s" or "union u"; body, of C_DECLARE, or NULL to only declare it */
    C_FUNCTION,  /* type, name, attributes, parameters; body, or NULL for a prototype */
    C_SEQUENCE   /* body, printed without braces: a place to add statements later */
};

struct c_stmt {
    enum c_stmt_kind kind;
    struct span span; /* for #line; optional */
    const char *type, *name;
    const struct c_expr *extent; /* of a declared array; c_name(arena, "") gives [] */
    const char *link_name;       /* a declaration's name in the object file, if it differs */
    const char *attributes;      /* the inside of __attribute__((...)), or NULL */
    const struct c_expr *expr, *step;
    struct c_stmt *start; /* an evaluation, or a declaration or a sequence of them of one type */
    struct c_block *parameters; /* of C_DECLARE */
    struct c_block *body, *orelse;
};

/* A block that stands nowhere yet. */
struct c_block *c_block_new(struct arena *arena);
bool c_block_is_empty(const struct c_block *block);
/* Add the statements of "more" to the end of "block". */
void c_append(struct c_block *block, const struct c_block *more);

/* Each of these adds a statement to the end of "block". */
struct c_stmt *c_stmt(struct c_block *block, enum c_stmt_kind kind); /* to fill in */
void c_evaluate(struct c_block *block, const struct c_expr *expr);
void c_assign(struct c_block *block, const struct c_expr *target, const struct c_expr *value);
/* "type" may start with "static" or "typedef". "value" may be NULL. */
struct c_stmt *c_declaration(struct c_block *block, const char *type, const char *name,
                             const struct c_expr *value);
/* The same, returning the name. */
const struct c_expr *c_declare(struct c_block *block, const char *type, const char *name,
                               const struct c_expr *value);
const struct c_expr *c_declare_array(struct c_block *block, const char *type, const char *name,
                                     const struct c_expr *extent, const struct c_expr *value);
/* Fill in the result's "body" and, if wanted, its "orelse". */
struct c_stmt *c_if(struct c_block *block, const struct c_expr *condition);
/* for (type name = first; condition; step). Without "type" the variable is assigned, and without
 * "name" there is no first clause. These five return the body.
 */
struct c_block *c_for(struct c_block *block, const char *type, const char *name,
                      const struct c_expr *first, const struct c_expr *condition,
                      const struct c_expr *step);
struct c_block *c_switch(struct c_block *block, const struct c_expr *value);
struct c_block *c_case(struct c_block *cases, const struct c_expr *value);
struct c_block *c_scope(struct c_block *block);
struct c_block *c_sequence(struct c_block *block);
void c_label(struct c_block *block, const char *name);
void c_goto(struct c_block *block, const char *name);
void c_return(struct c_block *block, const struct c_expr *value);
void c_comment(struct c_block *block, const char *format, ...) G_GNUC_PRINTF(2, 3);
void c_directive(struct c_block *block, const char *text); /* such as "pragma GCC ivdep" */
/* Declare the result's "parameters" and fill in its "body". "type" is such as "static void". */
struct c_stmt *c_function(struct c_block *block, const char *type, const char *name);

#endif
