/* From  do i: s = s + e(i)  to an OpenMP SIMD loop, whose additions do not wait for one another. */
#include "codegen/kernel/sums.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/census.h"
#include "sets/reduction.h"

/* Adding up the lanes costs as much as this many terms. */
enum { LEAST_TERMS = 16 };

struct survey {
    const struct symbol *index;
    bool has_row, is_plain;
};

/* Whether "subscript" is the index plus something else. */
static bool moves_by_one(const struct expr *subscript, const struct symbol *index)
{
    if (subscript->kind != EXPR_OPERATOR)
        return subscript->kind == EXPR_VARIABLE && subscript->symbol == index;
    for (int a = 0; a < (subscript->op == OP_ADD ? 2 : subscript->op == OP_SUBTRACT); a++)
        if (moves_by_one(subscript->args[a], index) &&
            !expr_mentions(subscript->args[1 - a], index))
            return true;
    return false;
}

static bool survey_term(const struct expr *expr, void *user)
{
    struct survey *survey = user;
    const struct symbol *array = expr_base(expr);

    survey->is_plain = survey->is_plain && expr->type.base < TYPE_CHARACTER;
    for (int a = 0; expr->kind == EXPR_INDEX && a + 1 < expr->n_args; a++) {
        if (!expr_mentions(expr->args[a + 1], survey->index))
            continue;
        survey->has_row = true;
        survey->is_plain =
            survey->is_plain && array && !array->accessor && !array->mapping &&
            moves_by_one(expr->args[a + 1], survey->index) &&
            (array->storage == STORAGE_VIEW ? expr_is_integer(array->strides[a], 1) : a == 0);
    }
    return true;
}

bool sums_fit(const struct stmt *loop)
{
    struct survey survey = {loop->exprs[0]->symbol, .is_plain = true};

    if (loop->exprs[0]->type.base != TYPE_INTEGER || !expr_is_integer(loop->exprs[3], 1) ||
        (loop->exprs[1]->kind == EXPR_INTEGER && loop->exprs[2]->kind == EXPR_INTEGER &&
         loop->exprs[2]->integer < loop->exprs[1]->integer + LEAST_TERMS))
        return false;
    FOR_EACH (const struct stmt, update, loop->body) {
        const struct expr *sum =
            reduction_of_update(update) == REDUCE_SUM ? update->exprs[0] : NULL;

        if (!sum || sum->kind != EXPR_VARIABLE || sum->type.base != TYPE_REAL ||
            symbol_has_other_names(sum->symbol) || expr_has_call(update->exprs[1]) ||
            census_take(loop->body, 0, loop->body->len, sum->symbol).n_mentions != 2)
            return false;
        expr_walk(update->exprs[1], survey_term, &survey);
    }
    return survey.has_row && survey.is_plain;
}

void sums_emit(struct emitter *emitter, struct c_block *block, const struct stmt *loop,
               bool sets_index)
{
    struct program *program = emitter->program;
    struct arena *arena = emitter->arena;
    const struct expr *index = loop->exprs[0];
    const char *type = emit_type(emitter, index->type);
    const struct c_expr *first =
        emit_temporary(emitter, block, type, "first", emit_expr(emitter, block, loop->exprs[1]));
    const struct c_expr *last =
        emit_temporary(emitter, block, type, "last", emit_expr(emitter, block, loop->exprs[2]));
    struct symbol *own = symbol_new(program, index->symbol->name, index->type);
    const struct c_expr *counter = c_name(arena, emit_name(emitter, own));
    struct stmt *copy = stmt_substitute(program, loop, index->symbol, expr_variable(arena, own));
    struct c_block *after = c_block_new(arena);
    const char *pragma = "pragma omp simd";

    FOR_EACH (struct stmt, update, copy->body) {
        const struct expr *sum = update->exprs[0];
        struct symbol *part = symbol_new(program, "part", sum->type);
        const struct c_expr *name = c_declare(block, emit_type(emitter, sum->type),
                                              emit_name(emitter, part), c_int(arena, 0));

        stmt_rename(arena, update, sum->symbol, part);
        pragma = arena_printf(arena, "%s reduction(+ : %s)", pragma, name->text);
        c_evaluate(after, c_binary(C_ADD_ASSIGN, emit_expr(emitter, after, sum), name));
    }
    c_directive(block, pragma);
    emit_stmts(emitter,
               c_for(block, type, counter->text, first, c_binary(C_LE, counter, last),
                     c_unary(C_INCREMENT, counter)),
               copy->body);
    c_append(block, after);
    if (sets_index)
        emit_store(emitter, block, index,
                   c_conditional(c_binary(C_LE, first, last), c_offset(last, 1), first));
}
