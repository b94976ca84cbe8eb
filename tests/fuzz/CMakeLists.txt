# scripts/fuzz builds this with clang. Other builds only check that it compiles.
if(CMAKE_C_FLAGS MATCHES "fuzzer")
  add_executable(fuzz_compile compile.c)
  target_link_options(fuzz_compile PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_compile OBJECT compile.c)
endif()
target_link_libraries(fuzz_compile PRIVATE driver)
