/* The IEEE modules, and GNU's intrinsics that need no place in the table, as Fortran source.
 *
 * A line with an "@" is repeated for each real kind.
 */
#include "hpf/sema/declare.h"

/* Flags would differ between ranks and be raised by idle vector lanes, so none can be read or halt
 * the program, as the inquiries admit. What a module lacks is declared INTRINSIC, so that a
 * reference is refused by name.
 */
static const char ieee_exceptions[] =
    "module ieee_exceptions\n"
    "type ieee_flag_type; integer :: code; end type\n"
    "type ieee_status_type; integer :: code = 0; end type\n"
    "type(ieee_flag_type), parameter :: ieee_invalid = ieee_flag_type(1), &\n"
    "  ieee_overflow = ieee_flag_type(2), ieee_divide_by_zero = ieee_flag_type(3), &\n"
    "  ieee_underflow = ieee_flag_type(4), ieee_inexact = ieee_flag_type(5), &\n"
    "  ieee_usual(3) = [ieee_overflow, ieee_divide_by_zero, ieee_invalid], &\n"
    "  ieee_all(5) = [ieee_usual, ieee_underflow, ieee_inexact]\n"
    "intrinsic ieee_get_flag, ieee_support_flag\n"
    "contains\n"
    "elemental subroutine ieee_set_flag(flag, flag_value)\n"
    "  type(ieee_flag_type), intent(in) :: flag; logical, intent(in) :: flag_value; end\n"
    "pure logical function ieee_support_halting(flag)\n"
    "  type(ieee_flag_type), intent(in) :: flag; ieee_support_halting = .false.; end\n"
    "elemental subroutine ieee_get_halting_mode(flag, halting); intent(out) halting\n"
    "  type(ieee_flag_type), intent(in) :: flag; logical :: halting; halting = .false.; end\n"
    "impure elemental subroutine ieee_set_halting_mode(flag, halting)\n"
    "  type(ieee_flag_type), intent(in) :: flag; logical, intent(in) :: halting\n"
    "  if (halting) error stop 'hpfc does not support halting on IEEE exceptions'; end\n"
    "subroutine ieee_get_status(status_value); type(ieee_status_type) :: status_value; end\n"
    "subroutine ieee_set_status(status_value); type(ieee_status_type) :: status_value; end\n"
    "end\n";

static const char ieee_features[] =
    "module ieee_features\n"
    "type ieee_features_type; integer :: code; end type\n"
    "type(ieee_features_type) :: ieee_datatype, ieee_denormal, ieee_subnormal, ieee_divide, &\n"
    "  ieee_inf, ieee_nan, ieee_sqrt\n"
    "end\n";

static const char ieee_arithmetic[] =
    "module ieee_arithmetic\n"
    "use ieee_exceptions\n"
    "private :: same, differs, nan@, finite@, negative@, normal@, class@, value@, sign@\n"
    "private :: unordered@, next@, scalb@, logb@, rint@, has@\n"
    "type ieee_class_type; integer :: code; end type\n"
    "type(ieee_class_type), parameter :: ieee_other_value = ieee_class_type(0), &\n"
    "  ieee_signaling_nan = ieee_class_type(1), ieee_quiet_nan = ieee_class_type(2), &\n"
    "  ieee_negative_inf = ieee_class_type(3), ieee_negative_normal = ieee_class_type(4), &\n"
    "  ieee_negative_denormal = ieee_class_type(5), ieee_negative_zero = ieee_class_type(6), &\n"
    "  ieee_positive_zero = ieee_class_type(7), ieee_positive_denormal = ieee_class_type(8), &\n"
    "  ieee_positive_normal = ieee_class_type(9), ieee_positive_inf = ieee_class_type(10), &\n"
    "  ieee_negative_subnormal = ieee_class_type(5), ieee_positive_subnormal = ieee_class_type(8)\n"
    "interface operator(==); module procedure same; end interface\n"
    "interface operator(/=); module procedure differs; end interface\n"
    "interface ieee_is_nan; module procedure nan@; end interface\n"
    "interface ieee_is_finite; module procedure finite@; end interface\n"
    "interface ieee_is_negative; module procedure negative@; end interface\n"
    "interface ieee_is_normal; module procedure normal@; end interface\n"
    "interface ieee_class; module procedure class@; end interface\n"
    "interface ieee_value; module procedure value@; end interface\n"
    "interface ieee_copy_sign; module procedure sign@; end interface\n"
    "interface ieee_unordered; module procedure unordered@; end interface\n"
    "interface ieee_next_after; module procedure next@; end interface\n"
    "interface ieee_scalb; module procedure scalb@; end interface\n"
    "interface ieee_logb; module procedure logb@; end interface\n"
    "interface ieee_rint; module procedure rint@; end interface\n"
    "interface ieee_support_datatype; module procedure has, has@; end interface\n"
    "interface ieee_support_denormal; module procedure has, has@; end interface\n"
    "interface ieee_support_subnormal; module procedure has, has@; end interface\n"
    "interface ieee_support_divide; module procedure has, has@; end interface\n"
    "interface ieee_support_inf; module procedure has, has@; end interface\n"
    "interface ieee_support_nan; module procedure has, has@; end interface\n"
    "interface ieee_support_sqrt; module procedure has, has@; end interface\n"
    "private :: has\n"
    "intrinsic ieee_rem, ieee_selected_real_kind, ieee_support_rounding, ieee_support_standard\n"
    "intrinsic ieee_get_rounding_mode, ieee_set_rounding_mode, ieee_nearest, ieee_to_zero\n"
    "intrinsic ieee_up, ieee_down, ieee_get_underflow_mode, ieee_set_underflow_mode\n"
    "contains\n"
    "elemental logical function same(a, b); type(ieee_class_type), intent(in) :: a, b\n"
    "  same = a%code == b%code; end\n"
    "elemental logical function differs(a, b); type(ieee_class_type), intent(in) :: a, b\n"
    "  differs = a%code /= b%code; end\n"
    "pure logical function has(); has = .true.; end\n"
    "elemental logical function has@(x) result(r); real(@), intent(in) :: x; r = .true.; end\n";

static const char ieee_procedures[] =
    "elemental logical function nan@(x) result(r); real(@), intent(in) :: x; r = isnan(x); end\n"
    "elemental logical function finite@(x) result(r); real(@), intent(in) :: x\n"
    "  r = abs(x) <= huge(x); end\n"
    "elemental logical function negative@(x) result(r); real(@), intent(in) :: x\n"
    "  r = sign(1.0_@, x) < 0 .and. .not. isnan(x); end\n"
    "elemental logical function normal@(x) result(r); real(@), intent(in) :: x\n"
    "  r = x == 0 .or. (abs(x) >= tiny(x) .and. abs(x) <= huge(x)); end\n"
    "elemental logical function unordered@(x, y) result(r); real(@), intent(in) :: x, y\n"
    "  r = isnan(x) .or. isnan(y); end\n"
    "elemental type(ieee_class_type) function class@(x) result(r); real(@), intent(in) :: x\n"
    "  r%code = 7 + count([abs(x) > 0, abs(x) >= tiny(x), abs(x) > huge(x)])\n"
    "  if (negative@(x)) r%code = 13 - r%code\n"
    "  if (isnan(x)) r = ieee_quiet_nan; end\n"
    "elemental real(@) function value@(x, class) result(r); real(@), intent(in) :: x\n"
    "  type(ieee_class_type), intent(in) :: class\n"
    "  real(@), parameter :: finite(4:9) = [-42.0_@, -tiny(x) / 2, -0.0_@, 0.0_@, tiny(x) / 2, "
    "42.0_@]\n"
    "  r = transfer(merge(2143289344, 2139095040, class%code < 3), 0.0_4)\n"
    "  if (class%code == 3) r = -r\n"
    "  if (class%code > 3 .and. class%code < 10) r = finite(class%code); end\n"
    "elemental real(@) function sign@(x, y) result(r); real(@), intent(in) :: x, y\n"
    "  r = sign(x, y); end\n"
    "elemental real(@) function next@(x, y) result(r); real(@), intent(in) :: x, y\n"
    "  r = merge(x + y, x, unordered@(x, y)); if (x < y .or. x > y) r = nearest(x, y - x); end\n"
    "elemental real(@) function scalb@(x, i) result(r); real(@), intent(in) :: x\n"
    "  integer, intent(in) :: i; r = scale(x, i); end\n"
    "elemental real(@) function logb@(x) result(r); real(@), intent(in) :: x\n"
    "  r = abs(x); if (finite@(x)) r = exponent(x) - 1\n"
    "  if (x == 0) r = value@(x, ieee_negative_inf); end\n"
    "elemental real(@) function rint@(x) result(r); real(@), intent(in) :: x\n"
    "  r = anint(x); if (abs(r - x) == 0.5) r = 2 * anint(x / 2); end\n";

static const char gnu_intrinsics[] =
    "module hpfc_gnu_intrinsics\n"
    "private\n"
    "public :: sind, cosd, tand, asind, acosd, atand, atan2d, cotan, ctime\n"
    "real(@), parameter :: degree@ = real(180 / acos(-1.0_16), @)\n"
    "interface sind; module procedure sind@; end interface\n"
    "interface cosd; module procedure cosd@; end interface\n"
    "interface tand; module procedure tand@; end interface\n"
    "interface asind; module procedure asind@; end interface\n"
    "interface acosd; module procedure acosd@; end interface\n"
    "interface atand; module procedure atand@; end interface\n"
    "interface atan2d; module procedure atan2d@; end interface\n"
    "interface cotan; module procedure cotan@; end interface\n"
    "interface ctime; module procedure ctime4, ctime8; end interface\n"
    "contains\n"
    "character(24) function ctime8(time) result(r); integer(8) :: time; integer :: v(9)\n"
    "  character(*), parameter :: days = 'SunMonTueWedThuFriSat', &\n"
    "    months = 'JanFebMarAprMayJunJulAugSepOctNovDec'\n"
    "  call ltime(time, v)\n"
    "  write (r, '(a,1x,a,i3,i3.2,2(a,i2.2),i5)') days(3 * v(7) + 1:3 * v(7) + 3), &\n"
    "    months(3 * v(5) + 1:3 * v(5) + 3), v(4), v(3), ':', v(2), ':', v(1), v(6) + 1900; end\n"
    "character(24) function ctime4(time) result(r); integer(4) :: time\n"
    "  r = ctime8(int(time, 8)); end\n";

static const char gnu_procedures[] =
    "elemental real(@) function sind@(x) result(r); real(@), intent(in) :: x\n"
    "  interface; pure real(@) function f(x) bind(c, name='_gfortran_sind_r@')\n"
    "  real(@), value :: x; end; end interface; r = f(x); end\n"
    "elemental real(@) function cosd@(x) result(r); real(@), intent(in) :: x\n"
    "  interface; pure real(@) function f(x) bind(c, name='_gfortran_cosd_r@')\n"
    "  real(@), value :: x; end; end interface; r = f(x); end\n"
    "elemental real(@) function tand@(x) result(r); real(@), intent(in) :: x\n"
    "  interface; pure real(@) function f(x) bind(c, name='_gfortran_tand_r@')\n"
    "  real(@), value :: x; end; end interface; r = f(x); end\n"
    "elemental real(@) function asind@(x) result(r); real(@), intent(in) :: x\n"
    "  r = asin(x) * degree@; end\n"
    "elemental real(@) function acosd@(x) result(r); real(@), intent(in) :: x\n"
    "  r = acos(x) * degree@; end\n"
    "elemental real(@) function atand@(x) result(r); real(@), intent(in) :: x\n"
    "  r = atan(x) * degree@; end\n"
    "elemental real(@) function atan2d@(y, x) result(r); real(@), intent(in) :: y, x\n"
    "  r = atan2(y, x) * degree@; end\n"
    "elemental real(@) function cotan@(x) result(r); real(@), intent(in) :: x; r = 1 / tan(x); "
    "end\n";

static const struct {
    const char *name, *head;
    const char *procedures; /* repeated as a whole */
} modules[] = {
    {"ieee_exceptions", ieee_exceptions, NULL},
    {"ieee_features", ieee_features, NULL},
    {"ieee_arithmetic", ieee_arithmetic, ieee_procedures},
    {NUMERIC_GNU_MODULE, gnu_intrinsics, gnu_procedures},
};

static void append_for_each_kind(GString *out, const char *text)
{
    static const char *const kinds[] = {"4", "8", "10", "16"};

    for (size_t i = 0; i < (strchr(text, '@') ? G_N_ELEMENTS(kinds) : 1); i++) {
        g_autoptr(GString) copy = g_string_new(text);

        g_string_replace(copy, "@", kinds[i], 0);
        g_string_append_printf(out, "%s\n", copy->str);
    }
}

struct front_source *numeric_module_source(struct arena *arena, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        if (!g_str_equal(modules[i].name, name))
            continue;

        g_auto(GStrv) lines = g_strsplit(modules[i].head, "\n", -1);
        g_autoptr(GString) text = g_string_new(NULL);
        struct front_source *source = ARENA_NEW(arena, struct front_source, 1);

        for (char **line = lines; *line; line++)
            append_for_each_kind(text, *line);
        if (modules[i].procedures) {
            append_for_each_kind(text, modules[i].procedures);
            g_string_append(text, "end\n");
        }
        source->file =
            (struct source_file){modules[i].name, arena_printf(arena, "%s", text->str), text->len};
        source->options.form = FORM_FREE;
        return source;
    }
    return NULL;
}
