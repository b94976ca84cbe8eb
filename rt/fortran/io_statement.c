/* The course of an I/O statement: who runs it, how it fails, and how the ranks come to agree. */
#include "rt/base/failure.h"
#include "rt/core.h"
#include "rt/fortran/character.h"
#include "rt/fortran/io_state.h"
#include "rt/fortran/program.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static const struct {
    void (*start)(union gf_block *block);
    void (*finish)(union gf_block *block);
} entry_points[RT_IO_IOLENGTH] = {
    [RT_IO_READ] = {gf_st_read, gf_st_read_done},
    [RT_IO_WRITE] = {gf_st_write, gf_st_write_done},
    [RT_IO_OPEN] = {gf_st_open, NULL},
    [RT_IO_CLOSE] = {gf_st_close, NULL},
    [RT_IO_INQUIRE] = {gf_st_inquire, NULL},
    [RT_IO_REWIND] = {gf_st_rewind, NULL},
    [RT_IO_BACKSPACE] = {gf_st_backspace, NULL},
    [RT_IO_ENDFILE] = {gf_st_endfile, NULL},
    [RT_IO_FLUSH] = {gf_st_flush, NULL},
};

/* Copying it is quicker than the instruction that the C compiler clears as many bytes with. */
char rt_io_blank[offsetof(struct rt_io, block)];
/* The memory of the statement that ended last, for the next. */
static struct rt_io *spare;
/* The transfer that started last, and holds its unit locked. */
static struct rt_io *innermost;

struct rt_io *rt_io_new(enum rt_io_kind kind, const char *source_file, int source_line)
{
    struct rt_io *io = spare ? spare : rt_allocate(sizeof *io);

    spare = NULL;
    memcpy(io, rt_io_blank, sizeof rt_io_blank);
    io->kind = kind;
    io->is_active = kind != RT_IO_IOLENGTH && rt_rank() == 0;
    io->is_shared = kind != RT_IO_IOLENGTH && rt_size() > 1;
    /* libgfortran must always return, since only the runtime can end all the ranks. */
    io->block.common = (struct gf_common){
        .flags = GF_HAS_IOSTAT | GF_HAS_IOMSG,
        .source_file = source_file,
        .source_line = source_line,
        .iomsg = {sizeof io->message, io->message},
        .iostat = &io->status.iostat,
    };
    return io;
}

void rt_io_specify(struct rt_io *io, enum rt_specifier specifier, const struct rt_datum *datum)
{
    struct rt_io_operand *operand = &io->operands[specifier];

    io->given |= UINT64_C(1) << specifier;
    operand->copy = NULL;
    operand->datum = datum;
    rt_io_enter(io, specifier, operand);
    if (specifier == RT_SPEC_UNIT && rt_io_is_internal(io)) {
        io->is_active = true;
        io->is_shared = false;
    }
}

static void finish_transfer(struct rt_io *io)
{
    if (!io->is_started)
        return;
    entry_points[io->kind].finish(&io->block);
    io->is_started = false;
    innermost = io->outer;
}

void rt_io_save_all(void)
{
    while (innermost) {
        innermost->block.common.flags |= GF_ERROR;
        finish_transfer(innermost);
    }
    gf_flush_i4(NULL);
}

static bool has_reported_full_file;

void rt_io_flush_all(void)
{
    errno = 0;
    if (innermost)
        return;
    gf_flush_i4(NULL);
    if (rt_io_met_full_file() && !has_reported_full_file)
        rt_runtime_error(NULL, 0, "%s", strerror(errno));
}

static void report_full_file(struct rt_io *io)
{
    const char *text = strerror(errno);

    has_reported_full_file = true;
    io->block.common.flags |= GF_ERROR;
    io->status.iostat = errno;
    rt_string_assign(io->message, sizeof io->message, text, (int64_t)strlen(text));
}

/* The unit that has output in its buffer, unless several have. */
static int32_t written_unit;
static bool has_written_several;

static void flush_written(void)
{
    if (innermost)
        return;
    gf_flush_i4(has_written_several ? NULL : &written_unit);
    has_written_several = false;
    rt_output.flush = NULL;
}

static void note_written(int32_t unit)
{
    has_written_several |= rt_output.flush && unit != written_unit;
    written_unit = unit;
    rt_output.flush = flush_written;
}

/* Report a failure in gfortran's words, which name the file if the unit is connected to one. */
static _Noreturn void fail(struct rt_io *io)
{
    const struct gf_common *common = &io->block.common;
    int length = (int)rt_len_trim(io->message, sizeof io->message);
    char name[PATH_MAX];
    int32_t is_named = 0;

    finish_transfer(io);
    if (!rt_io_is_internal(io) && common->unit > 0) {
        struct rt_io *inquiry = rt_io_new(RT_IO_INQUIRE, common->source_file, common->source_line);

        rt_io_specify(inquiry, RT_SPEC_UNIT, RT_AN_INTEGER(4, &common->unit));
        rt_io_specify(inquiry, RT_SPEC_OPENED, RT_A_LOGICAL(4, &is_named));
        rt_io_specify(inquiry, RT_SPEC_NAME, RT_A_STRING(sizeof name, name));
        inquiry->is_shared = false;
        rt_string_assign(name, sizeof name, "", 0);
        gf_st_inquire(&inquiry->block);
        rt_io_store_results(inquiry);
        free(inquiry);
    }
    if (!is_named)
        rt_runtime_error(common->source_file, common->source_line, "%.*s", length, io->message);
    rt_fatal("At line %d of file %s (unit = %d, file = '%.*s')\nFortran runtime error: %.*s",
             common->source_line, common->source_file, common->unit,
             (int)rt_len_trim(name, sizeof name), name, length, io->message);
}

void rt_io_check(struct rt_io *io)
{
    static const enum rt_specifier handlers[] = {
        [GF_ERROR] = RT_SPEC_ERR, [GF_END] = RT_SPEC_END, [GF_EOR] = RT_SPEC_EOR};

    if ((io->block.common.flags & GF_OUTCOME_MASK) == GF_OK && rt_io_met_full_file())
        report_full_file(io);
    io->status.outcome = (int32_t)(io->block.common.flags & GF_OUTCOME_MASK);
    if (io->status.outcome != GF_OK && !rt_io_has(io, RT_SPEC_IOSTAT) &&
        !rt_io_has(io, handlers[io->status.outcome]))
        fail(io);
}

void rt_io_start(struct rt_io *io)
{
    io->has_news = true;
    if (!io->is_active)
        return;
    errno = 0;
    if ((io->block.common.flags & GF_OUTCOME_MASK) == GF_OK) {
        entry_points[io->kind].start(&io->block);
        io->is_started = entry_points[io->kind].finish != NULL;
    }
    if (io->is_started) {
        io->outer = innermost;
        innermost = io;
    }
    rt_io_check(io);
}

bool rt_io_settle(struct rt_io *io)
{
    if (io->is_shared) {
        if (io->has_news && rt_io_catches(io))
            rt_batch_add(&io->batch, &io->status, sizeof io->status);
        rt_batch_send(&io->batch);
        io->has_news = false;
    }
    if (io->n_waiting > 0)
        rt_io_store_elements(io);
    return io->status.outcome != GF_OK;
}

static void store_number(const struct rt_io *io, enum rt_specifier specifier, int64_t value)
{
    if (rt_io_has(io, specifier))
        rt_datum_set_integer(io->operands[specifier].datum, value);
}

void rt_io_end(struct rt_io *io)
{
    if (io->is_started) {
        finish_transfer(io);
        rt_io_check(io);
    }
    if (io->is_shared && io->is_active && io->kind == RT_IO_WRITE)
        note_written(io->block.common.unit);
    if (io->results)
        rt_io_store_results(io);
    for (struct rt_io_member *member = io->members; member; member = io->members) {
        rt_batch_add_datum(&io->batch, member->datum);
        io->members = member->next;
        free(member);
    }
    io->has_news = true;
    if (rt_io_settle(io) && rt_io_has(io, RT_SPEC_IOMSG)) {
        const struct rt_datum *iomsg = io->operands[RT_SPEC_IOMSG].datum;

        if (io->is_shared)
            rt_broadcast(io->message, sizeof io->message);
        rt_string_assign(iomsg->address, iomsg->size, io->message, sizeof io->message);
    }
    store_number(io, RT_SPEC_IOSTAT, io->status.iostat);
    store_number(io, RT_SPEC_OUTCOME, io->status.outcome);
    store_number(io, RT_SPEC_IOLENGTH, io->iolength);
    rt_output.n_statements += io->is_shared && !rt_is_partitioned();
    free(spare);
    spare = io;
}
