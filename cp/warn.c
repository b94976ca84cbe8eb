/* Giving each warning once. */
#include "cp/warn.h"

void warn_once(struct plan *plan, enum warning warning, struct span span, const char *format, ...)
{
    va_list args;

    va_start(args, format);

    g_autofree char *text = g_strdup_vprintf(format, args);

    va_end(args);
    if (g_hash_table_add(plan->warnings,
                         (void *)arena_printf(plan->arena, "%p %d %d %s", (const void *)span.file,
                                              span.line, span.column, text)))
        diag_warning(plan->program->diags, warning, span, "%s", text);
}
