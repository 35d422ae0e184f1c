# The targets are always built, so that tests can run them. Only the sanitizers' build has the
# runtime that makes a program of them.
add_library(tftidy_fuzz STATIC)
tftidy_add_sources(tftidy_fuzz)
target_link_libraries(tftidy_fuzz PUBLIC tftidy_cli)

if(TFTIDY_SANITIZE)
  add_executable(tftidy-fuzz ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(tftidy-fuzz PRIVATE tftidy_fuzz)
  target_link_options(tftidy-fuzz PRIVATE -fsanitize=fuzzer)
endif()
