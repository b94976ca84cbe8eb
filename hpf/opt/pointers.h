/* Distributed pointers, targets and components. */
#ifndef HPF_OPT_POINTERS_H
#define HPF_OPT_POINTERS_H

#include "hpf/opt/opt.h"

/* Replace the pointers that take planes or strided sections, always of one array, by subscripts. */
void dissolve_section_pointers(struct program *program);

/* Make loops and calls name distributed components and pointers through local views. "classes"
 * has one value for all the symbols that may stand for the same elements.
 */
void views_insert(struct program *program, GHashTable *classes);

#endif
