/* Folding of the character intrinsics, whose arguments are all literals. */
#include "hpf/ir/build.h"
#include "hpf/ir/fold.h"
#include "hpf/support/limits.h"

static size_t trimmed_length(const struct expr *string)
{
    size_t length = string->string.length;

    while (length > 0 && string->string.bytes[length - 1] == ' ')
        length--;
    return length;
}

/* Whether INDEX, SCAN or VERIFY stops at "position", from 0. */
static bool search_hits(const struct expr *node, size_t position)
{
    const struct expr *string = node->args[0];
    const struct expr *sought = node->args[1];
    const char *here = string->string.bytes + position;

    if (node->intrinsic == INTRINSIC_INDEX)
        return position + sought->string.length <= string->string.length &&
               memcmp(here, sought->string.bytes, sought->string.length) == 0;
    return position < string->string.length &&
           (memchr(sought->string.bytes, *here, sought->string.length) != NULL) ==
               (node->intrinsic == INTRINSIC_SCAN);
}

static int64_t search(const struct expr *node)
{
    const size_t length = node->args[0]->string.length;
    const bool backwards = node->args[2] && node->args[2]->integer;

    for (size_t i = 0; i <= length; i++) {
        const size_t position = backwards ? length - i : i;

        if (search_hits(node, position))
            return (int64_t)position + 1;
    }
    return 0;
}

static const struct expr *rotate_left(struct arena *arena, const struct expr *string, size_t count)
{
    const size_t length = string->string.length;

    return expr_binary(arena, OP_CONCAT,
                       expr_string(arena, string->string.bytes + count, length - count),
                       expr_string(arena, string->string.bytes, count));
}

static const struct expr *repeat(struct arena *arena, const struct expr *string, int64_t copies)
{
    if (copies < 0 || copies > MAX_CONSTANT_LENGTH / (int64_t)MAX(string->string.length, 1))
        return NULL;

    g_autoptr(GString) text = g_string_new(NULL);

    while (copies-- > 0)
        g_string_append_len(text, string->string.bytes, (gssize)string->string.length);
    return expr_string(arena, text->str, text->len);
}

const struct expr *fold_string_intrinsic(struct arena *arena, const struct expr *node)
{
    const struct expr *first = node->args[0];

    switch (node->intrinsic) {
    case INTRINSIC_ACHAR:
    case INTRINSIC_CHAR:
        return expr_string(arena, &(char){(char)first->integer}, 1);
    case INTRINSIC_IACHAR:
    case INTRINSIC_ICHAR:
        return expr_integer(arena, node->type, (unsigned char)first->string.bytes[0]);
    case INTRINSIC_ADJUSTL:
        return rotate_left(arena, first, strspn(first->string.bytes, " "));
    case INTRINSIC_ADJUSTR:
        return rotate_left(arena, first, trimmed_length(first));
    case INTRINSIC_INDEX:
    case INTRINSIC_SCAN:
    case INTRINSIC_VERIFY:
        return expr_integer(arena, node->type, search(node));
    case INTRINSIC_LEN_TRIM:
        return expr_integer(arena, node->type, (int64_t)trimmed_length(first));
    case INTRINSIC_LGE:
        return expr_binary(arena, OP_GE, first, node->args[1]);
    case INTRINSIC_LGT:
        return expr_binary(arena, OP_GT, first, node->args[1]);
    case INTRINSIC_LLE:
        return expr_binary(arena, OP_LE, first, node->args[1]);
    case INTRINSIC_LLT:
        return expr_binary(arena, OP_LT, first, node->args[1]);
    case INTRINSIC_REPEAT:
        return repeat(arena, first, node->args[1]->integer);
    case INTRINSIC_TRIM:
        return expr_string(arena, first->string.bytes, trimmed_length(first));
    default:
        return NULL;
    }
}
