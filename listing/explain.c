/* Why a loop is not parallelized, and the directive or change that would help. */
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
#include "listing/model.h"
#include "sets/carried.h"

/* A replicated array of fewer elements is not worth distributing. */
enum { LEAST_WORTH_DISTRIBUTING = 64 };

/* What helps, by a phrase of the obstacle. */
static const char *const remedies[][2] = {
    {"I/O", "move the I/O to a loop of its own"},
    {"side effects", "make the procedure PURE, or move the call out of the loop"},
    {"leaves it early",
     "run the loop to its end, and find the iteration with MINLOC or a reduction"},
    {"may share storage", "give the loop arrays that cannot overlap"},
    {"not affine",
     "make the bounds sums of loop indices and of variables that the nest does not change"},
    {"is not distributed, and", "distribute that variable, or name it in NEW if it is scratch"},
    {"does not lie with",
     "align the arrays that the loop assigns, or split it into one loop for each"},
    {"does not move through", "run the loop over the subscripts of the array that it assigns"},
};

static const char *remedy_for(const char *obstacle)
{
    for (size_t r = 0; obstacle && r < G_N_ELEMENTS(remedies); r++)
        if (strstr(obstacle, remedies[r][0]))
            return remedies[r][1];
    return NULL;
}

/* ---- An array to distribute ---- */

struct candidate {
    const struct symbol *index, *array;
    int axis;
};

static bool find_candidate(const struct expr *expr, void *user)
{
    struct candidate *c = user;
    const struct symbol *array =
        expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE ? expr_base(expr) : NULL;

    if (!array || array->mapping || array->attributes & (ATTR_TEMPORARY | ATTR_CONSTANT) ||
        symbol_constant_size(array, LEAST_WORTH_DISTRIBUTING - 1) >= 0)
        return true;
    for (int a = 0; a < array->rank; a++)
        if (expr_mentions(expr->args[a + 1], c->index) &&
            (!c->array || array->rank > c->array->rank))
            *c = (struct candidate){c->index, array, a};
    return true;
}

/* The directive that would share the loop out, or NULL. */
static const char *directive_for(struct arena *arena, const struct stmt *loop)
{
    struct candidate c = {expr_base(loop->exprs[0]), NULL, 0};
    g_autoptr(GString) formats = g_string_new(NULL);

    stmt_walk_exprs(loop, find_candidate, &c);
    if (!c.array)
        return NULL;
    for (int a = 0; a < c.array->rank; a++)
        g_string_append_printf(formats, "%s%s", a ? "," : "", a == c.axis ? "BLOCK" : "*");
    return arena_printf(arena, "!HPF$ DISTRIBUTE %s(%s)", c.array->name, formats->str);
}

/* ---- Dependences ---- */

static int merit(const struct carried *carried)
{
    return 4 * (int)carried->kind + 2 * !(carried->from->symbol->attributes & ATTR_TEMPORARY) +
           (carried->from->symbol->rank > 0);
}

/* The one that stops the loop most surely, or NULL. INDEPENDENT removes those that may not be. */
static const struct carried *worst(const GPtrArray *found, const struct stmt *loop)
{
    const struct carried *best = NULL;

    FOR_EACH (const struct carried, carried, found)
        if (carried->kind > (loop->independent ? CARRIED_POSSIBLE : CARRIED_REDUCTION) &&
            (!best || merit(carried) > merit(best)))
            best = carried;
    return best;
}

static bool find_loop(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_DO;
    return true;
}

static const char *advice_on(struct arena *arena, const struct carried *carried,
                             const struct stmt *loop)
{
    const struct symbol *symbol = carried->from->symbol, *index = expr_base(loop->exprs[0]);
    const bool follows =
        expr_mentions(carried->from->ref, index) || expr_mentions(carried->to->ref, index);
    const char *name = names_of_symbol(symbol), *directive = directive_for(arena, loop);
    bool has_loops = false;

    stmts_walk(loop->body, find_loop, &has_loops);
    if (symbol->rank == 0)
        return arena_printf(
            arena, "set '%s' in each iteration before it is used, from the index or from an array",
            name);
    if (!follows && has_loops && !directive && !(nest_steered_axes(loop) & STEERS_NEST))
        return "none is needed if this is a time step: the loops inside it can run in parallel";
    if (carried->kind == CARRIED_CERTAIN && !follows)
        return arena_printf(
            arena,
            "if '%s' is scratch, set it in each iteration before it is used, and name it in NEW",
            name);
    if (carried->kind == CARRIED_POSSIBLE)
        return arena_printf(arena,
                            "if no iteration uses an element of '%s' that another sets, put !HPF$ "
                            "INDEPENDENT before the loop, with NEW(%s) if it is scratch",
                            name, name);
    if (directive && !(nest_steered_axes(loop) & STEERS_NEST))
        return arena_printf(arena, "with %s, a recurrence at a fixed distance runs as a pipeline",
                            directive);
    return arena_printf(arena,
                        "write the new values of '%s' to a second array, or distribute an axis "
                        "that this loop does not run along",
                        name);
}

static void explain_dependence(struct arena *arena, const struct carried *carried,
                               struct listed_loop *loop)
{
    struct listed_dependence *dependence = ARENA_NEW(arena, struct listed_dependence, 1);

    *dependence = (struct listed_dependence){.variable = names_of_symbol(carried->from->symbol),
                                             .from = carried->from->stmt->span,
                                             .to = carried->to->stmt->span,
                                             .from_writes = carried->from->is_write,
                                             .to_writes = carried->to->is_write,
                                             .is_certain = carried->kind == CARRIED_CERTAIN};
    loop->dependence = dependence;
}

/* Regions give way to their serial form. I/O goes, so that the dependences beside it show. */
static void make_serial(struct stmt *stmt, GPtrArray *out, void *io)
{
    if (stmt->kind == STMT_REGION)
        list_move(out, stmt->body, 0);
    else if (stmt->kind != STMT_IO)
        g_ptr_array_add(out, stmt);
    else if (!*(const struct stmt **)io)
        *(const struct stmt **)io = stmt;
}

void explain_loop(const struct listing *listing, const struct stmt *original, bool is_in_kernel,
                  struct listed_loop *loop)
{
    struct arena *arena = listing->arena;
    const char *obstacle = NULL;
    const struct stmt *io = NULL;
    GPtrArray *untiled = g_hash_table_lookup(listing->program->plan->untiled_bodies, original);
    struct stmt as_written = *original;

    as_written.body = untiled ? untiled : original->body;

    struct stmt *stmt = stmt_copy(listing->program, &as_written, NULL, NULL);

    stmts_expand(stmt->body, make_serial, &io);

    const GPtrArray *found = carried_find(&listing->around, stmt, &obstacle);
    const struct carried *carried = worst(found, stmt);

    if (io) {
        obstacle = arena_printf(arena, "the I/O at %s must keep its order",
                                words_place(arena, io->span, stmt->span));
        found = NULL;
    }
    loop->status =
        carried || io || (!found && !stmt->independent) ? LOOP_SERIAL : LOOP_PARALLELIZABLE;
    if (carried)
        explain_dependence(arena, carried, loop);
    if (is_in_kernel)
        return;
    if (!found && (!loop->reason || loop->status == LOOP_SERIAL))
        loop->reason = obstacle;
    if (carried)
        loop->advice = advice_on(arena, carried, stmt);
    else if (directive_for(arena, stmt) || nest_steered_axes(stmt) & STEERS_NEST)
        loop->advice = remedy_for(loop->reason);
    if (loop->status == LOOP_PARALLELIZABLE && !loop->reason) {
        loop->reason = "it runs along no distributed array, so every rank runs all of it";
        loop->advice = directive_for(arena, stmt);
    }
}
