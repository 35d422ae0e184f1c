find_package(CLI11 REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

# All but `main` is a library, so that a program with more rules can be linked from it.
tftidy_library(cli tftidy_driver tftidy_reporters)
get_target_property(sources tftidy_cli SOURCES)
list(FILTER sources EXCLUDE REGEX "/Entry\\.cpp$")
set_property(TARGET tftidy_cli PROPERTY SOURCES ${sources})
target_link_libraries(tftidy_cli PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
target_include_directories(tftidy_cli SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
configure_file(Version.h.in Version.h)

add_executable(tf-tidy Entry.cpp)
target_link_libraries(tf-tidy PRIVATE tftidy_cli)

# scripts/package links the wheel's program against an old glibc, from a conda environment.
add_library(tftidy_old_glibc OBJECT EXCLUDE_FROM_ALL ../cmake/OldGlibc.cpp)
if(TFTIDY_OLD_GLIBC)
  file(GLOB gcc ${TFTIDY_OLD_GLIBC}/lib/gcc/*/*)
  target_link_libraries(tf-tidy PRIVATE tftidy_old_glibc)
  target_link_options(tf-tidy PRIVATE
    --sysroot=${TFTIDY_OLD_GLIBC}/x86_64-conda-linux-gnu/sysroot --gcc-install-dir=${gcc})
endif()
