/* C with nested functions in, C without them out.
 *
 * A nested function reaches each variable of its host through a static pointer. The host sets that
 * where the function was defined, and restores it on leaving the block, so recursion works.
 */
#include "codegen/c/unnest.h"

/* A function that is being walked. */
struct function {
    struct function *host;
    GHashTable *pointers;    /* a host's declaration -> the name of the pointer to it */
    struct c_block *binding; /* in the host: what sets those */
};

/* A name that is in scope. */
struct binding {
    const struct c_stmt *declaration;
    const char *name; /* as the tree had it */
    const struct function *owner;
    const struct binding *outer;
};

struct unnester {
    struct arena *arena;
    struct c_block *declarations, *definitions; /* before the outermost function */
    struct function *function;
    const struct binding *scope;
    int n_names;
};

static const struct binding *find(const struct unnester *u, const char *name)
{
    const struct binding *binding = u->scope;

    while (binding && strcmp(binding->name, name) != 0)
        binding = binding->outer;
    return binding;
}

static void bind(struct unnester *u, const struct c_stmt *declaration)
{
    struct binding *binding = ARENA_NEW(u->arena, struct binding, 1);

    *binding = (struct binding){declaration, declaration->name, u->function, u->scope};
    u->scope = binding;
}

static const char *without_prefix(const char *type, const char *prefix)
{
    return g_str_has_prefix(type, prefix) ? type + strlen(prefix) : type;
}

static const char *pointer_type(struct arena *arena, const struct c_stmt *variable)
{
    return arena_printf(arena, "static __typeof__(%s%s) *",
                        without_prefix(variable->type, "static "), variable->extent ? "[]" : "");
}

/* The variable of "binding", as "function" reaches it. */
static const struct c_expr *reach(struct unnester *u, const struct function *function,
                                  const struct binding *binding)
{
    const struct c_stmt *variable = binding->declaration;

    if (function == binding->owner)
        return c_name(u->arena, variable->name);

    const struct c_expr *pointer = g_hash_table_lookup(function->pointers, variable);

    if (!pointer) {
        const char *name = arena_printf(u->arena, "Host%d_%s", ++u->n_names, variable->name);
        const char *saved = arena_printf(u->arena, "Saved%d", u->n_names);

        pointer = c_declare(u->declarations, pointer_type(u->arena, variable), name, NULL);
        g_hash_table_insert(function->pointers, (void *)variable, (void *)pointer);
        c_declaration(function->binding, "struct rt_saved_pointer", saved,
                      c_list(u->arena, NULL, C_LIST(c_address(pointer), pointer)))
            ->attributes = "cleanup(rt_restore_pointer)";
        c_assign(function->binding, pointer, c_address(reach(u, function->host, binding)));
    }
    return c_deref(pointer);
}

static const struct c_expr *rewrite(struct unnester *u, const struct c_expr *expr)
{
    if (!expr || !u->function->host)
        return expr;
    if (expr->kind == C_NAME) {
        const struct binding *binding = find(u, expr->text);

        return binding && binding->declaration->kind == C_DECLARE ? reach(u, u->function, binding)
                                                                  : expr;
    }

    struct c_expr *copy = ARENA_NEW(u->arena, struct c_expr, 1);

    *copy = *expr;
    copy->args = ARENA_NEW(u->arena, const struct c_expr *, expr->n_args);
    for (int i = 0; i < expr->n_args; i++)
        copy->args[i] = rewrite(u, expr->args[i]);
    return copy;
}

static void walk_stmt(struct unnester *u, struct c_stmt *stmt);

static void walk_block(struct unnester *u, const struct c_block *block)
{
    FOR_EACH (struct c_stmt, stmt, block ? block->stmts : NULL)
        walk_stmt(u, stmt);
}

static void walk_function(struct unnester *u, struct c_stmt *stmt, struct c_block *binding)
{
    struct function function = {u->function, arena_table(u->arena, NULL, NULL), binding};
    const struct binding *outer = u->scope;

    u->function = &function;
    walk_block(u, stmt->parameters);
    walk_block(u, stmt->body);
    u->function = function.host;
    u->scope = outer;
}

/* A function without a prototype is a cleanup function, whose name is unique only in its host. */
static void hoist(struct unnester *u, struct c_stmt *stmt)
{
    struct c_stmt *moved = ARENA_NEW(u->arena, struct c_stmt, 1);
    const bool is_declared = !stmt->body || find(u, stmt->name);

    *moved = *stmt;
    moved->type = arena_printf(u->arena, "static %s", without_prefix(stmt->type, "auto "));
    bind(u, moved);
    if (!is_declared)
        moved->name = arena_printf(u->arena, "Nested%d_%s", ++u->n_names, stmt->name);
    *stmt = (struct c_stmt){.kind = C_SEQUENCE, .body = c_block_new(u->arena)};
    if (moved->body)
        walk_function(u, moved, stmt->body);
    g_ptr_array_add((moved->body ? u->definitions : u->declarations)->stmts, moved);
}

static void rename_cleanup(const struct unnester *u, struct c_stmt *declaration)
{
    const struct binding *last = u->scope;

    if (declaration->attributes && last && last->declaration->kind == C_FUNCTION &&
        strcmp(declaration->attributes, arena_printf(u->arena, "cleanup(%s)", last->name)) == 0)
        declaration->attributes = arena_printf(u->arena, "cleanup(%s)", last->declaration->name);
}

static void walk_stmt(struct unnester *u, struct c_stmt *stmt)
{
    const struct binding *outer = u->scope;

    if (stmt->kind == C_FUNCTION) {
        hoist(u, stmt);
        return;
    }
    if (stmt->kind == C_DECLARE) {
        rename_cleanup(u, stmt);
        bind(u, stmt);
    }
    if (stmt->start)
        walk_stmt(u, stmt->start);
    stmt->expr = rewrite(u, stmt->expr);
    stmt->step = rewrite(u, stmt->step);

    const struct binding *inside = u->scope;

    walk_block(u, stmt->body);
    if (stmt->kind == C_DECLARE || stmt->kind == C_SEQUENCE)
        return;
    u->scope = inside;
    walk_block(u, stmt->orelse);
    u->scope = outer;
}

void c_unnest(struct c_block *unit)
{
    struct unnester u = {.arena = unit->arena};
    GPtrArray *stmts = unit->stmts;

    unit->stmts = arena_list(unit->arena);
    FOR_EACH (struct c_stmt, stmt, stmts) {
        if (stmt->kind == C_FUNCTION && stmt->body) {
            u.declarations = c_sequence(unit);
            u.definitions = c_sequence(unit);
            walk_function(&u, stmt, NULL);
        }
        g_ptr_array_add(unit->stmts, stmt);
    }
}
