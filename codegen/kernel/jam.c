/* From the statements at one point to those of a block, with their inner loops fused. */
#include "codegen/kernel/jam.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

enum { MOST_STMTS = 12 };

/* One point of the block. */
struct copy {
    const struct body *body;
    struct arena *arena;
    int n_axes;
    const struct expr *shift[2]; /* on the lane axis and the row axis */
    GHashTable *registers;       /* struct symbol -> this point's own */
};

struct survey {
    struct symbol *const *point;
    GPtrArray *registers;
    int n_axes, n_stmts;
    bool is_plain, has_read, has_shared_read; /* in an inner loop */
};

static bool mentions_point(const struct survey *survey, const struct expr *expr)
{
    return expr_mentions(expr, survey->point[0]) ||
           (survey->n_axes > 1 && expr_mentions(expr, survey->point[1]));
}

/* Whether a bound is the same at all points. */
static bool is_common(const struct survey *survey, const struct expr *bound)
{
    for (int a = 0; bound && a < bound->n_args; a++)
        if (!is_common(survey, bound->args[a]))
            return false;
    return !bound || bound->kind != EXPR_VARIABLE ||
           !(mentions_point(survey, bound) || bound->symbol->storage == STORAGE_VIEW ||
             g_ptr_array_find(survey->registers, bound->symbol, NULL));
}

static bool find_shared_read(const struct expr *expr, void *user)
{
    struct survey *survey = user;

    if (expr->kind == EXPR_INDEX && expr_base(expr)->storage == STORAGE_VIEW)
        survey->has_read = true;
    if (expr->kind == EXPR_INDEX && survey->n_axes > 1 && expr_mentions(expr, survey->point[0]) &&
        !expr_mentions(expr, survey->point[1]))
        survey->has_shared_read = true;
    return true;
}

static void survey_stmts(struct survey *survey, const GPtrArray *stmts, bool is_in_loop)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        survey->n_stmts++;
        if (stmt->kind == STMT_ASSIGN && is_in_loop)
            stmt_walk_exprs(stmt, find_shared_read, survey);
        for (int e = 0; stmt->kind != STMT_ASSIGN && e < stmt->n_exprs; e++)
            survey->is_plain =
                survey->is_plain && stmt->kind == STMT_DO && is_common(survey, stmt->exprs[e]);
        survey_stmts(survey, stmt->body, is_in_loop || stmt->kind == STMT_DO);
    }
}

static const struct expr *move(const struct expr *expr, void *user)
{
    const struct copy *copy = user;
    const struct body *body = copy->body;

    for (int g = 0; g < copy->n_axes && expr->kind == EXPR_VARIABLE; g++)
        if (expr->symbol == body->region->plan->point[g])
            return expr_binary(copy->arena, OP_ADD, expr, copy->shift[g]);
    if (expr->kind == EXPR_VARIABLE)
        return g_hash_table_lookup(copy->registers, expr->symbol);
    FOR_EACH (const struct operand, operand,
              expr->kind == EXPR_INDEX ? body->group->traffic->operands : NULL) {
        const struct expr *subscripts[MAX_RANK] = {0};

        if (operand->kind != OPERAND_ALIGNED || body->views[operand->index] != expr_base(expr))
            continue;
        for (int a = 1; a < expr->n_args; a++)
            subscripts[a - 1] = expr_rewrite(copy->arena, expr->args[a], move, user);
        for (int g = 0; g < copy->n_axes; g++) {
            const int a = operand->alignment->axis[g];

            subscripts[a] = expr_binary(copy->arena, OP_ADD, subscripts[a], copy->shift[g]);
        }
        return expr_index(copy->arena, expr->args[0], subscripts);
    }
    return NULL;
}

static GPtrArray *jam_stmts(struct copy *copies, const GPtrArray *stmts)
{
    struct program *program = copies->body->region->plan->program;
    GPtrArray *jammed = arena_list(copies->arena);

    FOR_EACH (const struct stmt, stmt, stmts) {
        for (int c = 0; stmt->kind == STMT_ASSIGN && c < JAM_COPIES; c++)
            g_ptr_array_add(jammed, stmt_copy(program, stmt, move, &copies[c]));
        if (stmt->kind == STMT_ASSIGN)
            continue;

        struct stmt *header = stmt_new(copies->arena, stmt->kind, stmt->span, stmt->n_exprs);

        header->exprs = stmt->exprs;
        header->body = jam_stmts(copies, stmt->body);
        g_ptr_array_add(jammed, header);
    }
    return jammed;
}

static bool gains(const struct body *body, int n_axes)
{
    const struct line *core = &body->core_row;
    struct survey survey = {body->region->plan->point, body->registers, n_axes, .is_plain = true};

    if (!body->kernel->is_vector || !core->exists || body->region->grid.rank < n_axes ||
        body->group->is_staged || body->group->kernels->len > 1 || body->work_arrays->len > 0 ||
        body->slanted_row.exists ||
        body->group->independent_axes != (1U << body->region->grid.rank) - 1 ||
        (n_axes > 1 && box_count_domains(body->kernel) > 1))
        return false;
    survey_stmts(&survey, body->core_stmts, false);
    return survey.is_plain && (n_axes > 1 ? survey.has_shared_read : survey.has_read) &&
           survey.n_stmts <= MOST_STMTS;
}

const struct body *jam_body(const struct body *body, struct symbol *lanes, int n_vectors)
{
    struct plan *plan = body->region->plan;
    struct arena *arena = plan->arena;
    const int n_axes = n_vectors < JAM_COPIES ? 2 : 1;
    struct copy copies[JAM_COPIES];

    if (!gains(body, n_axes))
        return NULL;

    struct body *jammed = ARENA_NEW(arena, struct body, 1);

    *jammed = *body;
    jammed->registers = arena_list(arena);
    for (int c = 0; c < JAM_COPIES; c++) {
        const struct expr *vector = expr_integer(arena, TYPE_INT8, c % n_vectors);

        copies[c] =
            (struct copy){body,
                          arena,
                          n_axes,
                          {expr_binary(arena, OP_MULTIPLY, vector, expr_variable(arena, lanes)),
                           expr_integer(arena, TYPE_INT8, c / n_vectors)},
                          arena_table(arena, NULL, NULL)};
        FOR_EACH (struct symbol, original, body->registers) {
            struct symbol *own = symbol_new(plan->program, original->name, original->type);

            g_ptr_array_add(jammed->registers, own);
            g_hash_table_insert(copies[c].registers, original, (void *)expr_variable(arena, own));
        }
    }
    jammed->core_stmts = jam_stmts(copies, body->core_stmts);
    return jammed;
}
