/* An option in, its treatment out. In the patterns, "*" stands for any text. */
#include "hpfc/compatible.h"

static const char for_c_compiler[] =
    "-funroll-loops -funroll-all-loops -ffp-contract=* -fsanitize=* -fno-omit-frame-pointer "
    "-fwrapv -fno-inline -fno-inline-functions -ffloat-store -fstack-protector* "
    "-fno-stack-protector -fstack-clash-protection -fcf-protection* -ffile-prefix-map=* "
    "-fdebug-prefix-map=* -fno-strict-aliasing -fno-tree-vectorize -pg";

static const char for_linker[] = "-pthread -s -rdynamic -no-pie -pie -fuse-ld=*";

/* These change nothing that a valid program can see, or ask for what hpfc does anyway. */
static const char ignored[] =
    "-std=* -pedantic* -pipe -fPIC -fpic -fPIE -fpie -flto* -fno-lto -f*fat-lto-objects "
    "-ffast-math -fno-fast-math -f*unsafe-math-optimizations -f*finite-math-only "
    "-fno-math-errno -f*trapping-math -f*protect-parens -ftree-* -fomit-frame-pointer "
    "-finline* -fprefetch-loop-arrays -fexpensive-optimizations -fstrict-aliasing -floop-* "
    "-f*frontend-optimize -f*aggressive-loop-optimizations -fopenmp-simd "
    "-f*backtrace -fmax-errors=* -fdiagnostics-* -fno-diagnostics-* -fmessage-length=* "
    "-fallow-argument-mismatch -fallow-invalid-boz -f*range-check -funderscoring "
    "-fno-second-underscore -f*stack-arrays -fmax-stack-var-size=* -fmax-identifier-length=* "
    "-fmax-array-constructor=* -fdollar-ok -fcray-pointer -fall-intrinsics -fdec-math "
    "-frealloc-lhs -fsign-zero -falign-commons -frecord-marker=4 -ffpe-summary=* "
    "-fcoarray=none -fcoarray=single -fpreprocessed -fautomatic -MP";

static const char ignored_with_warning[] =
    "-ffpe-trap=* -finit-* -static -static-lib* -fopenacc -fdec";

static const struct {
    const char *patterns, *reason;
} refused[] = {
    {"-shared", "hpfc translates whole programs, so put its objects in a static archive"},
    {"-fno-underscoring -fsecond-underscore -ff2c", "hpfc keeps to gfortran's default convention"},
};

static bool matches(const char *patterns, const char *word)
{
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);

    for (char **pattern = list; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, word))
            return true;
    return false;
}

bool compatible_parse(struct command *command, const char *word)
{
    const struct span nowhere = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        if (matches(refused[i].patterns, word)) {
            diag_unsupported(command->diags, nowhere, "'%s': %s", word, refused[i].reason);
            return true;
        }
    }
    if (matches(for_c_compiler, word)) {
        g_ptr_array_add(command->c_flags, (void *)word);
        g_ptr_array_add(command->kept, (void *)word);
    } else if (matches(for_linker, word)) {
        g_ptr_array_add(command->inputs, (void *)word);
    } else if (matches(ignored_with_warning, word)) {
        diag_warning(command->diags, WARN_GENERAL, nowhere, "'%s' has no effect", word);
    } else {
        return matches(ignored, word);
    }
    return true;
}
