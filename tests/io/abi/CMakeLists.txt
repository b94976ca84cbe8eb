# gfortran fills in parameter blocks, and C stands in for libgfortran and reads them.
find_program(GFORTRAN gfortran REQUIRED)
add_custom_command(OUTPUT statements.o
  COMMAND ${GFORTRAN} -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/statements.f90 -o statements.o
  DEPENDS statements.f90)
add_executable(io-abi blocks.c statements.o)
set_target_properties(io-abi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME io/abi COMMAND io-abi)
