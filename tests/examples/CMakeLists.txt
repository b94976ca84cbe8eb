# The small case of each example gives gfortran's answer, with every loop partitioned.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}
  ${CMAKE_SOURCE_DIR}/examples/*/*.f90 ${CMAKE_SOURCE_DIR}/examples/*/*.f)
foreach(example ${examples})
  add_test(NAME ${example}
    COMMAND ${CMAKE_SOURCE_DIR}/tests/run ${hpfc} ${CMAKE_SOURCE_DIR}/${example}
      --expect "PROCS: 1 2 4 7" --expect "FLAGS: -Werror=replicated" --expect "TOLERANCE: 1e-8")
  set_tests_properties(${example} PROPERTIES TIMEOUT 300)
endforeach()
