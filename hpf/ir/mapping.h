/* Questions about mappings, and visits to the expressions in them. */
#ifndef HPF_IR_MAPPING_H
#define HPF_IR_MAPPING_H

#include "hpf/ir/ir.h"

/* The format of an array axis when the array is made. */
enum dist_format mapping_format(const struct mapping *mapping, int axis);
/* Whether the axis is distributed, or may come to be. */
bool mapping_distributes(const struct mapping *mapping, int axis);
/* Whether that is so for any axis. */
bool mapping_is_spread(const struct mapping *mapping, int rank);
/* Whether any axis runs along the template. */
bool mapping_is_aligned(const struct mapping *mapping, int rank);
/* The array axis that runs along a template axis, or -1. */
int mapping_axis_along(const struct mapping *mapping, int rank, int template_axis);
/* Whether the array is the model of its own template. */
bool mapping_is_model(const struct symbol *array);

/* "array" on a template of its own shape, which lies as "model" does. "axes" are guessed to be the
 * distributed ones.
 */
struct mapping mapping_like_model(struct arena *arena, struct symbol *array,
                                  const struct expr *model, unsigned axes);
/* "array" as its own model. It is made with the formats of "other", as far as those are constant.
 */
struct mapping mapping_with_formats(struct arena *arena, struct symbol *array,
                                    const struct mapping *other);

/* These visit the address of each expression that is there. */
typedef void slot_visitor(const struct expr **slot, void *user);
void template_visit(struct template *template, slot_visitor *visit, void *user);
/* The alignment alone, without the template. */
void mapping_visit(struct mapping *mapping, int rank, slot_visitor *visit, void *user);
/* Whether it depends on variables that exist only while some procedure runs. */
bool mapping_uses_locals(struct mapping *mapping, int rank);

#endif
