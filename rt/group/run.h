/* What a chain of groups shares with the running of one. */
#ifndef RT_GROUP_RUN_H
#define RT_GROUP_RUN_H

#include "rt/base/place.h"
#include "rt/group.h"

/* What a kernel sees of an operand that lies at "place" in "memory". */
struct rt_view rt_view_of(const struct rt_operand *operand, char *memory,
                          const struct rt_place *place);

/* Around each piece that runs outside its group's plan. */
void rt_piece_enter(const struct rt_group *group);
void rt_piece_leave(void);

#endif
