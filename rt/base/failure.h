/* What an orderly failure needs of the rest of the runtime. rt/core.h has the ways to fail. */
#ifndef RT_BASE_FAILURE_H
#define RT_BASE_FAILURE_H

#include <stdint.h>

struct rt_output {
    int64_t n_statements;  /* the I/O statements that this rank has passed in step with all */
    void (*flush)(void);   /* set while rank 0 has output in its buffers */
    void (*abandon)(void); /* ends the transfers under way, and flushes all */
};

extern struct rt_output rt_output;

/* Before rank 0 turns to long work, in which another rank's death would take its buffers along. */
static inline void rt_failure_save_output(void)
{
    if (rt_output.flush)
        rt_output.flush();
}

/* For a rank that has nothing to do: on rank 0, end the program if another has failed. */
void rt_failure_poll(void);

#endif
