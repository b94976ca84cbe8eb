/* Who calls whom. */
#ifndef HPF_OPT_CALLGRAPH_H
#define HPF_OPT_CALLGRAPH_H

#include "hpf/ir/ir.h"

struct call_site {
    struct call_node *caller, *callee;
    struct stmt *stmt;
    const struct expr *call;
};

struct call_node {
    struct procedure *procedure; /* NULL for the unknown node */
    GPtrArray *calls, *callers;  /* struct call_site */
    GPtrArray *callees;          /* struct call_node */
    bool is_recursive;
    bool is_address_taken;
    bool is_exposed;      /* foreign code or a dummy procedure may call it */
    bool mentions_mapped; /* in its own body */
    bool touches_mapped;  /* there or through direct calls */
    int number, lowest;   /* of the search for cycles */
};

struct call_graph {
    GHashTable *nodes;
    GPtrArray *order; /* struct call_node; callees before callers, but for recursion */
    /* Stands for foreign code and dummy procedures. Its callees are the exposed procedures. */
    struct call_node *unknown;
};

/* The graph lives in "arena". */
struct call_graph *call_graph_new(struct arena *arena, const struct program *program);
/* NULL for a foreign procedure. */
struct call_node *call_graph_node(const struct call_graph *graph,
                                  const struct procedure *procedure);
/* What "call" enters. NULL for no call, an intrinsic or a pure foreign procedure. */
struct call_node *call_graph_target(const struct call_graph *graph, const struct expr *call);

/* Delete the procedures that nothing can reach. */
void call_graph_prune(struct program *program);

#endif
