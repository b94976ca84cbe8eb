/* Random distributed arrays, each beside a plain copy that every rank holds whole. */
#ifndef TESTS_RT_MODEL_H
#define TESTS_RT_MODEL_H

#include "rt/base/box.h"
#include "rt/core.h"
#include "rt/group.h"

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : rt_fatal("%s:%d: seed %d, rank %d of %d: %s", __FILE__, __LINE__, model_seed(), \
                            rt_rank(), rt_size(), #condition))

/* All ranks draw the same numbers. */
void model_reseed(int seed);
int model_seed(void);
int draw(int64_t lo, int64_t hi);
bool one_in(int n);
void draw_permutation(int n, int *permutation);

enum { MODEL_MAP_SIZE = 256 };

struct model {
    struct rt_array_spec spec;
    struct rt_array *array;
    struct rt_view plain;
    char *memory;
    size_t bytes;
};

/* Give each of the "n" first axes a random format and an alignment that fits "bounds". "maps" has
 * room for each axis.
 */
void draw_mapping(int n, const struct rt_box *bounds, struct rt_axis_mapping *axes,
                  int32_t (*maps)[MODEL_MAP_SIZE]);

/* Fill the array with random values. Elements take 4 or 8 bytes. */
struct model model_new(const struct rt_array_spec *spec);
void model_free(struct model *model);
/* Check that the distributed array equals the plain one. */
void model_compare(const struct model *model);

/* Return the bytes of a box in Fortran order, and set the strides and the base's offset. */
size_t view_lay_out(struct rt_view *view, int rank, const struct rt_box *box, size_t element_size,
                    int64_t *offset);
char *view_at(const struct rt_view *view, int rank, const int64_t *index, size_t element_size);
bool box_holds(int rank, const struct rt_box *box, const int64_t *index);

#endif
