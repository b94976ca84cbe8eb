/* Collects the characters of one statement, minding strings and Hollerith constants. */
#ifndef HPF_READ_ASSEMBLE_H
#define HPF_READ_ASSEMBLE_H

#include "hpf/read/reader.h"

struct assembler {
    struct arena *arena;
    struct diags *diags;
    GString *text;
    GArray *positions;
    const struct source_file *file;
    bool keeps_blanks, is_directive;
    char quote;         /* of the open string, or 0 */
    int hollerith_left; /* characters that the open Hollerith constant still takes */
    bool has_hollerith_format;
};

void assembler_init(struct assembler *assembler, struct arena *arena, struct diags *diags);
void assembler_release(struct assembler *assembler);

bool assembler_in_literal(const struct assembler *assembler);
void assembler_put(struct assembler *assembler, char c, struct position position);
/* Part a fixed-form label from its statement. */
void assembler_end_label(struct assembler *assembler);
/* Return the statement, or NULL if it is empty or faulty, and start the next. */
struct source_stmt *assembler_finish(struct assembler *assembler);

#endif
