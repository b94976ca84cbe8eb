/* From jumps to masks. */
#include "codegen/kernel/exits.h"

#include "hpf/ir/walk.h"

void exits_declare(const struct exits *exits, struct c_block *block, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind == STMT_LABEL)
            g_hash_table_insert(exits->waiting, stmt->label,
                                (void *)emit_temporary(exits->emitter, block, "rt_mask", "waiting",
                                                       c_braces(block->arena, NULL)));
}

void exits_jump(const struct exits *exits, struct c_block *block, const struct label *label,
                const struct c_expr *mask)
{
    const struct c_expr *waiting = g_hash_table_lookup(exits->waiting, label);

    c_assign(block, waiting, c_binary(C_BIT_OR, waiting, mask));
}

static bool note_pending(struct stmt *stmt, void *labels)
{
    if (stmt->kind == STMT_GOTO && !g_ptr_array_find(labels, stmt->label, NULL))
        g_ptr_array_add(labels, stmt->label);
    if (stmt->kind == STMT_LABEL)
        g_ptr_array_remove(labels, stmt->label);
    return true;
}

bool exits_change_lanes(const struct stmt *stmt)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();

    stmt_walk((struct stmt *)stmt, note_pending, labels);
    return stmt->kind == STMT_LABEL || labels->len > 0;
}

const struct c_expr *exits_remaining(const struct exits *exits, const GPtrArray *stmts, guint n,
                                     const struct c_expr *mask)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();

    for (guint s = 0; s < n; s++)
        stmt_walk(stmts->pdata[s], note_pending, labels);
    FOR_EACH (const struct label, label, labels)
        mask = c_binary(C_BIT_AND, mask,
                        c_unary(C_COMPLEMENT, g_hash_table_lookup(exits->waiting, label)));
    return mask;
}
