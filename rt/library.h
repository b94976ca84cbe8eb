/* Operations on whole arrays that are not loops over independent elements.
 *
 * Any operand may be distributed or replicated. A call is collective if one is distributed. Results
 * overlap no other operand, unless a function says otherwise. An absent argument is NULL.
 */
#ifndef RT_LIBRARY_H
#define RT_LIBRARY_H

#include "rt/fortran/section.h"
#include "rt/product.h"

struct rt_actual {
    const struct rt_datum *datum;     /* if it is replicated */
    const struct rt_section *section; /* if it is distributed */
    unsigned scalar_axes;             /* of the section: those that have no triplet */
};

#define RT_IN_MEMORY(...) (&(struct rt_actual){__VA_ARGS__, NULL, 0})
#define RT_IN_TILES(scalar_axes, ...) (&(struct rt_actual){NULL, __VA_ARGS__, scalar_axes})

/* XXX_PREFIX, or with "is_suffix" XXX_SUFFIX. "operation" is XXX in lower case, and "identity" what
 * stands first in an exclusive scan. "result" may be "array" itself.
 */
void rt_library_scan(const struct rt_actual *result, const struct rt_actual *array,
                     const struct rt_actual *segment, const struct rt_datum *dim,
                     const struct rt_datum *operation, const struct rt_datum *is_suffix,
                     const struct rt_datum *is_exclusive, const struct rt_datum *identity);

/* SORT_UP and SORT_DOWN, or with the array's lower bounds GRADE_UP and GRADE_DOWN. */
void rt_library_sort(const struct rt_actual *result, const struct rt_actual *array,
                     const struct rt_actual *lower_bounds, const struct rt_datum *dim,
                     const struct rt_datum *is_down);

/* These three leave alone the elements of "result" for which they have no value. */
void rt_library_pack(const struct rt_actual *result, const struct rt_actual *array,
                     const struct rt_actual *mask);
void rt_library_unpack(const struct rt_actual *result, const struct rt_actual *vector,
                       const struct rt_actual *mask);
void rt_library_reshape(const struct rt_actual *result, const struct rt_actual *source,
                        const struct rt_actual *pad, const struct rt_actual *order);

/* The BLAS's xGEMM. */
typedef void rt_blas_gemm(const char *, const char *, const int32_t *, const int32_t *,
                          const int32_t *, const void *, const void *, const int32_t *,
                          const void *, const int32_t *, const void *, void *, const int32_t *,
                          size_t, size_t);

struct rt_blas {
    rt_blas_gemm *gemm[2][2]; /* real and complex; of kind 4 and 8 */
};

/* MATMUL of matrices of one such type. Without "blas" the runtime multiplies local blocks itself.
 */
void rt_matmul(const struct rt_actual *result, const struct rt_actual *left,
               const struct rt_actual *right, const struct rt_blas *blas);

#ifdef RT_EXTERNAL_BLAS
extern rt_blas_gemm rt_sgemm __asm__("sgemm_"), rt_dgemm __asm__("dgemm_"),
    rt_cgemm __asm__("cgemm_"), rt_zgemm __asm__("zgemm_");
#define RT_BLAS (&(struct rt_blas){{{rt_sgemm, rt_dgemm}, {rt_cgemm, rt_zgemm}}})
#else
#define RT_BLAS NULL
#endif

#define rt_library_matmul(...) rt_matmul(__VA_ARGS__, RT_BLAS)

/* Add column(i) * row(j) to the elements of a section of a distributed matrix of reals, where
 * "least" <= i - j <= "most" holds for the matrix's subscripts. The update is only noted. Until the
 * whole matrix is settled, no element may be used but those of a row or column that was settled
 * after the last update.
 */
void rt_library_update(const struct rt_actual *matrix, const struct rt_actual *column,
                       const struct rt_actual *row, const struct rt_datum *least,
                       const struct rt_datum *most);
/* Apply the noted updates to one row or column, which need not exist, or to the whole matrix. */
void rt_library_settle(const struct rt_actual *part);

/* RANDOM_NUMBER. Each rank jumps ahead in gfortran's sequence to the elements that it holds. */
void rt_library_random(const struct rt_actual *harvest);

#endif
