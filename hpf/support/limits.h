/* The limits on a program, far above real use. docs/fortran.md lists them. */
#ifndef HPF_SUPPORT_LIMITS_H
#define HPF_SUPPORT_LIMITS_H

enum {
    MAX_SOURCE_MEBIBYTES = 64, /* with each file as often as it is included */
    MAX_INCLUDES = 100000,
    MAX_INCLUDE_DEPTH = 64,
    MAX_PREPROCESSOR_MEBIBYTES = 512,
    MAX_PREPROCESSOR_SECONDS = 20,
    MAX_NAME_LENGTH = 255,
    MAX_EXPRESSION_DEPTH = 5000, /* each operator of a chain counts */
    MAX_NESTING = 1000,
    MAX_OPEN_BRANCHES = 20000, /* ELSE IF, CASE and ELSEWHERE, over all enclosing constructs */
    MAX_ENTRIES = 200,
    MAX_DEPENDENCE_DEPTH = 1000, /* of modules, and of declarations that need later ones */
    MAX_TYPE_PARTS = 100000,     /* with those of its components */
    MAX_EXPANSION_NODES = 20000, /* of a reference to a statement function */
    MAX_CONSTANT_ELEMENTS = 1 << 20,
    MAX_CONSTANT_LENGTH = 1 << 24,
    MAX_DATA_ELEMENTS = 1 << 27, /* of an array whose elements DATA gives different values */
    MAX_OBJECT_BITS = 47,
    MAX_SHOWN_ERRORS = 100,
    /* The passes recurse, and within these limits this much stack is enough. */
    STACK_MEBIBYTES = 120
};

#endif
