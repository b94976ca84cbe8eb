# Registers every FEATURE/*.f90, *.f and *.sh as a test named by its path.
# A folder with a CMakeLists.txt of its own adds the tests that need building.
set(hpfc ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hpfc)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.f90 */*.f */*.sh)
foreach(file ${files})
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  if(file MATCHES "\\.sh$")
    add_test(NAME ${file} COMMAND ${path} ${hpfc})
  else()
    add_test(NAME ${file} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${hpfc} ${path})
  endif()
  set_tests_properties(${file} PROPERTIES
    ENVIRONMENT "HYDRA_IFACE=lo;UCX_TLS=self,sm"
    TIMEOUT 300)
endforeach()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
