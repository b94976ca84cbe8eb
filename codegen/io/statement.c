/* Translates an I/O statement and its items to the sequence of calls that rt/fortran/io.h gives. */
#include "codegen/io/io.h"
#include "codegen/io/list.h"
#include "codegen/io/operand.h"
#include "hpf/ir/build.h"
#include "hpf/ir/io.h"
#include "hpf/ir/walk.h"

struct io_statement {
    const struct stmt *stmt;
    const struct c_expr *handle; /* the struct rt_io * */
    struct c_block *after;       /* what follows rt_io_end */
};

static const char *kind_name(const struct stmt *stmt)
{
    static const char *const names[] = {
        [IO_READ] = "RT_IO_READ",           [IO_WRITE] = "RT_IO_WRITE",
        [IO_OPEN] = "RT_IO_OPEN",           [IO_CLOSE] = "RT_IO_CLOSE",
        [IO_INQUIRE] = "RT_IO_INQUIRE",     [IO_REWIND] = "RT_IO_REWIND",
        [IO_BACKSPACE] = "RT_IO_BACKSPACE", [IO_ENDFILE] = "RT_IO_ENDFILE",
        [IO_FLUSH] = "RT_IO_FLUSH"};

    return stmt->exprs[IOSPEC_IOLENGTH] ? "RT_IO_IOLENGTH" : names[stmt->io];
}

static bool is_flag(enum io_specifier specifier)
{
    return specifier == IOSPEC_LIST || specifier == IOSPEC_ERR || specifier == IOSPEC_END ||
           specifier == IOSPEC_EOR;
}

static void emit_specifier(struct emitter *emitter, struct c_block *block,
                           enum io_specifier specifier)
{
    struct arena *arena = emitter->arena;
    const struct io_statement *io = emitter->io;
    g_autofree char *name = g_ascii_strup(io_specifier_info(specifier)->name, -1);
    const struct c_expr *datum = c_name(arena, "NULL");

    if (!is_flag(specifier))
        datum = io_datum(emitter, block, io->stmt->exprs[specifier],
                         io_defines(io->stmt, specifier) ? io->after : NULL);
    c_evaluate(block, c_call(arena, "rt_io_specify", io->handle,
                             c_name(arena, arena_printf(arena, "RT_SPEC_%s", name)), datum));
}

static const struct expr *first_element(struct arena *arena, const struct expr *array)
{
    const struct expr *subscripts[MAX_RANK];

    for (int axis = 0; axis < array->rank; axis++)
        subscripts[axis] = expr_lower_bound(arena, array, axis);
    return array->rank > 0 ? expr_index(arena, array, subscripts) : array;
}

static void emit_member(struct emitter *emitter, struct c_block *block, const struct expr *member,
                        const char *name)
{
    struct arena *arena = emitter->arena;
    const struct io_statement *io = emitter->io;
    const struct c_expr *datum =
        io_datum(emitter, block, member, io->stmt->io == IO_READ ? io->after : NULL);

    c_evaluate(block, c_call(arena, "rt_io_member", io->handle, c_text(arena, name), datum));
    if (member->type.base != TYPE_DERIVED)
        return;
    if (expr_base(member)->mapping) {
        diag_unsupported(emitter->program->diags, io->stmt->span,
                         "a distributed array of derived type in a NAMELIST group");
        return;
    }
    FOR_EACH (struct symbol, component, member->type.derived->components) {
        const struct expr *part = expr_component(arena, first_element(arena, member), component);

        emit_member(emitter, block, part, arena_printf(arena, "%s%%%s", name, component->name));
    }
}

static void emit_settling(struct emitter *emitter, struct c_block *block, const struct expr *failed)
{
    const struct c_expr *call = c_call(emitter->arena, "rt_io_settle", emitter->io->handle);

    if (failed)
        emit_store(emitter, block, failed, call);
    else
        c_evaluate(block, call);
}

static void emit_transfer(struct emitter *emitter, struct c_block *block, const struct expr *item)
{
    struct arena *arena = emitter->arena;
    const struct io_statement *io = emitter->io;
    bool is_input = io->stmt->io == IO_READ;
    struct c_block *after = is_input ? c_block_new(arena) : NULL;

    if (io_is_mapped(item) && (item->rank > 0 || is_input)) {
        c_evaluate(block, c_call(arena, item->rank > 0 ? "rt_io_section" : "rt_io_element",
                                 io->handle, io_section(emitter, block, item)));
        return;
    }
    /* Part of an element is read through a copy of the whole, which must be up to date. */
    if (is_input && expr_base(item)->mapping)
        emit_settling(emitter, block, NULL);
    c_evaluate(block,
               c_call(arena, "rt_io_item", io->handle, io_datum(emitter, block, item, after)));
    if (after && !c_block_is_empty(after)) {
        emit_settling(emitter, block, NULL);
        c_append(block, after);
    }
}

void io_emit_item(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    if (stmt->exprs[0])
        emit_transfer(emitter, block, stmt->exprs[0]);
    else
        emit_settling(emitter, block, stmt->exprs[1]);
}

static void emit_start_and_list(struct emitter *emitter, struct c_block *block)
{
    const struct stmt *stmt = emitter->io->stmt;
    const struct c_expr *start = c_call(emitter->arena, "rt_io_start", emitter->io->handle);

    if (stmt->exprs[IOSPEC_NML]) {
        FOR_EACH (struct stmt, member, stmt->body)
            emit_member(emitter, block, member->exprs[0],
                        arena_printf(emitter->arena, "%.*s", (int)member->exprs[1]->string.length,
                                     member->exprs[1]->string.bytes));
        c_evaluate(block, start);
        return;
    }

    GPtrArray *list = io_list_collapse(emitter->program, stmt);

    if (stmt->io == IO_READ)
        list = io_list_settle(emitter->program, stmt, list);
    c_evaluate(block, start);
    emit_stmts(emitter, block, list);
}

void io_emit_statement(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    struct arena *arena = emitter->arena;
    struct c_block *scope = c_scope(block);
    struct io_statement *outer = emitter->io;
    struct io_statement io = {.stmt = stmt, .after = c_block_new(arena)};
    const struct c_expr *source = c_text(arena, stmt->span.file ? stmt->span.file->name : "");

    io.handle = emit_temporary(emitter, scope, "struct rt_io *", "io",
                               c_call(arena, "rt_io_new", c_name(arena, kind_name(stmt)), source,
                                      c_int(arena, stmt->span.line)));
    emitter->io = &io;
    for (enum io_specifier specifier = 0; specifier < N_IO_SPECIFIERS; specifier++)
        if (stmt->exprs[specifier])
            emit_specifier(emitter, scope, specifier);
    emit_start_and_list(emitter, scope);
    c_evaluate(scope, c_call(arena, "rt_io_end", io.handle));
    c_append(scope, io.after);
    emitter->io = outer;
}
