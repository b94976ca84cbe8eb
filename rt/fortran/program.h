/* The start and the ends of a Fortran program. */
#ifndef RT_FORTRAN_PROGRAM_H
#define RT_FORTRAN_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

/* The byte order of unformatted files, in libgfortran's numbering. */
enum rt_convert { RT_CONVERT_NATIVE, RT_CONVERT_SWAP, RT_CONVERT_BIG, RT_CONVERT_LITTLE };

/* The first and the last call of "main". They include rt_start and rt_finish. */
void rt_program_start(int argc, char **argv, enum rt_convert convert);
void rt_program_end(void);

/* STOP and ERROR STOP. "text" is NULL if there is no code. */
_Noreturn void rt_stop_text(bool is_error, const char *text, int64_t length);
_Noreturn void rt_stop_number(bool is_error, int64_t number);

/* Report an error as gfortran's programs do, and end all ranks with status 2. "file" may be NULL.
 */
_Noreturn void rt_runtime_error(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
