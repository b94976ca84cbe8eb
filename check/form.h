/* What a check tests, restated for a place before the one where it was made. */
#ifndef CHECK_FORM_H
#define CHECK_FORM_H

#include "sets/sets.h"

/* The check fails if all its terms hold, in some iteration of its loops. Forms never change. */
struct form {
    GPtrArray *terms;  /* struct expr, evaluated in order; the last is the fault itself */
    GPtrArray *values; /* struct expr: for the message */
    GPtrArray *loops;  /* struct stmt: headers of DO loops, innermost first; mostly none */
};

/* NULL if the check cannot fail. */
const struct form *form_of(struct arena *arena, const struct stmt *check);
/* The statement that makes the test, with the place and message of "check". */
struct stmt *form_stmt(struct program *program, const struct form *form, const struct stmt *check);

const struct expr *form_fault(const struct form *form);
/* Whether "b" fails wherever "a" does. */
bool form_implies(const struct form *a, const struct form *b);

typedef bool expr_test(const struct expr *expr, const void *user);

/* Whether "test" holds for any of its expressions. */
bool form_has(const struct form *form, expr_test *test, const void *user);
/* A form that fails at least as often, without the terms that pass "test". It has no values. NULL
 * if the fault itself or a loop would have to go.
 */
const struct form *form_without(struct arena *arena, const struct form *form, expr_test *test,
                                const void *user);
const struct form *form_under(struct arena *arena, const struct form *form,
                              const struct expr *condition);
const struct form *form_substitute(struct arena *arena, const struct form *form,
                                   const struct symbol *symbol, const struct expr *value);

/* The form that fails just before "loop" if "form" would in some iteration. "form" depends on
 * nothing that the body changes. The result is NULL if that is never so. It is "form" itself if
 * the sets cannot say it all.
 */
const struct form *form_project(struct sets *sets, const struct form *form,
                                const struct stmt *loop);
/* The same by running through the iterations, with "index" in place of the loop's own. */
const struct form *form_iterate(struct arena *arena, const struct form *form,
                                const struct stmt *loop, struct symbol *index);

#endif
