/* A libFuzzer target: any bytes as a source, through every pass to the text of the C.
 *
 * The length's parity chooses the source form, so that each seed is tried in both.
 */
#include "hpfc/passes.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct diags diags = {0};
    const struct command *command = command_new(arena, &diags);
    struct front_source source = {.file = {"fuzzed", (const char *)data, size},
                                  .options.form = size % 2 ? FORM_FIXED : FORM_FREE};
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
