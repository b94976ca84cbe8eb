/* The single accesses behind hpf/opt/effects.h, for the analyses that build on it. */
#ifndef HPF_OPT_ACCESS_H
#define HPF_OPT_ACCESS_H

#include "hpf/opt/callgraph.h"
#include "hpf/opt/effects.h"

enum access_mode {
    ACCESS_READ = 1 << 0,
    ACCESS_WRITE = 1 << 1,
    ACCESS_RESHAPE = 1 << 2, /* changes the allocation or association; comes with ACCESS_WRITE */
    ACCESS_NAME = 1 << 3,    /* any mention, be it only in an inquiry */
    ACCESS_EXACT = 1 << 4    /* surely writes all of the reference, and nothing else */
};

struct summary {
    GHashTable *own, *outer; /* symbol -> set of enum access_mode */
    unsigned effects;
};

struct effects {
    struct arena *arena;
    const struct program *program;
    struct call_graph *graph;
    GHashTable *summaries; /* struct call_node -> struct summary */
    GHashTable *aliases;   /* symbol -> set of symbols, through dummies and overlays */
    struct symbol *heap;   /* stands for whatever a pointer may reach */
};

/* "reference" is NULL where the statement does not spell the access out. */
typedef void access_visitor(struct symbol *symbol, const struct expr *reference, unsigned mode,
                            void *user);

/* The accesses of the expressions of "stmt" itself, its actual arguments among them. */
void access_visit_own(const struct effects *effects, const struct stmt *stmt, access_visitor *visit,
                      void *user);
/* Those, and what a callee does to variables outside itself. */
void access_visit(const struct effects *effects, const struct stmt *stmt, access_visitor *visit,
                  void *user);
/* Those of all statements, at any depth. */
void access_visit_all(const struct effects *effects, const GPtrArray *stmts, access_visitor *visit,
                      void *user);

/* What a callee may do to the actual call->args[position]. */
unsigned access_of_argument(const struct effects *effects, const struct expr *call, int position);
/* What a run of "node" may do to a variable outside it, under that name. */
unsigned access_of_outer(const struct effects *effects, const struct call_node *node,
                         const struct symbol *symbol);
/* Whether a reference to the variable may go through a pointer. */
bool access_is_indirect(const struct symbol *symbol);

/* Fill effects->aliases. */
void alias_analyse(struct effects *effects);
/* Visit the other names that dummies and overlays may give to "symbol". */
void alias_visit(const struct effects *effects, const struct symbol *symbol,
                 void (*visit)(struct symbol *alias, void *user), void *user);

#endif
