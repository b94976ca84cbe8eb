# Tests of the runtime in C. Each program runs on the rank counts that follow its name.
find_package(MPI REQUIRED COMPONENTS C)

add_library(rt-model STATIC model.c)
target_link_libraries(rt-model PUBLIC hpfrt)

function(runtime_test name)
  add_executable(rt-${name} ${name}.c)
  target_link_libraries(rt-${name} PRIVATE rt-model)
  set_target_properties(rt-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  foreach(ranks ${ARGN})
    add_test(NAME rt/${name}-${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:rt-${name}>)
    set_tests_properties(rt/${name}-${ranks} PROPERTIES
      ENVIRONMENT "HYDRA_IFACE=lo;UCX_TLS=self,sm"
      TIMEOUT 300)
  endforeach()
endfunction()

runtime_test(distribution 1)
runtime_test(arrays 1 2 7)
runtime_test(reductions 1 3)
runtime_test(groups 1 2 3 4 6 7 9 16)
runtime_test(traffic 4)
