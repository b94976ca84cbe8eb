/* Scopes, and the entities that names stand for.
 *
 * Declaring a scope only records the syntax that concerns each name. An entity is resolved when it
 * is first needed, so neither statements nor files have to come in the order of their use.
 */
#ifndef HPF_SEMA_SCOPE_H
#define HPF_SEMA_SCOPE_H

#include "hpf/ir/build.h"
#include "hpf/parse/syntax.h"

enum { N_LETTERS = 26 };

/* What all units of the program share. Tables are keyed by name unless they say otherwise. */
struct sema {
    struct program *program;
    GPtrArray *scopes;        /* every unit and interface body, hosts first */
    GHashTable *modules;      /* struct scope */
    GHashTable *externals;    /* struct entity: the external procedures that a source defines */
    GHashTable *foreign;      /* link name -> struct procedure */
    GHashTable *entities;     /* struct symbol or struct derived_type -> struct entity */
    GHashTable *shared_types; /* struct entity: SEQUENCE and BIND(C) types */
    GHashTable *templates;    /* the set of those that any array of equal layout shares */
    GHashTable *mapped;       /* struct symbol -> the struct entity whose directive maps it */
    GHashTable *data_nodes;   /* the set of initial values that DATA may still fill in */
    GPtrArray *common_blocks; /* of a type that storage.c keeps to itself */
    struct derived_type *procedure_pointer; /* the type of all those, once there is one */
    int n_unfinished;                       /* declarations and modules that wait for others */
    bool has_met_wide_bound;
    struct openmp *openmp;
    front_module_finder *find_module;
    void *finder_data;
};

enum scope_kind {
    SCOPE_UNIT,
    SCOPE_INTERFACE_BODY,
    SCOPE_BLOCK,
    SCOPE_TYPE,     /* its names are components, which hide nothing */
    SCOPE_STATEMENT /* indices, associate names and a statement function's dummies */
};

enum progress { NOT_STARTED, IN_PROGRESS, DONE };

struct scope {
    struct sema *sema;
    struct arena *arena;
    struct diags *diags;
    const struct front_source *source;

    enum scope_kind kind;
    const struct syn_stmt *stmt;
    struct scope *host;  /* whose names it sees, or NULL */
    struct scope *unit;  /* the innermost unit or interface body */
    GHashTable *names;   /* struct entity, its own and those from modules */
    GPtrArray *entities; /* its own */

    GPtrArray *uses;      /* the modules that it uses without ONLY, as use.c records them */
    GHashTable *imported; /* name -> how many of those have been searched for it */

    enum progress declared;
    int use_depth;  /* the length of the longest chain of USE statements from here */
    bool is_broken; /* what it declares is not known, because of an error that has been reported */
    const struct syn *implicit_types[N_LETTERS];
    bool is_implicit_none, saves_all, is_private;
    GHashTable *access;      /* name -> its PUBLIC or PRIVATE struct syn */
    GPtrArray *commons;      /* SYN_GROUP */
    GPtrArray *equivalences; /* SYN_GROUP */
    GPtrArray *data;         /* SYN_DATA */
    GPtrArray *directives;   /* S_MAP */
    GPtrArray *children;     /* struct scope: the procedures after CONTAINS */
    guint first_executable;
    int n_open_expansions, n_expansions; /* of statement functions, in the outermost reference */

    /* A procedure with ENTRY statements is analysed once for each. The first analysis owns the
     * static variables and types, and is the "original" of the others.
     */
    struct entity *procedure;
    struct scope *original;

    GPtrArray *bounds;    /* struct symbol: temporaries that hold bounds and lengths */
    GPtrArray *captures;  /* struct stmt: the assignments to them */
    GHashTable *captured; /* each value and temporary of those -> the temporary */
    GPtrArray *locals;    /* struct symbol */
    struct flow *flow;    /* of a unit whose statements are being translated */
};

enum entity_kind {
    ENTITY_OBJECT, /* a variable or named constant; or a function, if a reference shows that */
    ENTITY_PROCEDURE,
    ENTITY_INTRINSIC,
    ENTITY_GENERIC,
    ENTITY_STATEMENT_FUNCTION,
    ENTITY_TYPE,
    ENTITY_NAMELIST,
    ENTITY_TEMPLATE,
    ENTITY_PROCESSORS,
    ENTITY_ASYNC_ID,
    ENTITY_ALIAS,    /* stands for "value" */
    ENTITY_AMBIGUOUS /* several modules give the name different meanings */
};

struct entity {
    const char *name;
    struct span span;
    enum entity_kind kind;
    struct scope *scope;

    /* As declared */
    const struct syn *type, *length, *initializer, *bind;
    const GPtrArray *bounds;
    uint64_t attributes; /* bit a is enum syn_attribute a */
    bool is_dummy, is_result, is_in_common, is_equivalenced, has_data;
    bool is_absent;                /* a dummy of another ENTRY only */
    const struct entity *previous; /* the enumerator before this one */
    const struct syn_stmt *stmt;   /* the header of a procedure, or the statement that defines it */
    struct scope *inner;           /* of a procedure with an explicit interface, or of a type */
    GPtrArray *members;            /* of a generic (struct entity) or a namelist (struct syn) */
    struct entity *hidden;         /* the procedure or type that has this generic's name */
    struct entity *pointee;        /* of a procedure pointer: a procedure with its interface */
    struct map_directives *map;

    /* As resolved */
    enum progress resolved;
    bool is_faulty;
    bool is_being_typed;
    int n_uses_as_data; /* but as a whole actual argument, which may yet be a procedure */
    struct symbol *symbol;
    const struct mapping *own_mapping; /* by its own directives, which COMMON may overrule */
    const struct expr *value; /* of a scalar named constant or an alias; the pointer to a pointee */
    struct procedure *procedure;
    struct derived_type *derived;
    int n_parts; /* of a type, with those of its components */
};

static inline bool entity_has(const struct entity *entity, enum syn_attribute attribute)
{
    return entity->attributes >> attribute & 1;
}

static inline void entity_give(struct entity *entity, enum syn_attribute attribute)
{
    entity->attributes |= UINT64_C(1) << attribute;
}

struct scope *scope_new_unit(struct sema *sema, const struct front_source *source,
                             const struct syn_stmt *stmt);
struct scope *scope_new(struct scope *host, enum scope_kind kind, const struct syn_stmt *stmt);
/* Whether the scope or a host is broken. */
bool scope_is_broken(const struct scope *scope);
bool scope_is_procedure(const struct scope *scope);
bool scope_is_recursive(const struct scope *scope);
/* Whether a SAVE without a list, or an option, covers its variables. */
bool scope_saves_all(const struct scope *scope);

/* Whether "scope" is "outer" or lies inside it. */
bool scope_is_within(const struct scope *scope, const struct scope *outer);
/* Whether a module or type lets others see one of its names. */
bool scope_is_public(const struct scope *scope, const char *name);

/* An entity that no name leads to yet. */
struct entity *entity_new(struct scope *scope, const char *name, struct span span);
struct entity *scope_find_local(const struct scope *scope, const char *name);
struct entity *scope_find(const struct scope *scope, const char *name);
/* The scope's own entity of this name, which is made if need be. */
struct entity *scope_declare(struct scope *scope, const struct syn *name);
/* What the name stands for. An unknown name becomes an entity of the unit. */
struct entity *scope_lookup(struct scope *scope, const struct syn *name);
void scope_bind(struct scope *scope, const struct syn *name, const struct expr *value);
/* The entity that was resolved to a symbol or derived type, or NULL. */
struct entity *scope_entity_of(const struct scope *scope, const void *resolved);

/* Count one more unfinished declaration, or report that there are too many and return false. */
bool scope_begin_dependence(const struct scope *scope, struct span span);

/* Report an error and return NULL. */
void *scope_error(const struct scope *scope, struct span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void *scope_unsupported(const struct scope *scope, struct span span, const char *construct);

#endif
