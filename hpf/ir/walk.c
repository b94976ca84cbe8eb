/* Visiting, comparing, rewriting and copying IR. */
#include "hpf/ir/walk.h"

#include "hpf/ir/build.h"
#include "hpf/ir/mapping.h"

#include <math.h>

/* ---- Visiting ---- */

/* A character length that is an operand of the node, as it does not follow from the arguments. */
static const struct expr *own_length(const struct expr *expr)
{
    const bool has_own =
        expr->kind == EXPR_CONVERT || expr->kind == EXPR_CALL || expr->kind == EXPR_ARRAY;

    return has_own ? expr->type.length : NULL;
}

void expr_walk(const struct expr *expr, expr_visitor *visit, void *user)
{
    if (!expr || !visit(expr, user))
        return;
    for (int i = 0; i < expr->n_args; i++)
        expr_walk(expr->args[i], visit, user);
    expr_walk(own_length(expr), visit, user);
}

void stmt_walk(struct stmt *stmt, stmt_visitor *visit, void *user)
{
    if (visit(stmt, user)) {
        stmts_walk(stmt->body, visit, user);
        stmts_walk(stmt->orelse, visit, user);
    }
}

void stmts_walk(const GPtrArray *stmts, stmt_visitor *visit, void *user)
{
    FOR_EACH (struct stmt, stmt, stmts)
        stmt_walk(stmt, visit, user);
}

void stmt_walk_exprs(const struct stmt *stmt, expr_visitor *visit, void *user)
{
    for (int i = 0; i < stmt->n_exprs; i++)
        expr_walk(stmt->exprs[i], visit, user);
    FOR_EACH (struct stmt, inner, stmt->body)
        stmt_walk_exprs(inner, visit, user);
    FOR_EACH (struct stmt, inner, stmt->orelse)
        stmt_walk_exprs(inner, visit, user);
}

/* ---- Rewriting ---- */

const struct expr *expr_rewrite(struct arena *arena, const struct expr *expr,
                                expr_rewriter *rewrite, void *user)
{
    if (!expr)
        return NULL;

    const struct expr *replacement = rewrite(expr, user);

    if (replacement || expr->n_args == 0)
        return replacement ? replacement : expr;

    g_autofree const struct expr **args = g_new(const struct expr *, expr->n_args);
    /* An inquiry is folded again, because more may have become known of its symbol. */
    bool changed =
        expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY;

    for (int i = 0; i < expr->n_args; i++) {
        args[i] = expr_rewrite(arena, expr->args[i], rewrite, user);
        changed |= args[i] != expr->args[i];
    }

    struct expr model = *expr;

    if (own_length(expr))
        model.type.length = expr_rewrite(arena, own_length(expr), rewrite, user);
    changed |= model.type.length != expr->type.length;
    return changed ? expr_rebuild(arena, &model, args) : expr;
}

struct substitution {
    const struct symbol *symbol;
    const struct expr *value;
};

static const struct expr *substitute(const struct expr *expr, void *user)
{
    const struct substitution *substitution = user;

    return expr->kind == EXPR_VARIABLE && expr->symbol == substitution->symbol ? substitution->value
                                                                               : NULL;
}

const struct expr *expr_substitute(struct arena *arena, const struct expr *expr,
                                   const struct symbol *symbol, const struct expr *value)
{
    return expr_rewrite(arena, expr, substitute, &(struct substitution){symbol, value});
}

/* ---- Copying ---- */

struct copier {
    struct program *program;
    expr_rewriter *rewrite;
    void *user;
    GHashTable *copies; /* of the labels, locals and templates that the statement defines */
};

static void *copy_or_self(const struct copier *copier, const void *original)
{
    void *copy = g_hash_table_lookup(copier->copies, original);

    return copy ? copy : (void *)original;
}

static const struct expr *rename_local(const struct expr *expr, void *user)
{
    const struct copier *copier = user;
    struct symbol *copy =
        expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(copier->copies, expr->symbol) : NULL;

    if (!copy)
        return NULL;

    struct expr *renamed = expr_new(copier->program->arena, EXPR_VARIABLE, copy->type, 0);

    renamed->symbol = copy;
    renamed->rank = copy->rank;
    renamed->span = expr->span;
    return renamed;
}

/* The user's rewriter sees the original locals, and what it returns is renamed too. */
static const struct expr *copy_expr(struct copier *copier, const struct expr *expr)
{
    struct arena *arena = copier->program->arena;

    if (copier->rewrite)
        expr = expr_rewrite(arena, expr, copier->rewrite, copier->user);
    return g_hash_table_size(copier->copies) ? expr_rewrite(arena, expr, rename_local, copier)
                                             : expr;
}

static bool copy_definitions(struct stmt *stmt, void *user)
{
    struct copier *copier = user;

    if (stmt->kind == STMT_LABEL)
        g_hash_table_insert(copier->copies, stmt->label,
                            label_new(copier->program, stmt->label->name));
    if (stmt->kind != STMT_BLOCK)
        return true;
    FOR_EACH (struct symbol, local, stmt->locals) {
        struct symbol *copy = symbol_new(copier->program, local->name, local->type);
        const int id = copy->id;

        *copy = *local;
        copy->id = id;
        g_hash_table_insert(copier->copies, local, copy);
    }
    return true;
}

struct slot_copier {
    struct copier *copier;
    bool differs;
};

static void copy_slot(const struct expr **slot, void *user)
{
    struct slot_copier *slots = user;
    const struct expr *original = *slot;

    *slot = copy_expr(slots->copier, original);
    slots->differs |= !expr_equal(original, *slot);
}

/* A template that mentions nothing rewritten stays shared, and so its arrays stay aligned. */
static const struct template *copy_template(struct copier *copier, const struct template *template)
{
    if (g_hash_table_contains(copier->copies, template))
        return copy_or_self(copier, template);

    struct template *copy = ARENA_NEW(copier->program->arena, struct template, 1);
    struct slot_copier slots = {copier, false};

    *copy = *template;
    template_visit(copy, copy_slot, &slots);
    g_hash_table_insert(copier->copies, (void *)template, slots.differs ? copy : (void *)template);
    return copy_or_self(copier, template);
}

static void copy_declaration(struct copier *copier, struct symbol *symbol)
{
    symbol->type.length = copy_expr(copier, symbol->type.length);
    for (int axis = 0; axis < symbol->rank; axis++) {
        symbol->lower[axis] = copy_expr(copier, symbol->lower[axis]);
        symbol->upper[axis] = copy_expr(copier, symbol->upper[axis]);
    }
    if (!symbol->mapping)
        return;

    struct mapping *mapping = ARENA_NEW(copier->program->arena, struct mapping, 1);

    *mapping = *symbol->mapping;
    mapping->template = copy_template(copier, mapping->template);
    mapping_visit(mapping, symbol->rank, copy_slot, &(struct slot_copier){copier, false});
    symbol->mapping = mapping;
}

/* A clause's variable. NULL if the rewriter turns it into something else than a variable. */
static struct symbol *copy_clause_variable(struct copier *copier, struct symbol *variable)
{
    const struct expr *copy = copy_expr(copier, expr_variable(copier->program->arena, variable));

    return copy->kind == EXPR_VARIABLE ? copy->symbol : NULL;
}

static const struct independent *copy_independent(struct copier *copier,
                                                  const struct independent *original)
{
    struct arena *arena = copier->program->arena;
    struct independent *copy = independent_new(arena, original->span);

    copy->may_regroup = original->may_regroup;
    copy->suits_vectors = original->suits_vectors;
    FOR_EACH (struct symbol, variable, original->new_variables) {
        struct symbol *renamed = copy_clause_variable(copier, variable);

        if (!renamed)
            return NULL;
        g_ptr_array_add(copy->new_variables, renamed);
    }
    FOR_EACH (struct reduction_clause, clause, original->reductions) {
        struct reduction_clause *renamed = ARENA_NEW(arena, struct reduction_clause, 1);

        *renamed = *clause;
        renamed->variable = copy_clause_variable(copier, clause->variable);
        if (!renamed->variable)
            return NULL;
        g_ptr_array_add(copy->reductions, renamed);
    }
    return copy;
}

static GPtrArray *copy_locals(struct copier *copier, const GPtrArray *locals)
{
    GPtrArray *copies = arena_list(copier->program->arena);

    FOR_EACH (struct symbol, local, locals) {
        g_ptr_array_add(copies, copy_or_self(copier, local));
        copy_declaration(copier, copy_or_self(copier, local));
    }
    return copies;
}

static struct stmt *copy_stmt(struct copier *copier, const struct stmt *stmt)
{
    struct stmt *copy = stmt_new(copier->program->arena, stmt->kind, stmt->span, stmt->n_exprs);
    const struct stmt fresh = *copy;

    *copy = *stmt;
    copy->exprs = fresh.exprs;
    copy->body = fresh.body;
    copy->orelse = fresh.orelse;
    if (stmt->kind == STMT_BLOCK)
        copy->locals = copy_locals(copier, stmt->locals);
    else if (stmt->kind == STMT_LABEL || stmt->kind == STMT_GOTO)
        copy->label = copy_or_self(copier, stmt->label);
    else if ((stmt->kind == STMT_DO || stmt->kind == STMT_FORALL) && stmt->independent)
        copy->independent = copy_independent(copier, stmt->independent);
    for (int i = 0; i < stmt->n_exprs; i++)
        copy->exprs[i] = copy_expr(copier, stmt->exprs[i]);
    FOR_EACH (struct stmt, inner, stmt->body)
        g_ptr_array_add(copy->body, copy_stmt(copier, inner));
    FOR_EACH (struct stmt, inner, stmt->orelse)
        g_ptr_array_add(copy->orelse, copy_stmt(copier, inner));
    return copy;
}

struct stmt *stmt_copy(struct program *program, const struct stmt *stmt, expr_rewriter *rewrite,
                       void *user)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) root = g_ptr_array_new();
    struct copier copier = {program, rewrite, user, copies};

    g_ptr_array_add(root, (void *)stmt);
    stmts_walk(root, copy_definitions, &copier);
    return copy_stmt(&copier, stmt);
}

/* ---- Comparing ---- */

/* What tells two nodes of one kind apart, other than their arguments and a real or string value. */
static int64_t node_key(const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_LOGICAL:
        return expr->integer;
    case EXPR_STRING:
        return (int64_t)expr->string.length;
    case EXPR_VARIABLE:
    case EXPR_COMPONENT:
        return expr->symbol->id;
    case EXPR_OPERATOR:
        return expr->op;
    case EXPR_INTRINSIC:
        return expr->intrinsic;
    default:
        return 0;
    }
}

static bool same_payload(const struct expr *a, const struct expr *b)
{
    switch (a->kind) {
    case EXPR_REAL:
        return a->real == b->real && !signbit(a->real) == !signbit(b->real);
    case EXPR_STRING:
        return memcmp(a->string.bytes, b->string.bytes, a->string.length) == 0;
    case EXPR_VARIABLE:
    case EXPR_COMPONENT:
        return a->symbol == b->symbol;
    case EXPR_PROCEDURE:
        return a->procedure == b->procedure;
    case EXPR_CONVERT:
    case EXPR_ARRAY:
        return expr_equal(a->type.length, b->type.length);
    default:
        return true;
    }
}

gboolean expr_equal(gconstpointer a, gconstpointer b)
{
    const struct expr *left = a;
    const struct expr *right = b;

    if (left == right || !left || !right)
        return left == right;
    if (left->kind != right->kind || left->n_args != right->n_args ||
        left->type.base != right->type.base || left->type.kind != right->type.kind ||
        node_key(left) != node_key(right) || !same_payload(left, right))
        return FALSE;
    for (int i = 0; i < left->n_args; i++)
        if (!expr_equal(left->args[i], right->args[i]))
            return FALSE;
    return TRUE;
}

guint expr_hash(gconstpointer expr)
{
    const struct expr *node = expr;

    if (!node)
        return 0;

    guint hash = node->kind * 31U + (guint)node_key(node);

    if (node->kind == EXPR_REAL)
        hash += g_double_hash(&(double){(double)node->real});
    for (int i = 0; i < node->n_args; i++)
        hash = hash * 1000003U + expr_hash(node->args[i]);
    return hash;
}

/* ---- Questions ---- */

struct symbol *expr_base(const struct expr *expr)
{
    while (expr->kind == EXPR_INDEX || expr->kind == EXPR_COMPONENT || expr->kind == EXPR_SUBSTRING)
        expr = expr->args[0];
    return expr->kind == EXPR_VARIABLE ? expr->symbol : NULL;
}

bool expr_collect_symbols(const struct expr *expr, void *symbols)
{
    if (expr->kind == EXPR_VARIABLE)
        g_hash_table_add(symbols, expr->symbol);
    return true;
}

bool expr_mentions(const struct expr *expr, const struct symbol *symbol)
{
    if (!expr || expr->kind == EXPR_VARIABLE)
        return expr && expr->symbol == symbol;
    for (int i = 0; i < expr->n_args; i++)
        if (expr_mentions(expr->args[i], symbol))
            return true;
    return expr_mentions(own_length(expr), symbol);
}

bool expr_is_integer(const struct expr *expr, int64_t value)
{
    return expr && expr->kind == EXPR_INTEGER && expr->integer == value;
}

bool expr_is_intrinsic(const struct expr *expr, enum intrinsic_id id)
{
    return expr && expr->kind == EXPR_INTRINSIC && expr->intrinsic == id;
}

bool expr_is_class(const struct expr *expr, enum intrinsic_class class)
{
    return expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == class;
}

bool expr_contains(const struct expr *expr, bool (*test)(const struct expr *node))
{
    if (!expr || test(expr))
        return expr != NULL;
    for (int i = 0; i < expr->n_args; i++)
        if (expr_contains(expr->args[i], test))
            return true;
    return expr_contains(own_length(expr), test);
}

static bool is_call(const struct expr *expr)
{
    return expr->kind == EXPR_CALL || expr_is_class(expr, CLASS_IMPURE);
}

bool expr_has_call(const struct expr *expr)
{
    return expr_contains(expr, is_call);
}

struct procedure *expr_callee(const struct expr *call)
{
    const struct expr *callee = call->args[0];

    return callee->kind == EXPR_PROCEDURE ? callee->procedure : callee->symbol->interface;
}

struct stmt *stmt_substitute(struct program *program, const struct stmt *stmt,
                             const struct symbol *symbol, const struct expr *value)
{
    return stmt_copy(program, stmt, substitute, &(struct substitution){symbol, value});
}
