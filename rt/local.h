/* Calls of EXTRINSIC procedures, and the inquiries about mappings.
 *
 *     rt_local_lend(&descriptor, &part, RT_TYPE_REAL, RT_FOR_LOCAL);
 *     rt_local_begin(false);
 *     local(&descriptor);
 *     rt_local_end(false);
 *     rt_local_reclaim(is_written);
 *
 * In between each rank counts as the only one, so that it does its own I/O and foreign calls.
 */
#ifndef RT_LOCAL_H
#define RT_LOCAL_H

#include "rt/alone.h"
#include "rt/fortran/datum.h"
#include "rt/placement.h"

enum rt_lending {
    RT_FOR_LOCAL = 0,  /* each rank gets what its processor holds by the directives */
    RT_FOR_SERIAL = 1, /* rank 0 gets all */
    RT_CONTIGUOUS = 2  /* may be added to either */
};

/* Collective. "descriptor" is a pointer's. It gets the tile itself where that will do. */
void rt_local_lend(void *descriptor, const struct rt_part *part, enum rt_type_code type,
                   unsigned lending);
/* End the latest loan. */
void rt_local_reclaim(bool is_written);

/* Collective. With "is_serial", only rank 0 is to make the call: return whether this rank does. */
bool rt_local_begin(bool is_serial);
void rt_local_end(bool is_serial);
/* After a serial call: give all ranks rank 0's value. */
void rt_intrinsic_share(const struct rt_datum *variable);

/* What an inquiry is about: a distributed array, or else a replicated one, which may be the local
 * part of a distributed one.
 */
struct rt_subject {
    const struct rt_part *part;
    const struct rt_datum *datum;
};

enum rt_query {
    RT_GLOBAL_LBOUND,
    RT_GLOBAL_UBOUND,
    RT_GLOBAL_SIZE,
    RT_LOCAL_BLKCNT,
    RT_LOCAL_LINDEX,
    RT_LOCAL_UINDEX
};

/* The other arguments are those of HPF's library, and NULL if they are absent. */
#define RT_ARG const struct rt_datum *
void rt_hpf_alignment(struct rt_subject alignee, RT_ARG lb, RT_ARG ub, RT_ARG stride,
                      RT_ARG axis_map, RT_ARG identity_map, RT_ARG dynamic, RT_ARG ncopies);
void rt_hpf_template(struct rt_subject alignee, RT_ARG template_rank, RT_ARG lb, RT_ARG ub,
                     RT_ARG axis_type, RT_ARG axis_info, RT_ARG number_aligned, RT_ARG dynamic);
void rt_hpf_distribution(struct rt_subject distributee, RT_ARG axis_type, RT_ARG axis_info,
                         RT_ARG processors_rank, RT_ARG processors_shape, RT_ARG plb, RT_ARG pub,
                         RT_ARG pstride, RT_ARG low_shadow, RT_ARG high_shadow);
void rt_hpf_map_array(struct rt_subject array, RT_ARG template_dim, RT_ARG map_array);
void rt_hpf_number_mapped(struct rt_subject array, RT_ARG processors_dim, RT_ARG number_mapped);
void rt_hpf_subgrid_info(struct rt_subject array, RT_ARG ierr, RT_ARG dim, RT_ARG lb, RT_ARG ub,
                         RT_ARG stride, RT_ARG lb_embed, RT_ARG ub_embed, RT_ARG axis_map);

void rt_abstract_to_physical(struct rt_subject array, RT_ARG index, RT_ARG proc);
void rt_physical_to_abstract(struct rt_subject array, RT_ARG proc, RT_ARG index);
void rt_local_to_global(struct rt_subject array, RT_ARG l_index, RT_ARG g_index);
void rt_global_to_local(struct rt_subject array, RT_ARG g_index, RT_ARG l_index, RT_ARG local,
                        RT_ARG ncopies, RT_ARG procs);
/* One number of a function of HPF_LOCAL_LIBRARY. "block" counts from 1. */
int32_t rt_intrinsic_local_query(RT_ARG array, RT_ARG query, RT_ARG dim, RT_ARG block, RT_ARG proc);

#endif
