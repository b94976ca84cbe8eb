/* Zeroed memory and containers that are released together. */
#ifndef HPF_SUPPORT_ARENA_H
#define HPF_SUPPORT_ARENA_H

#include <glib.h>
#include <string.h>

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

void *arena_alloc(struct arena *arena, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

char *arena_printf(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
GPtrArray *arena_list(struct arena *arena);
GHashTable *arena_table(struct arena *arena, GHashFunc hash, GEqualFunc equal);

/* Call "release" on "object" when the arena goes, latest first. Return "object". */
void *arena_own(struct arena *arena, void *object, GDestroyNotify release);

/* Visit the items of a GPtrArray, which may be NULL and may grow meanwhile:
 *
 *     FOR_EACH (struct stmt, s, body) ...
 *
 * "s_index" is the position. "break" and "continue" work.
 */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(type, item, list)                                                                 \
    for (guint item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                    \
        for (type *item = NULL; list_fetch(list, item##_index, &item); item##_index++)
// NOLINTEND(bugprone-macro-parentheses)

static inline gboolean list_fetch(const GPtrArray *list, guint index, void *item)
{
    if (!list || index >= list->len)
        return FALSE;
    memcpy(item, &list->pdata[index], sizeof(void *));
    return TRUE;
}

#endif
