/* The parallelization information list: what the passes decided, in the user's names and lines.
 *
 * One model is gathered from the finished IR and plan, and each format prints that model.
 */
#ifndef LISTING_LISTING_H
#define LISTING_LISTING_H

#include "choose/choose.h"

enum listing_format { LISTING_TEXT, LISTING_HTML, LISTING_JSON, N_LISTING_FORMATS };

enum { LISTING_MAX_RANKS = 4096 };

struct listing_settings {
    const char *title;
    int n_ranks;         /* for the pictures of distributions */
    const char *profile; /* what HPF_PROFILE printed, or NULL */
};

/* Note the loops and arrays of a program in array form, since the passes remove some. "survey" is
 * that of --auto, or NULL. */
struct listing *listing_begin(struct program *program, const struct survey *survey);
/* Gather the decisions, after the last pass. */
void listing_finish(struct listing *listing);

void listing_print(GString *out, const struct listing *listing, enum listing_format format,
                   const struct listing_settings *settings);

#endif
