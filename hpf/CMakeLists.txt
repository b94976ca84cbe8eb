# The front end and the whole-program IR.
find_package(BISON 3.6 REQUIRED)
find_package(FLEX REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/parse)
file(MAKE_DIRECTORY ${generated})
bison_target(grammar parse/grammar.y ${generated}/grammar.c DEFINES_FILE ${generated}/grammar.h)
flex_target(scanner parse/scanner.l ${generated}/scanner.c DEFINES_FILE ${generated}/scanner.h)
add_flex_bison_dependency(scanner grammar)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(hpf STATIC ${sources} ${BISON_grammar_OUTPUTS} ${FLEX_scanner_OUTPUTS})
# Local procedures may call MPI, whose Fortran header lies beside the C one.
find_package(MPI REQUIRED COMPONENTS C)
target_compile_definitions(hpf PUBLIC MPI_HEADER_FOLDER="${MPI_C_HEADER_DIR}")
target_link_libraries(hpf PUBLIC PkgConfig::GLIB m)
