/* The F77_LOCAL library: external subroutines, with gfortran's names and convention.
 *
 * An array's handle is the address of its local part. A DIM or PROC of -1 stands for an absent one.
 */
#include "rt/local/spread.h"

#include <limits.h>

/* The subject of a handle, whose descriptor tells only the rank. */
struct handle {
    struct rt_descriptor7 descriptor;
    struct rt_datum datum;
    const struct rt_spread *spread;
};

static struct rt_subject subject_of(struct handle *handle, void *array)
{
    handle->spread = rt_lent_spread(array);
    if (!handle->spread)
        rt_fatal("an F77_ inquiry takes a distributed argument of an F77_LOCAL procedure");
    handle->descriptor = (struct rt_descriptor7){
        .data = array, .dtype.rank = (signed char)handle->spread->spec.rank};
    return (struct rt_subject){NULL, rt_datum_of_array(&handle->datum, 0, &handle->descriptor)};
}

#define SUBJECT(array) subject_of(&(struct handle){0}, array)
#define NUMBER(address) RT_AN_INTEGER(4, address)
/* The caller has room for as many elements as there are to give. */
#define VECTOR_OF(address, size, type)                                                             \
    RT_AN_ARRAY(4, (&(struct rt_descriptor1){                                                      \
                       address, -1, {size, 0, 1, type, 0}, (int64_t)(size), {{1, 1, INT_MAX}}}))
#define VECTOR(address) VECTOR_OF(address, 4, RT_TYPE_INTEGER)
#define WORDS(address, length) VECTOR_OF(address, length, RT_TYPE_CHARACTER)

static int32_t ask(void *array, int32_t query, int32_t dim, int32_t block, const int32_t *proc)
{
    return rt_intrinsic_local_query(SUBJECT(array).datum, NUMBER(&query), NUMBER(&dim),
                                    NUMBER(&block), proc && *proc >= 0 ? NUMBER(proc) : NULL);
}

/* Set "results" for one axis, or for all. Return how many there are. */
static int ask_axes(int32_t *results, void *array, int32_t query, int32_t dim, const int32_t *proc)
{
    int count = dim > 0 ? 1 : rt_datum_rank(SUBJECT(array).datum);

    for (int k = 0; k < count; k++)
        results[k] = ask(array, query, dim > 0 ? dim : k + 1, 0, proc);
    return count;
}

static void ask_blocks(int32_t *results, void *array, int32_t query, int32_t dim,
                       const int32_t *proc)
{
    for (int32_t block = ask(array, RT_LOCAL_BLKCNT, dim, 0, proc); block > 0; block--)
        results[block - 1] = ask(array, query, dim, block, proc);
}

// NOLINTBEGIN(misc-use-internal-linkage, readability-non-const-parameter): Fortran calls these.
void f77_my_processor_(int32_t *processor);
void f77_global_shape_(int32_t *shape, void *array);
void f77_global_size_(int32_t *size, void *array, const int32_t *dim);
void f77_local_blkcnt_(int32_t *counts, void *array, const int32_t *dim, const int32_t *proc);
void f77_local_lindex_(int32_t *firsts, void *array, const int32_t *dim, const int32_t *proc);
void f77_local_uindex_(int32_t *lasts, void *array, const int32_t *dim, const int32_t *proc);
void f77_abstract_to_physical_(void *array, int32_t *index, int32_t *proc);
void f77_physical_to_abstract_(void *array, int32_t *proc, int32_t *index);
void f77_local_to_global_(void *array, int32_t *l_index, int32_t *g_index);
void f77_global_to_local_(void *array, int32_t *g_index, int32_t *l_index, int32_t *local,
                          int32_t *ncopies, int32_t *procs);
void f77_global_alignment_(void *array, int32_t *lb, int32_t *ub, int32_t *stride,
                           int32_t *axis_map, int32_t *identity_map, int32_t *dynamic,
                           int32_t *ncopies);
void f77_global_distribution_(void *array, char *axis_type, int32_t *axis_info,
                              int32_t *processors_rank, int32_t *processors_shape, size_t length);
void f77_global_template_(void *array, int32_t *template_rank, int32_t *lb, int32_t *ub,
                          char *axis_type, int32_t *axis_info, int32_t *number_aligned,
                          int32_t *dynamic, size_t length);
void f77_subgrid_info_(void *array, int32_t *ierr1, int32_t *ierr2, const int32_t *dim, int32_t *lb,
                       int32_t *ub, int32_t *stride, int32_t *lb_embed, int32_t *ub_embed,
                       int32_t *axis_map);

void f77_my_processor_(int32_t *processor)
{
    *processor = rt_intrinsic_my_processor();
}

void f77_global_shape_(int32_t *shape, void *array)
{
    ask_axes(shape, array, RT_GLOBAL_SIZE, -1, NULL);
}

void f77_global_size_(int32_t *size, void *array, const int32_t *dim)
{
    int32_t extents[RT_MAX_RANK] = {0};

    *size = 1;
    for (int k = ask_axes(extents, array, RT_GLOBAL_SIZE, *dim, NULL); k-- > 0;)
        *size *= extents[k];
}

void f77_local_blkcnt_(int32_t *counts, void *array, const int32_t *dim, const int32_t *proc)
{
    ask_axes(counts, array, RT_LOCAL_BLKCNT, *dim, proc);
}

void f77_local_lindex_(int32_t *firsts, void *array, const int32_t *dim, const int32_t *proc)
{
    ask_blocks(firsts, array, RT_LOCAL_LINDEX, *dim, proc);
}

void f77_local_uindex_(int32_t *lasts, void *array, const int32_t *dim, const int32_t *proc)
{
    ask_blocks(lasts, array, RT_LOCAL_UINDEX, *dim, proc);
}

void f77_abstract_to_physical_(void *array, int32_t *index, int32_t *proc)
{
    rt_abstract_to_physical(SUBJECT(array), VECTOR(index), NUMBER(proc));
}

void f77_physical_to_abstract_(void *array, int32_t *proc, int32_t *index)
{
    rt_physical_to_abstract(SUBJECT(array), NUMBER(proc), VECTOR(index));
}

void f77_local_to_global_(void *array, int32_t *l_index, int32_t *g_index)
{
    rt_local_to_global(SUBJECT(array), VECTOR(l_index), VECTOR(g_index));
}

void f77_global_to_local_(void *array, int32_t *g_index, int32_t *l_index, int32_t *local,
                          int32_t *ncopies, int32_t *procs)
{
    rt_global_to_local(SUBJECT(array), VECTOR(g_index), VECTOR(l_index), NUMBER(local),
                       NUMBER(ncopies), VECTOR(procs));
}

void f77_global_alignment_(void *array, int32_t *lb, int32_t *ub, int32_t *stride,
                           int32_t *axis_map, int32_t *identity_map, int32_t *dynamic,
                           int32_t *ncopies)
{
    rt_hpf_alignment(SUBJECT(array), VECTOR(lb), VECTOR(ub), VECTOR(stride), VECTOR(axis_map),
                     NUMBER(identity_map), NUMBER(dynamic), NUMBER(ncopies));
}

void f77_global_distribution_(void *array, char *axis_type, int32_t *axis_info,
                              int32_t *processors_rank, int32_t *processors_shape, size_t length)
{
    rt_hpf_distribution(SUBJECT(array), WORDS(axis_type, length), VECTOR(axis_info),
                        NUMBER(processors_rank), VECTOR(processors_shape), NULL, NULL, NULL, NULL,
                        NULL);
}

void f77_global_template_(void *array, int32_t *template_rank, int32_t *lb, int32_t *ub,
                          char *axis_type, int32_t *axis_info, int32_t *number_aligned,
                          int32_t *dynamic, size_t length)
{
    rt_hpf_template(SUBJECT(array), NUMBER(template_rank), VECTOR(lb), VECTOR(ub),
                    WORDS(axis_type, length), VECTOR(axis_info), NUMBER(number_aligned),
                    NUMBER(dynamic));
}

/* The part is packed, so it is its own embedding. */
void f77_subgrid_info_(void *array, int32_t *ierr1, int32_t *ierr2, const int32_t *dim, int32_t *lb,
                       int32_t *ub, int32_t *stride, int32_t *lb_embed, int32_t *ub_embed,
                       int32_t *axis_map)
{
    struct handle handle;
    const int rank = rt_datum_rank(subject_of(&handle, array).datum);
    const int first = *dim > 0 ? rt_checked_dim(NUMBER(dim), rank, "F77_SUBGRID_INFO") : 0;

    *ierr1 = *ierr2 = 0;
    for (int k = 0; k < (*dim > 0 ? 1 : rank); k++) {
        int64_t triplet[3];

        *ierr1 |= !rt_holding_triplet(rt_lent_holding(handle.spread), first + k,
                                      handle.spread->lower[first + k], triplet);
        lb[k] = lb_embed[k] = (int32_t)triplet[0];
        ub[k] = ub_embed[k] = (int32_t)triplet[1];
        stride[k] = (int32_t)triplet[2];
        axis_map[k] = first + k + 1;
    }
}
// NOLINTEND(misc-use-internal-linkage, readability-non-const-parameter)
