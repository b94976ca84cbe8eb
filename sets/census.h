/* Counting and renaming the mentions of a variable in the copy of a nest. */
#ifndef SETS_CENSUS_H
#define SETS_CENSUS_H

#include "hpf/ir/ir.h"

struct census {
    const struct symbol *symbol;
    int n_mentions, n_writes;
};

/* Over stmts[first] up to, but not with, stmts[end]. */
struct census census_take(const GPtrArray *stmts, guint first, guint end,
                          const struct symbol *symbol);

/* Change "stmt" in place. Unlike stmt_substitute, it keeps labels and locals. */
void stmt_rename(struct arena *arena, struct stmt *stmt, const struct symbol *old,
                 struct symbol *new);
/* The same in the bounds and lengths of a list of symbols. */
void locals_rename(struct arena *arena, const GPtrArray *locals, const struct symbol *old,
                   struct symbol *new);

#endif
