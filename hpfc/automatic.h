/* --auto and --suggest: choosing directives, and trying them out before they are used. */
#ifndef HPFC_AUTOMATIC_H
#define HPFC_AUTOMATIC_H

#include "choose/choose.h"
#include "hpfc/inputs.h"

/* Give the sources their "additions", in silence. Return what they were chosen from, or NULL if the
 * program has errors of its own.
 */
const struct survey *automatic_choose(const struct command *command, const struct inputs *inputs);
/* Print the additions that the sources have been read with, as a diff. */
bool automatic_suggest(const struct command *command, const struct inputs *inputs);
/* Say so if nothing in the program is distributed. */
void automatic_note_if_serial(const struct command *command, const struct program *program);

#endif
