/* The statements of a source in, a tree of program units and constructs out. */
#include "hpf/parse/parser.h"

#include "hpf/support/limits.h"

/* A statement that opens a list of others. */
struct opener {
    const char *word;
    enum syn_stmt_kind closer; /* the code of its END */
    enum syn_stmt_kind arm;    /* what parts its list, or S_END */
};

static const struct opener openers[S_END + 1] = {
    [S_PROGRAM] = {"PROGRAM", S_PROGRAM, S_CONTAINS},
    [S_MODULE] = {"MODULE", S_MODULE, S_CONTAINS},
    [S_BLOCK_DATA] = {"BLOCK DATA", S_BLOCK_DATA, S_END},
    [S_SUBROUTINE] = {"SUBROUTINE", S_SUBROUTINE, S_CONTAINS},
    [S_FUNCTION] = {"FUNCTION", S_FUNCTION, S_CONTAINS},
    [S_INTERFACE] = {"INTERFACE", S_INTERFACE, S_END},
    [S_TYPE] = {"TYPE", S_TYPE, S_CONTAINS},
    [S_ENUM] = {"ENUM", S_ENUM, S_END},
    [S_IF] = {"IF", S_IF, S_ELSE},
    [S_SELECT] = {"SELECT", S_SELECT, S_CASE},
    [S_WHERE] = {"WHERE", S_WHERE, S_ELSEWHERE},
    [S_DO] = {"DO", S_DO, S_END},
    [S_CONCURRENT] = {"DO", S_DO, S_END},
    [S_FORALL] = {"FORALL", S_FORALL, S_END},
    [S_BLOCK] = {"BLOCK", S_BLOCK, S_END},
    [S_ASSOCIATE] = {"ASSOCIATE", S_ASSOCIATE, S_END},
};

struct nester {
    struct parser parser;
    const GPtrArray *sources;
    guint next;
    struct syn_stmt *ahead; /* parsed, and not yet placed */
    GPtrArray *open;        /* struct syn_stmt, outermost first */
    int n_open_branches;
    int last_label; /* of the statement placed last, which may end several loops */
    /* A statement that may have opened or closed something is lost, so nesting faults that
     * follow in the unit are not reported.
     */
    bool is_broken;
};

static bool is_unit(enum syn_stmt_kind kind)
{
    return kind <= S_FUNCTION;
}

static bool is_procedure(enum syn_stmt_kind kind)
{
    return kind == S_SUBROUTINE || kind == S_FUNCTION;
}

static void fault(struct nester *nester, struct span span, const char *message)
{
    if (!nester->is_broken)
        diag_error(nester->parser.diags, span, "%s", message);
    nester->is_broken = true;
}

/* Report a limit, and give up the rest of the source. */
static void exceed(struct nester *nester, struct span span, const char *what, int limit)
{
    diag_error(nester->parser.diags, span, "%s more than %d deep", what, limit);
    nester->is_broken = true;
    nester->next = nester->sources->len;
}

static bool is_too_deep(const struct syn *syn, int depth);

static bool has_too_deep(const GPtrArray *list, int depth)
{
    FOR_EACH (const struct syn, syn, list)
        if (is_too_deep(syn, depth))
            return true;
    return false;
}

static bool is_too_deep(const struct syn *syn, int depth)
{
    return syn && (++depth > MAX_EXPRESSION_DEPTH || is_too_deep(syn->left, depth) ||
                   is_too_deep(syn->right, depth) || is_too_deep(syn->step, depth) ||
                   has_too_deep(syn->items, depth));
}

static bool is_too_complex(const struct syn_stmt *stmt)
{
    return is_too_deep(stmt->name, 0) || is_too_deep(stmt->expr, 0) ||
           has_too_deep(stmt->attributes, 0) || has_too_deep(stmt->args, 0) ||
           has_too_deep(stmt->items, 0) || (stmt->body && is_too_complex(stmt->body->pdata[0]));
}

/* The next statement, or NULL at the end. One with a syntax error is left out but for its label. */
static struct syn_stmt *peek(struct nester *nester, enum parse_place place)
{
    while (!nester->ahead && nester->next < nester->sources->len) {
        const struct source_stmt *source = nester->sources->pdata[nester->next++];

        nester->ahead = parser_statement(&nester->parser, source, place);
        if (nester->ahead && is_too_complex(nester->ahead)) {
            exceed(nester, nester->ahead->span, "operators and parentheses are nested",
                   MAX_EXPRESSION_DEPTH);
            nester->ahead = NULL;
        }
        if (!nester->ahead && !nester->parser.is_simple_action)
            nester->is_broken = true;
        if (!nester->ahead && source->label)
            nester->ahead = syn_stmt(&nester->parser, (struct extent){0, source->length},
                                     (struct syn_stmt){.kind = S_CONTINUE});
        if (nester->ahead) {
            nester->ahead->label = source->label;
            nester->ahead->hints = source->hints;
        }
    }
    return nester->ahead;
}

static struct syn_stmt *take(struct nester *nester)
{
    struct syn_stmt *stmt = nester->ahead;

    nester->ahead = NULL;
    nester->last_label = stmt->label;
    return stmt;
}

/* Whether "part" is an arm or the END of "opener". */
static bool belongs(const struct syn_stmt *part, const struct syn_stmt *opener)
{
    if (part->kind != S_END)
        return part->kind == openers[opener->kind].arm;
    return part->code == (int)openers[opener->kind].closer ||
           (part->code == S_END && is_unit(opener->kind));
}

/* Whether "part" belongs to something that is open. If not, report and drop it. */
static bool has_opener(struct nester *nester, const struct syn_stmt *part)
{
    static const char *const words[] = {"ELSE", "CASE", "ELSEWHERE", "CONTAINS", "END"};

    FOR_EACH (const struct syn_stmt, opener, nester->open)
        if (belongs(part, opener))
            return true;
    bool has_word = part->kind == S_END && part->code != S_END;
    fault(nester, part->span,
          arena_printf(nester->parser.arena, "this %s%s%s belongs to no open construct",
                       words[part->kind - S_ELSE], has_word ? " " : "",
                       has_word ? openers[part->code].word : ""));
    take(nester);
    return false;
}

static void check_name(struct nester *nester, const struct syn_stmt *part,
                       const struct syn_stmt *opener)
{
    const char *name =
        opener->kind <= S_ENUM && opener->name ? opener->name->text : opener->construct;

    if (nester->is_broken)
        return;
    if (part->construct && g_strcmp0(part->construct, name) != 0)
        diag_error(nester->parser.diags, part->span, "'%s' is not the name of the %s on line %d",
                   part->construct, openers[opener->kind].word, opener->span.line);
    else if (!part->construct && opener->construct && part->kind == S_END)
        diag_error(nester->parser.diags, part->span, "this END must repeat the name '%s'", name);
}

static void read_construct(struct nester *nester, struct syn_stmt *opener);

static void place_stmt(struct nester *nester, GPtrArray *list, enum parse_place place)
{
    struct syn_stmt *stmt = take(nester);
    bool wants_procedure = place == PLACE_BETWEEN_UNITS ||
                           (place == PLACE_INTERFACE && stmt->kind != S_MODULE_PROCEDURE);

    if (wants_procedure && !is_procedure(stmt->kind))
        fault(nester, stmt->span, "expected a SUBROUTINE, a FUNCTION or an END");
    else if (!wants_procedure && is_unit(stmt->kind))
        fault(nester, stmt->span, "a new program unit cannot start before an END or CONTAINS");
    g_ptr_array_add(list, stmt);
    if (openers[stmt->kind].word && !stmt->body)
        read_construct(nester, stmt);
}

/* Read statements into "list", up to an arm or END, or through the one that has "label". */
static bool read_list(struct nester *nester, GPtrArray *list, enum parse_place place, int label)
{
    for (const struct syn_stmt *stmt; (stmt = peek(nester, place));) {
        if (stmt->kind < S_ELSE)
            place_stmt(nester, list, place);
        else if (has_opener(nester, stmt))
            break;
        if (label && nester->last_label == label)
            return true;
    }
    return false;
}

static void read_arm(struct nester *nester, struct syn_stmt *opener)
{
    struct syn_stmt *arm = take(nester);

    if (arm->kind != S_CONTAINS) {
        check_name(nester, arm, opener);
        g_ptr_array_add(opener->arms, arm);
        if (nester->n_open_branches++ == MAX_OPEN_BRANCHES)
            exceed(nester, arm->span, "branches are chained", MAX_OPEN_BRANCHES);
        arm->body = arena_list(nester->parser.arena);
        read_list(nester, arm->body, PLACE_BODY, 0);
        return;
    }
    if (opener->kind == S_TYPE) {
        diag_unsupported(nester->parser.diags, arm->span, "polymorphism (type-bound procedures)");
        nester->is_broken = true;
        while (nester->next + 1 < nester->sources->len &&
               !g_str_has_prefix(((struct source_stmt *)nester->sources->pdata[nester->next])->text,
                                 "end"))
            nester->next++;
    }
    read_list(nester, opener->arms, PLACE_BETWEEN_UNITS, 0);
}

static void read_end(struct nester *nester, struct syn_stmt *opener, int label)
{
    struct arena *arena = nester->parser.arena;

    if (nester->ahead && belongs(nester->ahead, opener)) {
        opener->end = take(nester);
        check_name(nester, opener->end, opener);
        if (!label || label == opener->end->label)
            return;
    }
    fault(nester, opener->span,
          label ? arena_printf(arena, "no statement with the label %d ends this DO", label)
                : arena_printf(arena, "this %s has no END", openers[opener->kind].word));
}

static void read_construct(struct nester *nester, struct syn_stmt *opener)
{
    int label = openers[opener->kind].closer == S_DO ? opener->code : 0;

    opener->body = arena_list(nester->parser.arena);
    opener->arms = arena_list(nester->parser.arena);
    if (nester->open->len == MAX_NESTING) {
        exceed(nester, opener->span, "constructs are nested", MAX_NESTING);
        return;
    }

    const int n_outer_branches = nester->n_open_branches;

    g_ptr_array_add(nester->open, opener);
    if (!read_list(nester, opener->body, opener->kind == S_INTERFACE ? PLACE_INTERFACE : PLACE_BODY,
                   label)) {
        while (nester->ahead && nester->ahead->kind != S_END && belongs(nester->ahead, opener))
            read_arm(nester, opener);
        read_end(nester, opener, label);
    }
    nester->n_open_branches = n_outer_branches;
    g_ptr_array_set_size(nester->open, (int)nester->open->len - 1);
}

GPtrArray *parse_source(struct arena *arena, struct diags *diags, const struct front_source *source)
{
    int n_errors = diags->n_errors;
    struct nester nester = {.sources = reader_read(arena, diags, source),
                            .open = arena_list(arena)};
    bool is_misread = diags->n_errors > n_errors;
    GPtrArray *units = arena_list(arena);

    parser_open(&nester.parser, arena, diags);
    for (struct syn_stmt *unit; (unit = peek(&nester, PLACE_BETWEEN_UNITS));) {
        if (is_unit(unit->kind)) {
            take(&nester);
        } else {
            unit = ARENA_NEW(arena, struct syn_stmt, 1);
            *unit = (struct syn_stmt){.kind = S_PROGRAM, .span = nester.ahead->span};
        }
        read_construct(&nester, unit);
        unit->is_broken = nester.is_broken || is_misread;
        /* After a lost header, what looks like a main program is the rest of some unit. */
        if (unit->name)
            nester.is_broken = false;
        g_ptr_array_add(units, unit);
    }
    parser_close(&nester.parser);
    return units;
}
