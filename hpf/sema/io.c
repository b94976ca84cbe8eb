/* I/O statements in, a STMT_IO and the jumps for ERR=, END= and EOR= out. */
#include "hpf/ir/io.h"

#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"

enum { STANDARD_INPUT = 5, STANDARD_OUTPUT = 6 };

static const struct {
    enum io_specifier specifier;
    enum io_outcome outcome;
} conditions[] = {
    {IOSPEC_ERR, IO_OUTCOME_ERROR}, {IOSPEC_END, IO_OUTCOME_END}, {IOSPEC_EOR, IO_OUTCOME_EOR}};

static bool is_transfer(const struct stmt *io)
{
    return io->io == IO_READ || io->io == IO_WRITE;
}

/* ---- Items ---- */

static void emit_item(struct scope *scope, const struct stmt *io, struct span span,
                      const struct expr *value, const struct expr *name)
{
    struct stmt *item = stmt_emit(scope, stmt_new(scope->arena, STMT_IO_ITEM, span, name ? 2 : 1));

    item->io = io->io;
    item->exprs[0] = value;
    if (name)
        item->exprs[1] = name;
}

static bool has_indirect_component(struct type type)
{
    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        if (component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
            has_indirect_component(component->type))
            return true;
    return false;
}

static void translate_items(struct scope *scope, const struct stmt *io, const GPtrArray *items,
                            GPtrArray *out);

static void implied_do(struct scope *scope, const struct stmt *io, const struct syn *syn)
{
    const struct syn *control[] = {syn->right->left, syn->right->right, syn->right->step};
    struct counted_loop loop = loop_open(scope, syn->span, syn->left, control);

    translate_items(scope, io, syn->items, loop.stmt->body);
    loop_close(loop);
}

static void translate_items(struct scope *scope, const struct stmt *io, const GPtrArray *items,
                            GPtrArray *out)
{
    GPtrArray *before = stmt_redirect(scope, out);

    FOR_EACH (const struct syn, item, items) {
        if (item->kind == SYN_IMPLIED_DO) {
            implied_do(scope, io, item);
            continue;
        }
        const struct expr *value =
            (io->io == IO_READ ? designator_variable : sema_expr)(scope, item);
        if (value && (value->type.base == TYPE_NONE || has_indirect_component(value->type)))
            scope_error(scope, item->span,
                        "an I/O item cannot be null, or have pointer or allocatable components");
        else if (value)
            emit_item(scope, io, item->span, value, NULL);
    }
    stmt_redirect(scope, before);
}

static struct entity *find_namelist(const struct scope *scope, const struct syn *syn)
{
    struct entity *entity = syn->kind == SYN_NAME ? scope_find(scope, syn->text) : NULL;

    return entity && entity->kind == ENTITY_NAMELIST ? entity : NULL;
}

static const struct expr *namelist(struct scope *scope, const struct stmt *io,
                                   const struct syn *syn)
{
    struct entity *group = find_namelist(scope, syn);

    if (!group)
        return scope_error(scope, syn->span, "expected the name of a namelist group");
    GPtrArray *before = stmt_redirect(scope, io->body);
    FOR_EACH (const struct syn, member, group->members) {
        struct syn name = {.kind = SYN_NAME, .span = member->span, .text = member->text};
        const struct expr *variable = sema_expr(group->scope, &name);

        if (variable)
            emit_item(scope, io, syn->span, variable,
                      expr_string(scope->arena, name.text, strlen(name.text)));
    }
    stmt_redirect(scope, before);
    return expr_string(scope->arena, group->name, strlen(group->name));
}

/* ---- The control list ---- */

static const struct expr *unit(struct scope *scope, const struct stmt *io, const struct syn *syn)
{
    if (syn->kind == SYN_STAR && is_transfer(io))
        return expr_int4(scope->arena, io->io == IO_READ ? STANDARD_INPUT : STANDARD_OUTPUT);
    const struct expr *value = sema_expr(scope, syn);
    if (value && value->type.base == TYPE_CHARACTER && is_transfer(io))
        return io->io == IO_READ || designator_check_definable(scope, syn->span, value) ? value
                                                                                        : NULL;
    if (value && (value->type.base != TYPE_INTEGER || value->rank > 0))
        return scope_error(scope, syn->span, "a unit must be a scalar integer%s",
                           is_transfer(io) ? ", a string or '*'" : "");
    return value;
}

static const struct expr *format(struct scope *scope, const struct syn *syn)
{
    if (syn->kind == SYN_INTEGER)
        return jump_format(scope, syn);
    const struct expr *value = sema_expr(scope, syn);
    if (!value || value->type.base == TYPE_CHARACTER ||
        (value->rank > 0 && value->kind == EXPR_VARIABLE))
        return value;
    if (value->type.base == TYPE_INTEGER && value->kind == EXPR_VARIABLE)
        return jump_assigned_format(scope, syn->span, value);
    return scope_error(scope, syn->span, "a format must be a string, a label or '*'");
}

static const struct expr *specifier_value(struct scope *scope, const struct stmt *io,
                                          enum io_specifier specifier, const struct syn *syn)
{
    const struct io_specifier_info *info = io_specifier_info(specifier);

    switch (specifier) {
    case IOSPEC_UNIT:
        return unit(scope, io, syn);
    case IOSPEC_FMT:
        return format(scope, syn);
    case IOSPEC_NML:
        return namelist(scope, io, syn);
    case IOSPEC_LIST:
    case IOSPEC_ERR:
    case IOSPEC_END:
    case IOSPEC_EOR:
        return expr_logical(scope->arena, true);
    default: {
        const struct expr *value = sema_scalar(scope, syn, info->type);
        bool is_output = info->outputs & 1U << io->io;

        return !value || !is_output || designator_check_definable(scope, syn->span, value) ? value
                                                                                           : NULL;
    }
    }
}

/* Which specifier the argument at "position" gives, or -1. */
static int identify(const struct scope *scope, const struct stmt *io, const struct syn *arg,
                    guint position)
{
    const struct syn *value = arg->kind == SYN_KEYWORD ? arg->left : arg;
    const char *keyword = arg->kind == SYN_KEYWORD ? arg->text
                          : position == 0          ? "unit"
                          : position == 1          ? "fmt"
                                                   : "";

    for (int specifier = 0; specifier < N_IO_SPECIFIERS; specifier++) {
        const struct io_specifier_info *info = io_specifier_info(specifier);

        if (!g_str_equal(info->name, keyword) || !((info->inputs | info->outputs) & 1U << io->io))
            continue;
        if (specifier == IOSPEC_FMT && value->kind == SYN_STAR)
            return IOSPEC_LIST;
        return specifier == IOSPEC_FMT && find_namelist(scope, value) ? IOSPEC_NML : specifier;
    }
    return -1;
}

/* Every transfer is synchronous, and WAIT is a FLUSH. Return whether "arg" concerns only others. */
static bool settle_asynchronous(struct scope *scope, const struct stmt *io, const struct syn *arg)
{
    const char *keyword = arg->kind == SYN_KEYWORD ? arg->text : "";
    const bool is_id = g_str_equal(keyword, "id");

    if (is_transfer(io) ? is_id : io->io == IO_INQUIRE && g_str_equal(keyword, "pending")) {
        const struct expr *answer =
            sema_scalar(scope, arg->left, is_id ? TYPE_INTEGER : TYPE_LOGICAL);

        if (answer && designator_check_definable(scope, arg->span, answer))
            stmt_emit(scope, stmt_assign(scope->arena, arg->span, answer,
                                         expr_zero(scope->arena, answer->type)));
        return true;
    }
    if (is_transfer(io))
        return g_str_equal(keyword, "asynchronous");
    return (is_id && (io->io == IO_INQUIRE || io->io == IO_FLUSH)) ||
           (io->io == IO_FLUSH && (g_str_equal(keyword, "end") || g_str_equal(keyword, "eor")));
}

static bool read_control_list(struct scope *scope, struct stmt *io, const GPtrArray *args,
                              const struct syn **given)
{
    bool is_valid = true;

    FOR_EACH (const struct syn, arg, args) {
        if (settle_asynchronous(scope, io, arg))
            continue;

        int specifier = identify(scope, io, arg, arg_index);

        if (specifier < 0)
            return scope_error(scope, arg->span, "this statement has no such specifier");
        if (given[specifier])
            return scope_error(scope, arg->span, "this specifier is given twice");
        given[specifier] = arg->kind == SYN_KEYWORD ? arg->left : arg;
        io->exprs[specifier] = specifier_value(scope, io, specifier, given[specifier]);
        is_valid &= io->exprs[specifier] != NULL;
    }
    return is_valid;
}

/* What is wrong with the specifiers taken together, or NULL. */
static const char *conflict(const struct stmt *io, const struct syn_stmt *stmt)
{
    const struct expr *const *has = io->exprs;

    if (!has[IOSPEC_UNIT] && !has[IOSPEC_NEWUNIT] && !has[IOSPEC_IOLENGTH] &&
        !(io->io == IO_INQUIRE && has[IOSPEC_FILE]))
        return "this statement needs a unit";
    if ((has[IOSPEC_FMT] != NULL) + (has[IOSPEC_LIST] != NULL) + (has[IOSPEC_NML] != NULL) > 1)
        return "this statement has more than one format";
    if (stmt->items && (has[IOSPEC_NML] || (!is_transfer(io) && !has[IOSPEC_IOLENGTH])))
        return "this statement takes no list of items";
    return NULL;
}

void io_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    struct arena *arena = scope->arena;
    struct stmt *io = stmt_new(arena, STMT_IO, stmt->span, N_IO_SPECIFIERS);
    const struct syn *given[N_IO_SPECIFIERS] = {0};

    io->io = stmt->code;
    const char *problem =
        read_control_list(scope, io, stmt->args, given) ? conflict(io, stmt) : NULL;
    if (problem)
        scope_error(scope, stmt->span, "%s", problem);
    translate_items(scope, io, stmt->items, io->body);
    stmt_emit(scope, io);
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        const struct syn *label = given[conditions[i].specifier];

        if (label && !io->exprs[IOSPEC_OUTCOME])
            io->exprs[IOSPEC_OUTCOME] = stmt_temporary(scope, "outcome", TYPE_INT4);
        if (label)
            jump_to(scope,
                    expr_binary(arena, OP_EQ, io->exprs[IOSPEC_OUTCOME],
                                expr_int4(arena, conditions[i].outcome)),
                    label);
    }
}
