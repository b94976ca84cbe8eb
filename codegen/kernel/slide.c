/* Finding the terms that differ only by a shift along the lanes, and keeping them in registers. */
#include "codegen/kernel/slide.h"

#include "codegen/kernel/input.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

/* No vector is shorter than MOST_SHIFT. A single load costs no more than a shuffle. */
enum { MOST_SHIFT = 2, N_SHIFTS = 2 * MOST_SHIFT + 1, LEAST_LOADS = 3, MOST_TERMS = 4 };

struct term {
    const struct expr *value; /* with its first load at the point */
    unsigned shifts;          /* bit MOST_SHIFT + d if it is used d points ahead */
    struct symbol *shifted[N_SHIFTS];
    bool is_chosen;
};

struct slider {
    struct emitter *emitter;
    struct arena *arena;
    struct body *body;
    GHashTable *terms; /* value -> struct term */
    GPtrArray *chosen;
    const struct expr *distance; /* for shift_load */
};

/* The argument of an input that runs along the lanes, or 0. */
static int lane_argument(const struct slider *s, const struct expr *expr)
{
    return 1 + input_lane_axis(s->body, expr);
}

/* The number of loads, or -1 unless "expr" is real arithmetic on those and on invariants. */
static int count_loads(const struct slider *s, const struct expr *expr, const struct expr **first)
{
    int n = 0;

    if (expr->type.base != TYPE_REAL)
        return -1;
    if (lane_argument(s, expr)) {
        *first = *first ? *first : expr;
        return 1;
    }
    if (expr->kind == EXPR_VARIABLE && input_is_invariant(s->body, expr->symbol))
        return 0;
    if (expr->kind != EXPR_OPERATOR || expr->op == OP_POWER)
        return expr->kind == EXPR_REAL ? 0 : -1;
    for (int a = 0; a < expr->n_args; a++) {
        const int more = count_loads(s, expr->args[a], first);

        if (more < 0)
            return -1;
        n += more;
    }
    return n;
}

static const struct expr *shift_load(const struct expr *expr, void *user)
{
    const struct slider *s = user;
    const int a = lane_argument(s, expr);
    const struct expr *subscripts[MAX_RANK];

    if (a == 0)
        return NULL;
    for (int b = 1; b < expr->n_args; b++)
        subscripts[b - 1] = expr_convert(s->arena, TYPE_INT8, expr->args[b]);
    subscripts[a - 1] = expr_binary(s->arena, OP_ADD, subscripts[a - 1], s->distance);
    return expr_index(s->arena, expr->args[0], subscripts);
}

static const struct expr *shifted(struct slider *s, const struct expr *expr,
                                  const struct expr *distance)
{
    s->distance = distance;
    return expr_rewrite(s->arena, expr, shift_load, s);
}

/* The term of which "expr" is a use, or NULL. Set the use's place among its shifts. */
static struct term *term_of(struct slider *s, const struct expr *expr, int *place)
{
    const struct expr *first = NULL;

    if (count_loads(s, expr, &first) < LEAST_LOADS)
        return NULL;

    const int64_t shift = first->args[lane_argument(s, first)]->integer;
    const struct expr *value = shifted(s, expr, expr_integer(s->arena, TYPE_INT8, -shift));

    if (ABS(shift) > MOST_SHIFT)
        return NULL;
    if (!g_hash_table_contains(s->terms, value)) {
        struct term *term = ARENA_NEW(s->arena, struct term, 1);

        term->value = value;
        g_hash_table_insert(s->terms, (void *)value, term);
    }
    *place = (int)shift + MOST_SHIFT;
    return g_hash_table_lookup(s->terms, value);
}

static bool note_use(const struct expr *expr, void *slider)
{
    int place;
    struct term *term = term_of(slider, expr, &place);

    if (term)
        term->shifts |= 1U << place;
    return true;
}

static struct symbol *register_new(const struct slider *s, const char *name, struct type type)
{
    struct symbol *symbol = symbol_new(s->emitter->program, name, type);

    g_ptr_array_add(s->body->registers, symbol);
    return symbol;
}

static const struct expr *use_register(const struct expr *expr, void *user)
{
    struct slider *s = user;
    int place;
    struct term *term = term_of(s, expr, &place);

    if (!term || __builtin_popcount(term->shifts) < 2 ||
        (!term->is_chosen && s->chosen->len == MOST_TERMS))
        return NULL;
    if (!term->is_chosen)
        g_ptr_array_add(s->chosen, term);
    term->is_chosen = true;
    if (!term->shifted[place])
        term->shifted[place] = register_new(s, "slid", expr->type);
    return expr_variable(s->arena, term->shifted[place]);
}

/* A register that outlasts a step, and is set in "block" to the term so many vectors ahead. */
static const struct c_expr *emit_term(struct slider *s, struct c_block *block,
                                      const struct vector_loop *loop, const struct expr *value,
                                      const struct expr *distance)
{
    struct symbol *local = register_new(s, "term", value->type);
    GPtrArray *stmts = arena_list(s->arena);

    g_ptr_array_add(stmts, stmt_assign(s->arena, value->span, expr_variable(s->arena, local),
                                       shifted(s, value, distance)));

    const struct c_expr *name = c_declare(loop->before, vector_type(s->emitter, local->type),
                                          emit_name(s->emitter, local), c_braces(s->arena, NULL));

    vector_emit(s->emitter, c_scope(block), s->body, stmts, &(struct vector_loop){0});
    return name;
}

static const struct c_expr *n_lanes_of(const struct slider *s)
{
    return c_name(s->arena, s->emitter->is_narrow ? "RT_NARROW_LANES" : "RT_LANES");
}

/* "vectors" are the term behind the point, at it and ahead of it. */
static void emit_shuffles(const struct slider *s, struct c_block *block, const struct term *term,
                          const struct c_expr *const *vectors)
{
    struct arena *arena = s->arena;
    const struct type type = term->value->type, bits = {.base = TYPE_INTEGER, .kind = type.kind};

    for (int d = -MOST_SHIFT; d <= MOST_SHIFT; d++) {
        const struct c_expr *start = d < 0 ? c_offset(n_lanes_of(s), d) : c_int(arena, d);
        const struct c_expr *lanes =
            c_call(arena, "RT_COUNT_FROM", c_name(arena, vector_type(s->emitter, bits)), start);

        if (term->shifted[MOST_SHIFT + d])
            c_declare(
                block, vector_type(s->emitter, type),
                emit_name(s->emitter, term->shifted[MOST_SHIFT + d]),
                c_call(arena, "__builtin_shuffle", vectors[d >= 0], vectors[1 + (d >= 0)], lanes));
    }
    c_assign(block, vectors[0], vectors[1]);
    c_assign(block, vectors[1], vectors[2]);
}

static void emit_step(struct slider *s, struct c_block *block, const struct vector_loop *loop)
{
    struct arena *arena = s->arena;
    struct symbol *n_lanes = symbol_new(s->emitter->program, "n_lanes", TYPE_INT8);
    const struct expr *lanes = expr_variable(arena, n_lanes);
    const struct c_expr *is_first =
        emit_temporary(s->emitter, loop->before, "bool", "is_first", c_name(arena, "true"));
    struct c_block *start = c_if(block, is_first)->body;

    c_declare(loop->before, "const int64_t", emit_name(s->emitter, n_lanes), n_lanes_of(s));
    c_assign(start, is_first, c_name(arena, "false"));
    FOR_EACH (const struct term, term, s->chosen) {
        const struct c_expr *vectors[3];

        vectors[0] = emit_term(s, start, loop, term->value, expr_unary(arena, OP_NEGATE, lanes));
        vectors[1] = emit_term(s, start, loop, term->value, expr_integer(arena, TYPE_INT8, 0));
        vectors[2] = emit_term(s, block, loop, term->value, lanes);
        emit_shuffles(s, block, term, vectors);
    }
}

const struct body *slide_emit(struct emitter *emitter, struct c_block *block,
                              const struct body *body, const struct vector_loop *loop)
{
    struct arena *arena = emitter->arena;
    struct slider s = {emitter, arena, ARENA_NEW(arena, struct body, 1),
                       arena_table(arena, expr_hash, expr_equal), .chosen = arena_list(arena)};

    *s.body = *body;
    s.body->registers = arena_list(arena);
    s.body->core_stmts = arena_list(arena);
    g_ptr_array_extend(s.body->registers, body->registers, NULL, NULL);
    FOR_EACH (const struct stmt, stmt, body->core_stmts)
        if (stmt->kind == STMT_ASSIGN)
            expr_walk(stmt->exprs[1], note_use, &s);
    /* Statements that stay the same stay in the body's tables. Those are stores and loads. */
    FOR_EACH (struct stmt, stmt, body->core_stmts) {
        const struct expr *value = stmt->kind == STMT_ASSIGN
                                       ? expr_rewrite(arena, stmt->exprs[1], use_register, &s)
                                       : NULL;

        g_ptr_array_add(s.body->core_stmts,
                        value && !expr_equal(value, stmt->exprs[1])
                            ? stmt_assign(arena, stmt->span, stmt->exprs[0], value)
                            : stmt);
    }
    if (s.chosen->len == 0)
        return body;
    emit_step(&s, block, loop);
    return s.body;
}
