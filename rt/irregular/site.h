/* The schedules that one loop keeps. All ranks keep the same ones, and agree on when they hold. */
#ifndef RT_IRREGULAR_SITE_H
#define RT_IRREGULAR_SITE_H

#include "rt/irregular/ghosts.h"

struct rt_key {
    char *bytes;
    size_t size;
};

struct rt_schedule {
    struct rt_key geometry; /* the iterations, and how the arrays lie */
    struct rt_key scalars;  /* the inputs that are not arrays */
    bool recurs;            /* these two have been seen more than once */
    struct rt_key inputs;   /* what the inspectors last saw */
    int n_changes;          /* the number of runs, up to this one, that each had new inputs */
    bool is_stale;          /* the marks are not those of "inputs" */
    int n_arrays;
    struct rt_kept {
        struct rt_ghosts ghosts;
        bool is_whole; /* every element is marked */
    } * arrays;        /* one per indirect array */
};

/* Collective. The schedule for this run of the loop, which may be new or stale. */
struct rt_schedule *rt_schedule_for(const struct rt_irregular *loop, const struct rt_group *group);

#endif
