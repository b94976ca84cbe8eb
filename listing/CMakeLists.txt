# The page's style and script are compiled in, and so is the runtime's own way to cut arrays.
foreach(kind css js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.${kind})
  file(READ page.${kind} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT page_${kind}.h CONTENT "static const unsigned char page_${kind}[] = {${bytes}0};\n")
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(listing STATIC ${sources}
  ../rt/data/distribute.c ../rt/data/processors.c ../rt/data/tiling.c)
target_link_libraries(listing PUBLIC choose comm)
