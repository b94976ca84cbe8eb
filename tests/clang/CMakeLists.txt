# Where clang is installed, the tests that need nested functions or shuffles also run with it.
find_program(CLANG clang)
if(CLANG)
  foreach(file fortran/internal.f90 fortran/ownership.f90 opt/sliding_terms.f90)
    add_test(NAME clang/${file}
      COMMAND ${CMAKE_SOURCE_DIR}/tests/run ${hpfc} ${CMAKE_SOURCE_DIR}/tests/${file})
    set_tests_properties(clang/${file} PROPERTIES
      ENVIRONMENT "MPICH_CC=${CLANG};OMPI_CC=${CLANG};HYDRA_IFACE=lo;UCX_TLS=self,sm"
      TIMEOUT 300)
  endforeach()
endif()
