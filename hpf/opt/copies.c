/* From a copy of an argument to the probe that reports it. */
#include "hpf/opt/copies.h"

#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

void copies_note(struct arena *arena, GPtrArray *out, const struct stmt *model,
                 const struct expr *call, int position, const struct expr *data, bool is_return)
{
    const struct symbol *dummy = call_dummy(call, position);
    const struct expr *count = expr_size(arena, data), *size = expr_element_bytes(arena, data);
    const struct expr *args[] = {
        [COPY_PROCEDURE] = probe_text(arena, expr_text(arena, call->args[0])),
        [COPY_DUMMY] = probe_text(arena, dummy ? dummy->name : arena_printf(arena, "%d", position)),
        [COPY_ARRAY] = probe_text(arena, expr_base(data)->name),
        [COPY_IS_RETURN] = expr_logical(arena, is_return),
        [COPY_BYTES] =
            count && size ? expr_binary(arena, OP_MULTIPLY, size, count) : expr_int4(arena, 0)};

    g_ptr_array_add(out, probe_new(arena, model, COPY_PROBE, G_N_ELEMENTS(args), args));
}
