/* Reading the text of a source. */
#ifndef HPF_SUPPORT_LOAD_H
#define HPF_SUPPORT_LOAD_H

#include "hpf/support/arena.h"
#include "hpf/support/diag.h"

/* Return the file, or NULL with errno set. Of one that is too large, little more than the limit is
 * read.
 */
struct source_file *load_source(struct arena *arena, const char *path);
bool load_is_past_limit(size_t size);

#endif
