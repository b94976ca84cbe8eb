# What `cmake --install` and `cpack` deliver beside the compiler and its runtime.
include(CMakePackageConfigHelpers)

add_custom_command(OUTPUT hpfc.1
  COMMAND ${CMAKE_COMMAND} -DHPFC=$<TARGET_FILE:hpfc> -DVERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake
  DEPENDS hpfc hpfc.1.in manual.cmake
  VERBATIM)
add_custom_target(manual ALL DEPENDS hpfc.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hpfc.1 DESTINATION share/man/man1)
install(FILES ../README.md DESTINATION share/doc/hpfc)
install(DIRECTORY ../docs DESTINATION share/doc/hpfc)

write_basic_package_version_file(hpfcConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES hpfcConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/hpfcConfigVersion.cmake
  DESTINATION lib/cmake/hpfc)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The hpfc maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "hpfc compiles serial Fortran with HPF directives into one vectorised MPI program\nthat runs on any number of ranks.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "gcc, cpp, binutils, libc6-dev, gfortran, mpich | openmpi-bin, libmpich-dev | libopenmpi-dev")
include(CPack)
