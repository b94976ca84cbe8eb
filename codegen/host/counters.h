/* The locals that no block need declare: they are unused, or live only inside the DO loops that
 * count with them, so that each loop can declare its own.
 */
#ifndef CODEGEN_HOST_COUNTERS_H
#define CODEGEN_HOST_COUNTERS_H

#include "hpf/ir/ir.h"

/* Add those of "procedure" to the set "counters". "captured" may be NULL, or is the set of its
 * locals that internal procedures use.
 */
void counters_find(GHashTable *counters, const struct procedure *procedure, GHashTable *captured);

#endif
