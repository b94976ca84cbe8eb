/* The flow graph of the whole program, and the live range of one variable at a time on it. */
#ifndef HPF_OPT_FLOW_H
#define HPF_OPT_FLOW_H

#include "hpf/opt/access.h"

struct flow_node {
    struct stmt *stmt;             /* whose own expressions are evaluated here, or NULL */
    const struct call_node *owner; /* the procedure */
    const struct call_node *callee;
    GSList *predecessors;
    int position; /* rising in the order of the text */
    bool is_entry, is_exit;
    bool is_in_loop; /* a DO or a part of one */
    bool is_deleted; /* its accesses no longer count */
    /* Equal to flow->stamp if the variable traced is live on arrival here; if it is overwritten. */
    unsigned live, killed;
};

enum occurrence_kind {
    OCCURS_READ,
    OCCURS_PARTIAL, /* a write that may leave some of the old value */
    OCCURS_DEFINED,
    OCCURS_UNDEFINED, /* its block or its NEW iteration begins, or its allocation changes */
    OCCURS_NAMED
};

struct occurrence {
    struct flow_node *node;
    enum occurrence_kind kind;
    const struct stmt *private_to; /* the innermost loop around it that names the variable NEW */
};

struct flow_span {
    struct flow_node *before, *after;
};

struct flow {
    struct arena *arena;
    const struct effects *effects;
    GPtrArray *nodes;
    GPtrArray *symbols;      /* all that occur, in the order of the text */
    GHashTable *occurrences; /* symbol -> list of struct occurrence */
    GHashTable *spans;       /* statement, label or call node -> struct flow_span */
    GHashTable *pinned;      /* the variables that declarations and character types mention */
    unsigned stamp;
    GPtrArray *range; /* the nodes where the variable traced is live */
    uint64_t work;    /* the length of all ranges so far */
};

struct flow *flow_new(const struct program *program, const struct effects *effects);
void flow_free(struct flow *flow);

/* Whether every use of "symbol" is on the graph, so that it can be traced. */
bool flow_can_trace(const struct flow *flow, const struct symbol *symbol);
/* Mark the live range of "symbol". With "joins_writes", partial writes count as reads. */
void flow_trace(struct flow *flow, const struct symbol *symbol, bool joins_writes);
/* Mark the nodes from which a way leads to one of "ends", unless the life of "local", which may be
 * NULL, ends on it.
 */
void flow_trace_ways_to(struct flow *flow, const GPtrArray *ends, const struct symbol *local);
/* Whether tracing has cost many times the size of the graph, so that optional work should end. */
bool flow_is_overspent(const struct flow *flow);
/* Until then every variable is. Afterwards only those are that occur in a loop. */
bool flow_is_worth_tracing(const struct flow *flow, const struct symbol *symbol);
/* Whether the variable traced is live after "stmt", which must be on the graph. */
bool flow_is_live_after(const struct flow *flow, const struct stmt *stmt);

#endif
