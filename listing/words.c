/* The model in sentences, which the text and the page share. */
#include "hpf/ir/print.h"
#include "listing/model.h"

const char *const words_statuses[N_LOOP_STATUSES] = {[LOOP_PARALLELIZED] = "parallelized",
                                                     [LOOP_PARALLELIZABLE] =
                                                         "parallelizable but not parallelized",
                                                     [LOOP_SERIAL] = "serial",
                                                     [LOOP_UNROLLED] = "unrolled",
                                                     [LOOP_REMOVED] = "removed"};

const char words_legend[] =
    "P parallelized, N parallelizable but not parallelized, S serial, U unrolled, R removed;\n"
    "V vectorised, F fused, I pipelined, C communication";

const char *words_place(struct arena *arena, struct span span, struct span from)
{
    return span.file && from.file && g_str_equal(span.file->name, from.file->name)
               ? arena_printf(arena, "line %d", span.line)
               : span_text(arena, span);
}

const char *words_marks(struct arena *arena, const struct listed_line *line)
{
    static const char letters[] = "PNSURVFIC";
    enum { VECTORISED = N_LOOP_STATUSES, FUSED, PIPELINED, COMMUNICATES };
    unsigned marks = line->communications && line->communications->len ? 1U << COMMUNICATES : 0;
    char *text = ARENA_NEW(arena, char, sizeof letters), *end = text;

    FOR_EACH (const struct listed_loop, loop, line->loops)
        marks |= 1U << loop->status | (unsigned)loop->is_vectorised << VECTORISED |
                 (unsigned)(loop->fused_with.file != NULL) << FUSED |
                 (unsigned)loop->is_pipelined << PIPELINED;
    for (int m = 0; letters[m]; m++)
        if (marks >> m & 1)
            *end++ = letters[m];
    return text;
}

static const char *headline(struct arena *arena, const struct listed_loop *loop)
{
    static const char *const rungs[] = {NULL, "exact sets", "whole sections",
                                        "inspector and executor", "replicated execution"};
    g_autoptr(GString) text = g_string_new(NULL);

    if (loop->call.file)
        g_string_append_printf(text, "in the call at %s, ",
                               words_place(arena, loop->call, loop->span));
    g_string_append(text, words_statuses[loop->status]);
    if (loop->home)
        g_string_append_printf(text, ", on the home of %s", loop->home);
    if (loop->is_pipelined)
        g_string_append(text, ", pipelined");
    if (loop->is_vectorised)
        g_string_append(text, ", vectorised");
    if (loop->fused_with.file)
        g_string_append_printf(text, ", fused with %s",
                               words_place(arena, loop->fused_with, loop->span));
    if (loop->status == LOOP_PARALLELIZED || loop->rung == RUNG_OF_REPLICATION)
        g_string_append_printf(text, " (rung %d: %s)", loop->rung, rungs[loop->rung]);
    return arena_printf(arena, "%s", text->str);
}

GPtrArray *words_of_loop(struct arena *arena, const struct listed_loop *loop)
{
    const struct listed_dependence *d = loop->dependence;
    GPtrArray *words = arena_list(arena);

    g_ptr_array_add(words, (void *)headline(arena, loop));
    if (d)
        g_ptr_array_add(
            words, arena_printf(
                       arena, "dependence: '%s' is %s at %s, and %s %s at %s in a later iteration",
                       d->variable, d->from_writes ? "written" : "read",
                       words_place(arena, d->from, loop->span), d->is_certain ? "is" : "may be",
                       d->to_writes ? "written" : "read", words_place(arena, d->to, loop->span)));
    if (loop->reason)
        g_ptr_array_add(words, arena_printf(arena, "reason: %s", loop->reason));
    if (loop->advice)
        g_ptr_array_add(words, arena_printf(arena, "advice: %s", loop->advice));
    return words;
}

const char *words_of_communication(struct arena *arena, const struct listed_communication *entry)
{
    const char *size = entry->bytes
                           ? arena_printf(arena, "%s bytes %s",
                                          names_expr_text(arena, entry->bytes), entry->measure)
                           : "a size that the run decides";

    return arena_printf(arena, "%s of '%s', caused by %s: %s; %s", entry->kind, entry->array,
                        words_place(arena, entry->cause, entry->span), entry->detail, size);
}

const char *words_summary(const struct listing *listing)
{
    int counts[N_LOOP_STATUSES] = {0}, n_distributed = 0;

    FOR_EACH (const struct listed_loop, loop, listing->loops)
        counts[loop->status]++;
    FOR_EACH (const struct listed_array, array, listing->arrays)
        n_distributed += array->symbol != NULL;
    return arena_printf(
        listing->arena,
        "Loops: %d %s, %d %s, %d %s.\nCommunications: %u. Distributed arrays: %d of %u.",
        counts[LOOP_PARALLELIZED], words_statuses[LOOP_PARALLELIZED], counts[LOOP_PARALLELIZABLE],
        words_statuses[LOOP_PARALLELIZABLE], counts[LOOP_SERIAL], words_statuses[LOOP_SERIAL],
        listing->communications->len, n_distributed, listing->arrays->len);
}
