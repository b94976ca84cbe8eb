/* All that generated code needs of Fortran's runtime. */
#ifndef RT_FORTRAN_FORTRAN_H
#define RT_FORTRAN_FORTRAN_H

#include "rt/fortran/character.h"
#include "rt/fortran/io.h"
#include "rt/fortran/numeric.h"
#include "rt/fortran/program.h"
#include "rt/fortran/subroutines.h"

#endif
