/* The binary interface of libgfortran.so.5: parameter blocks and the entry points that
 * the runtime calls. tests/io/abi/ checks the layouts against gfortran's own code.
 */
#ifndef RT_FORTRAN_LIBGFORTRAN_H
#define RT_FORTRAN_LIBGFORTRAN_H

#include "rt/descriptor.h"

/* A string in a parameter block is an address and a length, in one order or the other. */
struct gf_text {
    char *address;
    size_t length;
};

struct gf_reversed_text {
    size_t length;
    char *address;
};

/* Bits of gf_common's flags. Each block has more, which say which of its fields are set. */
enum {
    GF_OUTCOME_MASK = 3,
    GF_HAS_IOSTAT = 1 << 5,
    GF_HAS_IOMSG = 1 << 6,
    GF_LIST_DIRECTED = 1 << 7,
    GF_NAMELIST_READ = 1 << 8,
    GF_HAS_INTERNAL_UNIT = 1 << 14
};

/* gf_inquire's bits go on in "more_flags", which count from 32 here. This bit says so. */
enum { GF_MORE_FLAGS_BIT = 31 };

enum gf_outcome { GF_OK, GF_ERROR, GF_END, GF_EOR };
enum { GF_INTERNAL_UNIT = -1, GF_INVALID_UNIT = -3, GF_ERROR_BAD_UNIT = 5005 };

/* The head of every block, and all there is for REWIND, BACKSPACE, ENDFILE and FLUSH. */
struct gf_common {
    uint32_t flags;
    int32_t unit;
    const char *source_file;
    int32_t source_line;
    struct gf_reversed_text iomsg;
    int32_t *iostat;
};

struct gf_open {
    struct gf_common common;
    int64_t recl;
    struct gf_reversed_text file;
    struct gf_text status;
    struct gf_reversed_text access;
    struct gf_text form;
    struct gf_reversed_text blank;
    struct gf_text position;
    struct gf_reversed_text action;
    struct gf_text delim;
    struct gf_reversed_text pad;
    struct gf_text convert;
    struct gf_reversed_text decimal;
    struct gf_text encoding;
    struct gf_reversed_text round;
    struct gf_text sign;
    struct gf_reversed_text asynchronous;
    int32_t *newunit;
    int32_t readonly;
    struct gf_reversed_text carriage_control;
    struct gf_text share;
};

struct gf_close {
    struct gf_common common;
    struct gf_text status;
};

struct gf_inquire {
    struct gf_common common;
    int32_t *exist, *opened, *number, *named;
    int64_t *nextrec, *recl, *pos;
    struct gf_text file;
    struct gf_reversed_text access;
    struct gf_text form;
    struct gf_reversed_text blank;
    struct gf_text position;
    struct gf_reversed_text action;
    struct gf_text delim;
    struct gf_reversed_text pad;
    struct gf_text name;
    struct gf_reversed_text sequential;
    struct gf_text direct;
    struct gf_reversed_text formatted;
    struct gf_text unformatted;
    struct gf_reversed_text read;
    struct gf_text write;
    struct gf_reversed_text readwrite;
    struct gf_text convert;
    uint32_t more_flags;
    struct gf_text asynchronous;
    struct gf_reversed_text decimal;
    struct gf_text encoding;
    struct gf_reversed_text round;
    struct gf_text sign;
    int32_t *pending;
    int64_t *size;
    int32_t *id;
    struct gf_text stream;
    struct gf_reversed_text share;
    struct gf_text carriage_control;
};

/* READ and WRITE. */
struct gf_transfer {
    struct gf_common common;
    int64_t rec;
    int64_t *size, *iolength;
    struct rt_descriptor1 *internal_records;
    struct gf_text format;
    struct gf_reversed_text advance;
    struct gf_text internal_unit;
    struct gf_reversed_text namelist;
    int32_t *id;
    int64_t pos;
    struct gf_text asynchronous;
    struct gf_reversed_text blank;
    struct gf_text decimal;
    struct gf_reversed_text delim;
    struct gf_text pad;
    struct gf_reversed_text round;
    struct gf_text sign;
    char private_state[16 * sizeof(char *) + 34 * sizeof(int)];
};

union gf_block {
    struct gf_common common;
    struct gf_open open;
    struct gf_close close;
    struct gf_inquire inquire;
    struct gf_transfer transfer;
};

/* Declare libgfortran's "name" as gf_name. */
#define GF_ENTRY(result, name, ...) result gf_##name(__VA_ARGS__) __asm__("_gfortran_" #name)

GF_ENTRY(void, set_args, int argc, char **argv);
GF_ENTRY(void, set_options, int n_options, const int *options);
GF_ENTRY(void, set_convert, int convert);

GF_ENTRY(void, generate_error, union gf_block *block, int iostat, const char *message);
GF_ENTRY(void, st_open, union gf_block *block);
GF_ENTRY(void, st_close, union gf_block *block);
GF_ENTRY(void, st_inquire, union gf_block *block);
GF_ENTRY(void, st_rewind, union gf_block *block);
GF_ENTRY(void, st_backspace, union gf_block *block);
GF_ENTRY(void, st_endfile, union gf_block *block);
GF_ENTRY(void, st_flush, union gf_block *block);
GF_ENTRY(void, st_read, union gf_block *block);
GF_ENTRY(void, st_read_done, union gf_block *block);
GF_ENTRY(void, st_write, union gf_block *block);
GF_ENTRY(void, st_write_done, union gf_block *block);
GF_ENTRY(void, st_set_nml_var, union gf_block *block, void *address, const char *name, int32_t kind,
         size_t length, struct rt_dtype element);
GF_ENTRY(void, st_set_nml_var_dim, union gf_block *block, int32_t axis, ptrdiff_t stride,
         ptrdiff_t lower, ptrdiff_t upper);

GF_ENTRY(void, transfer_integer, union gf_block *block, void *item, int kind);
GF_ENTRY(void, transfer_logical, union gf_block *block, void *item, int kind);
GF_ENTRY(void, transfer_real, union gf_block *block, void *item, int kind);
GF_ENTRY(void, transfer_complex, union gf_block *block, void *item, int kind);
GF_ENTRY(void, transfer_character, union gf_block *block, void *item, size_t length);
GF_ENTRY(void, transfer_array, union gf_block *block, struct rt_descriptor1 *items, int kind,
         size_t length);

GF_ENTRY(void, flush_i4, const int32_t *unit);
GF_ENTRY(void, backtrace, void);

GF_ENTRY(void, random_r10, void *harvest);
GF_ENTRY(void, random_r16, void *harvest);
GF_ENTRY(void, arandom_r4, struct rt_descriptor1 *harvest);
GF_ENTRY(void, arandom_r8, struct rt_descriptor1 *harvest);
GF_ENTRY(void, arandom_r10, struct rt_descriptor1 *harvest);
GF_ENTRY(void, arandom_r16, struct rt_descriptor1 *harvest);
GF_ENTRY(void, random_seed_i4, void *size, const void *put, const void *get);
GF_ENTRY(void, random_seed_i8, void *size, const void *put, const void *get);
GF_ENTRY(void, random_init, int32_t repeatable, int32_t image_distinct, int32_t image);
GF_ENTRY(float, rand, const int32_t *flag);
GF_ENTRY(int32_t, irand, const int32_t *flag);
GF_ENTRY(void, srand, const int32_t *seed);

/* The lengths of the strings follow the other arguments. */
GF_ENTRY(void, date_and_time, char *date, char *time, char *zone, const void *values,
         size_t date_length, size_t time_length, size_t zone_length);
GF_ENTRY(void, fdate_sub, char *date, size_t);
GF_ENTRY(float, secnds, const float *start);
GF_ENTRY(int32_t, system, char *command, size_t);
GF_ENTRY(int32_t, chdir_i4, char *name, size_t);
GF_ENTRY(int32_t, getcwd, char *name, size_t);
GF_ENTRY(int32_t, hostnm, char *name, size_t);
GF_ENTRY(int32_t, unlink, char *path, size_t);
GF_ENTRY(int32_t, rename_i4, char *path1, char *path2, size_t length1, size_t length2);
GF_ENTRY(int32_t, access_func, char *name, char *mode, size_t name_length, size_t mode_length);
GF_ENTRY(int64_t, stat_i8, char *name, struct rt_descriptor1 *values, size_t);
GF_ENTRY(void, getlog, char *name, size_t);
GF_ENTRY(int32_t, isatty_l4, const int32_t *unit);
GF_ENTRY(int64_t, ftell, const int32_t *unit);
GF_ENTRY(void, fseek_sub, const int32_t *unit, const int64_t *offset, const int32_t *whence,
         int32_t *status);
GF_ENTRY(int32_t, fgetc, const int32_t *unit, char *c, size_t);
GF_ENTRY(int32_t, fputc, const int32_t *unit, char *c, size_t);
GF_ENTRY(void, ltime_i8, const int64_t *time, struct rt_descriptor1 *values);
GF_ENTRY(void, gmtime_i8, const int64_t *time, struct rt_descriptor1 *values);
GF_ENTRY(int32_t, iargc, void);
GF_ENTRY(void, get_command_i4, char *command, int32_t *length, int32_t *status, size_t);
GF_ENTRY(void, get_command_argument_i4, const int32_t *number, char *value, int32_t *length,
         int32_t *status, size_t);
GF_ENTRY(void, get_environment_variable_i4, const char *name, char *value, int32_t *length,
         int32_t *status, const int32_t *trim_name, size_t name_length, size_t value_length);
GF_ENTRY(void, execute_command_line_i4, const char *command, const int32_t *wait, int32_t *exitstat,
         int32_t *cmdstat, char *cmdmsg, size_t command_length, size_t cmdmsg_length);

/* Describe "count" adjacent elements of "size" bytes. */
static inline struct rt_descriptor1 gf_vector_of(void *address, enum rt_type_code type,
                                                 int64_t size, int64_t count)
{
    return (struct rt_descriptor1){
        .data = address,
        .offset = -1,
        .dtype = {.element_size = (size_t)size, .rank = 1, .type = (signed char)type},
        .span = size,
        .dim = {{.stride = 1, .lower = 1, .upper = count}},
    };
}

#endif
