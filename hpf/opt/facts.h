/* Sets of equations "key = value" that hold at a point of the program.
 *
 * A key is a scalar variable, an element or component with constant subscripts, or the bound or
 * status of an allocatable. No value mentions a key of the same set. A set is a GPtrArray, and
 * NULL stands for a point that is never reached.
 */
#ifndef HPF_OPT_FACTS_H
#define HPF_OPT_FACTS_H

#include "hpf/opt/access.h"

struct fact {
    const struct expr *key, *value;
    int depth; /* it is used only inside at least so many loops */
    guint hash;
    uint64_t mask; /* has a bit for each symbol mentioned */
};

/* What some statements change. */
struct changes {
    const struct effects *effects;
    GHashTable *modes; /* symbol -> set of enum access_mode */
    uint64_t mask;
    const struct expr *only; /* if not NULL, the only part of its variable that changes */
};

void changes_reset(struct changes *changes);
/* An access_visitor that adds writes, under all their names, to a struct changes. */
void changes_note(struct symbol *symbol, const struct expr *reference, unsigned mode, void *user);
bool changes_affect(const struct changes *changes, const struct expr *expr);

/* Whether "expr" can be a key, and so an operand in a value. */
bool fact_is_key(const struct expr *expr);

GPtrArray *facts_copy(const GPtrArray *facts);
void facts_free(void *facts);
const struct fact *facts_find(const GPtrArray *facts, const struct expr *key);
/* The fact lives in "arena". A full set may ignore it. */
void facts_add(struct arena *arena, GPtrArray *facts, const struct expr *key,
               const struct expr *value, int depth);
/* Drop the facts that "changes" may falsify. Where an unchanged integer differs from a changed one
 * by a constant, it takes its place in the other values.
 */
void facts_forget(struct arena *arena, GPtrArray *facts, const struct changes *changes);
/* Drop the facts about all but static variables, likewise. */
void facts_keep_static(struct arena *arena, GPtrArray *facts, struct changes *scratch);
/* What holds on both paths. Takes both sets. */
GPtrArray *facts_meet(GPtrArray *a, GPtrArray *b);

#endif
