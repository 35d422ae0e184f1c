# What `find_package(tf-tidy)` reads. It defines `tftidy::tftidy`.

# MLIR tells types apart by how the compiler spells them, so only clang will do.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(tf-tidy_FOUND FALSE)
  set(tf-tidy_NOT_FOUND_MESSAGE "tf-tidy's libraries need -DCMAKE_CXX_COMPILER=clang++-22")
  return()
endif()

if(NOT TARGET tftidy::tftidy)
  enable_language(C) # LLVM's own package runs checks in C.
  include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
endif()
