/* The front end: source files in, the whole program in ARRAY FORM out. */
#ifndef HPF_FRONT_H
#define HPF_FRONT_H

#include "hpf/ir/ir.h"

enum source_form {
    FORM_BY_NAME, /* fixed for .f, .for, .ftn and .f77 in either case, else free */
    FORM_FIXED,
    FORM_FREE
};

enum { LINE_LENGTH_NONE = -1 };

/* How one source is read. All zero gives gfortran's defaults. */
struct front_options {
    const char *const *include_dirs; /* NULL-terminated, or NULL; tried after the source's folder */
    enum source_form form;
    int fixed_line_length; /* 0 for 72, or LINE_LENGTH_NONE; free form has no limit */
    bool default_real_8, default_double_8, default_integer_8, implicit_none;
    bool saves_all, is_all_recursive, zeroes_locals;
    bool reads_openmp;
    bool has_escapes, has_d_lines_as_code, has_d_lines_as_comments;
};

/* A directive that is read as if it stood after the statement that holds a place. */
struct addition {
    struct span after;
    struct source_file text; /* one line, without its end */
    int last_line;           /* of that statement; set when it is read */
};

/* The text may hold the preprocessor's line markers. Both must outlive the program. */
struct front_source {
    struct source_file file;
    struct front_options options;
    /* Holds only modules for the others to USE: skip its other units, and do not warn. */
    bool modules_only;
    /* INCLUDE name -> struct source_file. If not NULL, it is consulted before the file system and
     * receives every file that is read, so that a source can be compiled again elsewhere.
     */
    GHashTable *includes;
    const GPtrArray *additions; /* struct addition, for any file; or NULL */
    /* Set by front_compile: the names of the modules that the source defines, and the scopes of the
     * whole program.
     */
    GPtrArray *modules;
    const struct sema *sema;
};

/* Return a source that defines the module "name", which no source given does, or NULL. */
typedef struct front_source *front_module_finder(const char *name, void *user);

/* Fill "program" with the units of "sources" (struct front_source), in any order. Its arena and
 * diagnostics are set. Procedures that no source defines are foreign. "find_module" may be NULL.
 * Return whether there was no error.
 */
bool front_compile(struct program *program, const GPtrArray *sources,
                   front_module_finder *find_module, void *user);

/* Whether some directive names "symbol", even if that leaves it replicated. */
bool front_has_directive(const struct sema *sema, const struct symbol *symbol);
/* Whether a directive beside the declaration of "from" can name "target", wherever that is
 * included. */
bool front_sees(const struct sema *sema, const struct symbol *from, const struct symbol *target);

#endif
