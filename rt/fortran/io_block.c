/* Moves the specifiers of an I/O statement into libgfortran's parameter block, and results out. */
#include "rt/fortran/io_state.h"

#include <stdlib.h>

enum field_form { ABSENT, TEXT, REVERSED_TEXT, NUMBER, NARROW_RESULT, WIDE_RESULT };

struct field {
    enum field_form form;
    int bit; /* of the flags */
    size_t offset;
};

// clang-format off
#define FIELD(member, bit)                                                                         \
    {_Generic(((union gf_block *)0)->member,                                                       \
              struct gf_text: TEXT, struct gf_reversed_text: REVERSED_TEXT, int64_t: NUMBER,       \
              int32_t *: NARROW_RESULT, int64_t *: WIDE_RESULT),                                   \
     bit, offsetof(union gf_block, member)}
// clang-format on

static const struct field transfer_fields[RT_N_SPECIFIERS] = {
    [RT_SPEC_REC] = FIELD(transfer.rec, 9),       [RT_SPEC_SIZE] = FIELD(transfer.size, 10),
    [RT_SPEC_FMT] = FIELD(transfer.format, 12),   [RT_SPEC_ADVANCE] = FIELD(transfer.advance, 13),
    [RT_SPEC_NML] = FIELD(transfer.namelist, 15), [RT_SPEC_POS] = FIELD(transfer.pos, 17),
    [RT_SPEC_BLANK] = FIELD(transfer.blank, 19),  [RT_SPEC_DECIMAL] = FIELD(transfer.decimal, 20),
    [RT_SPEC_DELIM] = FIELD(transfer.delim, 21),  [RT_SPEC_PAD] = FIELD(transfer.pad, 22),
    [RT_SPEC_ROUND] = FIELD(transfer.round, 23),  [RT_SPEC_SIGN] = FIELD(transfer.sign, 24),
};

static const struct field open_fields[RT_N_SPECIFIERS] = {
    [RT_SPEC_RECL] = FIELD(open.recl, 7),
    [RT_SPEC_FILE] = FIELD(open.file, 8),
    [RT_SPEC_STATUS] = FIELD(open.status, 9),
    [RT_SPEC_ACCESS] = FIELD(open.access, 10),
    [RT_SPEC_FORM] = FIELD(open.form, 11),
    [RT_SPEC_BLANK] = FIELD(open.blank, 12),
    [RT_SPEC_POSITION] = FIELD(open.position, 13),
    [RT_SPEC_ACTION] = FIELD(open.action, 14),
    [RT_SPEC_DELIM] = FIELD(open.delim, 15),
    [RT_SPEC_PAD] = FIELD(open.pad, 16),
    [RT_SPEC_CONVERT] = FIELD(open.convert, 17),
    [RT_SPEC_DECIMAL] = FIELD(open.decimal, 18),
    [RT_SPEC_ENCODING] = FIELD(open.encoding, 19),
    [RT_SPEC_ROUND] = FIELD(open.round, 20),
    [RT_SPEC_SIGN] = FIELD(open.sign, 21),
    [RT_SPEC_ASYNCHRONOUS] = FIELD(open.asynchronous, 22),
    [RT_SPEC_NEWUNIT] = FIELD(open.newunit, 23),
};

static const struct field close_fields[RT_N_SPECIFIERS] = {
    [RT_SPEC_STATUS] = FIELD(close.status, 7),
};

static const struct field inquire_fields[RT_N_SPECIFIERS] = {
    [RT_SPEC_EXIST] = FIELD(inquire.exist, 7),
    [RT_SPEC_OPENED] = FIELD(inquire.opened, 8),
    [RT_SPEC_NUMBER] = FIELD(inquire.number, 9),
    [RT_SPEC_NAMED] = FIELD(inquire.named, 10),
    [RT_SPEC_NEXTREC] = FIELD(inquire.nextrec, 11),
    [RT_SPEC_RECL] = FIELD(inquire.recl, 12),
    [RT_SPEC_POS] = FIELD(inquire.pos, 13),
    [RT_SPEC_FILE] = FIELD(inquire.file, 14),
    [RT_SPEC_ACCESS] = FIELD(inquire.access, 15),
    [RT_SPEC_FORM] = FIELD(inquire.form, 16),
    [RT_SPEC_BLANK] = FIELD(inquire.blank, 17),
    [RT_SPEC_POSITION] = FIELD(inquire.position, 18),
    [RT_SPEC_ACTION] = FIELD(inquire.action, 19),
    [RT_SPEC_DELIM] = FIELD(inquire.delim, 20),
    [RT_SPEC_PAD] = FIELD(inquire.pad, 21),
    [RT_SPEC_NAME] = FIELD(inquire.name, 22),
    [RT_SPEC_SEQUENTIAL] = FIELD(inquire.sequential, 23),
    [RT_SPEC_DIRECT] = FIELD(inquire.direct, 24),
    [RT_SPEC_FORMATTED] = FIELD(inquire.formatted, 25),
    [RT_SPEC_UNFORMATTED] = FIELD(inquire.unformatted, 26),
    [RT_SPEC_READ] = FIELD(inquire.read, 27),
    [RT_SPEC_WRITE] = FIELD(inquire.write, 28),
    [RT_SPEC_READWRITE] = FIELD(inquire.readwrite, 29),
    [RT_SPEC_CONVERT] = FIELD(inquire.convert, 30),
    [RT_SPEC_ASYNCHRONOUS] = FIELD(inquire.asynchronous, 32),
    [RT_SPEC_DECIMAL] = FIELD(inquire.decimal, 33),
    [RT_SPEC_ENCODING] = FIELD(inquire.encoding, 34),
    [RT_SPEC_ROUND] = FIELD(inquire.round, 35),
    [RT_SPEC_SIGN] = FIELD(inquire.sign, 36),
    [RT_SPEC_PENDING] = FIELD(inquire.pending, 37),
    [RT_SPEC_SIZE] = FIELD(inquire.size, 38),
    [RT_SPEC_STREAM] = FIELD(inquire.stream, 40),
};

/* A specifier that has no field, such as ASYNCHRONOUS in a transfer, changes nothing. */
static const struct field *field_of(const struct rt_io *io, enum rt_specifier specifier)
{
    static const struct field absent = {.form = ABSENT};
    static const struct field *const tables[RT_IO_IOLENGTH + 1] = {[RT_IO_READ] = transfer_fields,
                                                                   [RT_IO_WRITE] = transfer_fields,
                                                                   [RT_IO_OPEN] = open_fields,
                                                                   [RT_IO_CLOSE] = close_fields,
                                                                   [RT_IO_INQUIRE] =
                                                                       inquire_fields};

    return tables[io->kind] ? &tables[io->kind][specifier] : &absent;
}

static struct gf_text pack_text(struct rt_io_operand *operand)
{
    const struct rt_datum *datum = operand->datum;

    if (!datum->descriptor)
        return (struct gf_text){datum->address, (size_t)datum->size};
    return (struct gf_text){rt_pack(datum->descriptor, &operand->copy),
                            (size_t)(rt_datum_count(datum) * datum->size)};
}

static void fill_field(union gf_block *block, const struct field *field,
                       struct rt_io_operand *operand)
{
    void *member = (char *)block + field->offset;
    struct gf_text text;

    switch (field->form) {
    case ABSENT:
        return;
    case TEXT:
        *(struct gf_text *)member = pack_text(operand);
        break;
    case REVERSED_TEXT:
        text = pack_text(operand);
        *(struct gf_reversed_text *)member = (struct gf_reversed_text){text.length, text.address};
        break;
    case NUMBER:
        *(int64_t *)member = rt_datum_integer(operand->datum);
        break;
    case NARROW_RESULT:
        operand->narrow = (int32_t)rt_datum_integer(operand->datum);
        *(int32_t **)member = &operand->narrow;
        break;
    case WIDE_RESULT:
        operand->wide = rt_datum_integer(operand->datum);
        *(int64_t **)member = &operand->wide;
        break;
    }
    if (field->bit > GF_MORE_FLAGS_BIT) {
        if (!(block->common.flags >> GF_MORE_FLAGS_BIT))
            block->inquire.more_flags = 0;
        block->common.flags |= 1U << GF_MORE_FLAGS_BIT;
        block->inquire.more_flags |= 1U << (field->bit - GF_MORE_FLAGS_BIT - 1);
    } else {
        block->common.flags |= 1U << field->bit;
    }
}

static void fill_internal_unit(struct rt_io *io, struct rt_io_operand *unit)
{
    struct gf_transfer *transfer = &io->block.transfer;

    transfer->common.unit = GF_INTERNAL_UNIT;
    transfer->common.flags |= GF_HAS_INTERNAL_UNIT;
    transfer->internal_unit = (struct gf_text){pack_text(unit).address, (size_t)unit->datum->size};
    transfer->internal_records = NULL;
    if (unit->datum->descriptor) {
        io->internal_records = gf_vector_of(transfer->internal_unit.address, RT_TYPE_CHARACTER,
                                            unit->datum->size, rt_datum_count(unit->datum));
        transfer->internal_records = &io->internal_records;
    }
}

static void fill_external_unit(struct rt_io *io, int64_t unit)
{
    bool fits = unit >= -INT32_MAX && unit <= INT32_MAX;

    io->block.common.unit = fits ? (int32_t)unit : GF_INVALID_UNIT;
    if (!fits && io->kind != RT_IO_INQUIRE)
        gf_generate_error(&io->block, GF_ERROR_BAD_UNIT,
                          unit < 0 ? "Unit number in I/O statement too small"
                                   : "Unit number in I/O statement too large");
}

static bool is_result(const struct rt_io *io, enum rt_specifier specifier, enum field_form form)
{
    if (form == TEXT || form == REVERSED_TEXT)
        return io->kind == RT_IO_INQUIRE && specifier != RT_SPEC_FILE;
    return form == NARROW_RESULT || form == WIDE_RESULT;
}

void rt_io_enter(struct rt_io *io, enum rt_specifier specifier, struct rt_io_operand *operand)
{
    const struct field *field = field_of(io, specifier);
    struct gf_common *common = &io->block.common;

    if (specifier == RT_SPEC_UNIT && operand->datum->type == RT_TYPE_CHARACTER)
        fill_internal_unit(io, operand);
    else if (specifier == RT_SPEC_UNIT)
        fill_external_unit(io, rt_datum_integer(operand->datum));
    else if (specifier == RT_SPEC_LIST)
        common->flags |= GF_LIST_DIRECTED;
    else
        fill_field(&io->block, field, operand);
    if (specifier == RT_SPEC_NML && io->kind == RT_IO_READ)
        common->flags |= GF_NAMELIST_READ;
    if (operand->copy || is_result(io, specifier, field->form))
        io->results |= UINT64_C(1) << specifier;
}

void rt_io_store_results(struct rt_io *io)
{
    for (uint64_t left = io->results; left; left &= left - 1) {
        enum rt_specifier specifier = (enum rt_specifier)__builtin_ctzll(left);
        struct rt_io_operand *operand = &io->operands[specifier];
        enum field_form form = field_of(io, specifier)->form;

        if (operand->copy) {
            if (specifier == RT_SPEC_UNIT && io->kind == RT_IO_WRITE)
                rt_unpack(operand->datum->descriptor, operand->copy);
            free(operand->copy);
            continue;
        }
        if (form == NARROW_RESULT)
            rt_datum_set_integer(operand->datum, operand->narrow);
        if (form == WIDE_RESULT)
            rt_datum_set_integer(operand->datum, operand->wide);
        if (io->is_shared)
            rt_batch_add_datum(&io->batch, operand->datum);
    }
}
