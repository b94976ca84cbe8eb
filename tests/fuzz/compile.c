/* A libFuzzer target: any bytes as a source, through every pass to the text of the C.
 *
 * A source that starts with an F is in fixed form. That letter is no part of it.
 */
#include "hpfc/passes.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

struct piece {
    size_t start, length;
};

static bool is_in_piece(uint8_t c, bool is_line)
{
    return is_line ? c != '\n' : g_ascii_isalnum(c) || c == '_';
}

/* The line or the word at some position. */
static struct piece pick(GRand *random, const uint8_t *data, size_t size, bool is_line)
{
    size_t start = (size_t)g_rand_int_range(random, 0, (gint32)size);

    while (start < size && !is_in_piece(data[start], is_line))
        start++;

    size_t end = start;

    while (start > 0 && is_in_piece(data[start - 1], is_line))
        start--;
    while (end < size && is_in_piece(data[end], is_line))
        end++;
    return (struct piece){start, end - start};
}

/* Changed bytes rarely get past the parser, so mostly a word or a line takes another's place. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    if (size == 0 || seed % 4 == 0)
        return LLVMFuzzerMutate(data, size, capacity);

    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    const struct piece lost = pick(random, data, size, seed % 4 == 1);
    const struct piece copied = pick(random, data, size, seed % 4 == 1);

    g_string_erase(text, (gssize)lost.start, (gssize)lost.length);
    g_string_insert_len(text, (gssize)lost.start, (const char *)data + copied.start,
                        (gssize)copied.length);
    size = MIN(text->len, capacity);
    memcpy(data, text->str, size);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct diags diags = {0};
    const struct command *command = command_new(arena, &diags);
    const bool is_fixed = size > 0 && data[0] == 'F';
    struct front_source source = {
        .file = {"fuzzed", (const char *)data + is_fixed, size - is_fixed},
        .options.form = is_fixed ? FORM_FIXED : FORM_FREE};
    GPtrArray *sources = arena_list(arena);

    g_ptr_array_add(sources, &source);

    struct program *program = passes_read(command, sources, NULL, NULL);
    const bool is_translated = program && passes_translate(command, program);

    /* A refusal must come with an error. */
    if (!is_translated && diags.n_errors == 0)
        abort();
    arena_free(arena);
    return 0;
}
