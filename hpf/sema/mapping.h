/* What the files that resolve mapping directives share. */
#ifndef HPF_SEMA_MAPPING_H
#define HPF_SEMA_MAPPING_H

#include "hpf/sema/scope.h"

/* One directive as it applies to one entity. */
struct map_directive {
    const struct syn *attribute; /* NULL if there is none */
    const GPtrArray *list;       /* align sources, formats or widths; NULL if left out */
    struct span span;
};

struct map_directives {
    struct scope *scope; /* where they stand */
    struct map_directive align, distribute, shadow;
    bool inherits, is_dynamic, is_descriptive, is_sequential;

    enum progress progress;
    /* Where the entity lies on its ultimate align target, which need not be distributed. The
     * template is NULL after an error, or if the entity cannot be mapped.
     */
    struct mapping placement;
    int n_aligned; /* of an ultimate align target, itself included unless it is a template */
    struct symbol
        *handle; /* of a DYNAMIC template: the array without elements that stands for it */
};

/* The rank and bounds of an array or template. */
struct map_extent {
    int rank;
    const struct expr *lower[MAX_RANK], *upper[MAX_RANK];
};

/* ---- mapping_declare.c ---- */

/* As scope_find, but in a type definition the components come first. */
struct entity *mapping_find(const struct scope *scope, const char *name);
/* Note in "map" what one attribute of "stmt" says of "item". */
void mapping_record(struct map_directives *map, const struct syn_stmt *stmt, const struct syn *item,
                    const struct syn *attribute);

/* ---- mapping.c ---- */

bool mapping_extent(struct entity *entity, struct map_extent *extent);
/* The entity's directives with their placement worked out, or NULL if it has none. */
struct map_directives *mapping_place(struct entity *entity);
/* The placement that an alignee of "target" is composed with. Return false if there is none. */
bool mapping_of_target(struct entity *target, const struct map_extent *extent,
                       struct mapping *placement);
/* An array without elements that lies at "placement". The caller lists it. */
struct symbol *mapping_new_pattern(struct scope *scope, const char *name,
                                   const struct map_extent *extent,
                                   const struct mapping *placement);
/* An integer of a directive, as it is on entry to the scope. */
const struct expr *mapping_integer(struct scope *scope, const struct syn *syn);
/* Replace first, last and step by those that the SYN_RANGE gives. */
bool mapping_triplet(struct scope *scope, const struct syn *range, const struct expr **triplet);

/* ---- distribute.c, align.c: these fill in the placement ---- */

void distribute_place(struct entity *entity, const struct map_extent *extent);
/* The entity on a template of its own shape, which has BLOCK on its last axis. */
struct mapping distribute_by_default(const struct entity *entity, const struct map_extent *extent);
/* A copy that belongs to one entity. */
struct template *distribute_unshare(struct arena *arena, const struct template *template);
void align_place(struct entity *entity, const struct map_extent *extent);

#endif
