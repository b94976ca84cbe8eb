/* From a distributed array of structures to one array for each member, which loops can vectorise:
 *
 *     swarm(i)%x(k)        swarm_x(k,i)
 *
 * The array itself stays, for its bounds and its mapping, and takes no memory as it is never
 * touched. It is left whole if it is used in any other way, or through subscripts that depend on
 * data: members that are fetched together are best kept together.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/opt.h"
#include "hpf/support/options.h"

enum { MOST_NUMBERS = 64 };

struct splitter {
    struct program *program;
    struct arena *arena, *scratch;
    GHashTable *parts;     /* each array to split -> the list of itself and its members' arrays */
    GHashTable *looked_up; /* integer scalars that get values from data */
    const struct stmt *stmt;
};

/* ---- Members. The numeric ones of a type are counted through those of derived type. ---- */

static int count_members(struct type type)
{
    int count = !type.derived;

    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        count += count_members(component->type);
    return count;
}

/* The number of the first member of a designator, from 0. */
static int first_member(const struct expr *ref)
{
    int number = ref->kind == EXPR_VARIABLE ? 0 : first_member(ref->args[0]);

    FOR_EACH (const struct symbol, component,
              ref->kind == EXPR_COMPONENT ? ref->args[0]->type.derived->components : NULL) {
        if (component == ref->symbol)
            break;
        number += count_members(component->type);
    }
    return number;
}

/* How many numbers the type holds, or more than MOST_NUMBERS if it cannot be split. */
static int64_t count_numbers(struct type type, int free_axes)
{
    int64_t count = 0;

    FOR_EACH (const struct symbol, component, type.derived->components) {
        const int64_t size = symbol_constant_size(component, MAX_SMALL_EXTENT);

        if (component->initial || component->mapping || size <= 0 ||
            component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
            !(component->type.derived
                  ? component->rank == 0
                  : symbol_is_simple(component) && component->rank <= free_axes))
            return MOST_NUMBERS + 1;
        count += component->type.derived ? count_numbers(component->type, free_axes) : size;
    }
    return count;
}

/* ---- Which arrays ---- */

static void add_candidate(struct symbol *symbol, void *user)
{
    struct splitter *s = user;
    const struct mapping *mapping = symbol->mapping;

    if (mapping && symbol->type.derived && symbol->storage != STORAGE_DUMMY &&
        symbol_is_plain(symbol) && !symbol->initial && !mapping->is_dynamic && !mapping->is_fixed &&
        !mapping->template->model && !mapping->template->spare_axes &&
        count_numbers(symbol->type, MAX_RANK - symbol->rank) <= MOST_NUMBERS)
        g_ptr_array_add(table_list(s->scratch, s->parts, symbol), symbol);
}

static bool is_data(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_CALL || expr->type.base == TYPE_REAL;
}

static bool depends_on_data(const struct splitter *s, const struct expr *expr)
{
    if (!expr || expr_is_class(expr, CLASS_INQUIRY))
        return false;
    for (int a = 0; a < expr->n_args; a++)
        if (depends_on_data(s, expr->args[a]))
            return true;
    return is_data(expr) ||
           (expr->kind == EXPR_VARIABLE && g_hash_table_contains(s->looked_up, expr->symbol));
}

static bool note_looked_up(struct stmt *stmt, void *user)
{
    struct splitter *s = user;

    if (stmt->kind == STMT_ASSIGN && stmt->exprs[0]->kind == EXPR_VARIABLE &&
        stmt->exprs[0]->type.base == TYPE_INTEGER && depends_on_data(s, stmt->exprs[1]))
        g_hash_table_add(s->looked_up, stmt->exprs[0]->symbol);
    return true;
}

static bool is_split(const struct splitter *s, const struct expr *expr)
{
    return expr && g_hash_table_contains(s->parts, expr_base(expr));
}

static bool asks_for_bounds(const struct expr *expr)
{
    return (expr_is_intrinsic(expr, INTRINSIC_LBOUND) ||
            expr_is_intrinsic(expr, INTRINSIC_UBOUND) ||
            expr_is_intrinsic(expr, INTRINSIC_ALLOCATED)) &&
           expr->args[0]->kind == EXPR_VARIABLE;
}

static bool has_members_form(const struct splitter *s, const struct expr *ref)
{
    const struct stmt *stmt = s->stmt;

    if (stmt->kind == STMT_ASSIGN && ref->rank == 0)
        return !ref->type.derived || ref == stmt->exprs[0] || ref == stmt->exprs[1];
    return !ref->type.derived && (stmt->kind == STMT_IO_ITEM || ref->rank == 0);
}

static bool survey_expr(const struct expr *expr, void *user)
{
    struct splitter *s = user;

    if (!is_split(s, expr))
        return !asks_for_bounds(expr);

    bool fits = has_members_form(s, expr);

    for (const struct expr *part = expr; part->kind != EXPR_VARIABLE; part = part->args[0])
        for (int a = 1; a < part->n_args; a++) {
            fits = fits &&
                   !(part->args[0]->kind == EXPR_VARIABLE && depends_on_data(s, part->args[a]));
            expr_walk(part->args[a], survey_expr, s);
        }
    if (!fits)
        g_hash_table_remove(s->parts, expr_base(expr));
    return false;
}

static bool is_allocation(const struct stmt *stmt)
{
    return stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE;
}

static bool survey_stmt(struct stmt *stmt, void *user)
{
    struct splitter *s = user;

    s->stmt = stmt;
    for (int e = is_allocation(stmt) && stmt->exprs[0]->kind == EXPR_VARIABLE; e < stmt->n_exprs;
         e++)
        expr_walk(stmt->exprs[e], survey_expr, s);
    if (stmt->kind != STMT_DO || !g_hash_table_remove(s->looked_up, expr_base(stmt->exprs[0])))
        return true;
    stmts_walk(stmt->body, survey_stmt, s);
    g_hash_table_add(s->looked_up, expr_base(stmt->exprs[0]));
    return false;
}

static bool keep_whole(const struct expr *expr, void *user)
{
    const struct splitter *s = user;

    if (expr->kind == EXPR_VARIABLE)
        g_hash_table_remove(s->parts, expr->symbol);
    return !asks_for_bounds(expr);
}

static void survey_slot(const struct expr **slot, void *s)
{
    expr_walk(*slot, keep_whole, s);
}

static void survey_mapping(struct symbol *symbol, void *s)
{
    symbol_visit_mapping(symbol, survey_slot, s);
}

/* ---- The members' arrays ---- */

static struct symbol *member_array(struct splitter *s, const struct symbol *array,
                                   const struct symbol *component, const char *name)
{
    struct symbol *part = symbol_new(s->program, name, component->type);
    const int n_own = component->rank;

    part->span = array->span;
    part->storage = array->storage;
    part->attributes = array->attributes;
    part->shape = array->shape;
    part->has_wide_bounds = array->has_wide_bounds;
    part->rank = n_own + array->rank;
    part->mapping = ARENA_NEW(s->arena, struct mapping, 1);
    *part->mapping = *array->mapping;
    part->mapping->component_axes = array->mapping->component_axes << n_own;
    for (int a = 0; a < part->rank; a++) {
        part->lower[a] = a < n_own ? component->lower[a] : array->lower[a - n_own];
        part->upper[a] = a < n_own ? component->upper[a] : array->upper[a - n_own];
        part->mapping->axes[a] = a < n_own ? (struct mapping_axis){-1, expr_int4(s->arena, 1),
                                                                   expr_int4(s->arena, 0), 0, 0}
                                           : array->mapping->axes[a - n_own];
    }
    return part;
}

static void add_members(struct splitter *s, GPtrArray *parts, struct type type, const char *prefix)
{
    FOR_EACH (const struct symbol, component, type.derived->components) {
        const char *name = arena_printf(s->arena, "%s_%s", prefix, component->name);

        if (component->type.derived)
            add_members(s, parts, component->type, name);
        else
            g_ptr_array_add(parts, member_array(s, parts->pdata[0], component, name));
    }
}

static void make_members(struct symbol *array, void *user)
{
    struct splitter *s = user;
    GPtrArray *parts = g_hash_table_lookup(s->parts, array);

    if (parts && parts->len == 1)
        add_members(s, parts, array->type, array->name);
}

/* ---- Rewriting ---- */

static const struct expr *use_member(const struct expr *expr, void *user)
{
    struct splitter *s = user;

    if (!is_split(s, expr) || expr->type.derived)
        return asks_for_bounds(expr) ? expr : NULL;

    const GPtrArray *parts = g_hash_table_lookup(s->parts, expr_base(expr));
    const struct expr *array = expr_variable(s->arena, parts->pdata[1 + first_member(expr)]);
    const struct expr *subscripts[MAX_RANK] = {0};

    for (int a = 0; a < array->rank; a++)
        subscripts[a] = expr_range(s->arena, expr_lower_bound(s->arena, array, a),
                                   expr_upper_bound(s->arena, array, a), NULL);
    for (const struct expr *part = expr; part->kind != EXPR_VARIABLE; part = part->args[0])
        for (int a = 1; a < part->n_args; a++)
            subscripts[part == expr ? a - 1 : array->rank - part->n_args + a] =
                expr_rewrite(s->arena, part->args[a], use_member, s);
    return expr_at(s->arena, expr_index(s->arena, array, subscripts), expr->span);
}

/* Element number "n" of a member, in Fortran order. */
static const struct expr *nth_number(struct arena *arena, const struct expr *structure,
                                     struct symbol *component, int64_t n)
{
    const struct expr *member = expr_component(arena, structure, component);
    const struct expr *subscripts[MAX_RANK] = {0};

    for (int a = 0; a < component->rank; a++) {
        subscripts[a] =
            expr_offset(arena, component->lower[a], n % symbol_constant_extent(component, a));
        n /= symbol_constant_extent(component, a);
    }
    return component->rank > 0 ? expr_index(arena, member, subscripts) : member;
}

static void assign_members(struct splitter *s, GPtrArray *out, const struct stmt *model,
                           const struct expr *target, const struct expr *value)
{
    if (!target->type.derived)
        stmts_add_assign(s->arena, out, model, expr_rewrite(s->arena, target, use_member, s),
                         expr_rewrite(s->arena, value, use_member, s));
    FOR_EACH (struct symbol, component,
              target->type.derived ? target->type.derived->components : NULL)
        for (int64_t n = 0; n < symbol_constant_size(component, MAX_SMALL_EXTENT); n++)
            assign_members(s, out, model, nth_number(s->arena, target, component, n),
                           nth_number(s->arena, value, component, n));
}

static struct stmt *structure_assignment(struct splitter *s, const struct stmt *stmt)
{
    struct stmt *block = stmt_like(s->arena, stmt, STMT_BLOCK, 0);
    const struct expr *value = stmt->exprs[1];
    const struct expr *target =
        designator_stable(s->program, is_split(s, stmt->exprs[0]) ? NULL : block, stmt->exprs[0]);

    if (!expr_base(value)) {
        value = block_add_local(s->program, block, "whole", value->type);
        stmts_add_assign(s->arena, block->body, stmt, value, stmt->exprs[1]);
    } else if (!is_split(s, value) ||
               (!is_split(s, target) && expr_mentions(value, expr_base(target)))) {
        value = designator_stable(s->program, block, value);
    }
    FOR_EACH (struct stmt, capture, block->body)
        capture->exprs[1] = expr_rewrite(s->arena, capture->exprs[1], use_member, s);
    assign_members(s, block->body, stmt, target, value);
    return block;
}

/* The same ALLOCATE or DEALLOCATE for each member, once that of the array has succeeded. */
static void follow_allocation(struct splitter *s, const struct stmt *stmt, GPtrArray *out)
{
    const GPtrArray *parts = g_hash_table_lookup(s->parts, stmt->exprs[0]->symbol);

    if (stmt->exprs[1]) {
        struct stmt *test = stmt_like(s->arena, stmt, STMT_IF, 1);

        test->exprs[0] = expr_binary(s->arena, OP_EQ, stmt->exprs[1], expr_int4(s->arena, 0));
        g_ptr_array_add(out, test);
        out = test->body;
    }
    for (guint p = 1; p < parts->len; p++) {
        struct symbol *part = parts->pdata[p];
        const int n_own = stmt->kind == STMT_ALLOCATE ? part->rank - stmt->exprs[0]->rank : 0;
        struct stmt *own = stmt_like(s->arena, stmt, stmt->kind, stmt->n_exprs + 2 * n_own);

        own->exprs[0] = expr_variable(s->arena, part);
        own->exprs[1] = stmt->exprs[1];
        for (int e = 2; e < own->n_exprs; e++)
            own->exprs[e] = e / 2 > n_own ? stmt->exprs[e - 2 * n_own]
                                          : (e % 2 ? part->upper : part->lower)[e / 2 - 1];
        g_ptr_array_add(out, own);
    }
}

static void rewrite_stmt(struct stmt *stmt, GPtrArray *out, void *user)
{
    struct splitter *s = user;

    if (stmt->kind == STMT_ASSIGN && stmt->exprs[0]->type.derived &&
        (is_split(s, stmt->exprs[0]) || is_split(s, stmt->exprs[1]))) {
        g_ptr_array_add(out, structure_assignment(s, stmt));
        return;
    }
    for (int e = 0; e < stmt->n_exprs; e++)
        stmt->exprs[e] = expr_rewrite(s->arena, stmt->exprs[e], use_member, s);
    g_ptr_array_add(out, stmt);
    if (is_allocation(stmt) && is_split(s, stmt->exprs[0]))
        follow_allocation(s, stmt, out);
}

void opt_split_structures(struct program *program)
{
    struct arena *scratch = arena_new();
    struct splitter s = {program, program->arena, scratch, edit_table(scratch), edit_table(scratch),
                         NULL};

    if (program->main && !program->observes_mappings && program->options->vectorise)
        program_visit_symbols(program, add_candidate, &s);

    const GPtrArray *procedures = g_hash_table_size(s.parts) > 0 ? program->procedures : NULL;

    FOR_EACH (const struct procedure, procedure, procedures) {
        g_hash_table_remove(s.parts, procedure->result);
        stmts_walk(procedure->body, note_looked_up, &s);
    }
    FOR_EACH (const struct procedure, procedure, procedures)
        stmts_walk(procedure->body, survey_stmt, &s);
    if (procedures) {
        program_visit_symbols(program, survey_mapping, &s);
        program_visit_symbols(program, make_members, &s);
        symbols_replace(program->statics, s.parts);
    }
    FOR_EACH (const struct procedure, procedure, procedures) {
        stmts_expand(procedure->body, rewrite_stmt, &s);
        stmts_replace_symbols(program->arena, procedure->body, s.parts);
    }
    arena_free(scratch);
}
