/* Executable statements: from syntax to IR, appended to the list that the unit is filling. */
#ifndef HPF_SEMA_STMT_H
#define HPF_SEMA_STMT_H

#include "hpf/sema/scope.h"

/* A construct that is being translated. */
struct construct {
    const struct syn_stmt *stmt;
    struct label *exit, *cycle;      /* made when something jumps there */
    struct symbol *variable;         /* of a counted DO */
    struct independent *independent; /* of that DO, or NULL */
    const struct expr *mask;         /* of a WHERE */
    bool has_indices;                /* a FORALL or DO CONCURRENT, once past its bounds */
    struct construct *outer;
};

struct flow {
    GPtrArray *out;          /* struct stmt */
    GHashTable *labels;      /* number -> struct statement_label */
    GPtrArray *assigned;     /* S_ASSIGN statements */
    GHashTable *used_labels; /* the set of struct label that something jumps to */
    struct label *exit;
    struct construct *construct;     /* the innermost */
    struct independent *independent; /* waits for its loop */
    GPtrArray *open_advice;          /* struct syn_stmt: ON ... BEGIN and the like */
    /* Inside WHERE, FORALL and array constructors, no statement can be put before an expression. */
    int n_array_contexts;
};

/* ---- body.c ---- */

/* Translate a main program or procedure, and those that it contains. */
void body_translate(struct scope *scope);
/* "stmts" inside the blocks that hold the scope's bounds and locals. "procedure" may be NULL. */
struct stmt *body_enclose(struct scope *scope, const struct procedure *procedure, GPtrArray *stmts);
void body_block(struct scope *scope, const struct syn_stmt *stmt);

/* ---- stmt.c ---- */

/* Translate "stmts" from position "first" on, into "out". */
void stmt_translate_list(struct scope *scope, const GPtrArray *stmts, guint first, GPtrArray *out);
struct stmt *stmt_emit(const struct scope *scope, struct stmt *stmt);
/* Make statements go to "out". Return where they went before. */
GPtrArray *stmt_redirect(const struct scope *scope, GPtrArray *out);
const struct expr *stmt_temporary(const struct scope *scope, const char *name, struct type type);
/* "value" if it is a constant, else a temporary that is assigned it now. */
const struct expr *stmt_evaluate_once(struct scope *scope, struct span span, const char *name,
                                      const struct expr *value);

/* ---- assignment.c ---- */

void assignment_translate(struct scope *scope, const struct syn_stmt *stmt);
void assignment_pointer(struct scope *scope, const struct syn_stmt *stmt);
void assignment_emit_pointer(struct scope *scope, struct span span, const struct expr *pointer,
                             const struct expr *target);
void assignment_where(struct scope *scope, const struct syn_stmt *stmt);
void assignment_associate(struct scope *scope, const struct syn_stmt *stmt);

/* ---- branch.c ---- */

void branch_if(struct scope *scope, const struct syn_stmt *stmt);
void branch_select(struct scope *scope, const struct syn_stmt *stmt);

/* ---- loop.c ---- */

struct counted_loop {
    struct stmt *stmt;
    const struct expr *variable; /* NULL after an error */
    struct stmt *advance;        /* of a real variable */
};

/* Emit a DO from its variable and its first, last and step, which may be NULL. The caller fills
 * its body, and then closes it.
 */
struct counted_loop loop_open(struct scope *scope, struct span span, const struct syn *name,
                              const struct syn *const *control);
void loop_close(struct counted_loop loop);
void loop_do(struct scope *scope, const struct syn_stmt *stmt);
void loop_forall(struct scope *scope, const struct syn_stmt *stmt);
void loop_concurrent(struct scope *scope, const struct syn_stmt *stmt);

/* ---- jump.c ---- */

void jump_collect_labels(struct scope *scope);
/* Place the label that "stmt", which may be NULL, has. */
void jump_place(struct scope *scope, const struct syn_stmt *stmt);
void jump_place_label(struct scope *scope, struct span span, struct label *label);
/* Jump to "label" if "condition" holds or is NULL. */
void jump_to_label(struct scope *scope, struct span span, const struct expr *condition,
                   struct label *label);
void jump_to(struct scope *scope, const struct expr *condition, const struct syn *number);
/* Jump to the k-th of "numbers" if "selector" is k. */
void jump_computed(struct scope *scope, const struct expr *selector, const GPtrArray *numbers);
void jump_translate(struct scope *scope, const struct syn_stmt *stmt);
void jump_drop_unused_labels(const struct flow *flow, GPtrArray *stmts);
/* The text of the FORMAT statement with this label. */
const struct expr *jump_format(struct scope *scope, const struct syn *number);
/* A string that holds the FORMAT whose label has been assigned to "variable". */
const struct expr *jump_assigned_format(struct scope *scope, struct span span,
                                        const struct expr *variable);

/* ---- hint.c ---- */

/* Check the !CDIR lines before "stmt", and mark the arrays of ON_ADB. */
void hint_translate(struct scope *scope, const struct syn_stmt *stmt);
/* Make "loop", the finished translation of "stmt", INDEPENDENT if a NODEP says as much. */
void hint_apply_nodep(struct scope *scope, const struct syn_stmt *stmt, struct stmt *loop);

/* ---- allocate.c, io.c, directive.c, remap.c ---- */

void allocate_translate(struct scope *scope, const struct syn_stmt *stmt);
void allocate_release(struct scope *scope, const struct syn_stmt *stmt);
void io_translate(struct scope *scope, const struct syn_stmt *stmt);
/* advice.c: what --check=assertions needs to know of a directive that has been checked. */
void advice_translate(struct scope *scope, const struct syn_stmt *stmt);
void directive_translate(struct scope *scope, const struct syn_stmt *stmt);
void directive_check_async_id(struct scope *scope, const struct syn *id);
void remap_translate(struct scope *scope, const struct syn_stmt *stmt);
/* Complain if an INDEPENDENT directive is waiting and "next", which may be NULL, is no loop. */
void directive_check_next(struct scope *scope, const struct syn_stmt *next);
/* The waiting directive, or NULL. */
struct independent *directive_take_independent(struct scope *scope);
void directive_add_reduction(struct scope *scope, struct independent *independent,
                             struct symbol *variable, enum reduction_op op);

#endif
