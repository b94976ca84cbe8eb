/* The intrinsic modules, as Fortran source. The values are gfortran's on 64-bit Linux. */
#include "hpf/sema/declare.h"

static const char iso_fortran_env[] =
    "module iso_fortran_env\n"
    "integer, parameter :: input_unit = 5, output_unit = 6, error_unit = 0\n"
    "integer, parameter :: int8 = 1, int16 = 2, int32 = 4, int64 = 8\n"
    "integer, parameter :: real32 = 4, real64 = 8, real128 = 16\n"
    "integer, parameter :: iostat_end = -1, iostat_eor = -2, iostat_inquire_internal_unit = 5018\n"
    "integer, parameter :: character_storage_size = 8, file_storage_size = 8\n"
    "integer, parameter :: numeric_storage_size = 32, atomic_int_kind = 4, atomic_logical_kind = "
    "4\n"
    "integer, parameter :: integer_kinds(5) = [1, 2, 4, 8, 16], real_kinds(4) = [4, 8, 10, 16]\n"
    "integer, parameter :: logical_kinds(5) = [1, 2, 4, 8, 16], character_kinds(2) = [1, 4]\n"
    "contains\n"
    "pure character(4) function compiler_version(); compiler_version = 'hpfc'; end\n"
    "pure character(0) function compiler_options(); compiler_options = ''; end\n"
    "end\n";

static const char iso_c_binding[] =
    "module iso_c_binding\n"
    "integer, parameter :: c_int = 4, c_short = 2, c_long = 8, c_long_long = 8, c_signed_char = 1\n"
    "integer, parameter :: c_size_t = 8, c_intptr_t = 8, c_ptrdiff_t = 8, c_intmax_t = 8\n"
    "integer, parameter :: c_int8_t = 1, c_int16_t = 2, c_int32_t = 4, c_int64_t = 8\n"
    "integer, parameter :: c_int_least8_t = 1, c_int_least16_t = 2, c_int_least32_t = 4\n"
    "integer, parameter :: c_int_least64_t = 8, c_int_fast8_t = 1, c_int_fast16_t = 8\n"
    "integer, parameter :: c_int_fast32_t = 8, c_int_fast64_t = 8, c_bool = 1, c_char = 1\n"
    "integer, parameter :: c_float = 4, c_double = 8, c_long_double = 10, c_float128 = 16\n"
    "integer, parameter :: c_float_complex = 4, c_double_complex = 8, c_long_double_complex = 10\n"
    "character, parameter :: c_null_char = achar(0), c_alert = achar(7), c_backspace = achar(8)\n"
    "character, parameter :: c_horizontal_tab = achar(9), c_new_line = achar(10)\n"
    "character, parameter :: c_vertical_tab = achar(11), c_form_feed = achar(12)\n"
    "character, parameter :: c_carriage_return = achar(13)\n"
    "type, bind(c) :: c_ptr; integer(8) :: address; end type\n"
    "type, bind(c) :: c_funptr; integer(8) :: address; end type\n"
    "type(c_ptr), parameter :: c_null_ptr = c_ptr(0)\n"
    "type(c_funptr), parameter :: c_null_funptr = c_funptr(0)\n"
    "intrinsic c_sizeof, c_loc, c_funloc, c_associated, c_f_pointer, c_f_procpointer\n"
    "end\n";

/* library_call.c checks the scans, scatters and sorts. The rest are rows of hpf/ir/intrinsic.c. */
static const char hpf_library[] =
    "module hpf_library\n"
    "intrinsic leadz, popcnt, poppar, ilen, iall, iany, iparity, parity\n"
    "intrinsic hpf_alignment, hpf_template, hpf_distribution, hpf_map_array, hpf_number_mapped\n"
    "intrinsic hpf_subgrid_info\n"
    "intrinsic grade_up, grade_down, sort_up, sort_down\n"
    "intrinsic sum_prefix, sum_suffix, sum_scatter, product_prefix, product_suffix, "
    "product_scatter\n"
    "intrinsic maxval_prefix, maxval_suffix, maxval_scatter, iall_prefix, iall_suffix, "
    "iall_scatter\n"
    "intrinsic minval_prefix, minval_suffix, minval_scatter, iany_prefix, iany_suffix, "
    "iany_scatter\n"
    "intrinsic iparity_prefix, iparity_suffix, iparity_scatter, all_prefix, all_suffix, "
    "all_scatter\n"
    "intrinsic any_prefix, any_suffix, any_scatter, parity_prefix, parity_suffix, parity_scatter\n"
    "intrinsic count_prefix, count_suffix, count_scatter, copy_prefix, copy_suffix, copy_scatter\n"
    "end\n";

/* inquiry.c knows these. */
static const char hpf_local_library[] =
    "module hpf_local_library\n"
    "intrinsic my_processor, global_alignment, global_distribution, global_template\n"
    "intrinsic global_lbound, global_ubound, global_size, global_shape\n"
    "intrinsic abstract_to_physical, physical_to_abstract, local_to_global, global_to_local\n"
    "intrinsic local_blkcnt, local_lindex, local_uindex\n"
    "end\n";

/* The program sees a team of one thread. */
static const char omp_lib[] =
    "module omp_lib\n"
    "integer, parameter :: omp_lock_kind = 4, openmp_version = 201511\n"
    "contains\n"
    "pure integer function omp_get_thread_num(); omp_get_thread_num = 0; end\n"
    "pure integer function omp_get_num_threads(); omp_get_num_threads = 1; end\n"
    "pure integer function omp_get_max_threads(); omp_get_max_threads = 1; end\n"
    "pure integer function omp_get_num_procs(); omp_get_num_procs = 1; end\n"
    "pure logical function omp_in_parallel(); omp_in_parallel = .false.; end\n"
    "pure subroutine omp_set_num_threads(num_threads); intent(in) num_threads; end\n"
    "pure subroutine omp_set_dynamic(dynamic_threads)\n"
    "  logical, intent(in) :: dynamic_threads; end\n"
    "pure subroutine omp_init_lock(svar); integer, intent(out) :: svar; svar = 0; end\n"
    "pure subroutine omp_destroy_lock(svar); integer, intent(in) :: svar; end\n"
    "pure subroutine omp_set_lock(svar); integer, intent(in) :: svar; end\n"
    "pure subroutine omp_unset_lock(svar); integer, intent(in) :: svar; end\n"
    "real(8) function omp_get_wtime(); integer(8) :: count, rate\n"
    "  call system_clock(count, rate); omp_get_wtime = dble(count) / rate; end\n"
    "real(8) function omp_get_wtick(); integer(8) :: rate\n"
    "  call system_clock(count_rate=rate); omp_get_wtick = 1d0 / rate; end\n"
    "end\n";

static const char mpi[] = "module mpi\n"
                          "include '" MPI_HEADER_FOLDER "/mpif.h'\n"
                          "end\n";

static const struct source_file modules[] = {
    {"hpf_library", hpf_library, sizeof hpf_library - 1},
    {"hpf_local_library", hpf_local_library, sizeof hpf_local_library - 1},
    {"omp_lib", omp_lib, sizeof omp_lib - 1},
    {"mpi", mpi, sizeof mpi - 1},
    {"iso_fortran_env", iso_fortran_env, sizeof iso_fortran_env - 1},
    {"iso_c_binding", iso_c_binding, sizeof iso_c_binding - 1},

};

struct front_source *intrinsic_module_source(struct arena *arena, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        if (!g_str_equal(modules[i].name, name))
            continue;
        struct front_source *source = ARENA_NEW(arena, struct front_source, 1);
        *source = (struct front_source){.file = modules[i], .options.form = FORM_FREE};
        return source;
    }
    return numeric_module_source(arena, name);
}

bool intrinsic_module_is_unsupported(const char *name)
{
    return g_str_equal(name, "mpi_f08");
}
