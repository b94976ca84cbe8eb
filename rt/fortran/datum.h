/* A Fortran scalar or replicated array of intrinsic type, described at run time: the form in which
 * I/O statements and intrinsic subroutines take their operands, whatever their kind.
 */
#ifndef RT_FORTRAN_DATUM_H
#define RT_FORTRAN_DATUM_H

#include "rt/descriptor.h"

struct rt_datum {
    enum rt_type_code type;
    int kind;
    int64_t size;           /* of an element, in bytes */
    void *address;          /* of the first element; NULL for an absent dummy argument */
    const void *descriptor; /* of an array */
};

/* These give a pointer to a datum that lasts as long as the enclosing block. */
#define RT_DATUM(type, kind, size, address)                                                        \
    (&(struct rt_datum){type, kind, size, (void *)(address), NULL})
#define RT_AN_INTEGER(kind, address) RT_DATUM(RT_TYPE_INTEGER, kind, kind, address)
#define RT_A_LOGICAL(kind, address) RT_DATUM(RT_TYPE_LOGICAL, kind, kind, address)
#define RT_A_REAL(kind, address) RT_DATUM(RT_TYPE_REAL, kind, RT_REAL_SIZE(kind), address)
#define RT_A_COMPLEX(kind, address) RT_DATUM(RT_TYPE_COMPLEX, kind, 2 * RT_REAL_SIZE(kind), address)
#define RT_A_STRING(length, address) RT_DATUM(RT_TYPE_CHARACTER, 1, length, address)
#define RT_A_STRUCTURE(size, address) RT_DATUM(RT_TYPE_DERIVED, 0, size, address)
#define RT_AN_ARRAY(kind, descriptor) rt_datum_of_array(&(struct rt_datum){0}, kind, descriptor)

#define RT_REAL_SIZE(kind) ((int64_t)((kind) == 10 ? sizeof(long double) : (kind)))

/* Fill in and return "datum". */
struct rt_datum *rt_datum_of_array(struct rt_datum *datum, int kind, const void *descriptor);

/* An argument that is not passed at all is NULL. */
static inline bool rt_datum_is_present(const struct rt_datum *datum)
{
    return datum && datum->address;
}

int rt_datum_rank(const struct rt_datum *datum);
const struct rt_dim *rt_datum_axis(const struct rt_datum *array, int axis);
int64_t rt_datum_count(const struct rt_datum *datum);

/* The value of an integer or logical scalar. */
int64_t rt_datum_integer(const struct rt_datum *datum);
/* The same for an argument that libgfortran takes in four bytes, or "fallback" if it is absent. */
int32_t rt_datum_integer_or(const struct rt_datum *datum, int32_t fallback);
#define RT_NARROWED(datum, fallback) (&(int32_t){rt_datum_integer_or(datum, fallback)})
/* The address and length of a string, or NULL and 0 if it is absent. */
char *rt_datum_text(const struct rt_datum *datum);
size_t rt_datum_length(const struct rt_datum *datum);
/* Assign to a numeric or logical scalar, with conversion. An absent one is left alone. */
void rt_datum_set_integer(const struct rt_datum *datum, int64_t value);
void rt_datum_set_real(const struct rt_datum *datum, double value);
/* Element "position", from 0, of an array of rank 1... */
struct rt_datum rt_datum_element(const struct rt_datum *array, int64_t position);
/* ...and an assignment to as many of its first elements as there are of both. It may be absent. */
void rt_datum_set_integers(const struct rt_datum *array, const int64_t *values, int64_t n_values);

/* Visit the elements in Fortran order, as runs of "count" that are adjacent in memory. */
typedef void rt_run_visitor(const struct rt_datum *datum, void *first, int64_t count, void *user);
void rt_datum_for_each_run(const struct rt_datum *datum, rt_run_visitor *visit, void *user);

#endif
