/* The options: one table that parses the command line and prints --help. */
#include "hpfc/command.h"
#include "hpfc/compatible.h"
#include "hpfc/passes.h"
#include "listing/listing.h"

#include <stddef.h>

/* Each is on unless -fno-NAME says otherwise, or off unless -fNAME does. */
static const struct feature_switch {
    const char *name;
    size_t offset;
    bool is_on;
    const char *help;
} switches[] = {
#define OPTION(member) offsetof(struct command, options.member)
#define SOURCE(member) offsetof(struct command, front.member)
    {"default-real-8", SOURCE(default_real_8), false, "make REAL 8 bytes wide"},
    {"default-double-8", SOURCE(default_double_8), false, "keep DOUBLE PRECISION 8 bytes wide"},
    {"default-integer-8", SOURCE(default_integer_8), false,
     "make INTEGER and LOGICAL 8 bytes wide"},
    {"implicit-none", SOURCE(implicit_none), false, "allow no implicit typing"},
    {"recursive", SOURCE(is_all_recursive), false, "let any procedure call itself"},
    {"init-local-zero", SOURCE(zeroes_locals), false, "set local variables to zero on entry"},
    {"backslash", SOURCE(has_escapes), false, "read C's escapes in strings"},
    {"d-lines-as-code", SOURCE(has_d_lines_as_code), false, "read a D in column 1 as a blank"},
    {"d-lines-as-comments", SOURCE(has_d_lines_as_comments), false, "or as a C"},
    {"restrict", OPTION(use_restrict), true, "tell the C compiler nothing about aliasing"},
    {"partition", OPTION(partition), true, "run every loop on every rank"},
    {"inspect", OPTION(inspect), true, "give loops with indirect subscripts no inspector"},
    {"fuse", OPTION(fuse), true, "keep the loop nests apart"},
    {"vectorise", OPTION(vectorise), true, "generate scalar kernels"},
    {"defer-updates", OPTION(defer_updates), true,
     "apply each rank-one update of a matrix at once"},
    {"replicate", OPTION(replicate), true, "send cheap values instead of recomputing them"},
    {"comm-elimination", OPTION(eliminate), true, "send shadows again even if they are fresh"},
    {"coalesce", OPTION(coalesce), true, "send a message for each reference"},
    {"direct-buffers", OPTION(direct_buffers), true, "pack and unpack every message"},
    {"overlap", OPTION(overlap), true, "wait for messages before computing"},
};

/* "word" is the whole option, with a separate value joined to it. */
struct use {
    const char *word, *value;
    int setting;
};

typedef bool option_handler(struct command *command, struct use use);

static bool set_goal(struct command *command, struct use use)
{
    command->goal = MAX(command->goal, (enum goal)use.setting);
    return true;
}

static void *member_at(struct command *command, size_t offset)
{
    return (char *)command + offset;
}

static bool set_flag(struct command *command, struct use use)
{
    *(bool *)member_at(command, (size_t)use.setting) = true;
    return true;
}

static bool set_text(struct command *command, struct use use)
{
    *(const char **)member_at(command, (size_t)use.setting) = use.value;
    return *use.value != '\0';
}

static bool add_value(struct command *command, struct use use)
{
    g_ptr_array_add(*(GPtrArray **)member_at(command, (size_t)use.setting), (void *)use.value);
    return true;
}

static bool add_word(struct command *command, struct use use)
{
    use.value = use.word;
    return add_value(command, use);
}

static bool use_blas(struct command *command, struct use use)
{
    use.value = "-DRT_EXTERNAL_BLAS";
    return add_value(command, use);
}

static bool use_openmp(struct command *command, struct use use)
{
    command->options.has_threads = command->front.reads_openmp = use.setting;
    g_ptr_array_add(command->c_flags, (void *)use.word);
    return true;
}

static bool add_dump(struct command *command, struct use use)
{
    g_ptr_array_add(command->dumps, (void *)use.value);
    return passes_include(use.value);
}

static bool set_form(struct command *command, struct use use)
{
    command->front.form = (enum source_form)use.setting;
    return true;
}

static bool set_preprocessing(struct command *command, struct use use)
{
    command->preprocessing = (enum preprocessing)use.setting;
    return true;
}

static bool set_line_length(struct command *command, struct use use)
{
    guint64 length = 0;
    bool is_valid = strcmp(use.value, "none") == 0 ||
                    g_ascii_string_to_unsigned(use.value, 10, 0, INT_MAX, &length, NULL);

    if (use.setting == FORM_FIXED)
        command->front.fixed_line_length = length > 0 ? (int)length : LINE_LENGTH_NONE;
    return is_valid && (length == 0 || length > 6);
}

static bool set_byte_order(struct command *command, struct use use)
{
    command->options.convert = use.value;
    return g_strv_contains((const char *[]){"native", "swap", "big-endian", "little-endian", NULL},
                           use.value);
}

/* Add the values of a list of names to "set". Return whether all are among the keys. */
static bool add_named(unsigned *set, const char *list, const GDebugKey *keys)
{
    g_auto(GStrv) names = g_strsplit(list, ",", 0);
    bool are_known = *names != NULL;

    for (char **name = names; *name; name++) {
        const GDebugKey *key = keys;

        while (key->key && !g_str_equal(key->key, *name))
            key++;
        *set |= key->value;
        are_known &= key->key != NULL;
    }
    return are_known;
}

/* Those of "use.setting" that the value names. gfortran's spelling may name others too. */
static bool add_checks(struct command *command, struct use use)
{
    static const GDebugKey kinds[] = {{"bounds", CHECKS_BOUNDS},
                                      {"consistency", CHECKS_CONSISTENCY},
                                      {"assertions", CHECKS_ASSERTIONS},
                                      {"all", CHECKS_ALL},
                                      {0}};
    unsigned named = 0;
    bool is_valid = add_named(&named, strchr(use.word, '=') ? use.value : "all", kinds);

    command->options.checks |= named & (unsigned)use.setting;
    return is_valid || use.setting != CHECKS_ALL;
}

static bool add_list_formats(struct command *command, struct use use)
{
    static const GDebugKey formats[] = {{"text", 1U << LISTING_TEXT},
                                        {"html", 1U << LISTING_HTML},
                                        {"json", 1U << LISTING_JSON},
                                        {0}};

    return add_named(&command->list_formats, strchr(use.word, '=') ? use.value : "text", formats);
}

static bool set_list_ranks(struct command *command, struct use use)
{
    guint64 count = 0;
    bool is_valid = g_ascii_string_to_unsigned(use.value, 10, 1, LISTING_MAX_RANKS, &count, NULL);

    command->list_ranks = (int)count;
    return is_valid;
}

static bool set_level(struct command *command, struct use use)
{
    g_ptr_array_add(command->c_flags, strcmp(use.value, "fast") == 0 ? "-O3" : (void *)use.word);
    return g_strv_contains((const char *[]){"", "0", "1", "2", "3", "s", "g", "fast", NULL},
                           use.value);
}

static bool set_debugging(struct command *command, struct use use)
{
    command->marks_lines = strcmp(use.value, "0") != 0;
    g_ptr_array_add(command->c_flags, (void *)use.word);
    return g_regex_match_simple("^((gdb)?[0-3]?|dwarf(-[2-5])?)$", use.value, 0, 0);
}

/* gfortran's own warnings have no counterpart, and their names are accepted. */
static bool set_warning(struct command *command, struct use use)
{
    for (int warning = 0; warning < N_WARNINGS; warning++) {
        enum warning_level *level = &command->diags->levels[warning];
        bool is_named = strcmp(use.value, diag_warning_name(warning)) == 0;

        if (is_named || (!*use.value && *level != WARNING_OFF))
            *level = (enum warning_level)use.setting;
    }
    return true;
}

static bool add_linker_option(struct command *command, struct use use)
{
    g_ptr_array_add(command->inputs, arena_printf(command->arena, "-Wl,%s", use.value));
    return true;
}

/* It holds for all Fortran sources, wherever it stands. */
static bool set_language(struct command *command, struct use use)
{
    if (g_str_has_prefix(use.value, "f77"))
        command->front.form = FORM_FIXED;
    if (g_str_has_suffix(use.value, "-cpp-input"))
        command->preprocessing = PREPROCESS_ALWAYS;
    return g_regex_match_simple("^(none|f(77|95)(-cpp-input)?)$", use.value, 0, 0);
}

static bool ignore(struct command *command G_GNUC_UNUSED, struct use use G_GNUC_UNUSED)
{
    return true;
}

enum option_form {
    ALONE = 0,
    JOINED = 1 << 0,   /* the value follows the name */
    SEPARATE = 1 << 1, /* or is the next word */
    VALUED = JOINED | SEPARATE,
    KEPT = 1 << 2 /* in an object file */
};

#define AT(member) ((int)offsetof(struct command, member))

/* The first row that fits counts. A row without help is not listed. */
static const struct option_row {
    const char *name, *value;
    unsigned form;
    option_handler *handle;
    int setting;
    const char *help;
} rows[] = {
    // clang-format off
    {"-o", " FILE", VALUED, set_text, AT(output), "write FILE instead of a.out"},
    {"-c", "", ALONE, set_goal, GOAL_OBJECTS, "check each source and store it in an object file"},
    {"-S", "", ALONE, set_goal, GOAL_C, "keep the generated C; link only if -o names a program"},
    {"-E", "", ALONE, set_goal, GOAL_PREPROCESS, "only preprocess"},
    {"-fsyntax-only", "", ALONE, set_goal, GOAL_CHECK, "only check the sources"},
    {"-I", " DIR", VALUED, add_value, AT(include_folders), "look in DIR for included files and modules"},
    {"-J", " DIR", VALUED, set_text, AT(module_folder), "write module files to DIR, and look there"},
    {"-D", " NAME[=TEXT]", VALUED, add_word, AT(macros), "define a macro"},
    {"-U", " NAME", VALUED, add_word, AT(macros), "undefine a macro"},
    {"-cpp", "", ALONE, set_preprocessing, PREPROCESS_ALWAYS, "preprocess every source"},
    {"-nocpp", "", ALONE, set_preprocessing, PREPROCESS_NEVER, "preprocess no source"},
    {"-MD", "", ALONE, set_flag, AT(writes_rule), "also write a rule for make, with the included files"},
    {"-MF", " FILE", VALUED, set_text, AT(rule_file), "write that rule to FILE"},
    {"-L", " DIR", VALUED, add_value, AT(library_folders), "look in DIR for libraries"},
    {"-l", " NAME", VALUED, add_word, AT(inputs), "link the library NAME"},
    {"-Wl,", "OPTION", JOINED, add_word, AT(inputs), "pass OPTION to the linker"},
    {"-O", "LEVEL", JOINED | KEPT, set_level, 0, "optimise the C at LEVEL instead of 3"},
    {"-march=", "CPU", JOINED | KEPT, add_word, AT(c_flags), "generate code for CPU instead of this one"},
    {"-g", "", JOINED | KEPT, set_debugging, 0, "let a debugger show the Fortran's lines"},
    {"-w", "", KEPT, set_flag, AT(is_silent), "print no warnings"},
    {"-Werror", "", KEPT, set_warning, WARNING_IS_ERROR, "make all warnings errors"},
    {"-Werror=", "NAME", JOINED | KEPT, set_warning, WARNING_IS_ERROR, "make the warning NAME an error"},
    {"-Wno-error", "", KEPT, set_warning, WARNING_ON, NULL},
    {"-Wno-error=", "", JOINED | KEPT, set_warning, WARNING_ON, NULL},
    {"-Wno-", "NAME", JOINED | KEPT, set_warning, WARNING_OFF, "turn the warning NAME off"},
    {"-W", "", ALONE, ignore, false, NULL},
    {"-W", "", JOINED | KEPT, set_warning, WARNING_ON, NULL},
    {"-ffixed-form", "", KEPT, set_form, FORM_FIXED, "read fixed form, whatever the suffix"},
    {"-ffree-form", "", KEPT, set_form, FORM_FREE, "read free form, whatever the suffix"},
    {"-ffixed-line-length-", "N", JOINED | KEPT, set_line_length, FORM_FIXED, "read N columns instead of 72, or all for 'none'"},
    {"-ffree-line-length-", "", JOINED, set_line_length, FORM_FREE, NULL},
    {"-fno-automatic", "", KEPT, set_flag, AT(front.saves_all), "give local variables SAVE"},
    {"-fconvert=", "ORDER", JOINED | KEPT, set_byte_order, 0, "native, swap, big-endian or little-endian files"},
    {"-fopenmp", "", KEPT, use_openmp, true, "share each rank's loops among OMP_NUM_THREADS threads; read !$OMP"},
    {"--reproducible", "", KEPT, set_flag, AT(options.is_reproducible), "give the same bits on any number of ranks and threads"},
    {"-fno-openmp", "", KEPT, use_openmp, false, NULL},
    {"--auto", "", KEPT, set_flag, AT(chooses_mappings), "choose a mapping for each large array that has none"},
    {"--suggest", "", ALONE, set_flag, AT(suggests_mappings), "only print those choices, as a diff for patch"},
    {"--list", "", KEPT, add_list_formats, 0, "write what became of each loop and array to NAME.lst"},
    {"--list=", "FORMAT,...", JOINED | KEPT, add_list_formats, 0, "the same as text, html or json"},
    {"--list-ranks=", "N", JOINED | KEPT, set_list_ranks, 0, "draw the distributions for N ranks, from 1 to 4096"},
    {"--list-profile=", "FILE", JOINED, set_text, AT(list_profile), "show in the HTML what HPF_PROFILE=1 printed"},
    {"--check", "", KEPT, add_checks, CHECKS_ALL, "check bounds, consistency and assertions at run time"},
    {"--check=", "KIND,...", JOINED | KEPT, add_checks, CHECKS_ALL, "only some of those"},
    {"-fcheck=", "", JOINED | KEPT, add_checks, CHECKS_BOUNDS, NULL},
    {"-fbounds-check", "", KEPT, add_checks, CHECKS_BOUNDS, NULL},
    {"--mpicc=", "COMMAND", JOINED, set_text, AT(mpicc), "compile the C and the runtime with COMMAND"},
    {"-fexternal-blas", "", KEPT, use_blas, AT(c_flags), "multiply large matrices with the BLAS that is linked"},
    {"--dump=", "PASS", JOINED, add_dump, 0, "print the result of PASS"},
    {"--time", "", ALONE, set_flag, AT(prints_times), "print the seconds that each step takes"},
    {"-v", "", ALONE, set_flag, AT(prints_commands), "print the commands that are run"},
    {"--help", "", ALONE, set_goal, GOAL_HELP, "print this text"},
    {"--version", "", ALONE, set_goal, GOAL_VERSION, "print the version"},

    {"-m", "", JOINED | KEPT, add_word, AT(c_flags), NULL},
    {"-isystem", "", VALUED, add_value, AT(include_folders), NULL},
    {"-Xlinker", "", VALUED, add_linker_option, 0, NULL},
    {"-x", "", VALUED | KEPT, set_language, 0, NULL},
    {"-MMD", "", ALONE, set_flag, AT(writes_rule), NULL},
    {"-MT", "", VALUED, set_text, AT(rule_target), NULL},
    {"-finit-real=zero", "", KEPT, set_flag, AT(front.zeroes_locals), NULL},
    {"-finit-integer=0", "", KEPT, set_flag, AT(front.zeroes_locals), NULL},
    {"-dumpversion", "", ALONE, set_goal, GOAL_VERSION, NULL},
    // clang-format on
};

struct command *command_new(struct arena *arena, struct diags *diags)
{
    struct command *command = ARENA_NEW(arena, struct command, 1);

    *command = (struct command){
        .arena = arena,
        .diags = diags,
        .inputs = arena_list(arena),
        .include_folders = arena_list(arena),
        .library_folders = arena_list(arena),
        .macros = arena_list(arena),
        .c_flags = arena_list(arena),
        .dumps = arena_list(arena),
        .kept = arena_list(arena),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        *(bool *)member_at(command, switches[i].offset) = switches[i].is_on;
    return command;
}

const char *const *command_vector(struct arena *arena, const GPtrArray *strings)
{
    const char **vector = ARENA_NEW(arena, const char *, strings->len + 1);

    FOR_EACH (const char, string, strings)
        vector[string_index] = string;
    return vector;
}

static bool parse_switch(struct command *command, const char *word)
{
    bool is_off = g_str_has_prefix(word, "-fno-");

    if (!g_str_has_prefix(word, "-f"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        if (strcmp(word + strlen(is_off ? "-fno-" : "-f"), switches[i].name) == 0) {
            *(bool *)member_at(command, switches[i].offset) = !is_off;
            g_ptr_array_add(command->kept, (void *)word);
            return true;
        }
    }
    return false;
}

static const struct option_row *find_row(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (rows[i].form & JOINED ? g_str_has_prefix(word, rows[i].name)
                                  : strcmp(word, rows[i].name) == 0)
            return &rows[i];
    return NULL;
}

/* Apply the option that starts "words", and return how many of them it takes. */
static int parse_option(struct command *command, const char *const *words)
{
    const struct option_row *row = find_row(words[0]);
    const struct span nowhere = {0};

    if (!row) {
        if (!compatible_parse(command, words[0]))
            diag_error(command->diags, nowhere, "unknown option '%s'; see 'hpfc --help'", words[0]);
        return 1;
    }

    struct use use = {words[0], words[0] + strlen(row->name), row->setting};
    bool takes_next = (row->form & SEPARATE) && !*use.value;

    if (takes_next && !words[1]) {
        diag_error(command->diags, nowhere, "'%s' needs a value", words[0]);
        return 1;
    }
    if (takes_next) {
        use.value = words[1];
        use.word = arena_printf(command->arena, "%s%s", words[0], words[1]);
    }
    if (!row->handle(command, use))
        diag_error(command->diags, nowhere, "'%s' is no valid value of '%s'", use.value, row->name);
    if (row->form & KEPT)
        g_ptr_array_add(command->kept, (void *)use.word);
    return 1 + takes_next;
}

bool command_parse(struct command *command, const char *const *words)
{
    int n_errors = command->diags->n_errors;

    while (*words) {
        if (**words != '-')
            g_ptr_array_add(command->inputs, (void *)*words++);
        else
            words += parse_switch(command, *words) ? 1 : parse_option(command, words);
    }
    for (int warning = 0; warning < N_WARNINGS && command->is_silent; warning++)
        command->diags->levels[warning] = WARNING_OFF;
    return command->diags->n_errors == n_errors;
}

static void print_row(FILE *out, const char *start, const char *end, const char *help)
{
    enum { NAME_WIDTH = 24 };

    fprintf(out, "  %s%-*s %s\n", start, NAME_WIDTH - (int)strlen(start), end, help);
}

void command_print_help(FILE *out)
{
    fputs("Usage: hpfc [OPTION]... FILE...\n"
          "Compile High Performance Fortran into an MPI program: run it with mpiexec -n P.\n"
          "A FILE is Fortran or C source, an object file or a library.\n\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (rows[i].help)
            print_row(out, rows[i].name, rows[i].value, rows[i].help);
    fputc('\n', out);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        print_row(out, switches[i].is_on ? "-fno-" : "-f", switches[i].name, switches[i].help);
    fputs("\nWarnings:", out);
    for (int warning = 0; warning < N_WARNINGS; warning++)
        fprintf(out, " %s", diag_warning_name(warning));
    fputs("\nPasses:", out);
    passes_print_names(out);
    fputc('\n', out);
}
