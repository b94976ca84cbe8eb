/* The home of each task, and the place of each variable that no directive places.
 *
 * A task runs where it writes. A scratch array lies where the arrays that it is used with do, and
 * a private scalar where it is first used. So an elimination that writes two rows ahead becomes
 * one that reads two rows back, and nothing is ever written on another rank.
 */
#include "cp/place.h"

#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"

struct point {
    struct linear on[MAX_RANK];
};

static const struct access *access_at(const struct placement *placement, guint index)
{
    return placement->nest->accesses->pdata[index];
}

static struct place *place_of(const struct placement *placement, const struct variable *variable)
{
    return &placement->places[variable->id];
}

static struct linear index_on(const struct placement *placement, const struct variable *variable,
                              const struct expr *ref, int g)
{
    const int a = place_of(placement, variable)->alignment.axis[g];

    return a >= 0 ? linear_of(placement->arena, ref->args[a + 1]) : (struct linear){0};
}

static struct point position(const struct placement *placement, const struct variable *variable,
                             const struct expr *ref)
{
    struct point point = {0};

    for (int g = 0; g < placement->grid.rank; g++) {
        const struct linear index = index_on(placement, variable, ref, g);

        point.on[g] = linear_combine(placement->arena, &index, -1,
                                     &place_of(placement, variable)->alignment.offset[g]);
    }
    return point;
}

bool place_distance(const struct placement *placement, const struct task *task,
                    const struct variable *variable, const struct expr *ref,
                    struct distance *distance)
{
    *distance = (struct distance){0};
    if (!place_of(placement, variable)->is_known)
        return false;

    const struct point point = position(placement, variable, ref);

    for (int g = 0; g < placement->grid.rank; g++) {
        int64_t difference = 0;

        if (!linear_differ_by_constant(&point.on[g], &task->home[g], &difference) ||
            ABS(difference) > MAX_DISTANCE)
            return false;
        distance->on[g] = (int)difference;
    }
    return true;
}

/* Whether "form" varies only with the loops around "scope" that run along the grid axes in "axes".
 */
static bool varies_only_along(const struct placement *placement, const struct linear *form,
                              struct scope *scope, unsigned axes)
{
    const struct affine_space space = nest_space(placement->nest, scope);
    int n_varying = 0;

    for (int t = 0; t < form->n_terms; t++)
        n_varying += !affine_is_invariant(&space, form->terms[t].atom);
    for (int g = 0; g < placement->grid.rank; g++) {
        const struct scope *loop = axes >> g & 1 ? axes_loop_around(placement, scope, g) : NULL;

        n_varying -= loop && linear_factor(form, loop->stmt->exprs[0]->symbol) != 0;
    }
    return n_varying == 0;
}

/* Whether each iteration of the axis loops around the task would have a point of its own. */
static bool can_be_home(const struct placement *placement, const struct task *task,
                        const struct linear *point)
{
    for (int g = 0; g < placement->grid.rank; g++) {
        const struct scope *loop = axes_loop_around(placement, task->scope, g);

        if (!varies_only_along(placement, &point[g], task->scope, loop ? 1U << g : ~0U) ||
            (loop && !linear_factor(&point[g], loop->stmt->exprs[0]->symbol)))
            return false;
    }
    return true;
}

static void set_home(struct task *task, const struct point *point)
{
    memcpy(task->home, point->on, sizeof task->home);
    task->has_home = true;
}

/* Give the task the position of its first write, or else read, that has a suitable one. */
static bool take_home(const struct placement *placement, struct task *task, bool from_write)
{
    for (guint a = task->first_access; a < task->end_access && !task->has_home; a++) {
        const struct access *access = access_at(placement, a);

        if (access->is_write != from_write || !place_of(placement, access->variable)->is_known)
            continue;

        const struct point point = position(placement, access->variable, access->ref);

        if (from_write || can_be_home(placement, task, point.on)) {
            set_home(task, &point);
            return true;
        }
    }
    return false;
}

/* For a task that uses no placed data: the loop indices, and the anchor's edge on other axes. */
static void take_default_home(const struct placement *placement, struct task *task)
{
    const struct grid *grid = &placement->grid;
    const struct expr *anchor = expr_variable(placement->arena, grid->anchor);
    struct point point = {0};

    for (int g = 0; g < grid->rank; g++) {
        const struct scope *loop = axes_loop_around(placement, task->scope, g);
        const struct linear index =
            linear_of(placement->arena,
                      loop ? loop->stmt->exprs[0]
                           : expr_lower_bound(placement->arena, anchor, grid->alignment.axis[g]));

        point.on[g] = linear_combine(placement->arena, &index, -1, &grid->alignment.offset[g]);
    }
    set_home(task, &point);
}

/* ---- Places from uses ---- */

/* The offsets that would put one access or another at the point of something used with it. */
struct ballot {
    bool has_votes;
    struct alignment first;
    int64_t least[MAX_RANK], most[MAX_RANK]; /* relative to "first" */
};

static bool has_axes(const struct placement *placement, const struct variable *variable)
{
    for (int g = 0; g < placement->grid.rank; g++)
        if (place_of(placement, variable)->alignment.axis[g] >= 0)
            return true;
    return false;
}

static void vote(const struct placement *placement, struct ballot *ballot,
                 const struct access *access, const struct linear *point)
{
    const struct variable *variable = access->variable;
    struct alignment wanted = place_of(placement, variable)->alignment;
    struct scope *level = variable->level ? variable->level : placement->nest->root;

    for (int g = 0; g < placement->grid.rank; g++) {
        const struct linear index = index_on(placement, variable, access->ref, g);

        wanted.offset[g] = linear_combine(placement->arena, &index, -1, &point[g]);
        if (!varies_only_along(placement, &wanted.offset[g], level, wanted.axis[g] < 0 ? ~0U : 0))
            return;
    }
    if (!ballot->has_votes)
        *ballot = (struct ballot){.has_votes = true, .first = wanted};
    for (int g = 0; g < placement->grid.rank; g++) {
        int64_t difference = 0;

        linear_differ_by_constant(&wanted.offset[g], &ballot->first.offset[g], &difference);
        ballot->least[g] = MIN(ballot->least[g], difference);
        ballot->most[g] = MAX(ballot->most[g], difference);
    }
}

/* The first vote wins, unless the votes lie around the anchor's own offset. */
static void count(const struct placement *placement, const struct ballot *ballot,
                  struct place *place)
{
    place->alignment = ballot->first;
    place->is_known = true;
    for (int g = 0; g < placement->grid.rank; g++) {
        const struct linear *natural = &placement->grid.alignment.offset[g];
        int64_t difference = 0;

        if (place->alignment.axis[g] >= 0 &&
            linear_differ_by_constant(natural, &ballot->first.offset[g], &difference) &&
            ballot->least[g] <= difference && difference <= ballot->most[g])
            place->alignment.offset[g] = *natural;
    }
}

/* A mapped array can be placed only if it follows every axis of the grid, and no other of its
 * axes is distributed unless it is written.
 */
static bool can_be_placed(const struct placement *placement, const struct variable *variable)
{
    unsigned followed = 0;

    if (place_of(placement, variable)->is_known || variable->role != ROLE_MAPPED)
        return !place_of(placement, variable)->is_known && variable->role == ROLE_PRIVATE;
    for (int g = 0; g < placement->grid.rank; g++) {
        if (place_of(placement, variable)->alignment.axis[g] < 0)
            return false;
        followed |= 1U << place_of(placement, variable)->alignment.axis[g];
    }
    return variable->is_written || !(place_distributed_axes(variable->symbol) & ~followed);
}

static void vote_in_task(const struct placement *placement, const struct task *task,
                         const struct access *access, struct ballot *ballot)
{
    if (task->has_home)
        vote(placement, ballot, access, task->home);
    for (guint a = task->first_access; a < task->end_access; a++) {
        const struct access *other = access_at(placement, a);

        if (place_of(placement, other->variable)->is_known && has_axes(placement, other->variable))
            vote(placement, ballot, access, position(placement, other->variable, other->ref).on);
    }
}

static bool place_array(const struct placement *placement, struct task *const *task_of,
                        const struct variable *variable)
{
    struct ballot ballot = {0};

    FOR_EACH (const struct access, access, variable->accesses)
        if (task_of[access->index])
            vote_in_task(placement, task_of[access->index], access, &ballot);
    if (ballot.has_votes)
        count(placement, &ballot, place_of(placement, variable));
    return ballot.has_votes;
}

/* Whether the statement that first assigns "variable" reads an array at "point". */
static bool is_computed_from(const struct placement *placement, struct task *const *task_of,
                             const struct variable *variable, const struct linear *point)
{
    const struct access *definition = variable->accesses->pdata[0];
    const struct task *task = task_of[definition->index];

    for (guint a = task ? task->first_access : 0; task && a < task->end_access; a++) {
        const struct access *read = access_at(placement, a);
        bool is_there = place_of(placement, read->variable)->is_known;
        const struct point there =
            is_there ? position(placement, read->variable, read->ref) : (struct point){0};

        for (int g = 0; is_there && g < placement->grid.rank; g++)
            is_there = linear_equal(&there.on[g], &point[g]);
        if (is_there)
            return true;
    }
    return false;
}

/* A scalar goes to its first user, or better to one that lies with its operands. */
static bool place_scalar(const struct placement *placement, struct task *const *task_of,
                         const struct variable *variable)
{
    struct ballot ballot = {0};

    for (int is_choosy = 1; is_choosy >= 0; is_choosy--) {
        FOR_EACH (const struct access, access, variable->accesses) {
            const struct task *task = task_of[access->index];

            if (task && task->has_home && !ballot.has_votes &&
                (!is_choosy || is_computed_from(placement, task_of, variable, task->home)))
                vote(placement, &ballot, access, task->home);
        }
    }
    if (ballot.has_votes)
        count(placement, &ballot, place_of(placement, variable));
    return ballot.has_votes;
}

static bool place_some(const struct placement *placement, struct task *const *task_of, bool arrays)
{
    bool changed = false;

    FOR_EACH (const struct variable, variable, placement->nest->variables)
        if (can_be_placed(placement, variable) && has_axes(placement, variable) == arrays)
            changed =
                (arrays ? place_array : place_scalar)(placement, task_of, variable) || changed;
    return changed;
}

static bool home_writers(const struct placement *placement)
{
    bool changed = false;

    FOR_EACH (struct task, task, placement->tasks)
        changed = take_home(placement, task, true) || changed;
    return changed;
}

/* When nothing follows from the writes: the last task is the likeliest to be the consumer. */
static bool home_one_reader(const struct placement *placement)
{
    struct task *homeless = NULL;

    for (guint t = placement->tasks->len; t-- > 0;) {
        struct task *task = placement->tasks->pdata[t];

        if (take_home(placement, task, false))
            return true;
        if (!task->has_home && !homeless)
            homeless = task;
    }
    if (homeless)
        take_default_home(placement, homeless);
    return homeless != NULL;
}

/* ---- Checks ---- */

static bool has_privates(const struct nest *nest)
{
    FOR_EACH (const struct variable, variable, nest->variables)
        if (variable->role == ROLE_PRIVATE)
            return true;
    return false;
}

/* Whether a read would need a window only for an axis that is not distributed. A shift of an
 * array that the nest leaves alone, as at the edge of a CSHIFT, does not count: its window is the
 * tile. Nor does one plane that is read from another, unless a private value could tie two planes
 * into one kernel.
 */
static bool strays_on_whole_axis(const struct placement *placement, const struct task *task,
                                 const struct access *access)
{
    const struct grid *grid = &placement->grid;
    const unsigned distributed = place_distributed_axes(grid->anchor);

    if (!place_of(placement, access->variable)->is_known)
        return false;

    const struct point point = position(placement, access->variable, access->ref);
    bool strays = false;

    for (int g = 0; g < grid->rank; g++) {
        int64_t difference = 0;

        if (linear_differ_by_constant(&point.on[g], &task->home[g], &difference) &&
            ABS(difference) <= MAX_DISTANCE)
            continue;
        if (distributed >> grid->alignment.axis[g] & 1)
            return false;

        const struct linear gap =
            linear_combine(placement->arena, &point.on[g], -1, &task->home[g]);

        const bool is_plane = varies_only_along(placement, &task->home[g], task->scope, 0) &&
                              !has_privates(placement->nest);

        strays = strays || (access->variable->is_written && !is_plane) ||
                 !varies_only_along(placement, &gap, task->scope, 0);
    }
    return strays;
}

static bool check_access(const struct placement *placement, const struct task *task,
                         const struct access *access)
{
    const struct variable *variable = access->variable;
    struct distance distance;

    if (variable->role != ROLE_MAPPED && variable->role != ROLE_PRIVATE)
        return true;

    const bool is_near = place_distance(placement, task, variable, access->ref, &distance);

    if (access->is_write || place_of(placement, variable)->is_pinned) {
        if (is_near && distance_is_zero(&distance))
            return true;
    } else if (is_near ||
               (variable->role == ROLE_MAPPED && !strays_on_whole_axis(placement, task, access))) {
        return true;
    }
    return nest_refuse(placement->nest,
                       "'%s' at line %d does not lie with the data that is computed there",
                       expr_text(placement->arena, access->ref), access->stmt->span.line);
}

static bool check_task(const struct placement *placement, const struct task *task)
{
    const struct stmt *first = task->stmts->pdata[0];

    if (!can_be_home(placement, task, task->home))
        return nest_refuse(placement->nest,
                           "what line %d assigns does not move through the distributed axes in "
                           "step with the loops",
                           first->span.line);
    for (guint a = task->first_access; a < task->end_access; a++)
        if (!check_access(placement, task, access_at(placement, a)))
            return false;
    return true;
}

/* Pin each private array with an axis that neither follows the grid nor has constant subscripts. */
static bool pin_work_arrays(const struct placement *placement)
{
    FOR_EACH (const struct variable, variable, placement->nest->variables) {
        struct place *place = place_of(placement, variable);
        unsigned loose = ((1U << variable->symbol->rank) - 1) & ~variable->component_axes;

        if (variable->role != ROLE_PRIVATE)
            continue;
        for (int g = 0; g < placement->grid.rank; g++)
            if (place->alignment.axis[g] >= 0)
                loose &= ~(1U << place->alignment.axis[g]);
        if (loose && has_axes(placement, variable))
            return nest_refuse(placement->nest, "the scratch array '%s' follows only some loops",
                               variable->symbol->name);
        place->is_pinned = place->is_pinned || loose;
    }
    return true;
}

bool homes_choose(struct placement *placement)
{
    g_autofree struct task **task_of = g_new0(struct task *, placement->nest->accesses->len);

    FOR_EACH (struct task, task, placement->tasks)
        for (guint a = task->first_access; a < task->end_access; a++)
            task_of[a] = task;
    if (!pin_work_arrays(placement))
        return false;
    while (home_writers(placement) || place_some(placement, task_of, true) ||
           place_some(placement, task_of, false) || home_one_reader(placement))
        continue;
    FOR_EACH (const struct task, task, placement->tasks)
        if (!check_task(placement, task))
            return false;
    return true;
}
