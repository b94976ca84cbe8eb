/* A libFuzzer target: any bytes as a source, through every pass to the text of the C.
 *
 * A source that starts with an F is in fixed form. That letter is no part of it. The size
 * chooses an option.
 */
#include "hpfc/automatic.h"
#include "hpfc/listings.h"
#include "hpfc/modules.h"
#include "hpfc/passes.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t capacity, unsigned seed);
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

/* Put a word or a line of "donor" in place of one of "data". "out" may be "data". */
static size_t graft(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                    uint8_t *out, size_t capacity, unsigned seed)
{
    if (size == 0 || donor_size == 0)
        return 0;

    const bool is_line = seed % 3 == 0;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    const struct piece lost = pick(random, data, size, is_line);
    const struct piece copied = pick(random, donor, donor_size, is_line);

    if (is_line && g_rand_boolean(random))
        g_string_insert_c(text, (gssize)lost.start, '\n');
    else
        g_string_erase(text, (gssize)lost.start, (gssize)lost.length);
    g_string_insert_len(text, (gssize)lost.start, (const char *)donor + copied.start,
                        (gssize)copied.length);
    size = MIN(text->len, capacity);
    memcpy(out, text->str, size);
    return size;
}

/* Changed bytes rarely get past the parser, so mostly a word or a line takes another's place. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    if (size == 0 || seed % 4 == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    return graft(data, size, data, size, data, capacity, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t capacity, unsigned seed)
{
    return graft(data, size, donor, donor_size, out, capacity, seed);
}

static bool translate(const struct command *command, const struct inputs *inputs)
{
    const struct survey *survey =
        command->chooses_mappings ? automatic_choose(command, inputs) : NULL;
    struct program *program = modules_compile(command, inputs->sources);
    struct listings listings;

    if (!program || !listings_begin(&listings, command, program, survey) ||
        !passes_translate(command, program))
        return false;
    if (listings.listing)
        listing_finish(listings.listing);
    for (enum listing_format format = 0; listings.listing && format < N_LISTING_FORMATS; format++) {
        g_autoptr(GString) text = g_string_new(NULL);

        listing_print(text, listings.listing, format, &listings.settings);
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const options[8][2] = {
        {"--check"}, {"--list"}, {"--auto"}, {"-fopenmp"}, {"--reproducible"}};
    struct arena *arena = arena_new();
    struct diags diags = {0};
    struct command *command = command_new(arena, &diags);
    const bool is_fixed = size > 0 && data[0] == 'F';
    struct source source = {
        .front = {.file = {"fuzzed", (const char *)data + is_fixed, size - is_fixed},
                  .options.form = is_fixed ? FORM_FIXED : FORM_FREE}};
    const struct inputs inputs = {.sources = arena_list(arena),
                                  .numerical = arena_table(arena, g_str_hash, g_str_equal)};

    g_ptr_array_add(inputs.sources, &source);
    command_parse(command, options[size % G_N_ELEMENTS(options)]);
    source.front.options.reads_openmp = command->front.reads_openmp;
    /* A refusal must come with an error. */
    if (!translate(command, &inputs) && diags.n_errors == 0)
        abort();
    arena_free(arena);
    return 0;
}
