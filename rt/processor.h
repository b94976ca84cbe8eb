/* A program's first act: to check that the processor has the instructions it was compiled for. */
#ifndef RT_PROCESSOR_H
#define RT_PROCESSOR_H

#ifdef __x86_64__

#include "rt/core.h"

#define RT_EXPANSION(macro) #macro
/* The name of an extension whose macro is defined and which is missing, or else go on. */
#define RT_IF_LACKING(macro, name)                                                                 \
    RT_EXPANSION(macro)[0] == '1' && !__builtin_cpu_supports(name) ? name:

/* Only extensions that compilers use unasked are tested. */
__attribute__((constructor, target("arch=x86-64"))) static void rt_check_processor(void)
{
    __builtin_cpu_init();

    // clang-format off
    const char *lacking =
        RT_IF_LACKING(__SSSE3__, "ssse3")
        RT_IF_LACKING(__SSE4_2__, "sse4.2")
        RT_IF_LACKING(__AVX__, "avx")
        RT_IF_LACKING(__AVX2__, "avx2")
        RT_IF_LACKING(__FMA__, "fma")
        RT_IF_LACKING(__FMA4__, "fma4")
        RT_IF_LACKING(__XOP__, "xop")
        RT_IF_LACKING(__BMI2__, "bmi2")
        RT_IF_LACKING(__AVX512F__, "avx512f")
        RT_IF_LACKING(__AVX512CD__, "avx512cd")
        RT_IF_LACKING(__AVX512VL__, "avx512vl")
        RT_IF_LACKING(__AVX512BW__, "avx512bw")
        RT_IF_LACKING(__AVX512DQ__, "avx512dq")
        RT_IF_LACKING(__AVX512ER__, "avx512er")
        RT_IF_LACKING(__AVX512VBMI__, "avx512vbmi")
        RT_IF_LACKING(__AVX512VBMI2__, "avx512vbmi2")
        RT_IF_LACKING(__AVX512VNNI__, "avx512vnni")
        RT_IF_LACKING(__AVX512BITALG__, "avx512bitalg")
        RT_IF_LACKING(__AVX512VPOPCNTDQ__, "avx512vpopcntdq")
        NULL;
    // clang-format on

    if (!lacking)
        return;
    rt_start(0, NULL);
    rt_fatal("This program was compiled for a processor with %s, which this one lacks. Compile it "
             "here, or with an -march= that suits every node.",
             lacking);
}

#endif
#endif
