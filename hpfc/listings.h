/* The files that --list writes. */
#ifndef HPFC_LISTINGS_H
#define HPFC_LISTINGS_H

#include "hpfc/command.h"
#include "listing/listing.h"

/* The path for each format that is asked for, else NULL. */
struct listings {
    const char *paths[N_LISTING_FORMATS];
    struct listing_settings settings;
    struct listing *listing;
};

/* Before the passes. The files are named after the output, or else after the main program's source.
 * Return false after an error.
 */
bool listings_begin(struct listings *listings, const struct command *command,
                    struct program *program, const struct survey *survey);
bool listings_write(const struct listings *listings, const struct command *command);

#endif
