/* From the loops of a program to the families of its arrays and the traits of their axes.
 *
 * This is a guess from the form of subscripts. A wrong one costs only time.
 */
#include "choose/survey.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "sets/linear.h"

enum { MAX_SHORT_TRIPS = 8, MAX_TOUCHES = 512, CUBIC_DEPTH = 3 };

/* A large axis that runs along a loop. */
struct touch {
    struct array *array;
    int position;
    struct linear subscript;
    bool is_write;
};

struct loop {
    const struct stmt *stmt;
    struct loop *outer;
    int depth;
    bool is_triangular;
    bool is_coloured; /* it or a loop inside it takes every other point, as red-black schemes do */
    GPtrArray *touches;
    GPtrArray *swept;     /* struct array: those with a recurrence along a loop inside */
    struct array *widest; /* the one with most large axes that runs along it */
};

/* What the value of an integer depends on. */
struct course {
    struct loop *loop; /* the innermost */
    bool is_irregular, is_wrapped;
    const struct expr *value; /* of a variable that follows a loop, in terms of its index */
};

struct walker {
    struct survey *survey;
    struct arena *arena;
    const struct call_node *node;
    struct loop *loop;
    bool is_in_call;        /* whose callee may well loop along what it is given */
    GHashTable *courses;    /* struct symbol -> struct course */
    GHashTable *companions; /* loops, as text -> an array whose large axes run along just those */
    GHashTable *contexts;   /* struct call_node -> the widest array in whose loops it is called */
};

/* ---- Subscripts ---- */

static void add_course(struct course *sum, struct course part)
{
    sum->is_irregular |= part.is_irregular || (sum->loop && part.loop && sum->loop != part.loop);
    sum->is_wrapped |= part.is_wrapped;
    if (part.loop && (!sum->loop || part.loop->depth > sum->loop->depth))
        sum->loop = part.loop;
}

static bool is_open(const struct walker *w, const struct loop *loop)
{
    const struct loop *around = w->loop;

    while (around && around != loop)
        around = around->outer;
    return around != NULL;
}

static struct course course_of(const struct walker *w, const struct expr *expr)
{
    const struct course *known =
        expr && expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(w->courses, expr->symbol) : NULL;
    struct course course = {0};

    if (known && w->loop && (!known->loop || is_open(w, known->loop)))
        return *known;
    if (!expr || expr_is_class(expr, CLASS_INQUIRY))
        return course;
    for (int a = 0; a < expr->n_args; a++)
        add_course(&course, course_of(w, expr->args[a]));
    course.is_wrapped |= expr->kind == EXPR_INTRINSIC && expr->intrinsic != INTRINSIC_MAX &&
                         expr->intrinsic != INTRINSIC_MIN;
    course.is_irregular |= course.loop && (expr->kind == EXPR_INDEX || expr->kind == EXPR_CALL ||
                                           expr->type.base == TYPE_REAL);
    return course;
}

static const struct expr *expand_follower(const struct expr *expr, void *user)
{
    const struct walker *w = user;
    const struct course *known =
        expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(w->courses, expr->symbol) : NULL;

    return known ? known->value : NULL;
}

static const struct expr *in_indices(struct walker *w, const struct expr *expr)
{
    return expr_rewrite(w->arena, expr, expand_follower, w);
}

static void set_course(struct walker *w, const struct symbol *symbol, struct course course)
{
    struct course *kept = ARENA_NEW(w->arena, struct course, 1);

    *kept = course;
    g_hash_table_insert(w->courses, (void *)symbol, kept);
}

static void mark(struct array *array, enum trait trait, int position)
{
    family_head(array)->traits[trait] |= 1U << position;
}

static void add_touch(const struct walker *w, struct loop *loop, struct touch touch)
{
    mark(touch.array, TRAIT_USED, touch.position);
    if (touch.is_write && loop->is_triangular &&
        w->loop->depth + (w->node->callers->len > 0) + w->is_in_call >= CUBIC_DEPTH)
        mark(touch.array, TRAIT_TRIANGULAR, touch.position);
    if (!loop->widest || touch.array->n_large > loop->widest->n_large)
        loop->widest = touch.array;
    FOR_EACH (const struct touch, other, loop->touches)
        if (other->array == touch.array && other->position == touch.position &&
            other->is_write == touch.is_write && linear_equal(&other->subscript, &touch.subscript))
            return;
    if (loop->touches->len < MAX_TOUCHES)
        g_ptr_array_add(loop->touches,
                        memcpy(arena_alloc(w->arena, sizeof touch), &touch, sizeof touch));
}

static void note_reference(struct symbol *symbol, const struct expr *reference, unsigned mode,
                           void *user)
{
    struct walker *w = user;
    struct array *array =
        reference && reference->kind == EXPR_INDEX ? survey_part(w->survey, reference) : NULL;
    const char *loops = "";

    if (!array || array->symbol != symbol || array->n_large == 0 || !w->loop)
        return;
    for (int k = 0; k < array->n_large; k++) {
        const struct expr *subscript = reference->args[array->large[k] + 1];
        const struct course course =
            subscript->rank == 0 ? course_of(w, subscript) : (struct course){0};

        if (course.is_irregular)
            mark(array, TRAIT_IRREGULAR, k);
        else if (course.loop)
            add_touch(w, course.loop,
                      (struct touch){array, k, linear_of(w->arena, in_indices(w, subscript)),
                                     mode & ACCESS_WRITE});
        loops = loops && course.loop && !course.is_irregular
                    ? arena_printf(w->arena, "%s %p", loops, (void *)course.loop)
                    : NULL;
    }
    if (loops && g_hash_table_contains(w->companions, loops))
        family_join(g_hash_table_lookup(w->companions, loops), array);
    else if (loops)
        g_hash_table_insert(w->companions, (void *)loops, array);
}

/* ---- Calls ---- */

/* A dummy with all the large axes of its actual joins the family. One with fewer hands its traits
 * up.
 */
static void note_argument(struct array *actual, const struct expr *given, struct array *dummy)
{
    int along[MAX_RANK], n_same = 0;

    array_pair_axes(given, dummy->symbol, along);
    for (int k = 0; k < dummy->n_large; k++) {
        const int position = array_large_position(actual, along[dummy->large[k]]);

        n_same += position == k;
        for (enum trait trait = 0; trait < N_TRAITS && position >= 0; trait++)
            if (family_head(dummy)->traits[trait] >> k & 1)
                mark(actual, trait, position);
    }
    if (n_same > 0 && n_same == actual->n_large && n_same == dummy->n_large)
        family_join(actual, dummy);
}

static void note_call(struct walker *w, const struct expr *call)
{
    const struct procedure *callee = call_callee(call);

    for (int position = 1; position < call->n_args; position++) {
        const struct expr *given = call->args[position];
        struct array *actual = survey_part(w->survey, given),
                     *dummy = survey_array(w->survey, call_dummy(call, position));

        if (actual && dummy)
            note_argument(actual, given, dummy);
        else if (actual && given->rank == actual->symbol->rank && !(callee && callee->body))
            family_head(actual)->family_reason =
                arena_printf(w->arena, "'%s' is passed to a procedure whose source is not known",
                             actual->symbol->name);
    }
}

/* ---- Loops ---- */

static bool is_carried(const struct loop *loop, const struct touch *write,
                       const struct touch *other)
{
    int64_t distance = 0;

    return write->is_write && write->array == other->array && write->position == other->position &&
           !loop->is_coloured &&
           linear_differ_by_constant(&write->subscript, &other->subscript, &distance) &&
           distance != 0;
}

static void find_recurrences(struct loop *loop)
{
    const guint n_inner = loop->swept->len;
    bool carries = false, is_wavefront = false;

    FOR_EACH (const struct touch, write, loop->touches) {
        FOR_EACH (const struct touch, other, loop->touches) {
            guint position = 0;

            if (!is_carried(loop, write, other))
                continue;
            carries = true;
            if (g_ptr_array_find(loop->swept, write->array, &position))
                is_wavefront |= position < n_inner;
            else
                g_ptr_array_add(loop->swept, write->array);
        }
    }
    FOR_EACH (const struct touch, touch, carries ? loop->touches : NULL)
        if (touch->is_write)
            mark(touch->array, is_wavefront ? TRAIT_WAVEFRONT : TRAIT_SWEEP, touch->position);
}

static void keep_replicated(struct arena *arena, struct array *array, const struct array *widest)
{
    if (array && widest && array->n_large > 0 && array->n_large < widest->n_large &&
        !family_head(array)->family_reason)
        family_head(array)->family_reason = arena_printf(
            arena, "it serves loops over '%s', which has more large axes", widest->symbol->name);
}

static void note_companion(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                           unsigned mode G_GNUC_UNUSED, void *user)
{
    const struct walker *w = user;

    keep_replicated(w->arena, survey_array(w->survey, symbol), w->loop->widest);
}

static void widen_context(const struct walker *w, const struct call_node *callee,
                          struct array *widest)
{
    const struct array *old = g_hash_table_lookup(w->contexts, callee);

    if (callee && widest && (!old || old->n_large < widest->n_large))
        g_hash_table_insert(w->contexts, (void *)callee, widest);
}

static bool note_context(struct stmt *stmt, void *user)
{
    const struct walker *w = user;

    widen_context(w, call_graph_target(w->survey->effects->graph, stmt_call(stmt)),
                  w->loop->widest);
    return true;
}

bool survey_is_short(const struct stmt *loop)
{
    return loop->kind == STMT_DO && loop->exprs[1]->kind == EXPR_INTEGER &&
           loop->exprs[2]->kind == EXPR_INTEGER &&
           ABS((double)loop->exprs[2]->integer - (double)loop->exprs[1]->integer) < MAX_SHORT_TRIPS;
}

static bool moves_linearly(struct course course)
{
    return course.loop && !course.is_wrapped && !course.is_irregular;
}

static void walk_list(struct walker *w, const GPtrArray *stmts);

static void walk_loop(struct walker *w, const struct stmt *stmt)
{
    struct loop *loop = ARENA_NEW(w->arena, struct loop, 1);
    const struct expr *step = stmt->exprs[3];

    *loop = (struct loop){.stmt = stmt,
                          .outer = w->loop,
                          .depth = w->loop ? w->loop->depth + 1 : 1,
                          .is_triangular = moves_linearly(course_of(w, stmt->exprs[1])) !=
                                           moves_linearly(course_of(w, stmt->exprs[2])),
                          .is_coloured = step->kind == EXPR_INTEGER && ABS(step->integer) > 1,
                          .touches = arena_list(w->arena),
                          .swept = arena_list(w->arena)};
    set_course(w, expr_base(stmt->exprs[0]), (struct course){.loop = loop});
    w->loop = loop;
    walk_list(w, stmt->body);
    find_recurrences(loop);
    if (loop->widest && loop->widest->n_large > 1) {
        access_visit_all(w->survey->effects, stmt->body, note_companion, w);
        stmts_walk(stmt->body, note_context, w);
    }
    w->loop = loop->outer;
    if (w->loop) {
        w->loop->is_coloured |= loop->is_coloured;
        g_ptr_array_extend(w->loop->swept, loop->swept, NULL, NULL);
    }
}

static void note_assignment(struct walker *w, const struct stmt *stmt)
{
    const struct expr *target = stmt->exprs[0], *value = stmt->exprs[1];

    if (target->kind != EXPR_VARIABLE || target->rank > 0 || target->type.base != TYPE_INTEGER)
        return;

    struct course course = course_of(w, value);

    if (w->loop && expr_mentions(value, target->symbol))
        course = (struct course){.loop = w->loop, .is_irregular = true};
    course.value =
        course.loop && !course.is_irregular && !course.is_wrapped ? in_indices(w, value) : NULL;
    set_course(w, target->symbol, course);
}

static void walk_list(struct walker *w, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_IO)
            continue;
        w->is_in_call = stmt_call(stmt) != NULL;
        access_visit_own(w->survey->effects, stmt, note_reference, w);
        if (stmt_call(stmt) && stmt_call(stmt)->kind == EXPR_CALL)
            note_call(w, stmt_call(stmt));
        if (stmt->kind == STMT_ASSIGN)
            note_assignment(w, stmt);
        if (stmt->kind == STMT_DO && !survey_is_short(stmt)) {
            walk_loop(w, stmt);
            continue;
        }
        if (stmt->kind == STMT_DO)
            g_hash_table_remove(w->courses, expr_base(stmt->exprs[0]));
        walk_list(w, stmt->body);
        walk_list(w, stmt->orelse);
    }
}

void survey_find_traits(struct survey *survey)
{
    struct arena *arena = survey->arena;
    const GPtrArray *order = survey->effects->graph->order;
    struct walker w = {.survey = survey,
                       .arena = arena,
                       .courses = edit_table(arena),
                       .companions = arena_table(arena, g_str_hash, g_str_equal),
                       .contexts = edit_table(arena)};

    FOR_EACH (const struct call_node, node, order) {
        w.node = node;
        g_hash_table_remove_all(w.courses);
        walk_list(&w, node->procedure ? node->procedure->body : NULL);
    }
    for (guint n = order->len; n-- > 0;)
        FOR_EACH (const struct call_site, site, ((const struct call_node *)order->pdata[n])->calls)
            widen_context(&w, site->callee, g_hash_table_lookup(w.contexts, site->caller));
    FOR_EACH (struct array, array, survey->arrays)
        if (array->symbol->storage == STORAGE_LOCAL)
            keep_replicated(arena, array, g_hash_table_lookup(w.contexts, array->owner));
}
