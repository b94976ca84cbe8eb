/* ON, LOCAL, RESIDENT and REFLECT as probes, which the front end leaves for --check=assertions. */
#ifndef HPF_IR_ADVICE_H
#define HPF_IR_ADVICE_H

/* Governs the next statement of the source, or with ADVICE_IS_BLOCK all up to its ADVICE_END. */
#define ADVICE_PROBE "advice"
#define ADVICE_END_PROBE "end advice"
/* Its argument is the array. */
#define REFLECT_PROBE "reflect"

/* The arguments of ADVICE_PROBE. The objects are whole arrays or elements; none stands for all. */
enum { ADVICE_IS_BLOCK, ADVICE_CLAIM, ADVICE_HOME_KIND, ADVICE_HOME, ADVICE_OBJECTS };

enum advice_claim { CLAIM_NONE, CLAIM_LOCAL, CLAIM_RESIDENT };

enum advice_home {
    HOME_OUTER,   /* the directive names none */
    HOME_UNKNOWN, /* a template, processors or a union */
    HOME_OWNERS,
    HOME_EXTENDED /* EXT_HOME */
};

#endif
