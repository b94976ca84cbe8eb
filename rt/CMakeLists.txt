# The library that generated programs link. It is optimised whatever the build type.
find_package(MPI REQUIRED COMPONENTS C)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(hpfrt STATIC ${sources})
set_target_properties(hpfrt PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
target_compile_definitions(hpfrt PRIVATE _GNU_SOURCE)
target_compile_options(hpfrt PRIVATE -O3 -fno-semantic-interposition)
target_link_libraries(hpfrt PUBLIC MPI::MPI_C gfortran m)
