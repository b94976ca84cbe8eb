/* Literal constants in, IR constants out. */
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"

#include <math.h>
#include <stdlib.h>

/* One value of any numeric type, or one part of a complex. */
union bits {
    char bytes[sizeof(quad)];
    uint64_t word;
    float real4;
    double real8;
    long double real10;
    quad real16;
};

static bool literal_type(struct scope *scope, const struct syn *syn, struct type *type)
{
    return syn->left ? types_set_kind(scope, syn->left, type)
                     : types_check_kind(scope, syn->span, *type);
}

static const struct expr *integer_literal(struct scope *scope, const struct syn *syn)
{
    struct type type = types_default(scope, TYPE_INTEGER);
    guint64 value = 0;

    if (!literal_type(scope, syn, &type))
        return NULL;
    if (!g_ascii_string_to_unsigned(syn->text, 10, 0, G_MAXINT64 >> (64 - 8 * type.kind), &value,
                                    NULL))
        return scope_error(scope, syn->span, "this integer is too big for kind %d", type.kind);
    return expr_integer(scope->arena, type, (int64_t)value);
}

static const struct expr *real_literal(struct scope *scope, const struct syn *syn)
{
    g_autofree char *text = g_strdup(syn->text);
    char *letter = strpbrk(text, "dq");
    struct type type = letter ? types_double(scope, TYPE_REAL) : types_default(scope, TYPE_REAL);

    if (letter && syn->left)
        return scope_error(scope, syn->span, "a constant with a D exponent cannot have a kind");
    if (letter && *letter == 'q')
        type.kind = 16;
    if (letter)
        *letter = 'e';
    if (!literal_type(scope, syn, &type))
        return NULL;
    quad value = quad_read(text, type.kind);
    if (isinf(value))
        return scope_error(scope, syn->span, "this real is too big for kind %d", type.kind);
    return expr_real(scope->arena, type, value);
}

static bool boz_bits(struct scope *scope, const struct syn *syn, guint64 *value)
{
    return g_ascii_string_to_unsigned(syn->text, (guint)syn->code, 0, G_MAXUINT64, value, NULL) ||
           scope_error(scope, syn->span, "this is not a number of up to 64 bits in base %d",
                       syn->code);
}

static const struct expr *escaped_string(const struct scope *scope, const struct syn *syn)
{
    static const char letters[] = "abfnrtv\\0", meanings[] = "\a\b\f\n\r\t\v\\";
    g_autoptr(GString) text = g_string_new(NULL);

    for (const char *c = syn->text; c < syn->text + syn->length; c++) {
        const char *letter = *c == '\\' && c[1] ? strchr(letters, c[1]) : NULL;

        if (letter) {
            g_string_append_c(text, meanings[letter - letters]);
            c++;
        } else if (*c == '\\' && c[1] == 'x' && g_ascii_isxdigit(c[2]) && g_ascii_isxdigit(c[3])) {
            g_string_append_c(text,
                              (char)(g_ascii_xdigit_value(c[2]) << 4 | g_ascii_xdigit_value(c[3])));
            c += 3;
        } else {
            g_string_append_c(text, *c);
        }
    }
    return expr_string(scope->arena, text->str, text->len);
}

const struct expr *literal_value(struct scope *scope, const struct syn *syn)
{
    struct type type =
        types_default(scope, syn->kind == SYN_LOGICAL ? TYPE_LOGICAL : TYPE_CHARACTER);
    guint64 bits = 0;

    if (syn->kind == SYN_INTEGER)
        return integer_literal(scope, syn);
    if (syn->kind == SYN_REAL)
        return real_literal(scope, syn);
    if (syn->kind == SYN_BOZ)
        return boz_bits(scope, syn, &bits)
                   ? expr_integer(scope->arena, bits > G_MAXINT32 ? TYPE_INT8 : TYPE_INT4,
                                  (int64_t)bits)
                   : NULL;
    if (!literal_type(scope, syn, &type))
        return NULL;
    if (syn->kind == SYN_LOGICAL)
        return expr_convert(scope->arena, type, expr_logical(scope->arena, syn->code));
    if (syn->kind == SYN_STRING && scope->source->options.has_escapes)
        return escaped_string(scope, syn);
    return expr_string(scope->arena, syn->text, syn->length);
}

static const struct expr *from_bits(struct arena *arena, struct type type, union bits bits)
{
    int unused = 64 - 8 * type.kind;

    if (type.base == TYPE_REAL)
        return expr_real(arena, type,
                         type.kind == 4    ? bits.real4
                         : type.kind == 8  ? bits.real8
                         : type.kind == 10 ? bits.real10
                                           : bits.real16);
    struct expr *value =
        expr_new(arena, type.base == TYPE_LOGICAL ? EXPR_LOGICAL : EXPR_INTEGER, type, 0);
    value->integer = (int64_t)(bits.word << unused) >> unused;
    return value;
}

/* The bytes of a string from "offset" on, padded with blanks. */
static union bits string_bits(const struct syn *syn, size_t offset)
{
    union bits bits;

    for (size_t i = 0; i < sizeof bits.bytes; i++)
        bits.bytes[i] = (char)(offset + i < syn->length ? syn->text[offset + i] : ' ');
    return bits;
}

const struct expr *literal_as_bits(struct scope *scope, const struct syn *syn, struct type type)
{
    struct arena *arena = scope->arena;
    struct type part = {.base = TYPE_REAL, .kind = type.kind};
    union bits first = {0}, second = {0};

    if (syn->kind != SYN_BOZ) {
        first = string_bits(syn, 0);
        second = string_bits(syn, (size_t)type.kind);
    } else if (!boz_bits(scope, syn, &first.word)) {
        return NULL;
    }
    if (type.base != TYPE_COMPLEX)
        return from_bits(arena, type, first);
    const struct expr *parts[] = {from_bits(arena, part, first), from_bits(arena, part, second)};
    return expr_intrinsic(arena, INTRINSIC_CMPLX, type, 2, parts);
}

const struct expr *literal_hollerith_words(struct scope *scope, const struct syn *syn)
{
    struct type type = syn->length > 4 && syn->length <= 8 ? TYPE_INT8 : TYPE_INT4;
    size_t size = (size_t)type.kind;

    if (syn->length <= size)
        return literal_as_bits(scope, syn, type);
    struct expr *words =
        expr_new(scope->arena, EXPR_ARRAY, type, (int)((syn->length + size - 1) / size));
    words->rank = 1;
    for (int i = 0; i < words->n_args; i++)
        words->args[i] = from_bits(scope->arena, type, string_bits(syn, (size_t)i * size));
    return words;
}
