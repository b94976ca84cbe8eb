/* Transfers the items of READ and WRITE: scalars, replicated arrays, NAMELIST members, and
 * sections of distributed arrays, which pass through a buffer one slab at a time.
 */
#include "rt/core.h"
#include "rt/fortran/io_state.h"

#include <stdlib.h>
#include <string.h>

static size_t character_length(const struct rt_datum *datum)
{
    return datum->type == RT_TYPE_CHARACTER ? (size_t)datum->size : 0;
}

static void transfer_run(const struct rt_datum *datum, void *first, int64_t count, void *user)
{
    static void (*const transfer_number[])(union gf_block *, void *,
                                           int) = {[RT_TYPE_INTEGER] = gf_transfer_integer,
                                                   [RT_TYPE_LOGICAL] = gf_transfer_logical,
                                                   [RT_TYPE_REAL] = gf_transfer_real,
                                                   [RT_TYPE_COMPLEX] = gf_transfer_complex};
    struct rt_io *io = user;

    if (count != 1) {
        struct rt_descriptor1 run = gf_vector_of(first, datum->type, datum->size, count);

        gf_transfer_array(&io->block, &run, datum->kind, character_length(datum));
    } else if (datum->type == RT_TYPE_CHARACTER) {
        gf_transfer_character(&io->block, first, character_length(datum));
    } else {
        transfer_number[datum->type](&io->block, first, datum->kind);
    }
    if (io->block.common.flags & GF_OUTCOME_MASK || rt_io_met_full_file())
        rt_io_check(io);
}

void rt_io_item(struct rt_io *io, const struct rt_datum *datum)
{
    if (io->kind == RT_IO_IOLENGTH)
        io->iolength += rt_datum_count(datum) * datum->size;
    else if (io->is_started && !datum->descriptor)
        transfer_run(datum, datum->address, 1, io);
    else if (io->is_started)
        rt_datum_for_each_run(datum, transfer_run, io);
    io->has_news = true;
    if (io->is_shared && io->kind == RT_IO_READ)
        rt_batch_add_datum(&io->batch, datum);
}

void rt_io_member(struct rt_io *io, const char *name, const struct rt_datum *datum)
{
    struct rt_dtype element = {.element_size = (size_t)datum->size,
                               .rank = (signed char)rt_datum_rank(datum),
                               .type = (signed char)datum->type};

    if (io->is_active) {
        gf_st_set_nml_var(&io->block, datum->address, name, datum->kind, character_length(datum),
                          element);
        for (int a = 0; a < element.rank; a++) {
            const struct rt_dim *axis = rt_datum_axis(datum, a);

            gf_st_set_nml_var_dim(&io->block, a, axis->stride, axis->lower, axis->upper);
        }
    }
    if (io->is_shared && io->kind == RT_IO_READ && !strchr(name, '%')) {
        struct rt_io_member *member = rt_allocate(sizeof *member);

        *member = (struct rt_io_member){.datum = datum, .next = io->members};
        io->members = member;
    }
}

static void transfer_slab(const struct rt_slab *slab, void *user)
{
    struct rt_io *io = user;
    bool is_everywhere = rt_io_is_internal(io);

    if (io->kind == RT_IO_WRITE || rt_io_may_skip_items(io))
        (is_everywhere ? rt_array_gather : rt_array_gather_root)(slab->array, &slab->box,
                                                                 slab->step, slab->buffer);
    if (io->is_started)
        transfer_run(slab->element, slab->buffer, slab->count, io);
    if (io->kind == RT_IO_READ)
        (is_everywhere ? rt_array_scatter : rt_array_scatter_root)(slab->array, &slab->box,
                                                                   slab->step, slab->buffer);
}

void rt_io_section(struct rt_io *io, const struct rt_section *section)
{
    if (io->n_waiting > 0)
        rt_io_settle(io);
    if (io->kind == RT_IO_IOLENGTH)
        io->iolength += rt_section_count(section) * section->element->size;
    else
        rt_section_for_each_slab(section, transfer_slab, io);
    io->has_news = true;
}
