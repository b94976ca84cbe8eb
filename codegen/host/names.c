/* C names for Fortran's. A name keeps its spelling unless C owns it or another object has it. */
#include "codegen/host/host.h"
#include "hpf/ir/print.h"

/* Keywords, macros, and what the headers declare or the C compiler calls. Each word stands between
 * spaces.
 */
static const char reserved_words[] =
    " alignas alignof asm auto bool break case char complex const continue default do double else "
    "enum extern false float for goto if imaginary inline int linux long main register restrict "
    "return short signed sizeof static struct switch true typedef typeof union unix unsigned void "
    "volatile while offsetof math_errhandling "
    "abort abs aligned_alloc at_quick_exit atexit atof atoi atol atoll bsearch calloc div exit "
    "free getenv labs ldiv llabs lldiv malloc mblen mbstowcs mbtowc qsort quick_exit rand realloc "
    "srand strtod strtof strtol strtold strtoll strtoul strtoull system wcstombs wctomb "
    "memchr memcmp memcpy memmove memset strcat strchr strcmp strcoll strcpy strcspn strerror "
    "strlen strncat strncmp strncpy strpbrk strrchr strspn strstr strtok strxfrm "
    "fpclassify isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan "
    "isnormal isunordered signbit ";

/* These are reserved with the suffixes f and l too. */
static const char math_words[] =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
    "expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint "
    "llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow "
    "remainder remquo rint round scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 "
    "yn cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow "
    "cproj creal csin csinh csqrt ctan ctanh ";

static bool is_listed(const char *words, const char *name, size_t length)
{
    g_autofree char *word = g_strdup_printf(" %.*s ", (int)length, name);

    return strstr(words, word) != NULL;
}

static bool is_reserved(const char *name)
{
    size_t length = strlen(name);
    bool has_math_suffix = g_str_has_suffix(name, "f") || g_str_has_suffix(name, "l");

    return g_str_has_prefix(name, "rt_") || g_str_has_prefix(name, "omp_") ||
           g_str_has_suffix(name, "_t") || is_listed(reserved_words, name, length) ||
           is_listed(math_words, name, length) ||
           (has_math_suffix && is_listed(math_words, name, length - 1));
}

const char *names_legal(struct arena *arena, const char *name)
{
    char *legal = arena_printf(arena, "%s%s", g_ascii_isalpha(*name) ? "" : "L", name);

    g_strcanon(legal, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    if (is_reserved(legal))
        legal[0] = g_ascii_toupper(legal[0]);
    return legal;
}

void names_open(struct arena *arena, struct name_scope *scope)
{
    scope->taken = arena_table(arena, g_str_hash, g_str_equal);
    scope->suffixes = arena_table(arena, g_str_hash, g_str_equal);
    scope->objects = arena_table(arena, NULL, NULL);
}

/* A local may hide a static that its procedure does not use. */
static bool is_taken(const struct host *host, const struct name_scope *scope, const char *name)
{
    const struct symbol *owner = g_hash_table_lookup(host->statics, name);
    bool may_hide = owner && scope == &host->local_names && host->mentioned &&
                    !g_hash_table_contains(host->mentioned, owner);

    return (g_hash_table_contains(host->file_names.taken, name) && !may_hide) ||
           g_hash_table_contains(host->local_names.taken, name);
}

static const char *take(struct emitter *emitter, struct name_scope *scope, const char *stem)
{
    const char *base = names_legal(emitter->arena, stem);
    const char *name = base;
    int *suffix = g_hash_table_lookup(scope->suffixes, base);

    if (!suffix)
        suffix = ARENA_NEW(emitter->arena, int, 1);
    /* Go back over the suffixes that are free again. */
    while (*suffix > 1 &&
           !is_taken(emitter->host, scope, arena_printf(emitter->arena, "%s_%d", base, *suffix)))
        --*suffix;
    *suffix = MAX(*suffix, 1);
    while (is_taken(emitter->host, scope, name))
        name = arena_printf(emitter->arena, "%s_%d", base, ++*suffix);
    g_hash_table_add(scope->taken, (void *)name);
    g_hash_table_insert(scope->suffixes, (void *)base, suffix);
    return name;
}

static const char *name_in(struct emitter *emitter, struct name_scope *scope, const void *object,
                           const char *stem)
{
    const char *name = g_hash_table_lookup(emitter->host->file_names.objects, object);

    if (!name)
        name = g_hash_table_lookup(scope->objects, object);
    if (!name) {
        name = take(emitter, scope, stem);
        g_hash_table_insert(scope->objects, (void *)object, (void *)name);
    }
    return name;
}

const char *names_global(struct emitter *emitter, const void *object, const char *stem)
{
    return name_in(emitter, &emitter->host->file_names, object, stem);
}

const char *names_fresh_global(struct emitter *emitter, const char *stem)
{
    return take(emitter, &emitter->host->file_names, stem);
}

void names_reserve(struct emitter *emitter, const char *name)
{
    g_hash_table_add(emitter->host->file_names.taken, (void *)name);
}

const char *emit_name(struct emitter *emitter, const struct symbol *symbol)
{
    return name_in(emitter, &emitter->host->local_names, symbol, symbol->name);
}

const char *emit_fresh(struct emitter *emitter, const char *stem)
{
    const char *name = take(emitter, &emitter->host->local_names, stem);

    g_ptr_array_add(emitter->host->lent_names, (void *)name);
    return name;
}

void names_lend(struct emitter *emitter, const struct symbol *symbol)
{
    g_hash_table_insert(emitter->host->local_names.objects, (void *)symbol,
                        (void *)emit_fresh(emitter, symbol->name));
    g_hash_table_remove(emitter->host->references, symbol);
}

void names_take_back(struct emitter *emitter, guint n_lent)
{
    struct host *host = emitter->host;

    for (; host->n_file_level < host->file_level->stmts->len; host->n_file_level++) {
        const struct c_stmt *stmt = host->file_level->stmts->pdata[host->n_file_level];

        if (stmt->kind == C_DECLARE || stmt->kind == C_FUNCTION)
            names_reserve(emitter, stmt->name);
    }
    while (host->lent_names->len > n_lent)
        g_hash_table_remove(host->local_names.taken,
                            g_ptr_array_steal_index(host->lent_names, host->lent_names->len - 1));
}

const char *emit_label(struct emitter *emitter, const struct label *label)
{
    return name_in(emitter, &emitter->host->local_names, label, label->name);
}

void names_renew_label(struct emitter *emitter, const struct label *label)
{
    if (g_hash_table_remove(emitter->host->placed_labels, label))
        g_hash_table_remove(emitter->host->local_names.objects, label);
}

const char *names_companion(struct emitter *emitter, const struct symbol *symbol, const char *role)
{
    return emit_fresh(emitter, arena_printf(emitter->arena, "%s_%s", symbol->name, role));
}

const struct c_expr *names_expr(struct emitter *emitter, const struct symbol *symbol)
{
    return c_name(emitter->arena, emit_name(emitter, symbol));
}

const struct c_expr *names_null(struct emitter *emitter)
{
    return c_name(emitter->arena, "NULL");
}

const struct c_expr *emit_temporary(struct emitter *emitter, struct c_block *block,
                                    const char *type, const char *stem, const struct c_expr *value)
{
    return c_declare(block, type, emit_fresh(emitter, stem), value);
}

struct c_stmt *emit_function(struct emitter *emitter, const char *result_type, const char *stem)
{
    return c_function(emitter->host->file_level,
                      arena_printf(emitter->arena, "static %s", result_type),
                      names_fresh_global(emitter, stem));
}

const char *emit_position(struct emitter *emitter, struct span span)
{
    return span_text(emitter->arena, span);
}
