/* Fields, and the uses that units make of them. */
#ifndef CP_UNIT_H
#define CP_UNIT_H

#include "cp/region.h"

bool distance_is_zero(const struct distance *distance);
bool distance_equal(const struct distance *a, const struct distance *b);
/* a + sign * b */
struct distance distance_add(const struct distance *a, int sign, const struct distance *b);
/* The axes on which it is not zero, as a bit set. */
unsigned distance_axes(const struct distance *distance);
/* Whether the kernel has been there before it comes to the point. */
bool distance_lies_behind(const struct distance *distance, const struct kernel *kernel);
/* Turn "direction" so that a dependence of "distance" points along it. Return false, with
 * "direction" spoiled, if it already points the other way on some axis.
 */
bool direction_admit(struct distance *direction, const struct distance *distance);

bool alignments_equal(const struct alignment *a, const struct alignment *b, int rank);

/* A field of "kind" for the mapped "array". */
struct field *field_of_array(struct plan *plan, enum field_kind kind, struct symbol *array);
/* A field of "kind" with one scalar at each point. */
struct field *field_of_scalars(struct plan *plan, enum field_kind kind, const char *name,
                               struct type type, int grid_rank);
/* The field that "expr" is an element of, or NULL. */
struct field *field_of(const struct plan *plan, const struct expr *expr);
/* What the field stands for: fields with the same key overlap. */
const void *field_key(const struct field *field);
/* The element at "distance". "model" supplies the subscripts of an array's other axes. */
const struct expr *field_ref(struct plan *plan, const struct field *field, int grid_rank,
                             const struct distance *distance, const struct expr *const *model);
/* What the element "ref" of "field" reads. */
struct use field_use(struct field *field, int grid_rank, const struct expr *ref);

/* Visit a GArray of struct use. */
#define FOR_EACH_USE(item, uses)                                                                   \
    for (const struct use *item = (const struct use *)(uses)->data,                                \
                          *item##_end = (uses)->len ? item + (uses)->len : item;                   \
         item < item##_end; item++)

GArray *uses_new(struct arena *arena);
/* Add "use" to a summary, in which those at one distance from one array share an entry. */
void uses_summarise(GArray *summary, const struct use *use);
/* Whether both touch the same component of the same thing, and at least one writes it. */
bool uses_conflict(const struct use *a, const struct use *b);

/* Give the unit a statement, and find its uses. */
void unit_set_stmt(struct plan *plan, struct unit *unit, struct stmt *stmt);

#endif
