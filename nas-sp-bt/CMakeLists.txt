# Builds nas-sp and nas-bt with hpfc, and nas-sp-serial and nas-bt-serial with gfortran.
# NAME.sources lists each program's files, every module before its users.
find_program(GFORTRAN gfortran REQUIRED)

foreach(name sp bt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.sources)
  file(STRINGS ${name}.sources sources)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/nas-${name})

  set(modules ${CMAKE_CURRENT_BINARY_DIR}/${name}-modules)
  file(MAKE_DIRECTORY ${modules} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_custom_command(OUTPUT ${program}-serial
    COMMAND ${GFORTRAN} -O3 -march=native -J ${modules} ${sources} -o ${program}-serial
    DEPENDS ${sources}
    VERBATIM)
  add_custom_target(nas-${name}-serial ALL DEPENDS ${program}-serial)

  if(TARGET hpfc)
    add_custom_command(OUTPUT ${program}
      COMMAND hpfc -Werror=replicated ${sources} -o ${program}
      DEPENDS hpfc hpfrt ${sources}
      VERBATIM)
    add_custom_target(nas-${name} ALL DEPENDS ${program})
  endif()
endforeach()
