/* Character comparison, concatenation and intrinsic functions. */
#include "rt/fortran/character.h"

#include "rt/fortran/program.h"

#include <inttypes.h>

/* How "string" compares with as many blanks. */
static int compare_with_blanks(const char *string, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        if (string[i] != ' ')
            return (unsigned char)string[i] < ' ' ? -1 : 1;
    return 0;
}

int rt_string_compare_fully(const char *left, int64_t left_length, const char *right,
                            int64_t right_length)
{
    int64_t common = left_length < right_length ? left_length : right_length;
    int order = common > 0 ? memcmp(left, right, (size_t)common) : 0;

    if (order != 0)
        return order;
    if (left_length > common)
        return compare_with_blanks(left + common, left_length - common);
    return -compare_with_blanks(right + common, right_length - common);
}

char *rt_adjustl(char *result, const char *string, int64_t length)
{
    int64_t blanks = 0;

    while (blanks < length && string[blanks] == ' ')
        blanks++;
    rt_string_assign(result, length, string + blanks, length - blanks);
    return result;
}

char *rt_adjustr(char *result, const char *string, int64_t length)
{
    int64_t kept = rt_len_trim(string, length);

    rt_string_assign(result + length - kept, kept, string, kept);
    rt_string_assign(result, length - kept, "", 0);
    return result;
}

char *rt_repeat(char *result, const char *string, int64_t length, int64_t copies)
{
    for (int64_t i = 0; length > 0 && i < copies; i++)
        memcpy(result + i * length, string, (size_t)length);
    return result;
}

int64_t rt_repeat_length(int64_t length, int64_t copies)
{
    int64_t total = 0;

    if (copies < 0)
        rt_runtime_error(
            NULL, 0, "Argument NCOPIES of REPEAT intrinsic is negative (its value is %" PRId64 ")",
            copies);
    if (__builtin_mul_overflow(length, copies, &total))
        rt_runtime_error(NULL, 0, "Argument NCOPIES of REPEAT intrinsic is too large");
    return total;
}

int64_t rt_len_trim(const char *string, int64_t length)
{
    static const char blanks[] = "        ";
    const int64_t word = sizeof blanks - 1;

    while (length >= word && memcmp(string + length - word, blanks, (size_t)word) == 0)
        length -= word;
    while (length > 0 && string[length - 1] == ' ')
        length--;
    return length;
}

int64_t rt_index(const char *string, int64_t length, const char *part, int64_t part_length,
                 bool back)
{
    if (!back) {
        const char *found = memmem(string, (size_t)length, part, (size_t)part_length);

        return found ? found - string + 1 : 0;
    }
    for (int64_t i = length - part_length; i >= 0; i--)
        if (memcmp(string + i, part, (size_t)part_length) == 0)
            return i + 1;
    return 0;
}

/* The position of the first or last character whose presence in "set" is "is_member". */
static int64_t find_by_membership(const char *string, int64_t length, const char *set,
                                  int64_t set_length, bool back, bool is_member)
{
    for (int64_t n = 0; n < length; n++) {
        int64_t i = back ? length - 1 - n : n;

        if ((memchr(set, string[i], (size_t)set_length) != NULL) == is_member)
            return i + 1;
    }
    return 0;
}

int64_t rt_scan(const char *string, int64_t length, const char *set, int64_t set_length, bool back)
{
    return find_by_membership(string, length, set, set_length, back, true);
}

int64_t rt_verify(const char *string, int64_t length, const char *set, int64_t set_length,
                  bool back)
{
    return find_by_membership(string, length, set, set_length, back, false);
}
