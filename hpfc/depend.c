/* Sources in, a rule for make out. */
#include "hpfc/depend.h"

#include "hpfc/source.h"
#include "hpfc/system.h"

const char *depend_path(const struct command *command, const char *output)
{
    if (!command->writes_rule || command->rule_file)
        return command->writes_rule ? command->rule_file : NULL;

    const char *dot = strrchr(output, '.');
    const size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - output) : strlen(output);

    return arena_printf(command->arena, "%.*s.d", (int)stem, output);
}

static void append_escaped(GString *rule, const char *path)
{
    for (; *path; path++) {
        if (strchr(" \t#$", *path))
            g_string_append_c(rule, *path == '$' ? '$' : '\\');
        g_string_append_c(rule, *path);
    }
}

/* A rule of its own for each included file lets make go on when one has been deleted. */
static void add_included(GString *rule, GString *empty_rules, const struct source *source)
{
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(source->front.includes), (GCompareFunc)strcmp);

    for (const GList *name = names; name; name = name->next) {
        const struct source_file *file = g_hash_table_lookup(source->front.includes, name->data);

        if (strcmp(file->name, source->front.file.name) == 0 ||
            !g_file_test(file->name, G_FILE_TEST_IS_REGULAR))
            continue;
        append_escaped(g_string_append(rule, " \\\n "), file->name);
        append_escaped(empty_rules, file->name);
        g_string_append(empty_rules, ":\n");
    }
}

bool depend_write(const struct command *command, const GPtrArray *sources, const char *output)
{
    const char *path = depend_path(command, output);
    g_autoptr(GString) rule = g_string_new(command->rule_target);
    g_autoptr(GString) empty_rules = g_string_new("\n");

    if (!path)
        return true;
    if (!command->rule_target)
        append_escaped(rule, output);
    g_string_append_c(rule, ':');
    FOR_EACH (const struct source, source, sources) {
        append_escaped(g_string_append_c(rule, ' '), source->front.file.name);
        add_included(rule, empty_rules, source);
    }
    g_string_append(rule, empty_rules->str);
    return system_write(command, path, rule->str, rule->len, false);
}
