/* From the options --list, --list-ranks and --list-profile to the listings' files. */
#include "hpfc/listings.h"

#include "hpfc/system.h"

enum { USUAL_RANKS = 4 };

static const char *without_suffix(struct arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');

    return dot ? arena_printf(arena, "%.*s", (int)(dot - name), name) : name;
}

static const char *stem_of(const struct command *command, const struct program *program)
{
    const char *output = command->output;

    if (output && strcmp(output, "-") != 0 && !g_str_has_prefix(output, "/dev/"))
        return g_str_has_suffix(output, ".c") ? without_suffix(command->arena, output) : output;

    const char *source = program->main ? program->main->span.file->name : "a.out";

    return without_suffix(command->arena,
                          arena_own(command->arena, g_path_get_basename(source), g_free));
}

static bool read_profile(const struct command *command, const char **text)
{
    struct source_file file;

    if (!system_read(command, command->list_profile, &file))
        return false;
    *text = strstr(file.text, "hpf profile: ");
    if (!*text)
        diag_error(command->diags, (struct span){0},
                   "'%s' holds no profile: save the standard error of a run with HPF_PROFILE=1",
                   command->list_profile);
    return *text != NULL;
}

bool listings_begin(struct listings *listings, const struct command *command,
                    struct program *program, const struct survey *survey)
{
    static const char *const suffixes[] = {
        [LISTING_TEXT] = "lst", [LISTING_HTML] = "html", [LISTING_JSON] = "json"};
    const unsigned formats =
        command->list_formats | (command->list_profile ? 1U << LISTING_HTML : 0);

    *listings = (struct listings){.settings.n_ranks =
                                      command->list_ranks ? command->list_ranks : USUAL_RANKS};
    if (!formats)
        return true;

    const char *stem = stem_of(command, program);

    for (int format = 0; format < N_LISTING_FORMATS; format++)
        if (formats >> format & 1)
            listings->paths[format] = arena_printf(command->arena, "%s.%s", stem, suffixes[format]);
    listings->settings.title = arena_own(command->arena, g_path_get_basename(stem), g_free);
    listings->listing = listing_begin(program, survey);
    return !command->list_profile || read_profile(command, &listings->settings.profile);
}

bool listings_write(const struct listings *listings, const struct command *command)
{
    if (listings->listing)
        listing_finish(listings->listing);
    for (enum listing_format format = 0; format < N_LISTING_FORMATS; format++) {
        g_autoptr(GString) text = g_string_new(NULL);

        if (!listings->paths[format])
            continue;
        listing_print(text, listings->listing, format, &listings->settings);
        if (!system_write(command, listings->paths[format], text->str, text->len, false))
            return false;
    }
    return true;
}
