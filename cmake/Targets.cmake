# The settings that all of our targets share, and the functions that declare them.

find_program(CCACHE ccache)
if(CCACHE)
  # Without this sloppiness, no file that uses a precompiled header is ever a cache hit.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR} ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
add_compile_options(
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-designated-field-initializers
  -fno-pie -ffunction-sections -fdata-sections "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-fuse-ld=lld -no-pie)
if(TFTIDY_SANITIZE)
  include(${CMAKE_CURRENT_LIST_DIR}/Sanitizers.cmake)
elseif(NOT TFTIDY_CONDA) # Its shared libraries bring their own C++ runtime.
  add_link_options(-static-libstdc++ -static-libgcc)
endif()
add_link_options(-Wl,--gc-sections)

file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(tftidy_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_precompile_headers(tftidy_precompiled PRIVATE cmake/Precompiled.h)

# Gives `target` every source in or below this folder, and the precompiled header.
function(tftidy_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/Inputs/[^/]+/[^/]+$")
  target_sources(${target} PRIVATE ${sources})
  target_precompile_headers(${target} REUSE_FROM tftidy_precompiled)
  # The precompiled header emits MLIR's `dump` methods into every object file.
  target_link_libraries(${target} PRIVATE MLIRIR)
endfunction()

# Makes this folder the library `tftidy_<name>`, which links the remaining arguments.
function(tftidy_library name)
  add_library(tftidy_${name} STATIC)
  tftidy_add_sources(tftidy_${name})
  target_link_libraries(tftidy_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY TFTIDY_LIBRARIES tftidy_${name})
endfunction()
