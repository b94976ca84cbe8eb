/* Cutting the points of a rank into a SHARE for each thread. */
#ifndef RT_GROUP_SHARE_H
#define RT_GROUP_SHARE_H

#include "rt/base/jobs.h"
#include "rt/group.h"

/* Cut "box" down to one of "n_parts" shares, which meet only across "axes". On the lane axis each
 * holds whole vectors from "lane_start". Return false if the share is empty.
 */
bool rt_share_of(const struct rt_group *group, unsigned axes, int64_t lane_start, int part,
                 int n_parts, struct rt_box *box);
/* Whether cuts across "axes" give each of "n_parts" threads about as much as any other. */
bool rt_shares_are_even(const struct rt_group *group, unsigned axes, const struct rt_box *box,
                        int n_parts);

/* A job whose items are shares of pieces of one kernel. Unless there is one piece, the kernel has
 * no direction. It lasts until the next call.
 */
struct rt_job rt_job_of_pieces(const struct rt_group *group, const struct rt_piece *pieces,
                               size_t n_pieces);

#endif
