/* Reading sources, and storing them with their options and included files.
 *
 * A stored source is a marker, the compiler's version, a size and a GVariant of that size.
 */
#include "hpfc/source.h"

#include "hpf/support/load.h"
#include "hpfc/system.h"

#define FILE_TYPE "(ayay)" /* name, text */
/* The file, options, module folders, definitions, and included files by the names that they have */
#define STORED_TYPE "(" FILE_TYPE "aayaayaaya(ay" FILE_TYPE "))"

static const char marker[] = "\177hpfc source\n";

static const char *const fortran_suffixes[] = {"f",   "for", "ftn", "f77", "fpp", "f90",
                                               "f95", "f03", "f08", "hpf", NULL};

static const char *suffix_of(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot ? dot + 1 : "";
}

bool source_is_fortran(const char *path)
{
    g_autofree char *suffix = g_ascii_strdown(suffix_of(path), -1);

    return g_strv_contains(fortran_suffixes, suffix);
}

static struct source *source_new(struct arena *arena)
{
    struct source *source = ARENA_NEW(arena, struct source, 1);

    source->front.includes = arena_table(arena, g_str_hash, g_str_equal);
    source->options = arena_list(arena);
    source->module_folders = arena_list(arena);
    source->definitions = arena_list(arena);
    return source;
}

/* ---- From its own file ---- */

static bool needs_preprocessing(const struct command *command, const char *path)
{
    if (command->preprocessing != PREPROCESS_BY_NAME)
        return command->preprocessing == PREPROCESS_ALWAYS;
    return command->goal == GOAL_PREPROCESS || g_ascii_isupper(*suffix_of(path)) ||
           strcmp(suffix_of(path), "fpp") == 0;
}

static bool preprocess(const struct command *command, struct source_file *file)
{
    /* The macros are gfortran 12's. */
    static const char *const words[] = {"cpp",
                                        "-traditional-cpp",
                                        "-undef",
                                        "-nostdinc",
                                        "-w",
                                        "-Wfatal-errors",
                                        "-x",
                                        "c",
                                        "-D__HPFC__",
                                        "-D__GFORTRAN__",
                                        "-D_LANGUAGE_FORTRAN",
                                        "-D__GNUC__=12",
                                        "-D__GNUC_MINOR__=2",
                                        "-D__GNUC_PATCHLEVEL__=0",
                                        "-D__VERSION__=\"12.2.0\"",
                                        "-D__LP64__",
                                        "-D_LP64",
                                        "-D__SIZEOF_POINTER__=8",
                                        "-D__GFC_REAL_10__",
                                        "-D__GFC_REAL_16__",
                                        "-D__GFC_INT_8__",
                                        NULL};
    struct job job = {
        .words = arena_list(command->arena), .keeps_output = true, .is_bounded = true};

    job_add_words(&job, words);
    job_add_all(&job, command->macros);
    FOR_EACH (const char, folder, command->include_folders) {
        job_add(&job, "-I");
        job_add_file(command->arena, &job, folder);
    }
    job_add_file(command->arena, &job, file->name);
    if (!system_run(command, &job)) {
        diag_error(command->diags, (struct span){0}, "the preprocessor failed on '%s'", file->name);
        return false;
    }
    file->text = job.output;
    file->size = strlen(job.output);
    return true;
}

static void add_module_folder(struct arena *arena, struct source *source, const char *folder)
{
    if (folder)
        g_ptr_array_add(source->module_folders,
                        arena_own(arena, g_canonicalize_filename(folder, NULL), g_free));
}

struct source *source_read(const struct command *command, const char *path)
{
    struct arena *arena = command->arena;
    struct source *source = source_new(arena);
    g_autofree char *own_folder = g_path_get_dirname(path);
    const struct source_file *file = load_source(arena, path);

    if (!file) {
        diag_error(command->diags, (struct span){0}, "cannot read '%s': %s", path,
                   g_strerror(errno));
        return NULL;
    }
    source->front.file = *file;
    if (needs_preprocessing(command, path) && !preprocess(command, &source->front.file))
        return NULL;
    source->options = command->kept;
    source->front.options = command->front;

    GPtrArray *include_folders = arena_list(arena);

    g_ptr_array_extend(include_folders, command->include_folders, NULL, NULL);
    g_ptr_array_add(include_folders, MPI_HEADER_FOLDER);
    source->front.options.include_dirs = command_vector(arena, include_folders);
    add_module_folder(arena, source, ".");
    add_module_folder(arena, source, own_folder);
    FOR_EACH (const char, folder, command->include_folders)
        add_module_folder(arena, source, folder);
    add_module_folder(arena, source, command->module_folder);
    return source;
}

void source_note_definitions(struct source *source, const struct program *program)
{
    FOR_EACH (const struct procedure, procedure, program->procedures) {
        /* The names of module procedures start with two underscores; their module stands for them.
         */
        bool is_external = procedure->body && !procedure->host && procedure->link_name &&
                           !g_str_has_prefix(procedure->link_name, "__");

        if (procedure->is_main || is_external)
            g_ptr_array_add(source->definitions, procedure->is_main ? SOURCE_MAIN_PROGRAM
                                                                    : (void *)procedure->link_name);
    }
    FOR_EACH (const char, module, source->front.modules)
        g_ptr_array_add(source->definitions, arena_printf(program->arena, "module %s", module));
}

/* ---- Stored ---- */

static GVariant *pack_file(const struct source_file *file)
{
    return g_variant_new("(^ay@ay)", file->name,
                         g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, file->text, file->size, 1));
}

static GVariant *pack_strings(const GPtrArray *strings)
{
    return g_variant_new_bytestring_array(strings->len > 0 ? (const char *const *)strings->pdata
                                                           : (const char *[]){NULL},
                                          strings->len);
}

GBytes *source_store(const struct source *source)
{
    GVariantBuilder includes;
    GHashTableIter iterator;
    void *name;
    void *file;

    g_variant_builder_init(&includes, G_VARIANT_TYPE("a(ay" FILE_TYPE ")"));
    g_hash_table_iter_init(&iterator, source->front.includes);
    while (g_hash_table_iter_next(&iterator, &name, &file))
        g_variant_builder_add(&includes, "(^ay@" FILE_TYPE ")", name, pack_file(file));

    GVariant *parts[] = {pack_file(&source->front.file), pack_strings(source->options),
                         pack_strings(source->module_folders), pack_strings(source->definitions),
                         g_variant_builder_end(&includes)};
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
    GString *bytes = g_string_new(marker);

    g_string_append_printf(bytes, "%s\n%zu\n", HPFC_VERSION, g_variant_get_size(stored));
    g_string_append_len(bytes, g_variant_get_data(stored), (gssize)g_variant_get_size(stored));
    return g_string_free_to_bytes(bytes);
}

static const char *unpack_string(struct arena *arena, GVariant *tuple, size_t position)
{
    g_autoptr(GVariant) string = g_variant_get_child_value(tuple, position);

    return arena_printf(arena, "%s", g_variant_get_bytestring(string));
}

static struct source_file unpack_file(struct arena *arena, GVariant *tuple, size_t position)
{
    g_autoptr(GVariant) packed = g_variant_get_child_value(tuple, position);
    g_autoptr(GVariant) text = g_variant_get_child_value(packed, 1);
    size_t size = g_variant_get_size(text);
    char *copy = arena_alloc(arena, size + 1);

    g_variant_store(text, copy);
    return (struct source_file){unpack_string(arena, packed, 0), copy, size};
}

static void unpack_strings(struct arena *arena, GVariant *tuple, size_t position,
                           GPtrArray *strings)
{
    g_autoptr(GVariant) array = g_variant_get_child_value(tuple, position);

    for (size_t i = 0; i < g_variant_n_children(array); i++)
        g_ptr_array_add(strings, (void *)unpack_string(arena, array, i));
}

static struct source *unpack(struct arena *arena, const char *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STORED_TYPE), bytes, FALSE));
    g_autoptr(GVariant) includes = g_variant_get_child_value(stored, 4);
    struct source *source = source_new(arena);
    struct command *original = command_new(arena, ARENA_NEW(arena, struct diags, 1));

    source->front.file = unpack_file(arena, stored, 0);
    unpack_strings(arena, stored, 1, source->options);
    unpack_strings(arena, stored, 2, source->module_folders);
    unpack_strings(arena, stored, 3, source->definitions);
    for (size_t i = 0; i < g_variant_n_children(includes); i++) {
        g_autoptr(GVariant) include = g_variant_get_child_value(includes, i);
        struct source_file *file = ARENA_NEW(arena, struct source_file, 1);

        *file = unpack_file(arena, include, 1);
        g_hash_table_insert(source->front.includes, (void *)unpack_string(arena, include, 0), file);
    }
    command_parse(original, command_vector(arena, source->options));
    source->front.options = original->front;
    return source;
}

/* Add the source whose version starts at "start". Return where it ends, or NULL after an error. */
static const char *load(const struct command *command, const char *path, const char *start,
                        const char *end, GPtrArray *sources)
{
    static const char version[] = HPFC_VERSION "\n";
    char *data = NULL;

    if (!g_str_has_prefix(start, version)) {
        diag_error(command->diags, (struct span){0},
                   "'%s' was made by hpfc %.*s, and this is hpfc %s: rebuild it", path,
                   (int)strspn(start, G_CSET_DIGITS "."), start, HPFC_VERSION);
        return NULL;
    }

    guint64 size = g_ascii_strtoull(start + strlen(version), &data, 10);

    if (*data++ != '\n' || size > (guint64)(end - data)) {
        diag_error(command->diags, (struct span){0}, "'%s' is damaged: rebuild it", path);
        return NULL;
    }
    g_ptr_array_add(sources, unpack(command->arena, data, size));
    return data + size;
}

bool source_find_stored(const struct command *command, const char *path, GPtrArray *sources)
{
    struct source_file file;

    if (!system_read(command, path, &file))
        return false;

    const char *end = file.text + file.size;
    const char *next = file.text;

    while ((next = memmem(next, (size_t)(end - next), marker, strlen(marker)))) {
        next = load(command, path, next + strlen(marker), end, sources);
        if (!next)
            return false;
    }
    return true;
}
