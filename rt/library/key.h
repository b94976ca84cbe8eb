/* Integers, reals and strings as records (rt/library/record.h) that are in the same order. */
#ifndef RT_LIBRARY_KEY_H
#define RT_LIBRARY_KEY_H

#include "rt/library/slice.h"

/* A record starts with the key. If the order must be stable, it ends with the element's position.
 */
struct rt_keying {
    enum rt_type_code type;
    size_t element_size;
    int key_bytes, words;
    uint64_t position_mask; /* in the last word; 0 if there is no position */
    uint64_t inversion;     /* all ones for a descending order */
};

struct rt_keying rt_keying_of(const struct rt_slice *elements, bool is_stable, bool is_descending);
/* The first of the "n" elements has the position "first". */
void rt_keys_encode(const struct rt_keying *keying, uint64_t *records, const char *elements,
                    int64_t n, int64_t first);
/* For records without positions. */
void rt_keys_decode(const struct rt_keying *keying, char *elements, const uint64_t *records,
                    int64_t n);

#endif
