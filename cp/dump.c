/* The partitioning as text. Subscripts on the grid's axes are distances from the point. */
#include "cp/partition.h"

#include "hpf/ir/print.h"

#include <stdlib.h>

static void dump_kernel(FILE *out, const struct region *region, const struct group *group,
                        const struct kernel *kernel)
{
    const isl_set *last = NULL;

    fprintf(out, "    kernel at line %d:", kernel->span.line);
    for (int g = 0; g < region->grid.rank; g++)
        if (kernel->direction.on[g] != 0)
            fprintf(out, " sweeps %c%s,", kernel->direction.on[g] > 0 ? '+' : '-',
                    region->plan->point[g]->name);
    if (kernel->is_vector)
        fprintf(out, " vectors along %s\n", region->plan->point[group->lane_axis]->name);
    else
        fputs(" scalar\n", out);
    FOR_EACH (const struct unit, unit, kernel->units) {
        if (unit->domain != last) {
            char *text = isl_set_to_str(unit->domain);

            fprintf(out, "      at %s\n", text);
            free(text);
        }
        last = unit->domain;
        stmt_print(out, unit->stmt, 4);
    }
}

void cp_dump(FILE *out, const struct program *program)
{
    FOR_EACH (const struct region, region, program->plan->regions) {
        fprintf(out, "region at %s:%d on %s: %u nests, %u groups%s\n",
                region->span.file ? region->span.file->name : "", region->span.line,
                region->grid.anchor->name, region->bands->len, region->groups->len,
                region->steps ? ", several steps at a time" : "");
        FOR_EACH (const struct group, group, region->groups) {
            fprintf(out, "  group of %u kernels%s, independent along", group->kernels->len,
                    group->is_staged    ? ", staged"
                    : group->is_chained ? ", chained"
                                        : "");
            for (int g = 0; g < region->grid.rank; g++)
                if (group->independent_axes >> g & 1)
                    fprintf(out, " %s", program->plan->point[g]->name);
            fputs(group->independent_axes ? "\n" : " nothing\n", out);
            FOR_EACH (const struct kernel, kernel, group->kernels)
                dump_kernel(out, region, group, kernel);
        }
    }
}
