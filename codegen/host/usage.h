/* Which procedures and statics a program uses, and so where each belongs in the C file. */
#ifndef CODEGEN_HOST_USAGE_H
#define CODEGEN_HOST_USAGE_H

#include "hpf/ir/ir.h"

struct usage {
    GPtrArray *procedures; /* those with a body that can run, in the program's order */
    GPtrArray *statics;    /* that they use */
    GPtrArray *main_only;  /* the other statics that are used: those that become locals of main */
    GPtrArray *commons;    /* the overlays that foreign code can name */
    bool has_foreign_code; /* which may use whatever has a link name */
    bool has_exports;
    GHashTable *internal;  /* host -> GPtrArray of its internal procedures, if they are nested */
    GHashTable *mentioned; /* outermost procedure -> the set of the statics that it and its internal
                              ones use */
    GHashTable *captured;  /* host -> the set of its locals that they use */
};

struct usage *usage_find(struct program *program);
/* Whether foreign code may call it. */
bool usage_is_exported(const struct usage *usage, const struct procedure *procedure);
/* Whether it is an internal procedure that is defined inside the C function of its host. */
bool usage_is_nested(const struct usage *usage, const struct procedure *procedure);

#endif
