/* From bounds and subscripts with data in them to affine ones with parameters. */
#include "sets/depths.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

/* Whether the scalar has got its value for this iteration before the accesses in question. */
static bool is_set_before(const struct depths *depths, const struct symbol *scalar)
{
    FOR_EACH (const struct access, access, depths->nest->accesses)
        if (access->symbol == scalar && access->is_write &&
            scope_contains(depths->level, access->scope) &&
            (access->index >= depths->first_access || access->scope->depth > depths->level->depth ||
             access->stmt->kind != STMT_ASSIGN))
            return false;
    return true;
}

static bool stays(const struct depths *depths, const struct expr *expr)
{
    if (expr && expr->kind == EXPR_VARIABLE)
        return !(expr->symbol->attributes & ATTR_VOLATILE) &&
               (!g_hash_table_contains(depths->nest->varying, expr->symbol) ||
                (expr->rank == 0 && is_set_before(depths, expr->symbol)));
    for (int a = 0; expr && a < expr->n_args; a++)
        if (!stays(depths, expr->args[a]))
            return false;
    return !expr || expr->kind != EXPR_CALL;
}

/* The element that a temporary holds for an inner loop, if it is never given anything else. */
static const struct expr *element_held(const struct depths *depths, const struct symbol *scalar)
{
    const struct expr *element = NULL;

    FOR_EACH (const struct access, access, depths->nest->accesses) {
        if (access->symbol != scalar || !access->is_write)
            continue;
        if (element || access->scope->depth != depths->level->depth ||
            access->stmt->kind != STMT_ASSIGN || access->stmt->exprs[1]->kind != EXPR_INDEX ||
            !scope_contains(depths->level, access->scope))
            return NULL;
        element = access->stmt->exprs[1];
    }
    return element;
}

static const struct expr *use_parameter(const struct expr *expr, void *user)
{
    struct depths *depths = user;
    const struct nest *nest = depths->nest;
    const struct affine_space space = nest_space(nest, depths->level);

    if (!expr_base(expr))
        return expr_is_class(expr, CLASS_INQUIRY) ? expr : NULL;

    isl_pw_aff *value = affine_value(&space, expr);
    const bool is_affine = value != NULL;

    isl_pw_aff_free(value);
    if (!is_affine && expr->kind == EXPR_VARIABLE && expr->rank == 0 &&
        expr->symbol->attributes & ATTR_TEMPORARY) {
        const struct expr *element = element_held(depths, expr->symbol);

        expr = element && stays(depths, element) ? element : expr;
    }
    if (is_affine || expr->type.base != TYPE_INTEGER || expr->rank > 0 || !stays(depths, expr))
        return expr;
    if (!g_hash_table_contains(depths->parameters, expr))
        g_hash_table_insert(depths->parameters, (void *)expr,
                            (void *)expr_variable(nest->sets->arena,
                                                  symbol_new(nest->program, "depth", expr->type)));
    return g_hash_table_lookup(depths->parameters, expr);
}

/* The iterations of "scope" if it is such a loop, in the dimensions of "inner". Else NULL. */
static __isl_give isl_set *iterations_of(struct depths *depths, const struct scope *scope,
                                         const struct scope *inner)
{
    if (scope->kind != SCOPE_DO || scope == depths->level || !scope_contains(depths->level, scope))
        return NULL;

    const struct affine_space space = nest_space(depths->nest, inner);
    const struct expr *control[4] = {scope->stmt->exprs[0]};
    struct stmt header = *scope->stmt;

    for (int e = 1; e < 4; e++)
        control[e] =
            expr_rewrite(depths->nest->sets->arena, header.exprs[e], use_parameter, depths);
    header.exprs = control;
    return nest_loop_iterations(&space, &header);
}

bool depths_describe(struct depths *depths, const struct scope *scope)
{
    isl_set *iterations = scope->is_affine ? NULL : iterations_of(depths, scope, scope);
    const bool is_described = scope->is_affine || iterations;

    isl_set_free(iterations);
    return is_described;
}

__isl_give isl_map *depths_elements(struct depths *depths, const struct access *access,
                                    unsigned left_out, bool *is_exact)
{
    struct access own = *access;
    const struct expr *subscripts[MAX_RANK] = {0};

    for (int a = 1; access->ref->kind == EXPR_INDEX && a < access->ref->n_args; a++)
        subscripts[a - 1] =
            expr_rewrite(depths->nest->sets->arena, access->ref->args[a], use_parameter, depths);
    if (g_hash_table_size(depths->parameters) > 0 && access->ref->kind == EXPR_INDEX)
        own.ref = expr_index(depths->nest->sets->arena, access->ref->args[0], subscripts);

    isl_map *elements = nest_elements(depths->nest, &own, left_out, is_exact);

    for (const struct scope *scope = access->scope; scope; scope = scope->parent) {
        isl_set *iterations = scope->is_affine ? NULL : iterations_of(depths, scope, access->scope);

        if (iterations)
            elements = isl_map_intersect_domain(elements, iterations);
    }
    return elements;
}
