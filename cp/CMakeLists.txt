file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cp STATIC ${sources})
target_link_libraries(cp PUBLIC sets)
