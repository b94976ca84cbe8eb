/* From tasks, which run at iterations of loops, to units, which run at points of the grid. */
#include "cp/points.h"

#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "sets/domain.h"

struct converter {
    struct plan *plan;
    const struct placement *placement;
    struct band *band;
    GHashTable *fields; /* "variable component" -> struct field */

    const struct task *task;
    GHashTable *variables; /* struct symbol -> struct variable, in this task */
    GHashTable *indices;   /* struct symbol -> the index of an axis loop in terms of the point */
    GHashTable *windows;   /* struct expr -> struct field, in this task */
};

__isl_give isl_map *points_home_map(const struct placement *placement, const struct task *task)
{
    const struct affine_space space = nest_space(placement->nest, task->scope);
    const struct expr *home[MAX_RANK] = {0};

    for (int g = 0; g < placement->grid.rank; g++)
        home[g] = linear_expr(placement->arena, &task->home[g]);
    return isl_map_intersect_domain(
        affine_relation(&space, placement->grid.rank, home, &(bool){true}),
        isl_set_copy(task->scope->domain));
}

static const struct access *access_at(const struct converter *c, guint index)
{
    return c->placement->nest->accesses->pdata[index];
}

/* ---- Fields ---- */

static const char *component_name(struct arena *arena, const struct variable *variable,
                                  const struct expr *ref)
{
    const char *name = variable->symbol->name;

    for (int a = 0; a < variable->symbol->rank; a++) {
        const int64_t subscript = variable->component_axes >> a & 1 ? ref->args[a + 1]->integer : 0;

        if (variable->component_axes >> a & 1)
            name =
                arena_printf(arena, "%s_%s%d", name, subscript < 0 ? "m" : "", (int)ABS(subscript));
    }
    return name;
}

static struct field *near_field(struct converter *c, const struct variable *variable,
                                const struct expr *ref)
{
    struct arena *arena = c->plan->arena;
    const bool is_mapped = variable->role == ROLE_MAPPED;
    const char *name = is_mapped ? variable->symbol->name : component_name(arena, variable, ref);
    char *key = g_strdup_printf("%d %s", variable->id, name);
    struct field *field = g_hash_table_lookup(c->fields, key);

    if (field) {
        g_free(key);
        return field;
    }
    if (is_mapped) {
        field = field_of_array(c->plan, FIELD_ARRAY, variable->symbol);
        field->alignment = c->placement->places[variable->id].alignment;
    } else {
        field = field_of_scalars(c->plan, FIELD_PRIVATE, name, ref->type, c->band->grid.rank);
    }
    g_hash_table_insert(c->fields, key, field);
    g_ptr_array_add(c->band->fields, field);
    return field;
}

/* Return { point -> element : some iteration of the task at the point reads it by "ref" }. */
static __isl_give isl_map *window_elements(const struct converter *c, const struct expr *ref)
{
    const struct task *task = c->task;
    isl_map *window = NULL;

    for (guint a = task->first_access; a < task->end_access; a++) {
        const struct access *access = access_at(c, a);

        if (!expr_equal(access->ref, ref))
            continue;

        isl_map *reads = nest_elements(c->placement->nest, access, access->variable->component_axes,
                                       &(bool){true});

        reads = isl_map_project_out(reads, isl_dim_in, (unsigned)task->scope->depth,
                                    (unsigned)(access->scope->depth - task->scope->depth));
        window = window ? isl_map_union(window, reads) : reads;
    }
    return isl_map_apply_domain(window, points_home_map(c->placement, task));
}

static struct field *window_field(struct converter *c, const struct variable *variable,
                                  const struct expr *ref)
{
    struct field *field = g_hash_table_lookup(c->windows, ref);

    if (!field) {
        field = field_of_array(c->plan, FIELD_WINDOW, variable->symbol);
        field->window = sets_keep_map(c->plan->sets, window_elements(c, ref));
        g_hash_table_insert(c->windows, (void *)ref, field);
    }
    return field;
}

/* ---- Statements ---- */

static const struct expr *convert(const struct expr *expr, void *user)
{
    struct converter *c = user;
    const struct expr *name = expr->kind == EXPR_INDEX ? expr->args[0] : expr;

    if (expr->kind == EXPR_VARIABLE && g_hash_table_contains(c->indices, expr->symbol))
        return g_hash_table_lookup(c->indices, expr->symbol);

    const struct variable *variable =
        name->kind == EXPR_VARIABLE ? g_hash_table_lookup(c->variables, name->symbol) : NULL;

    if (!variable || expr->rank > 0)
        return NULL;

    const struct expr *subscripts[MAX_RANK] = {0};
    struct distance distance;
    const bool is_near = place_distance(c->placement, c->task, variable, expr, &distance);

    for (int a = 0; variable->role == ROLE_MAPPED && a < variable->symbol->rank; a++)
        subscripts[a] = expr_rewrite(c->plan->arena, expr->args[a + 1], convert, c);
    return field_ref(c->plan,
                     is_near ? near_field(c, variable, expr) : window_field(c, variable, expr),
                     c->band->grid.rank, &distance, subscripts);
}

/* Solve  point[g] = factor * index + rest  for the index of each axis loop. */
static void solve_for_indices(struct converter *c)
{
    struct arena *arena = c->plan->arena;

    for (int g = 0; g < c->band->grid.rank; g++) {
        const struct scope *loop = axes_loop_around(c->placement, c->task->scope, g);

        if (!loop)
            continue;

        const struct expr *index = loop->stmt->exprs[0];
        const int64_t factor = linear_factor(&c->task->home[g], index->symbol);
        const struct linear own = linear_of(arena, index);
        const struct linear rest = linear_combine(arena, &c->task->home[g], -factor, &own);
        const struct linear point = linear_of(arena, expr_variable(arena, c->plan->point[g]));
        const struct linear multiple = linear_combine(arena, &point, -1, &rest);
        const struct linear positive =
            linear_combine(arena, &(struct linear){0}, factor < 0 ? -1 : 1, &multiple);
        const struct expr *value = expr_binary(arena, OP_DIVIDE, linear_expr(arena, &positive),
                                               expr_integer(arena, TYPE_INT8, ABS(factor)));

        g_hash_table_insert(c->indices, index->symbol,
                            (void *)expr_convert(arena, index->type, value));
    }
}

/* The task's statements inside the loops and conditions that sink. */
static struct stmt *wrapped_stmts(const struct converter *c)
{
    struct arena *arena = c->plan->arena;
    struct stmt *inner = c->task->stmts->pdata[0];

    if (c->task->stmts->len > 1) {
        inner = stmt_new(arena, STMT_BLOCK, inner->span, 0);
        inner->body = c->task->stmts;
    }
    for (const struct scope *scope = c->task->scope; scope->parent; scope = scope->parent) {
        if (scope->kind == SCOPE_DO ? c->placement->loop_axis[scope->id] >= 0 : scope->is_affine)
            continue;

        struct stmt *wrapper =
            stmt_new(arena, scope->stmt->kind, scope->stmt->span, scope->stmt->n_exprs);

        wrapper->exprs = scope->stmt->exprs;
        g_ptr_array_add(scope->is_else ? wrapper->orelse : wrapper->body, inner);
        inner = wrapper;
    }
    return inner;
}

static bool is_work_array(const struct variable *variable)
{
    const struct symbol *symbol = variable->symbol;

    return variable->role == ROLE_PRIVATE && !variable->is_opaque && symbol->rank > 0 &&
           symbol_is_simple(symbol) && symbol->shape != SHAPE_ASSUMED_SIZE &&
           !(symbol->attributes & (ATTR_POINTER | ATTR_OPTIONAL));
}

/* Find the variables that become fields, and mark the unit for the others. */
static bool note_variables(struct converter *c, struct unit *unit)
{
    struct nest *nest = c->placement->nest;

    unit->is_pinned = nest->form == NEST_OPAQUE;
    unit->work_arrays = unit->is_pinned ? NULL : arena_list(c->plan->arena);
    for (guint a = c->task->first_access; a < c->task->end_access; a++) {
        struct variable *variable = access_at(c, a)->variable;
        const bool is_pinned =
            c->placement->places[variable->id].is_pinned || variable->role == ROLE_MERGED;

        unit->is_pinned = unit->is_pinned || is_pinned;
        if (is_pinned && !is_work_array(variable))
            unit->work_arrays = NULL;
        if (is_pinned && unit->work_arrays &&
            !g_ptr_array_find(unit->work_arrays, variable->symbol, NULL))
            g_ptr_array_add(unit->work_arrays, variable->symbol);
        unit->has_effects = unit->has_effects || is_pinned || variable->role == ROLE_REDUCTION;
        if (is_pinned && g_ptr_array_find(nest->locals, variable->symbol, NULL) &&
            !nest_has_fixed_size(nest, variable->symbol))
            return nest_refuse(nest, "the size of '%s' changes", variable->symbol->name);
        if (variable->role == ROLE_MAPPED || (variable->role == ROLE_PRIVATE && !is_pinned))
            g_hash_table_insert(c->variables, variable->symbol, variable);
    }
    /* Several variables of one symbol lie wholly inside the task: they share a field or memory. */
    for (guint a = c->task->first_access; a < c->task->end_access; a++) {
        const struct access *access = access_at(c, a);
        const struct variable *chosen = g_hash_table_lookup(c->variables, access->symbol);

        if (chosen && c->placement->places[access->variable->id].is_pinned)
            g_hash_table_remove(c->variables, access->symbol);
    }
    return true;
}

static __isl_keep isl_set *task_domain(const struct converter *c)
{
    const struct unit *last =
        c->band->units->len ? c->band->units->pdata[c->band->units->len - 1] : NULL;
    bool is_as_last = last && last->task->scope == c->task->scope;

    for (int g = 0; is_as_last && g < c->band->grid.rank; g++)
        is_as_last = linear_equal(&last->task->home[g], &c->task->home[g]);
    if (is_as_last)
        return last->domain;
    return domain_intern(c->plan->sets, isl_map_range(points_home_map(c->placement, c->task)));
}

static bool convert_task(struct converter *c)
{
    g_autoptr(GHashTable) variables = c->variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) indices = c->indices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) windows = c->windows = g_hash_table_new(expr_hash, expr_equal);
    struct unit *unit = ARENA_NEW(c->plan->arena, struct unit, 1);

    *unit = (struct unit){.nest = c->placement->nest,
                          .task = c->task,
                          .index = (int)c->band->units->len,
                          .domain = task_domain(c)};
    if (!unit->domain || !note_variables(c, unit))
        return false;
    solve_for_indices(c);
    unit_set_stmt(c->plan, unit, stmt_copy(c->plan->program, wrapped_stmts(c), convert, c));
    g_ptr_array_add(c->band->units, unit);
    return true;
}

bool points_convert(struct plan *plan, const struct placement *placement, struct band *band)
{
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct converter c = {.plan = plan, .placement = placement, .band = band, .fields = fields};

    FOR_EACH (const struct task, task, placement->tasks) {
        c.task = task;
        if (!convert_task(&c))
            return false;
    }
    return true;
}
