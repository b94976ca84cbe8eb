/* Which kernels can run several points of one grid axis at once.
 *
 * What this accepts is what codegen/kernel/values.c and vector.c translate.
 */
#include "cp/lanes.h"

#include "cp/place.h"
#include "cp/recompute.h"
#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"

struct fitter {
    const struct region *region;
    int axis;
    bool fits;
    const struct unit *unit;
};

const struct variable *lanes_reduction_of(const struct region *region, const struct symbol *symbol)
{
    FOR_EACH (const struct variable, variable, region->reductions)
        if (variable->symbol == symbol)
            return variable;
    return NULL;
}

bool lanes_can_accumulate(const struct variable *variable)
{
    return (~variable->component_axes & ((1U << variable->symbol->rank) - 1)) == 0;
}

static bool is_work_array(const struct fitter *f, const struct symbol *symbol)
{
    return f->unit->work_arrays && g_ptr_array_find(f->unit->work_arrays, symbol, NULL);
}

static bool varies(const struct fitter *f, const struct expr *expr)
{
    const struct field *field = expr ? field_of(f->region->plan, expr) : NULL;

    if (!expr || (field && field->kind != FIELD_WINDOW))
        return expr != NULL;
    if (expr->kind == EXPR_VARIABLE)
        return expr->symbol == f->region->plan->point[f->axis] ||
               lanes_reduction_of(f->region, expr->symbol) || is_work_array(f, expr->symbol);
    for (int a = 0; a < expr->n_args; a++)
        if (varies(f, expr->args[a]))
            return true;
    return false;
}

bool lanes_has_type(struct type type)
{
    if (type.base == TYPE_LOGICAL)
        return type.kind == 4;
    return type.base <= TYPE_COMPLEX && (type.kind == 4 || type.kind == 8);
}

/* The factor of "index" in "subscript", or 0 if it is also there in some other way. */
static int64_t sole_factor(struct arena *arena, const struct expr *subscript,
                           const struct symbol *index)
{
    const struct linear form = linear_of(arena, subscript);
    int n_mentions = 0;

    for (int t = 0; t < form.n_terms; t++)
        n_mentions += expr_mentions(form.terms[t].atom, index);
    return n_mentions == 1 ? linear_factor(&form, index) : 0;
}

enum pace lanes_pace(struct arena *arena, const struct expr *subscript, const struct symbol *index)
{
    const int64_t factor = sole_factor(arena, subscript, index);
    const struct linear form = linear_of(arena, subscript);
    enum pace pace = factor == 1 ? PACE_UNIT : factor == 2 ? PACE_DOUBLE : PACE_OTHER;

    for (int t = 0, n_mentions = 0; factor == 0 && t < form.n_terms; t++) {
        const struct expr *atom = form.terms[t].atom;

        while (atom->kind == EXPR_CONVERT && atom->args[0]->type.base == TYPE_INTEGER)
            atom = atom->args[0];
        if (!expr_mentions(atom, index))
            continue;

        const bool is_quotient = atom->kind == EXPR_OPERATOR && atom->op == OP_DIVIDE &&
                                 atom->args[1]->kind == EXPR_INTEGER && atom->args[1]->integer > 0;

        pace = n_mentions++ == 0 && form.terms[t].factor == 1 && is_quotient &&
                       sole_factor(arena, atom->args[0], index) == 1
                   ? PACE_SLOW
                   : PACE_OTHER;
    }
    return pace;
}

static bool varies_with_data(const struct fitter *f, const struct expr *expr)
{
    if (expr && expr_base(expr))
        return expr_base(expr) != f->region->plan->point[f->axis] && varies(f, expr);
    for (int a = 0; expr && a < expr->n_args; a++)
        if (varies_with_data(f, expr->args[a]))
            return true;
    return false;
}

/* Whether only the subscript on axis "contiguous" varies, and at most at the pace "hardest". */
static bool has_pace(const struct fitter *f, const struct expr *ref, int contiguous,
                     enum pace hardest)
{
    const struct plan *plan = f->region->plan;

    for (int a = 0; a + 1 < ref->n_args; a++)
        if (varies(f, ref->args[a + 1]) &&
            (a != contiguous || varies_with_data(f, ref->args[a + 1]) ||
             lanes_pace(plan->arena, ref->args[a + 1], plan->point[f->axis]) > hardest))
            return false;
    return true;
}

static bool element_fits(const struct fitter *f, const struct expr *ref)
{
    const struct field *field = field_of(f->region->plan, ref);
    const struct symbol *array = expr_base(ref);

    if (field && field->kind == FIELD_WINDOW)
        return has_pace(f, ref, place_contiguous_axis(field->array),
                        ref->type.base == TYPE_COMPLEX ? PACE_UNIT : PACE_SLOW);
    if (field && field->array) {
        const bool is_contiguous =
            field->alignment.axis[f->axis] == place_contiguous_axis(field->array);

        return has_pace(f, ref, -1, PACE_UNIT) && (is_contiguous || f->axis > 0);
    }
    if (field)
        return true;
    if (ref->args[0]->kind != EXPR_VARIABLE)
        return false;
    if (is_work_array(f, array))
        return has_pace(f, ref, -1, PACE_UNIT);
    if (lanes_reduction_of(f->region, array) &&
        lanes_can_accumulate(lanes_reduction_of(f->region, array)))
        return true;
    return array->shape != SHAPE_ASSUMED && !(array->attributes & ATTR_POINTER) &&
           has_pace(f, ref, 0, PACE_UNIT);
}

/* The types of a first argument for which rt/simd*.h has the intrinsic. */
static unsigned vector_forms(enum intrinsic_id id)
{
    switch (id) {
    case INTRINSIC_MERGE:
    case INTRINSIC_ABS:
    case INTRINSIC_MAX:
    case INTRINSIC_MIN:
    case INTRINSIC_SIGN:
    case INTRINSIC_AIMAG:
    case INTRINSIC_CONJG:
    case INTRINSIC_EXP:
    case INTRINSIC_IAND:
    case INTRINSIC_IOR:
    case INTRINSIC_IEOR:
    case INTRINSIC_NOT:
    case INTRINSIC_ISHFT:
        return ANY_TYPE;
    case INTRINSIC_MOD:
    case INTRINSIC_MODULO:
        return ANY_INTEGER;
    case INTRINSIC_GAMMA:
    case INTRINSIC_LOG_GAMMA:
        return 0;
    default:
        return intrinsic_get(id)->stem && id < INTRINSIC_BESSEL_J0 ? ANY_REAL : 0;
    }
}

static bool may_divide_by_zero(const struct expr *expr)
{
    return expr->type.base == TYPE_INTEGER &&
           ((expr->kind == EXPR_OPERATOR && expr->op == OP_DIVIDE) ||
            expr_is_intrinsic(expr, INTRINSIC_MOD) || expr_is_intrinsic(expr, INTRINSIC_MODULO)) &&
           expr->args[1]->kind != EXPR_INTEGER;
}

bool lanes_guards_division(const struct expr *expr)
{
    if (expr_is_intrinsic(expr, INTRINSIC_MERGE))
        return expr_contains(expr->args[0], may_divide_by_zero) ||
               expr_contains(expr->args[1], may_divide_by_zero);
    return expr->kind == EXPR_OPERATOR && (expr->op == OP_AND || expr->op == OP_OR) &&
           expr_contains(expr->args[1], may_divide_by_zero);
}

bool lanes_has_operation(const struct expr *expr)
{
    if (lanes_guards_division(expr))
        return false;
    if (expr->kind == EXPR_CONVERT)
        return (expr->type.base == TYPE_LOGICAL) == (expr->args[0]->type.base == TYPE_LOGICAL);
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_POWER && expr->args[1]->kind == EXPR_INTEGER)
        return expr->args[1]->integer > 0 ||
               (expr->args[1]->integer < 0 && expr->type.base != TYPE_INTEGER);
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_POWER)
        return expr->args[1]->type.base == TYPE_REAL;
    if (expr->kind == EXPR_INTRINSIC)
        return expr->n_args > 0 && expr->args[0] &&
               vector_forms(expr->intrinsic) >> expr->args[0]->type.base & 1;
    return expr->kind == EXPR_OPERATOR || expr->kind == EXPR_COMPLEX;
}

static bool value_fits(const struct fitter *f, const struct expr *expr);

/* Integers and logicals of one or two bytes are widened as they are loaded. */
static bool narrow_fits(const struct fitter *f, const struct expr *expr)
{
    const struct field *field = field_of(f->region->plan, expr);

    return (expr->type.base == TYPE_INTEGER || expr->type.base == TYPE_LOGICAL) &&
           expr->type.kind < TYPE_INT4.kind && f->axis == 0 &&
           !expr_is_intrinsic(expr, INTRINSIC_ISHFT) &&
           (!field || field->kind != FIELD_WINDOW ||
            has_pace(f, expr, place_contiguous_axis(field->array), PACE_UNIT));
}

/* Whether the designator lies in a replicated array that is only read, a lane at a time. */
static bool lookup_fits(const struct fitter *f, const struct expr *ref)
{
    const struct symbol *table = expr_base(ref);

    if (!table || ref->type.base == TYPE_COMPLEX || table->shape == SHAPE_ASSUMED_SIZE ||
        g_hash_table_contains(f->region->plan->fields, table) || !f->unit->nest ||
        g_hash_table_contains(f->unit->nest->varying, table))
        return false;
    for (; ref->kind != EXPR_VARIABLE; ref = ref->args[0]) {
        /* An idle lane must not follow a pointer. */
        if (ref->kind == EXPR_COMPONENT && varies(f, ref) &&
            ref->symbol->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))
            return false;
        for (int a = 1; a < ref->n_args; a++)
            if (!value_fits(f, ref->args[a]))
                return false;
    }
    return true;
}

static bool value_fits(const struct fitter *f, const struct expr *expr)
{
    if (!expr)
        return true;
    if (!lanes_has_type(expr->type) && !narrow_fits(f, expr))
        return false;
    if (!varies(f, expr) || expr->kind == EXPR_VARIABLE)
        return true;
    if (expr_base(expr))
        return (expr->kind == EXPR_INDEX && element_fits(f, expr)) || lookup_fits(f, expr);
    for (int a = 0; a < expr->n_args; a++)
        if (!value_fits(f, expr->args[a]))
            return false;
    return lanes_has_operation(expr);
}

/* Lanes share the index, so only one bound may differ between them, as the depth of a column does.
 */
static bool header_fits(const struct fitter *f, const struct stmt *loop)
{
    const struct expr *const *parts = loop->exprs;
    const int n_varying = varies(f, parts[1]) + varies(f, parts[2]);

    for (int e = 1; e <= 2; e++)
        if (varies(f, parts[e]) && !(varies_with_data(f, parts[e]) && value_fits(f, parts[e])))
            return false;
    return !varies(f, parts[0]) && parts[3]->kind == EXPR_INTEGER &&
           !expr_mentions(parts[2], parts[0]->symbol) &&
           (n_varying == 0 ||
            (n_varying == 1 && ABS(parts[3]->integer) == 1 && parts[0]->type.base == TYPE_INTEGER &&
             parts[0]->type.kind == TYPE_INT4.kind));
}

static void check_list(struct fitter *f, const GPtrArray *stmts, const GSList *outer);

/* Jumps may go to the labels "ahead": those that follow in the lists around the statement. */
static void check_stmt(struct fitter *f, const struct stmt *stmt, const GSList *ahead)
{
    if (stmt->kind == STMT_DO)
        f->fits = f->fits && header_fits(f, stmt);
    else if (stmt->kind == STMT_GOTO)
        f->fits = f->fits && g_slist_find((GSList *)ahead, stmt->label);
    else if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_IF)
        for (int e = 0; e < stmt->n_exprs; e++)
            f->fits = f->fits && value_fits(f, stmt->exprs[e]);
    else if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_LOOP && stmt->kind != STMT_LABEL)
        f->fits = false;
    check_list(f, stmt->body, ahead);
    check_list(f, stmt->orelse, ahead);
}

static void check_list(struct fitter *f, const GPtrArray *stmts, const GSList *outer)
{
    GSList *ahead = (GSList *)outer;

    for (guint s = stmts ? stmts->len : 0; f->fits && s-- > 0;) {
        const struct stmt *stmt = stmts->pdata[s];

        check_stmt(f, stmt, ahead);
        if (stmt->kind == STMT_LABEL)
            ahead = g_slist_prepend(ahead, stmt->label);
    }
    while (ahead != outer)
        ahead = g_slist_delete_link(ahead, ahead);
}

static void check_unit(struct fitter *f, const struct unit *unit, GHashTable *seen)
{
    f->unit = unit;
    f->fits = f->fits && (!unit->is_pinned || unit->work_arrays);
    if (f->fits)
        check_stmt(f, unit->stmt, NULL);
    FOR_EACH_USE (use, unit->uses)
        if (use->field->recipe && g_hash_table_add(seen, use->field))
            FOR_EACH (const struct unit, step, use->field->recipe->units)
                check_unit(f, step, seen);
}

bool lanes_fit(const struct region *region, const struct kernel *kernel, int axis)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct fitter fitter = {region, axis, region->plan->program->options->vectorise, NULL};

    FOR_EACH (const struct unit, unit, kernel->units)
        check_unit(&fitter, unit, seen);
    return fitter.fits;
}

static bool all_fit(const struct region *region, const struct group *group, int axis)
{
    FOR_EACH (const struct kernel, kernel, group->kernels)
        if (!lanes_fit(region, kernel, axis))
            return false;
    return true;
}

void lanes_choose(const struct region *region, struct group *group)
{
    const int other = g_bit_nth_lsf(group->independent_axes, 0);
    bool sweeps_along_first = false;

    FOR_EACH (const struct kernel, kernel, group->kernels)
        sweeps_along_first = sweeps_along_first || kernel->direction.on[0] != 0;
    group->is_staged = sweeps_along_first && other > 0 && all_fit(region, group, other);
    group->lane_axis = group->is_staged ? other : 0;
    FOR_EACH (struct kernel, kernel, group->kernels)
        kernel->is_vector = kernel->direction.on[group->lane_axis] == 0 &&
                            lanes_fit(region, kernel, group->lane_axis);
}
