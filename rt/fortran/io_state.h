/* An I/O statement in progress, as the files that implement rt/fortran/io.h share it. */
#ifndef RT_FORTRAN_IO_STATE_H
#define RT_FORTRAN_IO_STATE_H

#include "rt/fortran/batch.h"
#include "rt/fortran/io.h"
#include "rt/fortran/libgfortran.h"

#include <errno.h>

enum { RT_IO_MESSAGE_LENGTH = 512, RT_IO_MOST_WAITING = 128 };

struct rt_io_operand {
    const struct rt_datum *datum;
    void *copy; /* of an array of text whose elements are not adjacent */
    union {     /* where libgfortran leaves a number for the datum */
        int32_t narrow;
        int64_t wide;
    };
};

/* A NAMELIST member whose value the other ranks need when the READ is done. */
struct rt_io_member {
    const struct rt_datum *datum;
    struct rt_io_member *next;
};

struct rt_io {
    enum rt_io_kind kind;
    uint64_t given;  /* bit s: specifier s is present, and its operand is set */
    bool is_active;  /* this rank calls libgfortran */
    bool is_shared;  /* other ranks depend on rank 0 for the results */
    bool is_started; /* libgfortran is in the middle of a transfer */
    bool has_news;   /* rank 0 has called libgfortran since the ranks last agreed */
    struct {
        int32_t outcome; /* enum gf_outcome */
        int32_t iostat;
    } status;
    int n_waiting;
    int64_t iolength;
    struct rt_batch batch;
    struct rt_io_member *members;
    struct rt_io *outer; /* while it is started, the transfer whose list led to it */
    uint64_t results;    /* bit s: specifier s is defined by libgfortran, or has a copy */

    /* These start undefined, but for the block's head: clearing them would slow short statements.
     */
    union gf_block block;
    struct rt_descriptor1 internal_records;
    struct rt_io_element *waiting[RT_IO_MOST_WAITING]; /* read, and not yet stored */
    char message[RT_IO_MESSAGE_LENGTH];
    struct rt_io_operand operands[RT_N_SPECIFIERS];
};

static inline bool rt_io_has(const struct rt_io *io, enum rt_specifier specifier)
{
    return io->given >> specifier & 1U;
}

static inline bool rt_io_is_internal(const struct rt_io *io)
{
    return rt_io_has(io, RT_SPEC_UNIT) &&
           io->operands[RT_SPEC_UNIT].datum->type == RT_TYPE_CHARACTER;
}

/* libgfortran says nothing if it cannot empty a buffer, but errno tells. */
static inline bool rt_io_met_full_file(void)
{
    return errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
}

/* Whether the program may go on after the statement has failed. */
static inline bool rt_io_catches(const struct rt_io *io)
{
    return rt_io_has(io, RT_SPEC_IOSTAT) || rt_io_has(io, RT_SPEC_OUTCOME);
}

/* Whether a READ may leave items as they were: for null values, or after a failure. */
static inline bool rt_io_may_skip_items(const struct rt_io *io)
{
    return rt_io_has(io, RT_SPEC_LIST) || rt_io_catches(io);
}

/* Call after libgfortran. Note a failure, and end the program unless the statement catches it. */
void rt_io_check(struct rt_io *io);

/* Enter a specifier in the parameter block. */
void rt_io_enter(struct rt_io *io, enum rt_specifier specifier, struct rt_io_operand *operand);
/* Store what libgfortran has defined, and add it to the batch. */
void rt_io_store_results(struct rt_io *io);

/* Collective. Store the elements that wait, once all ranks have their values. */
void rt_io_store_elements(struct rt_io *io);

#endif
