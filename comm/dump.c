/* The traffic of each group as text. */
#include "comm/traffic.h"

#include "comm/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

static void dump_operand(FILE *out, const struct operand *operand)
{
    if (operand->kind == OPERAND_WINDOW) {
        char *text = isl_map_to_str(operand->window);

        fprintf(out, "  window of %s: %s\n", operand->array->name, text);
        free(text);
    } else if (operand->kind == OPERAND_SCRATCH) {
        fprintf(out, "  scratch of %u fields:", operand->fields->len);
        FOR_EACH (const struct field, field, operand->fields)
            fprintf(out, " %s", field->placeholder->name);
        fputc('\n', out);
    }
}

static void dump_need(FILE *out, const struct need *need, int grid_rank)
{
    static const char *const timings[] = {[BEFORE_GROUP] = "before the group",
                                          [BEFORE_KERNEL] = "before the kernel",
                                          [IN_SWEEP] = "in the sweep"};

    fprintf(out, "  kernel %d needs %s", need->kernel,
            need->operand->array ? need->operand->array->name : "scratch");
    for (int g = 0; g < grid_rank; g++)
        fprintf(out, "%s%d", g ? "," : " at (", need->distance.on[g]);
    fprintf(out, ") %s, components %#" PRIx64 "\n", timings[need->timing], need->components);
}

void comm_dump(FILE *out, const struct program *program)
{
    FOR_EACH (const struct region, region, program->plan->regions) {
        if (irregular_of(region))
            inspect_dump(out, irregular_of(region));
        FOR_EACH (const struct group, group, region->groups) {
            const struct kernel *first = group->kernels->pdata[0];

            fprintf(out, "group at line %d\n", first->span.line);
            FOR_EACH (const struct operand, operand, group->traffic->operands)
                dump_operand(out, operand);
            FOR_EACH (const struct need, need, group->traffic->needs)
                dump_need(out, need, region->grid.rank);
        }
    }
}
