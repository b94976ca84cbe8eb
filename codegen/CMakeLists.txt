file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(codegen STATIC ${sources})
target_link_libraries(codegen PUBLIC comm)
