/* Fortran's character operations. A string is an address and a length; positions count from 1. */
#ifndef RT_FORTRAN_CHARACTER_H
#define RT_FORTRAN_CHARACTER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Truncate or pad with blanks. The strings may overlap. */
static inline void rt_string_assign(char *to, int64_t to_length, const char *from, int64_t length)
{
    if (to_length <= 0)
        return;
    int64_t copied = length < 0 ? 0 : length < to_length ? length : to_length;

    memmove(to, from, (size_t)copied);
    memset(to + copied, ' ', (size_t)(to_length - copied));
}

int rt_string_compare_fully(const char *left, int64_t left_length, const char *right,
                            int64_t right_length);

/* Negative, zero or positive, with the shorter string padded with blanks. Most strings differ in
 * their first characters, which are not worth a call.
 */
static inline int rt_string_compare(const char *left, int64_t left_length, const char *right,
                                    int64_t right_length)
{
    for (int i = 0; i < 4 && i < left_length && i < right_length; i++)
        if (left[i] != right[i])
            return (unsigned char)left[i] - (unsigned char)right[i];
    return rt_string_compare_fully(left, left_length, right, right_length);
}

/* These fill "result", which overlaps no operand, and return it. */
char *rt_adjustl(char *result, const char *string, int64_t length);
char *rt_adjustr(char *result, const char *string, int64_t length);
char *rt_repeat(char *result, const char *string, int64_t length, int64_t copies);

/* The length of REPEAT's result. A negative count is a fatal error. */
int64_t rt_repeat_length(int64_t length, int64_t copies);

/* TRIM is the same address with this length. */
int64_t rt_len_trim(const char *string, int64_t length);
int64_t rt_index(const char *string, int64_t length, const char *part, int64_t part_length,
                 bool back);
int64_t rt_scan(const char *string, int64_t length, const char *set, int64_t set_length, bool back);
int64_t rt_verify(const char *string, int64_t length, const char *set, int64_t set_length,
                  bool back);

#endif
