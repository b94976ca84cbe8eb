/* Claims that data is local: those that alignment proves go, and the runtime tests the others. */
#include "check/check.h"
#include "check/claims.h"
#include "hpf/ir/advice.h"
#include "hpf/ir/build.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"

/* The shadow of an array that is reflected and declares none is as wide as hpfc ever makes one. */
enum { UNDECLARED_SHADOW = 8 };

struct resolver {
    struct arena *arena;
    GHashTable *reflected; /* struct symbol */
    bool has_local;        /* some LOCAL is left to the runtime */
};

static bool is_mapped_part(const struct expr *expr)
{
    return expr_is_mapped(expr) &&
           (expr->kind == EXPR_VARIABLE ||
            (expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE));
}

/* The first or last index that an array, an element or a section has on an axis. */
static const struct expr *end_of(struct arena *arena, const struct expr *part, int axis,
                                 bool is_last)
{
    if (part->kind == EXPR_VARIABLE)
        return (is_last ? expr_upper_bound : expr_lower_bound)(arena, part, axis);

    const struct expr *subscript = part->args[axis + 1];

    return subscript->kind == EXPR_RANGE ? subscript->args[is_last] : subscript;
}

/* Where the element lies on an axis of its template, or NULL. */
static const struct expr *position(struct arena *arena, const struct expr *element,
                                   int template_axis)
{
    const struct symbol *array = expr_base(element);

    for (int a = 0; element->kind == EXPR_INDEX && a < array->rank; a++) {
        const struct mapping_axis *axis = &array->mapping->axes[a];

        if (axis->template_axis == template_axis && element->args[a + 1]->rank == 0)
            return expr_binary(arena, OP_ADD, axis->offset,
                               expr_binary(arena, OP_MULTIPLY, axis->stride, element->args[a + 1]));
    }
    return NULL;
}

static bool lie_together(struct arena *arena, const struct expr *home, const struct expr *element)
{
    const struct template *template = expr_base(home)->mapping->template;

    if (template != expr_base(element)->mapping->template)
        return false;
    for (int t = 0; t < template->rank; t++) {
        const struct expr *a = position(arena, home, t), *b = position(arena, element, t);

        if (template->axes[t].format != DIST_NONE &&
            !(a && b && expr_is_integer(expr_binary(arena, OP_SUBTRACT, a, b), 0)))
            return false;
    }
    return true;
}

static bool needs_runtime(struct arena *arena, const struct expr *const *held)
{
    const struct expr *home = probe_operand(held[HELD_HOME]),
                      *element = probe_operand(held[HELD_ELEMENT]);

    return is_mapped_part(home) && is_mapped_part(element) && !lie_together(arena, home, element);
}

static bool survey(struct stmt *stmt, void *user)
{
    struct resolver *r = user;
    const struct expr *const *held = probe_args(stmt, HELD_PROBE);
    const struct expr *const *reflect = probe_args(stmt, REFLECT_PROBE);

    if (reflect)
        g_hash_table_add(r->reflected, expr_base(reflect[0]));
    r->has_local |=
        held && expr_is_integer(held[HELD_CLAIM], CLAIM_LOCAL) && needs_runtime(r->arena, held);
    return true;
}

/* ---- Calls of the runtime ---- */

static const struct expr *corner(struct arena *arena, const struct expr *part, bool is_last)
{
    const struct expr *ends[MAX_RANK] = {0};

    for (int a = 0; a < expr_base(part)->rank; a++)
        ends[a] = end_of(arena, part, a, is_last);
    return probe_list(arena, expr_base(part)->rank, ends);
}

/* The low and the high width of each axis. */
static const struct expr *shadow_of(const struct resolver *r, const struct symbol *array,
                                    bool is_used)
{
    const struct expr *widths[2 * MAX_RANK] = {0};
    const struct mapping_axis *axes = array->mapping->axes;
    int least = g_hash_table_contains(r->reflected, array) ? UNDECLARED_SHADOW : 0, n = 0;

    for (int a = 0; a < array->rank; a++)
        least = axes[a].shadow_low > 0 || axes[a].shadow_high > 0 ? 0 : least;
    for (int a = 0; a < array->rank; a++) {
        widths[n++] = expr_int4(r->arena, is_used ? MAX(axes[a].shadow_low, least) : 0);
        widths[n++] = expr_int4(r->arena, is_used ? MAX(axes[a].shadow_high, least) : 0);
    }
    return probe_list(r->arena, n, widths);
}

static struct stmt *held_call(const struct resolver *r, const struct stmt *stmt,
                              const struct expr *const *held)
{
    struct arena *arena = r->arena;
    const struct expr *home = probe_operand(held[HELD_HOME]),
                      *element = probe_operand(held[HELD_ELEMENT]);
    const struct expr *const args[] = {
        expr_logical(arena, expr_is_integer(held[HELD_CLAIM], CLAIM_LOCAL)),
        held[HELD_DIRECTIVE],
        probe_text(arena, expr_base(home)->name),
        expr_variable(arena, expr_base(home)),
        corner(arena, home, false),
        corner(arena, home, true),
        probe_text(arena, expr_base(element)->name),
        element->args[0],
        corner(arena, element, false),
        shadow_of(r, expr_base(element), !held[HELD_NEEDS_OWNER]->integer)};

    return probe_new(arena, stmt, "rt_check_held", G_N_ELEMENTS(args), args);
}

static void resolve(struct stmt *stmt, GPtrArray *out, void *user)
{
    const struct resolver *r = user;
    struct arena *arena = r->arena;
    const struct expr *const *held = probe_args(stmt, HELD_PROBE);
    const struct expr *const *reflect = probe_args(stmt, REFLECT_PROBE);
    const struct expr *const *refresh = probe_args(stmt, REFRESH_PROBE);
    const struct expr *data = reflect ? reflect[0] : refresh ? probe_operand(refresh[0]) : NULL;

    if (held && needs_runtime(arena, held))
        g_ptr_array_add(out, held_call(r, stmt, held));
    else if (data && r->has_local && is_mapped_part(data))
        g_ptr_array_add(out,
                        probe_new(arena, stmt, reflect ? "rt_note_reflect" : "rt_note_refresh", 2,
                                  EXPRS(expr_variable(arena, expr_base(data)),
                                        reflect ? shadow_of(r, expr_base(data), true)
                                                : corner(arena, data, false))));
    else if (!held && !data)
        g_ptr_array_add(out, stmt);
}

static bool find_call(struct stmt *stmt, void *found)
{
    *(bool *)found |= probe_args(stmt, "rt_check_held") || probe_args(stmt, "rt_note_refresh");
    return true;
}

static void keep_serial(struct arena *arena, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        bool is_watched = false;

        if (stmt->kind == STMT_DO && nest_steered_axes(stmt) & STEERS_NEST)
            stmt_walk(stmt, find_call, &is_watched);
        if (is_watched) {
            stmts->pdata[stmt_index] = check_serially(arena, stmt);
        } else {
            keep_serial(arena, stmt->body);
            keep_serial(arena, stmt->orelse);
        }
    }
}

void claims_resolve(struct program *program)
{
    g_autoptr(GHashTable) reflected = g_hash_table_new(NULL, NULL);
    struct resolver r = {program->arena, reflected, false};

    FOR_EACH (const struct procedure, procedure, program->procedures)
        stmts_walk(procedure->body, survey, &r);
    FOR_EACH (const struct procedure, procedure, program->procedures) {
        if (procedure->body)
            stmts_expand(procedure->body, resolve, &r);
        keep_serial(program->arena, procedure->body);
    }
}
