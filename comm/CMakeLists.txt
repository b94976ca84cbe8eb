file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(comm STATIC ${sources})
target_link_libraries(comm PUBLIC cp)
