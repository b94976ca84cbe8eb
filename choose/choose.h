/* Choosing mappings for the arrays that have none.
 *
 * The choices are directives, as text. --auto reads them with the source and --suggest prints them,
 * so the two cannot differ.
 */
#ifndef CHOOSE_CHOOSE_H
#define CHOOSE_CHOOSE_H

#include "hpf/front.h"

struct survey;

/* "program" is in scalar form, and is not used for anything else. */
struct survey *choose_survey(struct program *program, const struct sema *sema);

/* The directives for the arrays that are not given up, as struct addition. */
GPtrArray *choose_directives(struct survey *survey);
/* Give up the arrays that a message about the program with those directives speaks against. Return
 * whether there were any.
 */
bool choose_heed(struct survey *survey, const struct message *message);
/* The same for a loop across ranks that stays serial: a second choice is not worth that. */
bool choose_heed_turns(struct survey *survey, struct span loop);
void choose_give_up_all(struct survey *survey, const char *reason);
/* Why the array that is declared so stays replicated, or NULL. */
const char *choose_reason(const struct survey *survey, struct span span, const char *name);

/* Additions that have been read, as a unified diff of their files. */
void choose_print_diff(GString *out, const GPtrArray *additions);

#endif
