/* A path in, a source's text out, in bounded time and memory whatever the path leads to. */
#include "hpf/support/load.h"

#include "hpf/support/limits.h"

#include <errno.h>
#include <stdio.h>

bool load_is_past_limit(size_t size)
{
    return size > (size_t)MAX_SOURCE_MEBIBYTES << 20;
}

struct source_file *load_source(struct arena *arena, const char *path)
{
    FILE *stream = fopen(path, "re");
    char block[BUFSIZ];

    if (!stream)
        return NULL;

    GString *text = g_string_new(NULL);

    while (!load_is_past_limit(text->len) && !feof(stream) && !ferror(stream))
        g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, stream));

    const int error = ferror(stream) ? errno : 0;
    struct source_file *file = ARENA_NEW(arena, struct source_file, 1);

    (void)fclose(stream);
    file->name = arena_printf(arena, "%s", path);
    file->size = text->len;
    file->text = arena_own(arena, g_string_free(text, FALSE), g_free);
    errno = error;
    return error ? NULL : file;
}
