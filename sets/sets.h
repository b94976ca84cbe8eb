/* The isl context of one compilation, and its parameters.
 *
 * A parameter stands for an integer expression whose value is fixed while a nest runs. isl objects
 * that analyses keep belong to the program's arena, which releases them before the context.
 */
#ifndef SETS_SETS_H
#define SETS_SETS_H

#include "hpf/ir/ir.h"

#include <isl/aff.h>
#include <isl/id.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

struct sets {
    struct arena *arena;
    isl_ctx *ctx;
    GHashTable *parameters;   /* struct expr -> isl_id, whose user pointer is the expression */
    GHashTable *domains;      /* see domain.h: hash -> list of isl_set */
    GHashTable *domain_memos; /* the results of operations on those */
};

struct sets *sets_new(struct arena *arena);

__isl_give isl_id *sets_parameter(struct sets *sets, const struct expr *expr);

/* Hand an object to the arena. */
__isl_keep isl_set *sets_keep_set(struct sets *sets, __isl_take isl_set *set);
__isl_keep isl_map *sets_keep_map(struct sets *sets, __isl_take isl_map *map);

/* Bound the work of the isl calls between these two. Past the bound they return NULL or an error,
 * and sets_end_budget returns false.
 */
void sets_begin_budget(struct sets *sets);
bool sets_end_budget(struct sets *sets);

#endif
