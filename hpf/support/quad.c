/* Rounding real constants, and turning them into text and back. */
#include "hpf/support/quad.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_DIGITS = 6, MOST_DIGITS = 36 };

QUAD_FUNCTION(quad, strto, const char *text, char **end);
QUAD_FUNCTION(int, strfrom, char *text, size_t size, const char *format, quad value);

quad quad_round(quad value, int kind)
{
    if (kind == 4)
        return (float)value;
    if (kind == 8)
        return (double)value;
    return kind == 10 ? (long double)value : value;
}

quad quad_read(const char *text, int kind)
{
    if (kind == 4)
        return strtof(text, NULL);
    if (kind == 8)
        return strtod(text, NULL);
    return kind == 10 ? strtold(text, NULL) : quad_strto(text, NULL);
}

char *quad_text(quad value, int kind)
{
    char format[8];
    char text[64];

    for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        quad_strfrom(text, sizeof text, format, value);
        if (quad_read(text, kind) == quad_round(value, kind))
            break;
    }
    return g_strdup_printf("%s%s", text, strpbrk(text, ".en") ? "" : ".0");
}
