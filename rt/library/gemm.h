/* The product of dense matrices on one rank. */
#ifndef RT_LIBRARY_GEMM_H
#define RT_LIBRARY_GEMM_H

#include <stdbool.h>
#include <stdint.h>

/* Columns are contiguous, and "leading" elements apart. */
struct rt_matrix {
    char *data;
    int64_t leading;
};

/* c(m, n) += a(m, k) * b(k, n), for real or complex numbers of kind 4 or 8. */
struct rt_gemm {
    struct rt_matrix a, b, c;
    int64_t m, n, k;
    int kind;
    bool is_complex;
};

void rt_gemm_run(const struct rt_gemm *product);

#endif
