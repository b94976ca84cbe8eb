/* From GOTOs to IF nests and loops.
 *
 * What follows a forward jump moves into the other branch of the IF that holds the jump, or else
 * under the test of a flag. Jumps that leave a loop stay.
 */
#include "hpf/opt/jumps.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/opt.h"

struct jumps {
    struct program *program;
    GHashTable *counts; /* label -> how many jumps go to it, at most */
};

static bool enters_construct(const GPtrArray *stmts, GHashTable *visible)
{
    bool enters = false;

    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind == STMT_LABEL)
            g_hash_table_add(visible, stmt->label);
    FOR_EACH (const struct stmt, stmt, stmts)
        enters = enters ||
                 (stmt->kind == STMT_GOTO && !g_hash_table_contains(visible, stmt->label)) ||
                 enters_construct(stmt->body, visible) || enters_construct(stmt->orelse, visible);
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind == STMT_LABEL)
            g_hash_table_remove(visible, stmt->label);
    return enters;
}

bool jumps_enter_constructs(const GPtrArray *body)
{
    g_autoptr(GHashTable) visible = g_hash_table_new(NULL, NULL);

    return enters_construct(body, visible);
}

static bool note_backward(struct stmt *stmt, void *user)
{
    GHashTable **passed_and_backward = user;

    if (stmt->kind == STMT_LABEL)
        g_hash_table_add(passed_and_backward[0], stmt->label);
    if (stmt->kind == STMT_GOTO && g_hash_table_contains(passed_and_backward[0], stmt->label))
        g_hash_table_add(passed_and_backward[1], stmt->label);
    return true;
}

void jumps_find_backward(const GPtrArray *stmts, GHashTable *labels)
{
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);

    stmts_walk(stmts, note_backward, (GHashTable *[]){passed, labels});
}

static int count_of(const struct jumps *jumps, const struct label *label)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(jumps->counts, label));
}

static void add_count(struct jumps *jumps, struct label *label, int change)
{
    g_hash_table_insert(jumps->counts, label, GINT_TO_POINTER(count_of(jumps, label) + change));
}

static bool count_jump(struct stmt *stmt, void *jumps)
{
    if (stmt->kind == STMT_GOTO)
        add_count(jumps, stmt->label, 1);
    return true;
}

/* The jumps to "label" in "stmt"; those inside loops and I/O lists only with "everywhere". */
static int jumps_in(const struct stmt *stmt, const struct label *label, bool everywhere)
{
    int count = stmt->kind == STMT_GOTO && stmt->label == label;

    if (!everywhere && stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK)
        return count;
    FOR_EACH (const struct stmt, inner, stmt->body)
        count += jumps_in(inner, label, everywhere);
    FOR_EACH (const struct stmt, inner, stmt->orelse)
        count += jumps_in(inner, label, everywhere);
    return count;
}

static bool ends_in_jump(const GPtrArray *stmts)
{
    const struct stmt *last = stmts->len ? stmts->pdata[stmts->len - 1] : NULL;

    return last && (last->kind == STMT_GOTO || last->kind == STMT_STOP);
}

/* Whether a label that the top of "stmts" defines, or that of an IF or block in it, is in use. */
static bool has_label(const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind == STMT_LABEL ||
            (!stmt_is_loop(stmt) && (has_label(stmt->body) || has_label(stmt->orelse))))
            return true;
    return false;
}

/* ---- Forward jumps ---- */

static void absorb(struct jumps *jumps, GPtrArray *stmts, struct label *label,
                   const struct expr *flag);

static void absorb_inside(struct jumps *jumps, struct stmt *stmt, struct label *label,
                          const struct expr *flag)
{
    absorb(jumps, stmt->body, label, flag);
    if (stmt->kind != STMT_IF)
        return;
    absorb(jumps, stmt->orelse, label, flag);
    if (stmt->body->len == 0) {
        stmt->exprs[0] = expr_unary(jumps->program->arena, OP_NOT, stmt->exprs[0]);
        list_move(stmt->body, stmt->orelse, 0);
    }
}

/* Put what follows stmts[position] under the test of a flag that its jumps set. */
static void absorb_with_flag(struct jumps *jumps, GPtrArray *stmts, guint position,
                             struct label *label, const struct expr *outer_flag)
{
    struct arena *arena = jumps->program->arena;
    struct stmt *stmt = stmts->pdata[position];
    struct stmt *block = stmt_like(arena, stmt, STMT_BLOCK, 0);
    struct stmt *rest = stmt_like(arena, stmt, STMT_IF, 1);
    const struct expr *flag = outer_flag;

    if (!flag) {
        flag = block_add_local(jumps->program, block, "skip", TYPE_BOOL);
        stmts_add_assign(arena, block->body, stmt, flag, expr_logical(arena, false));
    }
    rest->exprs[0] = expr_unary(arena, OP_NOT, flag);
    list_move(rest->body, stmts, position + 1);
    g_ptr_array_add(block->body, stmt);
    g_ptr_array_add(block->body, rest);
    stmts->pdata[position] = block;
    absorb_inside(jumps, stmt, label, flag);
    absorb(jumps, rest->body, label, outer_flag);
}

/* Make the jumps to "label" fall off the end of "stmts" instead, setting "flag" if there is one. */
static void absorb(struct jumps *jumps, GPtrArray *stmts, struct label *label,
                   const struct expr *flag)
{
    struct arena *arena = jumps->program->arena;

    FOR_EACH (struct stmt, stmt, stmts) {
        if (!jumps_in(stmt, label, false))
            continue;
        if (stmt->kind == STMT_GOTO) {
            g_ptr_array_set_size(stmts, (gint)stmt_index);
            add_count(jumps, label, -1);
            if (flag)
                stmts_add_assign(arena, stmts, stmt, flag, expr_logical(arena, true));
            return;
        }
        if (stmt->kind == STMT_IF && ends_in_jump(stmt->body))
            list_move(stmt->orelse, stmts, stmt_index + 1);
        else if (stmt->kind == STMT_IF && ends_in_jump(stmt->orelse))
            list_move(stmt->body, stmts, stmt_index + 1);
        if (stmt_index + 1 < stmts->len)
            absorb_with_flag(jumps, stmts, stmt_index, label, flag);
        else
            absorb_inside(jumps, stmt, label, flag);
        return;
    }
}

/* Absorb the jumps to "label" at the end of "stmts", as far back as no other label is met. */
static void absorb_before(struct jumps *jumps, GPtrArray *stmts, struct label *label)
{
    g_autoptr(GPtrArray) region = g_ptr_array_new();
    guint start = stmts->len;

    for (int missing = count_of(jumps, label); missing > 0 && start > 0; start--) {
        const struct stmt *stmt = stmts->pdata[start - 1];

        if (stmt->kind == STMT_LABEL ||
            (!stmt_is_loop(stmt) && (has_label(stmt->body) || has_label(stmt->orelse)) &&
             jumps_in(stmt, label, false)))
            break;
        missing -= jumps_in(stmt, label, true);
    }
    list_move(region, stmts, start);
    absorb(jumps, region, label, NULL);
    list_move(stmts, region, 0);
}

static void resolve_label(struct stmt *stmt, GPtrArray *out, void *jumps)
{
    if (stmt->kind == STMT_LABEL)
        absorb_before(jumps, out, stmt->label);
    if (stmt->kind != STMT_LABEL || count_of(jumps, stmt->label) > 0)
        g_ptr_array_add(out, stmt);
}

/* ---- Backward jumps ---- */

static bool retarget(struct stmt *stmt, void *user)
{
    struct label **change = user;

    if (stmt->kind == STMT_GOTO && stmt->label == change[0])
        stmt->label = change[1];
    return true;
}

static struct stmt *jump_like(struct arena *arena, const struct stmt *model, enum stmt_kind kind,
                              struct label *label)
{
    struct stmt *stmt = stmt_like(arena, model, kind, 0);

    stmt->label = label;
    return stmt;
}

/* Make a loop of what lies between the label stmts[start] and the last jump back to it. */
static void close_loop(struct program *program, GPtrArray *stmts, guint start)
{
    const struct stmt *top = stmts->pdata[start];
    guint end = start;

    for (guint i = start + 1; i < stmts->len; i++) {
        const struct stmt *stmt = stmts->pdata[i];

        if (stmt->kind == STMT_LABEL)
            break;
        if (jumps_in(stmt, top->label, true))
            end = i;
    }
    if (end == start)
        return;

    struct stmt *loop = stmt_like(program->arena, top, STMT_LOOP, 0);
    struct label *change[] = {top->label, label_new(program, "again")};
    struct label *done = label_new(program, "done");
    g_autoptr(GPtrArray) rest = g_ptr_array_new();

    list_move(rest, stmts, end + 1);
    list_move(loop->body, stmts, start + 1);
    stmts_walk(loop->body, retarget, change);
    g_ptr_array_add(loop->body, jump_like(program->arena, top, STMT_GOTO, done));
    g_ptr_array_add(loop->body, jump_like(program->arena, top, STMT_LABEL, change[1]));
    g_ptr_array_add(stmts, loop);
    g_ptr_array_add(stmts, jump_like(program->arena, top, STMT_LABEL, done));
    list_move(stmts, rest, 0);
}

static void close_loops(struct program *program, GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_LABEL)
            close_loop(program, stmts, stmt_index);
        close_loops(program, stmt->body);
        close_loops(program, stmt->orelse);
    }
}

static void resolve_labels(struct program *program, GPtrArray *body)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    struct jumps jumps = {program, counts};

    stmts_walk(body, count_jump, &jumps);
    stmts_expand(body, resolve_label, &jumps);
}

static void structure(struct program *program, GPtrArray *body)
{
    if (jumps_enter_constructs(body))
        return;
    resolve_labels(program, body);
    close_loops(program, body);
    resolve_labels(program, body);
    resolve_labels(program, body);
}

void opt_structure_jumps(struct program *program)
{
    if (!program_has_mappings(program))
        return;
    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->body)
            structure(program, procedure->body);
}
