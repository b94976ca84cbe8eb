/* The table of I/O specifiers. */
#include "hpf/ir/io.h"

enum {
    READ = 1 << IO_READ,
    TRANSFER = READ | 1 << IO_WRITE,
    OPEN = 1 << IO_OPEN,
    CLOSE = 1 << IO_CLOSE,
    INQUIRE = 1 << IO_INQUIRE,
    ANY = (1 << (IO_FLUSH + 1)) - 1
};

static const struct io_specifier_info specifiers[N_IO_SPECIFIERS] = {
    [IOSPEC_UNIT] = {"unit", TYPE_NONE, ANY, 0},
    [IOSPEC_FMT] = {"fmt", TYPE_NONE, TRANSFER, 0},
    [IOSPEC_LIST] = {"list", TYPE_LOGICAL, 0, 0},
    [IOSPEC_NML] = {"nml", TYPE_NONE, TRANSFER, 0},
    [IOSPEC_ERR] = {"err", TYPE_NONE, ANY, 0},
    [IOSPEC_END] = {"end", TYPE_NONE, READ, 0},
    [IOSPEC_EOR] = {"eor", TYPE_NONE, READ, 0},
    [IOSPEC_OUTCOME] = {"outcome", TYPE_INTEGER, 0, 0},
    [IOSPEC_IOSTAT] = {"iostat", TYPE_INTEGER, 0, ANY},
    [IOSPEC_IOMSG] = {"iomsg", TYPE_CHARACTER, 0, ANY},
    [IOSPEC_ACCESS] = {"access", TYPE_CHARACTER, OPEN, INQUIRE},
    [IOSPEC_ACTION] = {"action", TYPE_CHARACTER, OPEN, INQUIRE},
    [IOSPEC_ADVANCE] = {"advance", TYPE_CHARACTER, TRANSFER, 0},
    [IOSPEC_ASYNCHRONOUS] = {"asynchronous", TYPE_CHARACTER, OPEN | TRANSFER, INQUIRE},
    [IOSPEC_BLANK] = {"blank", TYPE_CHARACTER, OPEN | READ, INQUIRE},
    [IOSPEC_CONVERT] = {"convert", TYPE_CHARACTER, OPEN, INQUIRE},
    [IOSPEC_DECIMAL] = {"decimal", TYPE_CHARACTER, OPEN | TRANSFER, INQUIRE},
    [IOSPEC_DELIM] = {"delim", TYPE_CHARACTER, OPEN | TRANSFER, INQUIRE},
    [IOSPEC_DIRECT] = {"direct", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_ENCODING] = {"encoding", TYPE_CHARACTER, OPEN, INQUIRE},
    [IOSPEC_EXIST] = {"exist", TYPE_LOGICAL, 0, INQUIRE},
    [IOSPEC_FILE] = {"file", TYPE_CHARACTER, OPEN | INQUIRE, 0},
    [IOSPEC_FORM] = {"form", TYPE_CHARACTER, OPEN, INQUIRE},
    [IOSPEC_FORMATTED] = {"formatted", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_IOLENGTH] = {"iolength", TYPE_INTEGER, 0, INQUIRE},
    [IOSPEC_NAME] = {"name", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_NAMED] = {"named", TYPE_LOGICAL, 0, INQUIRE},
    [IOSPEC_NEWUNIT] = {"newunit", TYPE_INTEGER, 0, OPEN},
    [IOSPEC_NEXTREC] = {"nextrec", TYPE_INTEGER, 0, INQUIRE},
    [IOSPEC_NUMBER] = {"number", TYPE_INTEGER, 0, INQUIRE},
    [IOSPEC_OPENED] = {"opened", TYPE_LOGICAL, 0, INQUIRE},
    [IOSPEC_PAD] = {"pad", TYPE_CHARACTER, OPEN | READ, INQUIRE},
    [IOSPEC_PENDING] = {"pending", TYPE_LOGICAL, 0, INQUIRE},
    [IOSPEC_POS] = {"pos", TYPE_INTEGER, TRANSFER, INQUIRE},
    [IOSPEC_POSITION] = {"position", TYPE_CHARACTER, OPEN, INQUIRE},
    [IOSPEC_READ] = {"read", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_READWRITE] = {"readwrite", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_REC] = {"rec", TYPE_INTEGER, TRANSFER, 0},
    [IOSPEC_RECL] = {"recl", TYPE_INTEGER, OPEN, INQUIRE},
    [IOSPEC_ROUND] = {"round", TYPE_CHARACTER, OPEN | TRANSFER, INQUIRE},
    [IOSPEC_SEQUENTIAL] = {"sequential", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_SIGN] = {"sign", TYPE_CHARACTER, OPEN | TRANSFER, INQUIRE},
    [IOSPEC_SIZE] = {"size", TYPE_INTEGER, 0, READ | INQUIRE},
    [IOSPEC_STATUS] = {"status", TYPE_CHARACTER, OPEN | CLOSE, 0},
    [IOSPEC_STREAM] = {"stream", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_UNFORMATTED] = {"unformatted", TYPE_CHARACTER, 0, INQUIRE},
    [IOSPEC_WRITE] = {"write", TYPE_CHARACTER, 0, INQUIRE},
};

const struct io_specifier_info *io_specifier_info(enum io_specifier specifier)
{
    return &specifiers[specifier];
}

bool io_defines(const struct stmt *stmt, enum io_specifier specifier)
{
    const struct expr *value = stmt->exprs[specifier];

    if (!value)
        return false;
    if (specifier == IOSPEC_UNIT)
        return stmt->io == IO_WRITE && value->type.base == TYPE_CHARACTER;
    return specifier == IOSPEC_OUTCOME || (specifiers[specifier].outputs & 1U << stmt->io);
}
