/* Fortran's I/O statements. One statement is this sequence of calls, made by all ranks:
 *
 *     struct rt_io *io = rt_io_new(RT_IO_READ, "heat.f90", 12);
 *     rt_io_specify(io, RT_IO_UNIT, RT_AN_INTEGER(4, &unit));
 *     rt_io_start(io);
 *     rt_io_item(io, RT_A_REAL(8, &x));
 *     rt_io_end(io);
 *
 * Only rank 0 touches external files, and what it defines reaches the others by rt_io_end. Every
 * rank runs a statement on an internal file for itself. An error that the statement does not catch
 * ends the program. Specifiers, members and the variables of input items must last to the end.
 */
#ifndef RT_FORTRAN_IO_H
#define RT_FORTRAN_IO_H

#include "rt/fortran/section.h"

enum rt_io_kind {
    RT_IO_READ,
    RT_IO_WRITE,
    RT_IO_OPEN,
    RT_IO_CLOSE,
    RT_IO_INQUIRE,
    RT_IO_REWIND,
    RT_IO_BACKSPACE,
    RT_IO_ENDFILE,
    RT_IO_FLUSH,
    RT_IO_IOLENGTH
};

/* LIST, ERR, END and EOR take no datum. OUTCOME receives 0, or 1, 2 or 3 for those three. */
enum rt_specifier {
    RT_SPEC_UNIT,
    RT_SPEC_LIST,
    RT_SPEC_ERR,
    RT_SPEC_END,
    RT_SPEC_EOR,
    RT_SPEC_OUTCOME,
    RT_SPEC_IOSTAT,
    RT_SPEC_IOMSG,
    RT_SPEC_IOLENGTH,
    /* The rest are fields of libgfortran's parameter blocks. */
    RT_SPEC_ACCESS,
    RT_SPEC_ACTION,
    RT_SPEC_ADVANCE,
    RT_SPEC_ASYNCHRONOUS,
    RT_SPEC_BLANK,
    RT_SPEC_CONVERT,
    RT_SPEC_DECIMAL,
    RT_SPEC_DELIM,
    RT_SPEC_DIRECT,
    RT_SPEC_ENCODING,
    RT_SPEC_EXIST,
    RT_SPEC_FILE,
    RT_SPEC_FMT,
    RT_SPEC_FORM,
    RT_SPEC_FORMATTED,
    RT_SPEC_NAME,
    RT_SPEC_NAMED,
    RT_SPEC_NEWUNIT,
    RT_SPEC_NEXTREC,
    RT_SPEC_NML,
    RT_SPEC_NUMBER,
    RT_SPEC_OPENED,
    RT_SPEC_PAD,
    RT_SPEC_PENDING,
    RT_SPEC_POS,
    RT_SPEC_POSITION,
    RT_SPEC_READ,
    RT_SPEC_READWRITE,
    RT_SPEC_REC,
    RT_SPEC_RECL,
    RT_SPEC_ROUND,
    RT_SPEC_SEQUENTIAL,
    RT_SPEC_SIGN,
    RT_SPEC_SIZE,
    RT_SPEC_STATUS,
    RT_SPEC_STREAM,
    RT_SPEC_UNFORMATTED,
    RT_SPEC_WRITE,
    RT_N_SPECIFIERS
};

struct rt_io;

struct rt_io *rt_io_new(enum rt_io_kind kind, const char *source_file, int source_line);
void rt_io_specify(struct rt_io *io, enum rt_specifier specifier, const struct rt_datum *datum);
/* Add a member to the NAMELIST group, before the start. The components of a structure follow it as
 * members named "structure%component", with the address that they have in its first element.
 */
void rt_io_member(struct rt_io *io, const char *name, const struct rt_datum *datum);
void rt_io_start(struct rt_io *io);

void rt_io_item(struct rt_io *io, const struct rt_datum *datum);
void rt_io_section(struct rt_io *io, const struct rt_section *section);
/* An input item that is one element: a section of which only the first indices count. */
void rt_io_element(struct rt_io *io, const struct rt_section *place);

/* Give all ranks the items read so far, and return whether the statement has failed. */
bool rt_io_settle(struct rt_io *io);

/* Define the statement's results, and release "io". */
void rt_io_end(struct rt_io *io);

/* Abandon the statements in progress, and write out the buffers of all files. */
void rt_io_save_all(void);
/* At a normal end. A file that is full ends the program, unless it has been told of one. */
void rt_io_flush_all(void);

#endif
