/* The pass that simplifies scalars: propagation, then the removal of what it makes needless. */
#include "hpf/opt/callgraph.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/fallback.h"
#include "hpf/opt/forward.h"
#include "hpf/opt/opt.h"

void opt_propagate(struct program *program)
{
    if (!program_has_mappings(program))
        return;
    opt_structure_jumps(program);
    call_graph_prune(program);
    fallback_refuse_allocatables(program);
    cleanup_scalarise(program);
    cleanup_close_counters(program);
    forward_simplify(program, NULL);
    cleanup_dead_code(program);
    cleanup_flatten(program);
}
