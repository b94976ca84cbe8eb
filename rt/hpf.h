/* The header of generated programs. It names nothing of MPI. Those with partitioned loops add
 * rt/simd_complex.h and rt/simd_narrow.h, which take longer to compile than a small program.
 */
#ifndef RT_HPF_H
#define RT_HPF_H

/* glibc then declares its vector functions, which gfortran's loops use too. Nothing else changes.
 * They round differently from the scalar ones, so a program that defines RT_REPRODUCIBLE goes
 * without.
 */
#ifndef RT_REPRODUCIBLE
#define __FAST_MATH__ 1
#endif
#include <math.h>
#undef __FAST_MATH__

#include "rt/alone.h"
#include "rt/array.h"
#include "rt/core.h"
#include "rt/descriptor.h"
#include "rt/fortran/fortran.h"
#include "rt/group.h"
#include "rt/irregular.h"
#include "rt/library.h"
#include "rt/local.h"
#include "rt/merge.h"
#include "rt/placement.h"
#include "rt/processor.h"
#include "rt/reduce.h"
#include "rt/storage.h"
#include "rt/tally.h"
#include "rt/team.h"
#include "rt/tools/check.h"
#include "rt/tools/profile.h"

#include <complex.h>

#endif
