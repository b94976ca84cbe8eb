/* A number becomes a key once its sign bit is flipped, or all its bits if it is a negative real.
 * In a stable order the two zeros of a real get one key.
 */
#include "rt/library/key.h"

#include <limits.h>
#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t), WORD_BITS = WORD_BYTES * CHAR_BIT };
static const uint64_t sign_bit = UINT64_C(1) << (WORD_BITS - 1);

struct rt_keying rt_keying_of(const struct rt_slice *elements, bool is_stable, bool is_descending)
{
    const bool is_string = elements->type == RT_TYPE_CHARACTER;
    const int key_bytes = is_string ? (int)elements->cutout.shape.element_size : elements->kind;
    const bool is_long = rt_slice_size(elements) > UINT32_MAX;
    const int position_bytes = !is_stable ? 0 : is_long ? WORD_BYTES : WORD_BYTES / 2;

    return (struct rt_keying){
        .type = elements->type,
        .element_size = elements->cutout.shape.element_size,
        .key_bytes = key_bytes,
        .words = (int)rt_larger(rt_divide_up(key_bytes + position_bytes, WORD_BYTES), 1),
        .position_mask = !is_stable ? 0
                         : is_long  ? UINT64_MAX
                                    : UINT32_MAX,
        .inversion = is_descending ? UINT64_MAX : 0};
}

/* How many bytes of word "w" belong to the key, from its top down. */
static inline int bytes_in_word(int key_bytes, int w)
{
    return (int)rt_smaller(key_bytes - w * WORD_BYTES, WORD_BYTES);
}

static inline uint64_t top_bytes(int n)
{
    return UINT64_MAX << (WORD_BITS - n * CHAR_BIT);
}

/* Where those bytes lie in an element: a string starts with its most significant byte, and a number
 * ends with it.
 */
static inline int offset_of_word(int key_bytes, bool is_string, int w)
{
    return is_string ? w * WORD_BYTES : key_bytes - w * WORD_BYTES - bytes_in_word(key_bytes, w);
}

static inline uint64_t load_word(const char *element, int key_bytes, bool is_string, int w)
{
    const int n = bytes_in_word(key_bytes, w);
    uint64_t word = 0;

    memcpy(&word, element + offset_of_word(key_bytes, is_string, w), (size_t)n);
    return is_string ? __builtin_bswap64(word) : word << (WORD_BITS - n * CHAR_BIT);
}

/* "key_bytes" and "is_string" repeat the keying's, so that callers can make them constants. */
static inline void encode(struct rt_keying k, uint64_t *record, const char *element, int64_t n,
                          int64_t first, int key_bytes, bool is_string)
{
    const int key_words = (int)rt_divide_up(key_bytes, WORD_BYTES);
    const bool is_real = k.type == RT_TYPE_REAL;

    for (int64_t i = 0; i < n; i++, record += k.words, element += k.element_size) {
        uint64_t top = is_string ? 0 : load_word(element, key_bytes, false, 0);

        if (is_real && k.position_mask && top == sign_bit)
            top = 0;

        const uint64_t flips = k.inversion ^ (is_real ? (uint64_t)((int64_t)top >> 63) : 0);

        record[k.words - 1] = 0;
        for (int w = 0; w < key_words; w++)
            record[w] = (load_word(element, key_bytes, is_string, w) ^ flips) &
                        top_bytes(bytes_in_word(key_bytes, w));
        if (!is_string)
            record[0] = (record[0] & ~sign_bit) | (~(top ^ k.inversion) & sign_bit);
        record[k.words - 1] |= (uint64_t)(first + i) & k.position_mask;
    }
}

static inline void decode(struct rt_keying k, char *element, const uint64_t *record, int64_t n,
                          int key_bytes, bool is_string)
{
    for (int64_t i = 0; i < n; i++, record += k.words, element += k.element_size) {
        const uint64_t sign = ~(record[0] ^ k.inversion) & sign_bit;
        const uint64_t flips =
            k.inversion ^ (k.type == RT_TYPE_REAL ? (uint64_t)((int64_t)sign >> 63) : 0);

        for (int w = 0; w * WORD_BYTES < key_bytes; w++) {
            const int n_bytes = bytes_in_word(key_bytes, w);
            uint64_t word = record[w] ^ flips;

            if (w == 0 && !is_string)
                word = (word & ~sign_bit) | sign;
            word = is_string ? __builtin_bswap64(word) : word >> (WORD_BITS - n_bytes * CHAR_BIT);
            memcpy(element + offset_of_word(key_bytes, is_string, w), &word, (size_t)n_bytes);
        }
    }
}

void rt_keys_encode(const struct rt_keying *keying, uint64_t *records, const char *elements,
                    int64_t n, int64_t first)
{
    const bool is_string = keying->type == RT_TYPE_CHARACTER;

    if (!is_string && keying->key_bytes == sizeof(float))
        encode(*keying, records, elements, n, first, sizeof(float), false);
    else if (!is_string && keying->key_bytes == sizeof(double))
        encode(*keying, records, elements, n, first, sizeof(double), false);
    else
        encode(*keying, records, elements, n, first, keying->key_bytes, is_string);
}

void rt_keys_decode(const struct rt_keying *keying, char *elements, const uint64_t *records,
                    int64_t n)
{
    const bool is_string = keying->type == RT_TYPE_CHARACTER;

    if (!is_string && keying->key_bytes == sizeof(float))
        decode(*keying, elements, records, n, sizeof(float), false);
    else if (!is_string && keying->key_bytes == sizeof(double))
        decode(*keying, elements, records, n, sizeof(double), false);
    else
        decode(*keying, elements, records, n, keying->key_bytes, is_string);
}
