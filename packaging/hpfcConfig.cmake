# find_package(hpfc) gives the imported executable hpfc::hpfc and this function:
#
#   hpfc_add_executable(NAME SOURCE... [OPTIONS OPTION...] [LIBRARIES LIBRARY...])
#
# It builds NAME in the current binary folder, and defines an imported executable target of that
# name. A LIBRARY is a library target, a path, or a name for -l.

get_filename_component(HPFC_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/hpfc" ABSOLUTE)
if(NOT TARGET hpfc::hpfc)
  add_executable(hpfc::hpfc IMPORTED GLOBAL)
  set_target_properties(hpfc::hpfc PROPERTIES IMPORTED_LOCATION "${HPFC_EXECUTABLE}")
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)
function(hpfc_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;LIBRARIES")
  set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(inputs)
  set(dependencies)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    list(APPEND inputs "${source}")
    list(APPEND dependencies "${source}")
  endforeach()
  foreach(library IN LISTS arg_LIBRARIES)
    if(TARGET "${library}")
      list(APPEND inputs "$<TARGET_FILE:${library}>" "-Wl,-rpath,$<TARGET_FILE_DIR:${library}>")
      list(APPEND dependencies "${library}")
    elseif(library MATCHES "^-|/")
      list(APPEND inputs "${library}")
    else()
      list(APPEND inputs "-l${library}")
    endif()
  endforeach()

  # CMake would take a dependency on the program's own path for one on the target of that name.
  set(linked "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}_linked")
  add_custom_command(OUTPUT "${linked}"
    COMMAND hpfc::hpfc ${arg_OPTIONS} ${inputs} -MD -MF "${linked}.d" -o "${linked}"
    DEPENDS ${dependencies} "$<TARGET_FILE:hpfc::hpfc>"
    DEPFILE "${linked}.d"
    COMMENT "Building HPF program ${name}"
    VERBATIM)
  add_custom_target(${name}_hpfc ALL
    COMMAND ${CMAKE_COMMAND} -E copy_if_different "${linked}" "${program}"
    DEPENDS "${linked}"
    BYPRODUCTS "${program}"
    VERBATIM)
  add_executable(${name} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${program}")
  add_dependencies(${name} ${name}_hpfc)
endfunction()
cmake_policy(POP)
