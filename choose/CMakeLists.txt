file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(choose STATIC ${sources})
target_link_libraries(choose PUBLIC sets)
