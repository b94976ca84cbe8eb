/* The specifiers of I/O statements: the positions in the "exprs" of a STMT_IO.
 *
 * UNIT is an integer, or a character variable for an internal file; "*" has become 5 or 6.
 * FMT is a character scalar or array, or an array of another type that holds Hollerith text. A
 * FORMAT statement has become a string constant. A transfer with none of FMT, LIST and NML is
 * unformatted. With NML, each STMT_IO_ITEM has two expressions: a variable, and its name as a
 * string. INQUIRE with IOLENGTH has items too.
 */
#ifndef HPF_IR_IO_H
#define HPF_IR_IO_H

#include "hpf/ir/ir.h"

enum io_specifier {
    IOSPEC_UNIT,
    IOSPEC_FMT,
    IOSPEC_LIST,    /* .true. for list-directed transfer */
    IOSPEC_NML,     /* the group's name as a string */
    IOSPEC_ERR,     /* .true. if the program catches this condition... */
    IOSPEC_END,     /* ...or this... */
    IOSPEC_EOR,     /* ...or this; the jump is a statement that follows */
    IOSPEC_OUTCOME, /* with any of these three, a variable that receives an enum io_outcome */
    IOSPEC_IOSTAT,
    IOSPEC_IOMSG,
    IOSPEC_ACCESS,
    IOSPEC_ACTION,
    IOSPEC_ADVANCE,
    IOSPEC_ASYNCHRONOUS,
    IOSPEC_BLANK,
    IOSPEC_CONVERT,
    IOSPEC_DECIMAL,
    IOSPEC_DELIM,
    IOSPEC_DIRECT,
    IOSPEC_ENCODING,
    IOSPEC_EXIST,
    IOSPEC_FILE,
    IOSPEC_FORM,
    IOSPEC_FORMATTED,
    IOSPEC_IOLENGTH,
    IOSPEC_NAME,
    IOSPEC_NAMED,
    IOSPEC_NEWUNIT,
    IOSPEC_NEXTREC,
    IOSPEC_NUMBER,
    IOSPEC_OPENED,
    IOSPEC_PAD,
    IOSPEC_PENDING,
    IOSPEC_POS,
    IOSPEC_POSITION,
    IOSPEC_READ,
    IOSPEC_READWRITE,
    IOSPEC_REC,
    IOSPEC_RECL,
    IOSPEC_ROUND,
    IOSPEC_SEQUENTIAL,
    IOSPEC_SIGN,
    IOSPEC_SIZE,
    IOSPEC_STATUS,
    IOSPEC_STREAM,
    IOSPEC_UNFORMATTED,
    IOSPEC_WRITE,
    N_IO_SPECIFIERS
};

/* The values are libgfortran's. */
enum io_outcome { IO_OUTCOME_OK, IO_OUTCOME_ERROR, IO_OUTCOME_END, IO_OUTCOME_EOR };

struct io_specifier_info {
    const char *name;
    enum base_type type; /* of any kind; TYPE_NONE if it varies */
    unsigned inputs;     /* bit k: a statement of enum io_kind k reads it */
    unsigned outputs;    /* bit k: such a statement defines it */
};

const struct io_specifier_info *io_specifier_info(enum io_specifier specifier);
/* Whether the STMT_IO defines this one of its expressions. An internal WRITE defines its unit. */
bool io_defines(const struct stmt *stmt, enum io_specifier specifier);

#endif
