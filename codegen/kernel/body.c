/* From a kernel's units to what it does at one point.
 *
 * A kernel writes only at its point, so each field that it assigns can live in a local scalar: it
 * is loaded before its first use if its old value matters, and stored at the end if it has storage.
 */
#include "codegen/kernel/body.h"

#include "codegen/kernel/joined.h"
#include "codegen/kernel/masks.h"
#include "codegen/kernel/narrow.h"
#include "codegen/kernel/skew.h"
#include "codegen/kernel/unbranch.h"
#include "codegen/kernel/work.h"
#include "cp/lanes.h"
#include "cp/place.h"
#include "cp/steps.h"
#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/domain.h"

enum {
    MOST_UNITS_OF_SMALL_KERNEL = 100,
    LEAST_DOMAINS_FOR_CORE_TEST = 3,
    MOST_STREAMED = 4 /* a core combines writes for only a few lines at once */
};

/* One component of a field, at the point. */
struct cell {
    struct use use;
    struct symbol *local;
    isl_set *touched, *assigned, *defined; /* where it is used, written, and written for sure */
    bool needs_load;
    isl_set *live; /* while statements are added: where it holds a value so far */
};

struct lowering {
    struct plan *plan;
    struct arena *arena;
    struct body *body;
    int k, rank;
    struct box box;
    GHashTable *cells_of; /* field key -> list of struct cell */
    GPtrArray *cells;
    GHashTable *varying; /* struct symbol */
    GHashTable *bound;   /* struct expr -> the variable of its binding */

    /* While statements are added: */
    GPtrArray *stmts;
    isl_set *core;        /* where they run, if that is known */
    isl_set *open_domain; /* of the last guard */
    GPtrArray *open_stmts;
};

static const struct operand *operand_of(const struct lowering *l, const struct field *field)
{
    return g_hash_table_lookup(l->body->group->traffic->operand_of, field);
}

/* ---- Cells ---- */

static struct cell *find_cell(const struct lowering *l, const struct use *use)
{
    if (use->is_scalar && distance_is_zero(&use->distance))
        FOR_EACH (struct cell, cell, g_hash_table_lookup(l->cells_of, field_key(use->field)))
            if (cell->use.components == use->components)
                return cell;
    return NULL;
}

/* Whether something that is not known to be this one number may touch it. */
static bool may_be_aliased(const struct kernel *kernel, const struct use *write)
{
    FOR_EACH (const struct unit, unit, write->field->array ? kernel->units : NULL)
        FOR_EACH_USE (use, unit->uses)
            if (!use->is_scalar && use->field->kind == FIELD_ARRAY && uses_conflict(write, use))
                return true;
    return false;
}

static void add_cell(struct lowering *l, const struct use *write)
{
    struct cell *cell = ARENA_NEW(l->arena, struct cell, 1);
    const void *key = field_key(write->field);
    const char *name = write->field->placeholder->name;

    if (write->field->array)
        name = arena_printf(l->arena, "%s_%d", name, __builtin_ctzll(write->components) + 1);
    *cell = (struct cell){*write, .local = symbol_new(l->plan->program, name, write->ref->type)};
    if (!g_hash_table_contains(l->cells_of, key))
        g_hash_table_insert(l->cells_of, (void *)key, arena_list(l->arena));
    g_ptr_array_add(g_hash_table_lookup(l->cells_of, key), cell);
    g_ptr_array_add(l->cells, cell);
    g_ptr_array_add(l->body->registers, cell->local);
}

static bool has_old_value(const struct lowering *l, const struct field *field)
{
    for (int k = 0; !field->array && operand_of(l, field) && k < l->k; k++)
        FOR_EACH (const struct unit, unit,
                  ((struct kernel *)l->body->group->kernels->pdata[k])->units)
            FOR_EACH_USE (use, unit->uses)
                if (use->field == field)
                    return true;
    return field->array != NULL;
}

static void follow_cells(const struct lowering *l, const struct unit *unit)
{
    struct sets *sets = l->plan->sets;

    FOR_EACH_USE (use, unit->uses) {
        struct cell *cell = find_cell(l, use);

        if (!cell)
            continue;
        cell->touched = domain_union(sets, cell->touched, unit->domain);
        if (use->is_write)
            cell->assigned = domain_union(sets, cell->assigned, unit->domain);
        if (use->is_write && unit->is_simple)
            cell->defined = domain_union(sets, cell->defined, unit->domain);
        else if (!domain_is_subset(sets, unit->domain, cell->defined))
            cell->needs_load = true;
    }
}

static void find_cells(struct lowering *l)
{
    const struct kernel *kernel = l->body->kernel;

    FOR_EACH (const struct unit, unit, kernel->units)
        FOR_EACH_USE (use, unit->uses)
            if (use->is_write && use->is_scalar && !find_cell(l, use) &&
                !may_be_aliased(kernel, use))
                add_cell(l, use);
    FOR_EACH (const struct unit, unit, kernel->units)
        follow_cells(l, unit);
    FOR_EACH (struct cell, cell, l->cells)
        cell->needs_load = cell->needs_load && has_old_value(l, cell->use.field);
}

/* ---- Expressions ---- */

static int contiguous_axis(const struct lowering *l, const struct operand *operand)
{
    const struct group *group = l->body->group;

    if (operand->kind == OPERAND_SCRATCH)
        return group->lane_axis;
    if (operand->kind == OPERAND_ALIGNED && group->is_staged)
        return operand->alignment->axis[group->lane_axis];
    return place_contiguous_axis(operand->array);
}

static struct symbol *view_of(const struct lowering *l, const struct operand *operand)
{
    struct program *program = l->plan->program;
    struct symbol *view = l->body->views[operand->index];

    if (view)
        return view;
    view = symbol_new(program, operand->array ? operand->array->name : "scratch", operand->type);
    view->storage = STORAGE_VIEW;
    view->shape = SHAPE_DEFERRED;
    view->rank = operand->array ? operand->array->rank : l->rank + 1;
    for (int a = 0; a < view->rank; a++) {
        const char *name = arena_printf(l->arena, "%s_s%d", view->name, a + 1);

        view->strides[a] = a == contiguous_axis(l, operand)
                               ? expr_integer(l->arena, TYPE_INT8, 1)
                               : expr_variable(l->arena, symbol_new(program, name, TYPE_INT8));
    }
    return l->body->views[operand->index] = view;
}

static const struct expr *lower(const struct expr *expr, void *user);

static const struct expr *in_memory(struct lowering *l, const struct use *use)
{
    const struct field *field = use->field;
    const struct operand *operand = operand_of(l, field);
    const struct expr *subscripts[MAX_RANK + 1] = {0};

    for (int a = 1; a < use->ref->n_args; a++)
        subscripts[a - 1] = expr_rewrite(l->arena, use->ref->args[a], lower, l);
    if (operand->kind == OPERAND_SCRATCH)
        subscripts[l->rank] =
            expr_integer(l->arena, TYPE_INT8, __builtin_ctzll(comm_components(operand, use)));
    return expr_index(l->arena, expr_variable(l->arena, view_of(l, operand)), subscripts);
}

static const struct expr *bind(struct lowering *l, GPtrArray *bindings, const struct expr *outer,
                               const struct variable *reduction)
{
    const struct expr *local = g_hash_table_lookup(l->bound, outer);

    if (!local) {
        const struct symbol *base = expr_base(outer);
        struct binding *binding = ARENA_NEW(l->arena, struct binding, 1);

        *binding =
            (struct binding){symbol_new(l->plan->program, base ? base->name : "bound", outer->type),
                             steps_resolve(l->arena, l->body->region->steps, outer), reduction};
        local = expr_variable(l->arena, binding->local);
        g_ptr_array_add(bindings, binding);
        g_hash_table_insert(l->bound, (void *)outer, (void *)local);
    }
    return local;
}

/* The reduction that "expr" is an element of, if all its elements are named by constants. */
static const struct variable *accumulated(const struct lowering *l, const struct expr *expr)
{
    FOR_EACH (const struct variable, variable, l->body->region->reductions)
        if (variable->symbol == expr_base(expr) && lanes_can_accumulate(variable))
            return variable;
    return NULL;
}

static const struct expr *lower(const struct expr *expr, void *user)
{
    struct lowering *l = user;
    struct field *field = field_of(l->plan, expr);

    if (field) {
        const struct use use = field_use(field, l->rank, expr);
        const struct cell *cell = find_cell(l, &use);

        return cell ? expr_variable(l->arena, cell->local) : in_memory(l, &use);
    }
    if (work_element(l->body, expr))
        return expr_rewrite(l->arena, work_element(l->body, expr), lower, l);
    if (expr->rank > 0 || expr->type.base == TYPE_NONE || expr->type.base >= TYPE_CHARACTER)
        return NULL;

    const struct variable *reduction = accumulated(l, expr);
    const struct affine_space space = {l->plan->sets, 0, NULL, l->varying};
    const bool is_leaf = expr->kind == EXPR_INTRINSIC
                             ? intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY
                             : expr_base(expr) && !(expr_base(expr)->attributes & ATTR_PROCEDURE);

    if (reduction)
        return bind(l, l->body->accumulators, expr, reduction);
    if (is_leaf && affine_is_invariant(&space, expr))
        return bind(l, l->body->invariants, expr, NULL);
    return NULL;
}

/* ---- Statements ---- */

static GPtrArray *inside_if(struct lowering *l, GPtrArray *stmts, const struct expr *condition)
{
    if (condition->kind == EXPR_LOGICAL && condition->integer)
        return stmts;

    struct stmt *test = stmt_if(l->arena, (struct span){0}, condition);

    g_ptr_array_add(stmts, test);
    g_hash_table_add(l->body->guards, test);
    return test->body;
}

static struct guard guard_of(struct lowering *l, __isl_keep isl_set *domain)
{
    const struct guard guard = box_guard(l->plan, &l->box, domain, l->body->group->lane_axis);

    return (struct guard){expr_rewrite(l->arena, guard.of_row, lower, l),
                          expr_rewrite(l->arena, guard.of_lane, lower, l)};
}

/* Consecutive statements with one domain share a guard. */
static void add(struct lowering *l, __isl_keep isl_set *domain, struct stmt *stmt)
{
    struct sets *sets = l->plan->sets;

    if (l->core && domain_is_subset(sets, l->core, domain)) {
        l->open_stmts = l->stmts;
    } else if (l->core && !domain_meets(sets, l->core, domain)) {
        return;
    } else if (domain != l->open_domain) {
        const struct guard guard = guard_of(l, domain);

        l->open_stmts = inside_if(l, inside_if(l, l->stmts, guard.of_row), guard.of_lane);
    }
    l->open_domain = domain;
    g_ptr_array_add(l->open_stmts, stmt);
}

/* Load what "unit" needs, but leave what can share its guard for later unless "is_next". */
static void add_loads(struct lowering *l, const struct unit *unit, bool is_next)
{
    FOR_EACH_USE (use, unit->uses) {
        struct cell *cell = find_cell(l, use);

        if (!cell || !cell->needs_load || cell->live || (!is_next && cell->touched == unit->domain))
            continue;

        struct stmt *load = stmt_assign(l->arena, unit->stmt->span,
                                        expr_variable(l->arena, cell->local), in_memory(l, use));

        cell->live = cell->touched;
        g_hash_table_add(l->body->overwrites, load);
        add(l, cell->touched, load);
    }
}

static void add_unit(struct lowering *l, const struct unit *unit)
{
    add_loads(l, unit, true);

    struct stmt *stmt = stmt_copy(l->plan->program, unit->stmt, lower, l);

    FOR_EACH_USE (use, unit->uses) {
        struct cell *cell = use->is_write ? find_cell(l, use) : NULL;

        if (cell && unit->is_simple && domain_is_subset(l->plan->sets, cell->live, unit->domain))
            g_hash_table_add(l->body->overwrites, stmt);
        if (cell)
            cell->live = domain_union(l->plan->sets, cell->live, unit->domain);
    }
    add(l, unit->domain, stmt);
}

static void add_units(struct lowering *l)
{
    struct unit *const *units = (struct unit *const *)l->body->kernel->units->pdata;
    const guint n_units = l->body->kernel->units->len;

    for (guint first = 0, end = 0; first < n_units; first = end) {
        for (; end < n_units && units[end]->domain == units[first]->domain; end++)
            add_loads(l, units[end], false);
        for (guint u = first; u < end; u++)
            add_unit(l, units[u]);
    }
}

/* Whether nothing in the group reads the cell's elements, or has asked that they be cached. */
static bool is_only_written(const struct lowering *l, const struct cell *cell)
{
    const struct operand *operand = operand_of(l, cell->use.field);

    if (!operand->array || operand->array->attributes & ATTR_CACHED || cell->needs_load ||
        l->body->group->kernels->len > 1 || l->body->group->is_staged ||
        operand->index >= N_STREAMED_OPERANDS)
        return false;
    FOR_EACH (const struct unit, unit, l->body->kernel->units)
        FOR_EACH_USE (use, unit->uses)
            if (uses_conflict(&cell->use, use) && find_cell(l, use) != cell)
                return false;
    return true;
}

static void add_store(struct lowering *l, const struct cell *cell)
{
    struct stmt *store = stmt_assign(l->arena, l->body->kernel->span, in_memory(l, &cell->use),
                                     expr_variable(l->arena, cell->local));

    add(l, cell->assigned, store);
    if (l->core && l->body->kernel->is_vector && !l->body->is_large &&
        domain_is_subset(l->plan->sets, l->core, cell->assigned) && is_only_written(l, cell) &&
        g_hash_table_size(l->body->streamed) < MOST_STREAMED) {
        g_hash_table_add(l->body->streamed, store);
        l->body->streamed_operands |= 1ULL << operand_of(l, cell->use.field)->index;
    }
}

static void add_stores(struct lowering *l)
{
    g_autoptr(GPtrArray) domains = g_ptr_array_new();

    FOR_EACH (const struct cell, cell, l->cells)
        if (!g_ptr_array_find(domains, cell->assigned, NULL))
            g_ptr_array_add(domains, cell->assigned);
    FOR_EACH (isl_set, domain, domains)
        FOR_EACH (const struct cell, cell, l->cells)
            if (cell->assigned == domain && operand_of(l, cell->use.field))
                add_store(l, cell);
}

static GPtrArray *stmts_within(struct lowering *l, __isl_keep isl_set *core)
{
    l->stmts = arena_list(l->arena);
    l->core = core;
    l->open_domain = NULL;
    FOR_EACH (struct cell, cell, l->cells)
        cell->live = NULL;
    add_units(l);
    add_stores(l);
    if (l->body->kernel->is_vector)
        masks_find_overwrites(l->body, l->stmts);
    else
        unbranch(l->plan->program, l->stmts);
    return l->stmts;
}

static bool note_locals(struct stmt *stmt, void *varying)
{
    FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        g_hash_table_add(varying, local);
    return true;
}

/* Find the symbols that must not be copied before the loops. */
static void find_varying(const struct lowering *l)
{
    for (int g = 0; g < l->rank; g++)
        g_hash_table_add(l->varying, l->plan->point[g]);
    FOR_EACH (const struct work_array, work, l->body->work_arrays)
        g_hash_table_add(l->varying, work->view);
    FOR_EACH (const struct band, band, l->body->region->bands)
        FOR_EACH (const struct variable, variable, band->nest->variables)
            if (variable->is_written)
                g_hash_table_add(l->varying, variable->symbol);
    FOR_EACH (const struct unit, unit, l->body->kernel->units) {
        stmt_walk(unit->stmt, note_locals, l->varying);
        FOR_EACH_USE (use, unit->uses)
            g_hash_table_add(l->varying, use->field->placeholder);
    }
}

static struct line lower_line(struct lowering *l, struct line line)
{
    if (!line.exists || !line.first || !line.last)
        return (struct line){0};
    return (struct line){expr_rewrite(l->arena, line.exists, lower, l),
                         expr_rewrite(l->arena, line.first, lower, l),
                         expr_rewrite(l->arena, line.last, lower, l)};
}

static void lower_core(struct lowering *l)
{
    struct body *body = l->body;
    const struct kernel *kernel = body->kernel;
    const int lane_axis = body->group->lane_axis, n_domains = box_count_domains(kernel);
    isl_set *core = box_core(l->plan, kernel);

    if (!core || domain_flat_axes(l->plan->sets, core) >> lane_axis & 1)
        return;
    body->is_large = kernel->units->len > MOST_UNITS_OF_SMALL_KERNEL;
    if (body->is_large && n_domains < LEAST_DOMAINS_FOR_CORE_TEST)
        return;
    if (kernel->is_vector || (!body->is_large && !body->is_skewed &&
                              kernel->direction.on[lane_axis] >= 0 && n_domains > 1))
        body->core_row = lower_line(l, box_row(l->plan, core, lane_axis));
    if (!body->core_row.exists && (kernel->is_vector || n_domains < LEAST_DOMAINS_FOR_CORE_TEST))
        return;
    if (!body->core_row.exists)
        body->in_core = guard_of(l, core);
    body->core_stmts = stmts_within(l, core);
}

const struct body *body_lower(const struct region *region, const struct group *group, int k)
{
    struct arena *arena = region->plan->arena;
    struct body *body = ARENA_NEW(arena, struct body, 1);

    *body = (struct body){region,
                          group,
                          group->kernels->pdata[k],
                          .views = ARENA_NEW(arena, struct symbol *, group->traffic->operands->len),
                          .invariants = arena_list(arena),
                          .accumulators = arena_list(arena),
                          .registers = arena_list(arena),
                          .overwrites = arena_table(arena, NULL, NULL),
                          .streamed = arena_table(arena, NULL, NULL),
                          .guards = arena_table(arena, NULL, NULL)};

    struct lowering l = {region->plan,
                         arena,
                         body,
                         k,
                         region->grid.rank,
                         box_of_kernel(region->plan, body->kernel),
                         .cells_of = arena_table(arena, NULL, NULL),
                         .cells = arena_list(arena),
                         .varying = arena_table(arena, NULL, NULL),
                         .bound = arena_table(arena, expr_hash, expr_equal)};

    body->work_arrays = work_find(body);
    find_varying(&l);
    find_cells(&l);
    body->stmts = stmts_within(&l, NULL);
    body->slanted_row = lower_line(&l, box_slanted_row(l.plan, body->kernel, group->lane_axis));
    body->is_skewed = skew_pays(body);
    lower_core(&l);
    body->is_joined = body->core_row.exists && joined_fits(body);
    body->is_narrow = narrow_fits(body);
    return body;
}
