/* Taking back the choices that a trial translation objects to. */
#include "choose/survey.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

struct blame {
    struct survey *survey;
    const struct message *message;
    const char *reason;
    int repeats; /* how many loops are around the statement at hand, and in it */
    bool is_repeated, has_found, takes_turns;
};

static bool is_at(struct span a, struct span b)
{
    return a.file && b.file && a.line == b.line && g_str_equal(a.file->name, b.file->name);
}

static void give_up_family(struct blame *blame, struct array *array)
{
    struct array *head = family_head(array);

    if (blame->takes_turns && head->retreat != RETREAT_MADE)
        return;
    if (head->retreat == RETREAT_POSSIBLE || head->retreat == RETREAT_PENDING) {
        head->retreat = RETREAT_PENDING;
        blame->has_found = true;
        return;
    }
    FOR_EACH (struct array, member, head->family_reason ? NULL : blame->survey->arrays) {
        if (member->directive && family_head(member) == head) {
            head->family_reason = blame->reason;
            blame->has_found = true;
        }
    }
}

/* One pass over an array, outside all loops, is slow on every rank but does not matter. */
static void blame_symbol(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                         unsigned mode G_GNUC_UNUSED, void *user)
{
    struct blame *blame = user;
    struct array *array = survey_array(blame->survey, symbol);

    if (array &&
        (blame->message->is_error || blame->is_repeated || blame->repeats > array->symbol->rank))
        give_up_family(blame, array);
}

static int depth_of(const GPtrArray *stmts)
{
    int depth = 0;

    FOR_EACH (const struct stmt, stmt, stmts) {
        const int inner = (stmt_is_loop(stmt) && !survey_is_short(stmt)) + depth_of(stmt->body),
                  other = depth_of(stmt->orelse);

        depth = MAX(depth, MAX(inner, other));
    }
    return depth;
}

/* "repeated" holds the procedures that some loop calls. */
static void blame_list(struct blame *blame, const GPtrArray *stmts, bool is_repeated,
                       GHashTable *repeated)
{
    const struct effects *effects = blame->survey->effects;

    FOR_EACH (const struct stmt, stmt, stmts) {
        if (is_repeated && stmt_call(stmt))
            g_hash_table_add(repeated, call_graph_target(effects->graph, stmt_call(stmt)));
        if (is_at(stmt->span, blame->message->span)) {
            blame->is_repeated = is_repeated;
            blame->repeats = stmt_is_loop(stmt) + depth_of(stmt->body);
            access_visit_own(effects, stmt, blame_symbol, blame);
            access_visit_all(effects, stmt->body, blame_symbol, blame);
            continue;
        }
        blame_list(blame, stmt->body, is_repeated || stmt_is_loop(stmt), repeated);
        blame_list(blame, stmt->orelse, is_repeated, repeated);
    }
}

static bool heed(struct survey *survey, const struct message *message, bool takes_turns)
{
    const GPtrArray *order = survey->effects->graph->order;
    g_autoptr(GHashTable) repeated = g_hash_table_new(NULL, NULL);
    struct blame blame = {.survey = survey,
                          .message = message,
                          .takes_turns = takes_turns,
                          .reason =
                              arena_printf(survey->arena, "if it were distributed, at %s %s",
                                           span_text(survey->arena, message->span), message->text)};

    FOR_EACH (struct array, array, survey->arrays) {
        const bool is_named =
            array->directive && (message->span.file == &array->directive->text ||
                                 (message->is_error && is_at(message->span, array->symbol->span)));

        if (is_named && !array->reason) {
            array->reason = message->text;
            blame.has_found = true;
        }
    }
    if (blame.has_found || !(message->is_error || message->warning == WARN_REPLICATED))
        return blame.has_found;
    for (guint n = order->len; n-- > 0;) {
        const struct call_node *node = order->pdata[n];

        if (node->procedure)
            blame_list(&blame, node->procedure->body, g_hash_table_contains(repeated, node),
                       repeated);
    }
    return blame.has_found;
}

bool choose_heed(struct survey *survey, const struct message *message)
{
    return heed(survey, message, false);
}

bool choose_heed_turns(struct survey *survey, struct span loop)
{
    static const char text[] = "the ranks would run this loop one after another";
    struct message *message = arena_alloc(survey->arena, sizeof *message + sizeof text);

    message->span = loop;
    message->warning = WARN_REPLICATED;
    memcpy(message->text, text, sizeof text);
    return heed(survey, message, true);
}

void choose_give_up_all(struct survey *survey, const char *reason)
{
    FOR_EACH (struct array, array, survey->arrays)
        if (array->directive)
            array->reason = reason;
}
