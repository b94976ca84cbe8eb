/* Stands in for libgfortran, and checks that rt/fortran/libgfortran.h finds each field of a
 * parameter block where the code that gfortran made of statements.f90 has put it.
 */
#include "rt/fortran/libgfortran.h"

#include <stdio.h>
#include <string.h>

enum { TEXT_LENGTH = 16, N_BLOCKS = 5 };

static int n_blocks, n_failures;

void statements(void);

static void check(bool holds, const char *what)
{
    if (!holds) {
        printf("misplaced: %s\n", what);
        n_failures++;
    }
}

static void check_text(const char *address, size_t length, const char *name)
{
    size_t used = strlen(name);

    check(length == TEXT_LENGTH && memcmp(address, name, used) == 0 && address[used] == ' ', name);
}

#define CHECK(condition) check(condition, #condition)
#define CHECK_TEXT(block, field) check_text((block)->field.address, (block)->field.length, #field)

/* The fields that OPEN and INQUIRE both have. */
#define CHECK_CONNECTION(block)                                                                    \
    (CHECK_TEXT(block, access), CHECK_TEXT(block, action), CHECK_TEXT(block, asynchronous),        \
     CHECK_TEXT(block, blank), CHECK_TEXT(block, convert), CHECK_TEXT(block, decimal),             \
     CHECK_TEXT(block, delim), CHECK_TEXT(block, encoding), CHECK_TEXT(block, file),               \
     CHECK_TEXT(block, form), CHECK_TEXT(block, pad), CHECK_TEXT(block, position),                 \
     CHECK_TEXT(block, round), CHECK_TEXT(block, sign))

void gf_st_open(union gf_block *block)
{
    const struct gf_open *open = &block->open;

    CHECK_CONNECTION(open);
    CHECK_TEXT(open, status);
    CHECK(open->recl == 5 && *open->newunit == 1);
    n_blocks++;
}

void gf_st_close(union gf_block *block)
{
    const struct gf_common *common = &block->common;

    CHECK_TEXT(&block->close, status);
    CHECK_TEXT(common, iomsg);
    CHECK(common->unit == 11 && *common->iostat == 0 && common->source_line > 0);
    CHECK(strstr(common->source_file, "statements.f90") != NULL);
    CHECK(common->flags & GF_HAS_IOSTAT && common->flags & GF_HAS_IOMSG);
    n_blocks++;
}

void gf_st_inquire(union gf_block *block)
{
    const struct gf_inquire *inquire = &block->inquire;

    CHECK_CONNECTION(inquire);
    CHECK_TEXT(inquire, direct);
    CHECK_TEXT(inquire, formatted);
    CHECK_TEXT(inquire, name);
    CHECK_TEXT(inquire, read);
    CHECK_TEXT(inquire, readwrite);
    CHECK_TEXT(inquire, sequential);
    CHECK_TEXT(inquire, stream);
    CHECK_TEXT(inquire, unformatted);
    CHECK(*inquire->exist && !*inquire->opened && *inquire->named && *inquire->number == 2);
    CHECK(*inquire->nextrec == 4 && *inquire->recl == 5 && *inquire->pos == 6);
    CHECK(*inquire->size == 7);
    CHECK(inquire->common.flags >> GF_MORE_FLAGS_BIT && inquire->more_flags == 0x15f);
    n_blocks++;
}

void gf_st_read(union gf_block *block)
{
    const struct gf_transfer *transfer = &block->transfer;

    CHECK_TEXT(transfer, format);
    CHECK_TEXT(transfer, advance);
    CHECK_TEXT(transfer, blank);
    CHECK_TEXT(transfer, decimal);
    CHECK_TEXT(transfer, pad);
    CHECK_TEXT(transfer, round);
    CHECK(transfer->pos == 6 && *transfer->size == 7);
    n_blocks++;
}

void gf_st_write(union gf_block *block)
{
    const struct gf_transfer *transfer = &block->transfer;
    struct rt_descriptor1 records =
        gf_vector_of(transfer->internal_unit.address, RT_TYPE_CHARACTER, TEXT_LENGTH, 3);

    CHECK_TEXT(transfer, internal_unit);
    CHECK_TEXT(transfer, delim);
    CHECK_TEXT(transfer, sign);
    CHECK(transfer->common.unit == GF_INTERNAL_UNIT);
    CHECK(transfer->common.flags & GF_HAS_INTERNAL_UNIT);
    CHECK(transfer->common.flags & GF_LIST_DIRECTED);
    CHECK(memcmp(transfer->internal_records, &records, sizeof records) == 0);
    n_blocks++;
}

void gf_st_read_done(union gf_block *block)
{
    CHECK(block->common.unit == 12);
}

void gf_st_write_done(union gf_block *block)
{
    CHECK((block->common.flags & GF_OUTCOME_MASK) == GF_OK);
}

int main(void)
{
    statements();
    CHECK(n_blocks == N_BLOCKS);
    return n_failures != 0;
}
