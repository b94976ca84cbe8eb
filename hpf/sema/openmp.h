/* What -fopenmp makes of OpenMP's directives. */
#ifndef HPF_SEMA_OPENMP_H
#define HPF_SEMA_OPENMP_H

#include "hpf/sema/scope.h"

/* What any source of the program has. */
struct openmp {
    bool has_thread_state; /* THREADPRIVATE variables, threads' numbers or locks */
    bool takes_turns;      /* CRITICAL, ATOMIC or ORDERED */
};

/* For a source that has been read, before any body is translated. */
void openmp_note_source(struct sema *sema, const struct front_source *source);
/* Make "loop", the finished translation of "stmt", INDEPENDENT if a PARALLEL DO says as much. */
void openmp_apply(struct scope *scope, const struct syn_stmt *stmt, struct stmt *loop);

#endif
