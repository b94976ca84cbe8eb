/* Constructors of C statements. */
#include "codegen/c/tree.h"

struct c_block *c_block_new(struct arena *arena)
{
    struct c_block *block = ARENA_NEW(arena, struct c_block, 1);

    *block = (struct c_block){.arena = arena, .stmts = arena_list(arena)};
    return block;
}

bool c_block_is_empty(const struct c_block *block)
{
    FOR_EACH (const struct c_stmt, stmt, block ? block->stmts : NULL)
        if (stmt->kind != C_SEQUENCE || !c_block_is_empty(stmt->body))
            return false;
    return true;
}

void c_append(struct c_block *block, const struct c_block *more)
{
    g_ptr_array_extend(block->stmts, more->stmts, NULL, NULL);
}

struct c_stmt *c_stmt(struct c_block *block, enum c_stmt_kind kind)
{
    struct c_stmt *stmt = ARENA_NEW(block->arena, struct c_stmt, 1);

    stmt->kind = kind;
    g_ptr_array_add(block->stmts, stmt);
    return stmt;
}

static struct c_stmt *compound(struct c_block *block, enum c_stmt_kind kind,
                               const struct c_expr *expr)
{
    struct c_stmt *stmt = c_stmt(block, kind);

    stmt->expr = expr;
    stmt->body = c_block_new(block->arena);
    return stmt;
}

void c_evaluate(struct c_block *block, const struct c_expr *expr)
{
    c_stmt(block, C_EVALUATE)->expr = expr;
}

void c_assign(struct c_block *block, const struct c_expr *target, const struct c_expr *value)
{
    c_evaluate(block, c_binary(C_ASSIGN, target, value));
}

struct c_stmt *c_declaration(struct c_block *block, const char *type, const char *name,
                             const struct c_expr *value)
{
    struct c_stmt *stmt = c_stmt(block, C_DECLARE);

    stmt->type = type;
    stmt->name = name;
    stmt->expr = value;
    return stmt;
}

const struct c_expr *c_declare(struct c_block *block, const char *type, const char *name,
                               const struct c_expr *value)
{
    return c_declare_array(block, type, name, NULL, value);
}

const struct c_expr *c_declare_array(struct c_block *block, const char *type, const char *name,
                                     const struct c_expr *extent, const struct c_expr *value)
{
    c_declaration(block, type, name, value)->extent = extent;
    return c_name(block->arena, name);
}

struct c_stmt *c_if(struct c_block *block, const struct c_expr *condition)
{
    struct c_stmt *stmt = compound(block, C_IF, condition);

    stmt->orelse = c_block_new(block->arena);
    return stmt;
}

struct c_block *c_for(struct c_block *block, const char *type, const char *name,
                      const struct c_expr *first, const struct c_expr *condition,
                      const struct c_expr *step)
{
    struct c_stmt *loop = compound(block, C_FOR, condition);

    loop->step = step;
    if (!name)
        return loop->body;
    loop->start = ARENA_NEW(block->arena, struct c_stmt, 1);
    if (type)
        *loop->start =
            (struct c_stmt){.kind = C_DECLARE, .type = type, .name = name, .expr = first};
    else
        *loop->start = (struct c_stmt){
            .kind = C_EVALUATE, .expr = c_binary(C_ASSIGN, c_name(block->arena, name), first)};
    return loop->body;
}

struct c_block *c_switch(struct c_block *block, const struct c_expr *value)
{
    return compound(block, C_SWITCH, value)->body;
}

struct c_block *c_case(struct c_block *cases, const struct c_expr *value)
{
    return compound(cases, C_CASE, value)->body;
}

struct c_block *c_scope(struct c_block *block)
{
    return compound(block, C_BLOCK, NULL)->body;
}

struct c_block *c_sequence(struct c_block *block)
{
    return compound(block, C_SEQUENCE, NULL)->body;
}

void c_label(struct c_block *block, const char *name)
{
    c_stmt(block, C_LABEL)->name = name;
}

void c_goto(struct c_block *block, const char *name)
{
    c_stmt(block, C_GOTO)->name = name;
}

void c_return(struct c_block *block, const struct c_expr *value)
{
    c_stmt(block, C_RETURN)->expr = value;
}

void c_comment(struct c_block *block, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    c_stmt(block, C_COMMENT)->name =
        arena_own(block->arena, g_strdup_vprintf(format, args), g_free);
    va_end(args);
}

void c_directive(struct c_block *block, const char *text)
{
    c_stmt(block, C_DIRECTIVE)->name = text;
}

struct c_stmt *c_function(struct c_block *block, const char *type, const char *name)
{
    struct c_stmt *function = compound(block, C_FUNCTION, NULL);

    function->type = type;
    function->name = name;
    function->parameters = c_block_new(block->arena);
    return function;
}
