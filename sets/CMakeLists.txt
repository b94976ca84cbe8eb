file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sets STATIC ${sources})
target_link_libraries(sets PUBLIC hpf PkgConfig::ISL)
