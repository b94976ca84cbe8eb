file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main[.]c$")
add_library(driver STATIC ${sources})
target_compile_definitions(driver PUBLIC _GNU_SOURCE HPFC_VERSION="${PROJECT_VERSION}")
# Links such as Debian's mpicc may later lead to another MPI.
get_filename_component(build_mpicc "${MPI_C_COMPILER}" REALPATH)
target_compile_definitions(driver PRIVATE HPFC_BUILD_MPICC="${build_mpicc}")
add_executable(hpfc main.c)
target_link_libraries(hpfc PRIVATE driver)
target_link_libraries(driver PUBLIC choose check codegen listing)

# hpfc finds the runtime beside its own folder: the headers, the library, and the sources for
# another MPI compiler.
file(GLOB_RECURSE runtime_files RELATIVE ${CMAKE_SOURCE_DIR} CONFIGURE_DEPENDS ../rt/*.[ch])
foreach(file ${runtime_files})
  if(file MATCHES "[.]h$")
    set(copy ${CMAKE_BINARY_DIR}/include/hpfc/${file})
  else()
    set(copy ${CMAKE_BINARY_DIR}/share/hpfc/${file})
  endif()
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/${file} ${copy}
    DEPENDS ${CMAKE_SOURCE_DIR}/${file}
    COMMENT "Copying ${file}"
    VERBATIM)
  list(APPEND copies ${copy})
endforeach()
# --mpicc compiles whatever it finds there, so the copies of deleted files must go.
file(GLOB_RECURSE stale ${CMAKE_BINARY_DIR}/include/hpfc/rt/* ${CMAKE_BINARY_DIR}/share/hpfc/rt/*)
list(REMOVE_ITEM stale ${copies})
if(stale)
  file(REMOVE ${stale})
endif()
add_custom_target(runtime_files DEPENDS ${copies})
add_dependencies(hpfc runtime_files hpfrt)

install(TARGETS hpfc RUNTIME DESTINATION bin)
install(FILES $<TARGET_FILE:hpfrt> DESTINATION lib)
install(DIRECTORY ${CMAKE_BINARY_DIR}/include ${CMAKE_BINARY_DIR}/share DESTINATION .)
