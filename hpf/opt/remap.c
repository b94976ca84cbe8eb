/* From a call to a block that passes arrays of its own in place of some actuals:
 *
 *     borrow(copy, actual);  call f(copy);  give_back(copy, actual)
 */
#include "hpf/opt/remap.h"

#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/bind.h"
#include "hpf/opt/copies.h"
#include "hpf/opt/edit.h"

struct remapper {
    struct program *program;
    const struct effects *effects;
    const struct expr *original;
    const struct symbol *index;
    struct expr *call;           /* with the copies */
    const struct expr **actuals; /* by position: those that are copied, with fixed subscripts */
    struct stmt *outer, *inner;  /* the second holds the copies, whose bounds the first sets */
};

typedef bool copy_test(const struct remapper *remapper, const struct binding *binding);

/* ---- Which actuals ---- */

static const struct expr *array_of(const struct expr *actual)
{
    return actual->kind == EXPR_INDEX ? actual->args[0] : actual;
}

static bool runs_along(const struct expr *actual, int axis)
{
    return actual->kind != EXPR_INDEX || actual->args[axis + 1]->kind == EXPR_RANGE;
}

bool remap_is_spread(const struct expr *actual)
{
    const struct expr *array = actual ? array_of(actual) : NULL;

    if (!array || array->kind != EXPR_VARIABLE || !array->symbol->mapping)
        return false;
    for (int axis = 0; axis < array->rank; axis++)
        if (runs_along(actual, axis) && mapping_distributes(array->symbol->mapping, axis))
            return true;
    return false;
}

static bool ends_before(struct arena *arena, const struct expr *a, const struct expr *b)
{
    const struct expr *gap = expr_binary(arena, OP_SUBTRACT, b->kind == EXPR_RANGE ? b->args[0] : b,
                                         a->kind == EXPR_RANGE ? a->args[1] : a);

    return gap->kind == EXPR_INTEGER && gap->integer > 0 &&
           (a->kind != EXPR_RANGE || expr_is_integer(a->args[2], 1)) &&
           (b->kind != EXPR_RANGE || expr_is_integer(b->args[2], 1));
}

/* Fortran forbids overlap where one is changed, but old programs have it. Different subscripts are
 * taken at their word, and different ranges must be seen to part.
 */
static bool are_apart(struct arena *arena, const struct expr *a, const struct expr *b)
{
    if (a->kind != EXPR_INDEX || b->kind != EXPR_INDEX || a->rank == 0 || b->rank == 0)
        return false;
    for (int i = 1; i < MIN(a->n_args, b->n_args); i++) {
        const struct expr *x = a->args[i], *y = b->args[i];

        if (x->kind != EXPR_RANGE && y->kind != EXPR_RANGE
                ? !expr_equal(x, y)
                : ends_before(arena, x, y) || ends_before(arena, y, x))
            return true;
    }
    return false;
}

/* Whether the callee could tell a copy from the actual, through another name. */
static bool has_other_name(const struct remapper *remapper, int position)
{
    const struct effects *effects = remapper->effects;
    const struct expr *call = remapper->original, *actual = call->args[position];
    const struct symbol *base = expr_base(actual);
    const struct call_node *callee = call_graph_node(effects->graph, call_callee(call));
    bool is_written = effects_writes_argument(effects, call, position);
    unsigned direct = access_of_outer(effects, callee, base) |
                      (symbol_is_plain(base) ? 0 : access_of_outer(effects, callee, effects->heap));

    for (int i = 1; i < call->n_args; i++) {
        const struct symbol *other = call->args[i] ? expr_base(call->args[i]) : NULL;

        if (i != position && other && symbols_may_alias(effects, base, other) &&
            (is_written || effects_writes_argument(effects, call, i)) &&
            !(other == base && are_apart(remapper->program->arena, actual, call->args[i])))
            return true;
    }
    return direct & (is_written ? ACCESS_READ | ACCESS_WRITE : ACCESS_WRITE);
}

static bool may_copy(const struct binding *binding)
{
    const struct expr *length = binding->dummy->type.length;

    return binding->kind == BIND_BY_AXIS && binding->actual->kind == EXPR_VARIABLE &&
           binding->given->rank == binding->dummy->rank && binding->present->kind == EXPR_LOGICAL &&
           binding->actual->symbol->shape != SHAPE_ASSUMED_SIZE &&
           !(binding->dummy->attributes & (ATTR_TARGET | ATTR_VOLATILE)) &&
           (binding->dummy->type.base != TYPE_CHARACTER ||
            (length ? length : binding->given->type.length));
}

static bool moves_with_index(const struct remapper *remapper, const struct binding *binding)
{
    return remapper->index && expr_mentions(binding->given, remapper->index);
}

static bool has_same_formats(const struct binding *binding)
{
    const struct mapping *wanted = binding->dummy->mapping;
    const struct mapping *given = binding->actual->symbol->mapping;

    if (!given || given->is_dynamic || given->template->model)
        return false;
    for (int axis = 0; axis < binding->dummy->rank; axis++) {
        int along = binding->axes[axis];

        if (mapping_format(wanted, axis) != mapping_format(given, along) ||
            (mapping_format(wanted, axis) != DIST_NONE &&
             !expr_equal(wanted->template->axes[wanted->axes[axis].template_axis].argument,
                         given->template->axes[given->axes[along].template_axis].argument)))
            return false;
    }
    return true;
}

/* Loops fetch what they need wherever it lies, so an actual moves only for another format. */
static bool is_prescribed(const struct remapper *remapper, const struct binding *binding)
{
    const struct mapping *wanted = binding->dummy->mapping;
    bool is_mapped = expr_is_mapped(binding->actual);

    if (!wanted || wanted->request == MAPPING_INHERITED)
        return false;
    if (wanted->request == MAPPING_CHANGED || remapper->program->observes_mappings)
        return is_mapped || !wanted->is_inherited;
    if (wanted->template->model || moves_with_index(remapper, binding))
        return false;
    return wanted->request == MAPPING_PRESCRIBED ? !has_same_formats(binding) : !is_mapped;
}

static bool is_section(const struct remapper *remapper, const struct binding *binding)
{
    return binding->given->kind == EXPR_INDEX && remap_is_spread(binding->given) &&
           (binding->dummy->mapping || !moves_with_index(remapper, binding));
}

/* ---- The copies ---- */

static void add_copy(struct remapper *remapper, int position)
{
    struct program *program = remapper->program;
    const struct expr *actual = remapper->actuals[position] =
        designator_stable(program, remapper->outer, remapper->original->args[position]);
    struct symbol *copy = symbol_new(program, expr_base(actual)->name, actual->type);

    copy->span = remapper->outer->span;
    copy->rank = actual->rank;
    for (int axis = 0; axis < actual->rank; axis++) {
        copy->lower[axis] = expr_int4(program->arena, 1);
        copy->upper[axis] = block_capture(
            program, remapper->outer, "extent",
            expr_convert(program->arena, TYPE_INT4, expr_extent(program->arena, actual, axis)));
    }
    copy->mapping = ARENA_NEW(program->arena, struct mapping, 1);
    g_ptr_array_add(remapper->inner->locals, copy);
    remapper->call->args[position] = expr_variable(program->arena, copy);
}

/* With the layout of the actual, the copy has a chance to share its elements. */
static void take_layout(struct symbol *copy, const struct expr *actual)
{
    const struct symbol *array = expr_base(actual);

    copy->mapping->component_axes = 0;
    for (int along = 0, axis = 0; array->mapping && along < array->rank; along++) {
        if (!runs_along(actual, along))
            continue;
        if (array->mapping->component_axes >> along & 1 && symbol_constant_extent(copy, axis) > 0 &&
            !mapping_distributes(copy->mapping, axis))
            copy->mapping->component_axes |= 1U << axis;
        axis++;
    }
}

static void follow_actual(struct arena *arena, struct symbol *copy, const struct expr *actual)
{
    const struct mapping *given = expr_base(actual)->mapping;
    unsigned axes = 0;

    for (int along = 0, axis = 0; along < array_of(actual)->rank; along++)
        if (runs_along(actual, along))
            axes |= (unsigned)mapping_distributes(given, along) << axis++;
    *copy->mapping = mapping_like_model(arena, copy, actual, axes ? axes : 1);
}

static void resolve_slot(const struct expr **slot, void *association)
{
    *slot = association_resolve(association, *slot);
}

/* The mapping of the dummy, in the caller's terms. "templates" has those that are so already. */
static void follow_dummy(struct association *association, GHashTable *templates,
                         const struct symbol *dummy, struct symbol *copy)
{
    struct arena *arena = association->program->arena;
    struct mapping *mapping = copy->mapping;
    struct template *template = g_hash_table_lookup(templates, dummy->mapping->template);

    *mapping = *dummy->mapping;
    if (!template) {
        template = ARENA_NEW(arena, struct template, 1);
        *template = *mapping->template;
        template_visit(template, resolve_slot, association);
        g_hash_table_insert(templates, (void *)mapping->template, template);
    }
    mapping->template = template;
    mapping_visit(mapping, copy->rank, resolve_slot, association);
    for (int axis = 0; axis < copy->rank; axis++) {
        struct mapping_axis *own = &mapping->axes[axis];
        const struct expr *shift =
            expr_offset(arena, association_resolve(association, dummy->lower[axis]), -1);

        own->offset = expr_binary(arena, OP_ADD, own->offset,
                                  expr_binary(arena, OP_MULTIPLY, own->stride, shift));
    }
}

/* Return whether the caller can work all the mappings out. */
static bool map_copies(struct remapper *remapper, bool follows_dummies)
{
    struct association *association = association_new(remapper->program, remapper->call, NULL);
    GHashTable *templates = edit_table(association->scratch);

    for (int i = 1; i < remapper->call->n_args; i++) {
        const struct symbol *dummy = association->bindings[i - 1].dummy;
        struct symbol *copy = remapper->actuals[i] ? remapper->call->args[i]->symbol : NULL;

        if (!copy)
            continue;
        if (follows_dummies && !dummy->mapping->is_inherited) {
            follow_dummy(association, templates, dummy, copy);
        } else {
            follow_actual(remapper->program->arena, copy, remapper->actuals[i]);
            copy->mapping->is_dynamic = follows_dummies;
            copy->mapping->spare_axes = follows_dummies ? (1U << copy->rank) - 1 : 0;
        }
        copy->mapping->request = MAPPING_INHERITED;
        take_layout(copy, remapper->actuals[i]);
    }

    bool is_resolved = !association->is_unresolved;

    association_free(association);
    return is_resolved;
}

/* A loop may write back more of an array than it has changed, so two names must not share one. */
static bool has_sibling(const struct remapper *remapper, int position)
{
    const struct expr *call = remapper->original;

    for (int i = 1; i < call->n_args; i++)
        if (i != position && expr_is_mapped(call->args[i]) &&
            expr_base(call->args[i]) == expr_base(call->args[position]) &&
            effects_writes_argument(remapper->effects, call, i))
            return true;
    return false;
}

static void add_transfer(struct remapper *remapper, int position, enum intrinsic_id transfer)
{
    struct arena *arena = remapper->program->arena;
    struct stmt *inner = remapper->inner;
    const struct expr *args[] = {
        remapper->call->args[position], remapper->actuals[position],
        block_add_local(remapper->program, remapper->outer, "has_moved", TYPE_BOOL),
        expr_logical(arena, !has_sibling(remapper, position))};
    struct stmt *call = stmt_like(arena, inner, STMT_CALL, 1);
    struct stmt *report = stmt_like(arena, inner, STMT_IF, 1);

    call->exprs[0] = expr_intrinsic(arena, transfer, (struct type){0},
                                    transfer == INTRINSIC_BORROW ? 4 : 3, args);
    report->exprs[0] = args[2];
    copies_note(arena, report->body, inner, remapper->original, position, args[0],
                transfer == INTRINSIC_GIVE_BACK);
    g_ptr_array_add(inner->body, call);
    g_ptr_array_add(inner->body, report);
}

static struct remapped enclose(struct remapper *remapper, const struct stmt *stmt)
{
    struct stmt *call = stmt_copy(remapper->program, stmt, NULL, NULL);

    call->exprs[call->n_exprs - 1] = remapper->call;
    for (int i = 1; i < remapper->call->n_args; i++)
        if (remapper->actuals[i])
            add_transfer(remapper, i, INTRINSIC_BORROW);
    g_ptr_array_add(remapper->inner->body, call);
    for (int i = 1; i < remapper->call->n_args; i++)
        if (remapper->actuals[i] &&
            effects_writes_argument(remapper->effects, remapper->original, i))
            add_transfer(remapper, i, INTRINSIC_GIVE_BACK);
    g_ptr_array_add(remapper->outer->body, remapper->inner);
    return (struct remapped){remapper->outer, call};
}

static struct remapped remap(struct program *program, const struct effects *effects,
                             const struct stmt *stmt, const struct symbol *index, copy_test *test)
{
    struct arena *arena = program->arena;
    const struct expr *call = stmt_call(stmt);
    struct association *association = association_new(program, call, NULL);
    g_autofree const struct expr **actuals = g_new0(const struct expr *, call->n_args);
    struct remapper remapper = {program,
                                effects,
                                call,
                                index,
                                call_with_callee(arena, call, NULL, 0),
                                actuals,
                                stmt_like(arena, stmt, STMT_BLOCK, 0),
                                stmt_like(arena, stmt, STMT_BLOCK, 0)};

    for (int i = 1; i < call->n_args; i++)
        if (may_copy(&association->bindings[i - 1]) &&
            test(&remapper, &association->bindings[i - 1]) && !has_other_name(&remapper, i))
            add_copy(&remapper, i);
    association_free(association);
    return remapper.inner->locals->len > 0 && map_copies(&remapper, test == is_prescribed)
               ? enclose(&remapper, stmt)
               : (struct remapped){0};
}

struct remapped remap_prescribed(struct program *program, const struct effects *effects,
                                 const struct stmt *stmt, const struct symbol *index)
{
    return remap(program, effects, stmt, index, is_prescribed);
}

struct remapped remap_sections(struct program *program, const struct effects *effects,
                               const struct stmt *stmt, const struct symbol *index)
{
    return remap(program, effects, stmt, index, is_section);
}
