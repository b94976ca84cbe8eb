/* From the traits of each family to a directive for each of its arrays. */
#include "choose/survey.h"
#include "hpf/ir/build.h"
#include "hpf/ir/mapping.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

enum { MAX_CUT_AXES = 3, MAX_LINE_LENGTH = 72 };

static const char *own_obstacle(const struct survey *survey, const struct array *array)
{
    const struct symbol *symbol = array->symbol;

    if (symbol->overlay)
        return "it shares its storage with another variable, or with foreign code";
    if (symbol->attributes & (ATTR_POINTER | ATTR_TARGET | ATTR_VOLATILE))
        return "it is a pointer, a target or volatile";
    if (symbol->type.base == TYPE_CHARACTER)
        return "it holds characters";
    if (array->owner && array->owner->procedure->result == symbol)
        return "it is the result of a function";
    if (array->owner && array->owner->procedure->is_pure)
        return "it belongs to a PURE procedure";
    return front_has_directive(survey->sema, symbol) ? "its directives say so" : NULL;
}

static const char *reason_of(const struct survey *survey, struct array *array)
{
    const struct array *head = family_head(array);

    if (array->n_large == 0)
        return "it is small";
    if (array->reason || head->family_reason)
        return array->reason ? array->reason : head->family_reason;
    if (own_obstacle(survey, array))
        return own_obstacle(survey, array);
    return head->traits[TRAIT_USED] ? NULL : "no loop runs along it";
}

static bool is_open(const struct array *array)
{
    return !array->symbol->mapping && array->symbol->storage != STORAGE_DUMMY &&
           array->symbol->span.file;
}

static bool is_chosen(const struct survey *survey, struct array *array)
{
    return is_open(array) && !reason_of(survey, array);
}

const char *choose_reason(const struct survey *survey, struct span span, const char *name)
{
    FOR_EACH (struct array, array, survey->arrays) {
        const struct symbol *symbol = array->symbol;

        if (is_open(array) && symbol->span.line == span.line && g_str_equal(symbol->name, name) &&
            g_str_equal(symbol->span.file->name, span.file->name))
            return reason_of(survey, array);
    }
    return NULL;
}

/* ---- Formats ---- */

static unsigned last_axes(unsigned axes, int count)
{
    while (__builtin_popcount(axes) > count)
        axes &= axes - 1;
    return axes;
}

/* The format, and in "axes" the large axes that get it. A sweep or an irregular subscript is best
 * left within a rank. Where every axis has its own sweeps, only MULTI keeps all ranks busy in each.
 */
static const char *format_of(const struct array *head, unsigned *axes)
{
    const unsigned *traits = head->traits, all = (1U << head->n_large) - 1;
    const unsigned regular =
        all & ~traits[TRAIT_IRREGULAR] ? all & ~traits[TRAIT_IRREGULAR] : last_axes(all, 1);
    const unsigned free = regular & ~traits[TRAIT_SWEEP] & ~traits[TRAIT_WAVEFRONT];

    if (traits[TRAIT_TRIANGULAR] && head->n_large > 1) {
        *axes = last_axes(regular, 1);
        return "CYCLIC";
    }
    *axes = last_axes(free ? free : regular, head->retreat == RETREAT_MADE  ? 1
                                             : head->n_large > MAX_CUT_AXES ? 2
                                                                            : MAX_CUT_AXES);
    return !free && !traits[TRAIT_WAVEFRONT] && __builtin_popcount(*axes) > 1 ? "MULTI" : "BLOCK";
}

/* A relative that the user has mapped, or NULL. */
static const struct array *find_example(const struct survey *survey, struct array *array)
{
    FOR_EACH (struct array, other, survey->arrays)
        if (other->symbol->mapping && !other->symbol->mapping->template->model &&
            family_head(other) == family_head(array))
            return other;
    return NULL;
}

/* Only a format with no argument or a constant one means the same in another place. */
static const char *example_format(struct arena *arena, const struct array *example, int position)
{
    const struct mapping *mapping = example->symbol->mapping;
    const struct mapping one = {.template = mapping->template,
                                .axes = {mapping->axes[example->large[position]]}};
    const int t = one.axes[0].template_axis;
    const struct expr *argument = t >= 0 ? mapping->template->axes[t].argument : NULL;
    const char *text = mapping_text(arena, &one, 1);

    return argument && argument->kind != EXPR_INTEGER
               ? "BLOCK"
               : arena_printf(arena, "%.*s", (int)strlen(text) - 2, text + 1);
}

static const char *distribution_of(const struct survey *survey, struct array *array)
{
    const struct array *example = find_example(survey, array);
    g_autoptr(GString) formats = g_string_new(NULL);
    unsigned axes = 0;
    const char *format = format_of(family_head(array), &axes);

    if (!example && __builtin_popcount(axes) > 1)
        family_head(array)->retreat = RETREAT_POSSIBLE;
    for (int axis = 0; axis < array->symbol->rank; axis++) {
        const int position = array_large_position(array, axis);
        const char *own = position >= 0 && axes >> position & 1 ? format : "*";

        g_string_append_printf(
            formats, "%s%s", axis ? "," : "",
            example && position >= 0 ? example_format(survey->arena, example, position) : own);
    }
    return arena_printf(survey->arena, "!HPF$ DISTRIBUTE %s(%s)", array->symbol->name,
                        formats->str);
}

/* ---- Alignment ---- */

/* By how much the bound of "b" lies outside that of "a", if that is a constant. A bound that is
 * held in a temporary is equal only to itself.
 */
static bool find_margin(struct arena *arena, const struct array *a, const struct array *b,
                        int position, bool is_upper, int64_t *margin)
{
    const struct expr *of_a = array_bound(a, a->large[position], is_upper),
                      *of_b = array_bound(b, b->large[position], is_upper);
    const struct expr *gap = of_a && of_b ? expr_binary(arena, OP_SUBTRACT, of_b, of_a) : NULL;

    if (!gap || gap->kind != EXPR_INTEGER)
        return false;
    *margin = is_upper ? gap->integer : -gap->integer;
    return true;
}

/* Whether "target" is as large as "array", or hardly larger. */
static bool covers(struct arena *arena, const struct array *target, const struct array *array,
                   bool *is_larger)
{
    enum { MAX_MARGIN = 8 };

    for (int k = 0; k < 2 * array->n_large; k++) {
        int64_t margin = 0;

        if (!find_margin(arena, array, target, k / 2, k % 2, &margin) || margin < 0 ||
            margin > MAX_MARGIN)
            return false;
        *is_larger |= margin > 0;
    }
    return true;
}

/* Whether "target" exists whenever "array" is made, as far as the text tells. */
static bool comes_first(const struct array *target, const struct array *array, bool is_larger)
{
    if (target->allocation || array->allocation)
        return array->allocation && target->allocation_number < array->allocation_number;
    if (target->symbol->storage != array->symbol->storage)
        return target->symbol->storage == STORAGE_STATIC;
    return is_larger || target->symbol->mapping || target->symbol->id < array->symbol->id;
}

/* The relative to align with, which is itself aligned with no other; or NULL. */
static struct array *find_target(const struct survey *survey, struct array *array,
                                 GHashTable *targets)
{
    void *known = NULL;

    if (g_hash_table_lookup_extended(targets, array, NULL, &known))
        return known;
    g_hash_table_insert(targets, array, NULL);
    FOR_EACH (struct array, other, array->symbol->mapping ? NULL : survey->arrays) {
        const struct mapping *mapping = other->symbol->mapping;
        bool is_larger = false;

        if (other != array && family_head(other) == family_head(array) &&
            other->symbol->storage != STORAGE_DUMMY &&
            (mapping ? !mapping->is_dynamic : is_chosen(survey, other)) &&
            covers(survey->arena, other, array, &is_larger) &&
            comes_first(other, array, is_larger) &&
            front_sees(survey->sema, array->symbol, other->symbol) &&
            !find_target(survey, other, targets)) {
            g_hash_table_insert(targets, array, other);
            return other;
        }
    }
    return NULL;
}

/* A small axis of the target that is distributed cannot be left out, but the choices have none. */
static void append_subscripts(GString *text, const struct array *array)
{
    g_string_append(text, array->symbol->name);
    for (int axis = 0; axis < array->symbol->rank; axis++) {
        const int position = array_large_position(array, axis);

        g_string_append_printf(text, "%c%c", axis ? ',' : '(',
                               position >= 0 ? 'i' + position : '*');
    }
    g_string_append_c(text, ')');
}

static const char *directive_of(const struct survey *survey, struct array *array,
                                GHashTable *targets)
{
    const struct array *target = find_target(survey, array, targets);
    g_autoptr(GString) text = g_string_new("!HPF$ ALIGN ");

    if (target) {
        append_subscripts(text, array);
        append_subscripts(g_string_append(text, " WITH "), target);
    }
    return target && text->len <= MAX_LINE_LENGTH ? arena_printf(survey->arena, "%s", text->str)
                                                  : distribution_of(survey, array);
}

GPtrArray *choose_directives(struct survey *survey)
{
    struct arena *arena = survey->arena;
    GPtrArray *additions = arena_list(arena);
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (struct array, array, survey->arrays)
        array->retreat = array->retreat >= RETREAT_PENDING ? RETREAT_MADE : RETREAT_NONE;
    FOR_EACH (struct array, array, survey->arrays) {
        const struct span span = array->symbol->span;

        array->directive = NULL;
        if (!is_chosen(survey, array))
            continue;

        /* An included file declares an array for each unit that includes it. */
        char *key =
            arena_printf(arena, "%s:%d %s", span.file->name, span.line, array->symbol->name);
        struct addition *addition = g_hash_table_lookup(seen, key);

        if (!addition) {
            const char *text = directive_of(survey, array, targets);

            addition = ARENA_NEW(arena, struct addition, 1);
            *addition = (struct addition){
                .after = span,
                .text = {arena_printf(arena, "%s (--auto)", span.file->name), text, strlen(text)}};
            g_hash_table_insert(seen, key, addition);
            g_ptr_array_add(additions, addition);
        }
        array->directive = addition;
    }
    return additions;
}
