# Where Debian's Open MPI is installed, a few tests also run with it, whichever MPI built hpfc.
find_program(OPEN_MPICC mpicc.openmpi)
if(OPEN_MPICC)
  add_test(NAME open_mpi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${hpfc})
  set_tests_properties(open_mpi PROPERTIES TIMEOUT 300)
endif()
