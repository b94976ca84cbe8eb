/* The model behind every format of the listing, and the parts that gather and print it. */
#ifndef LISTING_MODEL_H
#define LISTING_MODEL_H

#include "cp/region.h"
#include "listing/listing.h"

enum loop_status {
    LOOP_PARALLELIZED,
    LOOP_PARALLELIZABLE,
    LOOP_SERIAL,
    LOOP_UNROLLED,
    LOOP_REMOVED,
    N_LOOP_STATUSES
};

enum { RUNG_OF_SETS = 1, RUNG_OF_SECTIONS, RUNG_OF_INSPECTOR, RUNG_OF_REPLICATION };

/* The variable is used at "from", and at "to" in a later iteration. */
struct listed_dependence {
    const char *variable;
    struct span from, to;
    bool from_writes, to_writes, is_certain;
};

/* A loop or array statement. It is listed once for each thing that became of it. */
struct listed_loop {
    struct span span;
    const char *index; /* NULL for array syntax and for loops without one */
    enum loop_status status;
    int rung;         /* of the ladder, from 1; 0 if it is not over distributed data */
    const char *home; /* whose owner runs each iteration, or NULL */
    bool is_vectorised, is_pipelined;
    struct span fused_with; /* the first nest of its kernel or group, if that is another */
    const char *reason, *advice;
    const struct listed_dependence *dependence;
    struct span call; /* the outermost inlined call that it lies in, if its fates differ */
};

struct listed_communication {
    struct span span, cause;
    const char *kind, *array;
    const char *detail;
    const struct expr *bytes; /* NULL if only the run tells */
    const char *measure;      /* what they are the bytes of */
};

struct listed_array {
    struct span span;
    const char *name, *type, *bounds, *mapping;
    const char *alignment, *shadow, *layout; /* each may be NULL */
    const char *reason;                      /* why --auto leaves it replicated, or NULL */
    const struct symbol *symbol;             /* if it is distributed */
};

struct listed_line {
    const char *text; /* valid UTF-8 */
    GPtrArray *loops, *communications;
};

struct listed_file {
    const char *name;
    GPtrArray *lines;
};

struct listing {
    struct program *program;
    struct arena *arena;
    GPtrArray *files, *loops, *communications, *arrays; /* each in the order of the source */

    /* For gathering */
    const struct survey *survey;
    struct surroundings around;
    GPtrArray *source_loops, *source_arrays;
    GHashTable *allocations; /* struct symbol -> its first ALLOCATE */
    GHashTable *definitions; /* integer temporary -> its value */
    GHashTable *fates; /* an array's place and name -> its layout if it is private, "" if mapped */
    GHashTable *seen;  /* the entries so far, as text */
    GHashTable *lines_left; /* those that still have code, as text */
};

/* ---- model.c ---- */

/* Each keeps a copy, unless an equal entry is there. */
void listing_add_loop(struct listing *listing, struct listed_loop loop, const struct stmt *stmt);
void listing_add_communication(struct listing *listing, struct listed_communication entry);
void listing_add_array(struct listing *listing, struct listed_array array);

/* ---- names.c ---- */

/* As the user would write it: ':' for subscripts that the compiler made, and no numbered names. */
const char *names_expr_text(struct arena *arena, const struct expr *expr);
const char *names_of_symbol(const struct symbol *symbol);
/* "expr" with temporaries and inquiries replaced by what they stand for, where that is known. */
const struct expr *names_expanded(const struct listing *listing, const struct expr *expr);
/* A bound as declared or allocated. NULL if neither tells. */
const struct expr *names_bound(const struct listing *listing, const struct symbol *array, int axis,
                               bool is_upper);
const struct expr *names_extent(const struct listing *listing, const struct symbol *array,
                                int axis);

/* ---- loops.c, explain.c, traffic.c, arrays.c: gathering ---- */

void loops_note_source(struct listing *listing);
void loops_gather(struct listing *listing);
/* Fill in why "original" is not parallelized, and what would help. "loop->reason" may hold the
 * partitioner's own reason.
 */
void explain_loop(const struct listing *listing, const struct stmt *original, bool is_in_kernel,
                  struct listed_loop *loop);
void traffic_gather(struct listing *listing);
void arrays_note_source(struct listing *listing);
void arrays_gather(struct listing *listing);
/* Whether "stmt" is the safe path of an inlined call, which runs only if a test of shapes fails. */
bool is_safe_path(const struct stmt *stmt);
bool is_for_safe_paths(const struct procedure *procedure);

/* ---- words.c: what the text and the page say ---- */

extern const char *const words_statuses[N_LOOP_STATUSES];

/* "line 12" from within the same file, else "file:12". */
const char *words_place(struct arena *arena, struct span span, struct span from);
/* Letters for the margin. */
const char *words_marks(struct arena *arena, const struct listed_line *line);
/* Sentences, of which the first is the headline. */
GPtrArray *words_of_loop(struct arena *arena, const struct listed_loop *loop);
const char *words_of_communication(struct arena *arena, const struct listed_communication *entry);
const char *words_summary(const struct listing *listing);
extern const char words_legend[];

/* ---- json.c, html.c, picture.c ---- */

/* A JSON string that is also safe inside a script element; null for NULL. */
void json_string(GString *out, const char *text);
void json_print(GString *out, const struct listing *listing,
                const struct listing_settings *settings);
void html_print(GString *out, const struct listing *listing,
                const struct listing_settings *settings);
/* The tiles of a distributed array on "n_ranks" as JSON, or null if only the run tells. */
void picture_print(GString *out, const struct listing *listing, const struct symbol *array,
                   int n_ranks);

#endif
