/* Fields, and the uses that units make of them. */
#include "cp/unit.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

/* ---- Distances ---- */

bool distance_is_zero(const struct distance *distance)
{
    return distance_axes(distance) == 0;
}

bool distance_equal(const struct distance *a, const struct distance *b)
{
    return memcmp(a->on, b->on, sizeof a->on) == 0;
}

struct distance distance_add(const struct distance *a, int sign, const struct distance *b)
{
    struct distance sum;

    for (int g = 0; g < MAX_RANK; g++)
        sum.on[g] = a->on[g] + sign * b->on[g];
    return sum;
}

unsigned distance_axes(const struct distance *distance)
{
    unsigned axes = 0;

    for (int g = 0; g < MAX_RANK; g++)
        axes |= (unsigned)(distance->on[g] != 0) << g;
    return axes;
}

bool distance_lies_behind(const struct distance *distance, const struct kernel *kernel)
{
    for (int g = 0; g < MAX_RANK; g++)
        if (distance->on[g] != 0 && distance->on[g] * kernel->direction.on[g] >= 0)
            return false;
    return true;
}

bool direction_admit(struct distance *direction, const struct distance *distance)
{
    for (int g = 0; g < MAX_RANK; g++) {
        if (direction->on[g] * distance->on[g] < 0)
            return false;
        if (distance->on[g] != 0)
            direction->on[g] = distance->on[g] > 0 ? 1 : -1;
    }
    return true;
}

/* ---- Fields ---- */

bool alignments_equal(const struct alignment *a, const struct alignment *b, int rank)
{
    for (int g = 0; g < rank; g++)
        if (a->axis[g] != b->axis[g] || !linear_equal(&a->offset[g], &b->offset[g]))
            return false;
    return true;
}

static struct field *field_new(struct plan *plan, enum field_kind kind, const char *name,
                               struct type type, int rank)
{
    struct field *field = ARENA_NEW(plan->arena, struct field, 1);

    field->kind = kind;
    field->placeholder = symbol_new(plan->program, name, type);
    field->placeholder->rank = rank;
    field->placeholder->shape = SHAPE_DEFERRED;
    g_hash_table_insert(plan->fields, field->placeholder, field);
    return field;
}

struct field *field_of_array(struct plan *plan, enum field_kind kind, struct symbol *array)
{
    struct field *field = field_new(plan, kind, array->name, array->type, array->rank);

    field->array = array;
    return field;
}

struct field *field_of_scalars(struct plan *plan, enum field_kind kind, const char *name,
                               struct type type, int grid_rank)
{
    struct field *field = field_new(plan, kind, name, type, grid_rank);

    for (int g = 0; g < grid_rank; g++)
        field->alignment.axis[g] = g;
    return field;
}

struct field *field_of(const struct plan *plan, const struct expr *expr)
{
    if (expr->kind != EXPR_INDEX || expr->args[0]->kind != EXPR_VARIABLE)
        return NULL;
    return g_hash_table_lookup(plan->fields, expr->args[0]->symbol);
}

const void *field_key(const struct field *field)
{
    return field->array ? (const void *)field->array : field;
}

const struct expr *field_ref(struct plan *plan, const struct field *field, int grid_rank,
                             const struct distance *distance, const struct expr *const *model)
{
    const struct expr *subscripts[MAX_RANK] = {0};

    for (int a = 0; field->array && a < field->array->rank; a++)
        subscripts[a] = model[a];
    for (int g = 0; field->kind != FIELD_WINDOW && g < grid_rank; g++)
        subscripts[field->alignment.axis[g]] =
            expr_integer(plan->arena, TYPE_INT4, distance->on[g]);
    return expr_index(plan->arena, expr_variable(plan->arena, field->placeholder), subscripts);
}

struct use field_use(struct field *field, int grid_rank, const struct expr *ref)
{
    struct use use = {.field = field, .ref = ref, .components = 1, .is_scalar = true};

    for (int g = 0; field->kind != FIELD_WINDOW && g < grid_rank; g++)
        use.distance.on[g] = (int)ref->args[field->alignment.axis[g] + 1]->integer;
    if (field->array) {
        const unsigned axes = field->array->mapping->component_axes;
        const int64_t component = component_of(field->array, axes, ref);
        int n_components = 1;

        for (int a = 0; a < field->array->rank; a++)
            if (axes >> a & 1)
                n_components *=
                    (int)(field->array->upper[a]->integer - field->array->lower[a]->integer + 1);
        use.components =
            component >= 0 ? UINT64_C(1) << component : UINT64_MAX >> (64 - MAX(n_components, 1));
        use.is_scalar = component >= 0 && field->kind == FIELD_ARRAY &&
                        ref->type.base < TYPE_CHARACTER &&
                        grid_rank + __builtin_popcount(axes) == field->array->rank;
    }
    return use;
}

/* ---- Uses ---- */

GArray *uses_new(struct arena *arena)
{
    return arena_own(arena, g_array_new(FALSE, FALSE, sizeof(struct use)),
                     (GDestroyNotify)g_array_unref);
}

void uses_summarise(GArray *summary, const struct use *use)
{
    for (guint u = 0; u < summary->len; u++) {
        struct use *known = &g_array_index(summary, struct use, u);

        if (field_key(known->field) == field_key(use->field) &&
            known->field->kind == use->field->kind && known->is_write == use->is_write &&
            distance_equal(&known->distance, &use->distance)) {
            known->components |= use->components;
            return;
        }
    }
    g_array_append_vals(summary, use, 1);
}

bool uses_conflict(const struct use *a, const struct use *b)
{
    return (a->is_write || b->is_write) && (a->components & b->components) &&
           field_key(a->field) == field_key(b->field);
}

struct use_finder {
    const struct plan *plan;
    struct unit *unit;
    int grid_rank;
};

static bool find_read(const struct expr *expr, void *user)
{
    const struct use_finder *finder = user;
    struct field *field = field_of(finder->plan, expr);

    if (field) {
        const struct use use = field_use(field, finder->grid_rank, expr);

        g_array_append_val(finder->unit->uses, use);
    }
    return true;
}

static bool find_uses(struct stmt *stmt, void *user)
{
    const struct use_finder *finder = user;
    const struct expr *target = stmt->kind == STMT_ASSIGN ? stmt->exprs[0] : NULL;

    for (int e = target ? 1 : 0; e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], find_read, user);
    for (; target && target->n_args > 0; target = target->args[0]) {
        struct field *field = field_of(finder->plan, target);

        for (int a = 1; a < target->n_args; a++)
            expr_walk(target->args[a], find_read, user);
        if (field) {
            struct use use = field_use(field, finder->grid_rank, target);

            use.is_write = true;
            g_array_append_val(finder->unit->uses, use);
        }
    }
    return true;
}

void unit_set_stmt(struct plan *plan, struct unit *unit, struct stmt *stmt)
{
    struct use_finder finder = {plan, unit, isl_set_dim(unit->domain, isl_dim_set)};

    unit->stmt = stmt;
    unit->uses = uses_new(plan->arena);
    unit->is_simple = stmt->kind == STMT_ASSIGN && field_of(plan, stmt->exprs[0]);
    stmt_walk(stmt, find_uses, &finder);
}
