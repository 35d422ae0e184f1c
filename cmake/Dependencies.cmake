# Finds the third-party libraries, and links each statically if it has an archive: in Debian all do,
# and in conda-forge some. It is installed too, for the programs that link our libraries.

# MLIR lies beside the compiler: in Debian's /usr/lib/llvm-22, or in a conda environment, which then
# has the other libraries too.
file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler)
cmake_path(GET compiler PARENT_PATH compiler_folder)
cmake_path(GET compiler_folder PARENT_PATH toolchain)
if(EXISTS ${toolchain}/conda-meta)
  set(TFTIDY_CONDA ON)
  list(PREPEND CMAKE_PREFIX_PATH ${toolchain})
endif()

macro(tftidy_find_library variable name)
  find_library(${variable} NAMES lib${name}.a ${name} NAMES_PER_DIR REQUIRED)
endmacro()

find_package(MLIR 22.1 REQUIRED CONFIG HINTS ${toolchain} /usr/lib/llvm-22)
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

# Debian's MLIR archives name the shared libLLVM, whose loading costs more than a small check.
foreach(library IN LISTS MLIR_EXPORTED_TARGETS)
  get_target_property(dependencies ${library} INTERFACE_LINK_LIBRARIES)
  if(dependencies)
    list(REMOVE_ITEM dependencies LLVM MLIR)
    set_property(TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES ${dependencies} LLVMSupport)
  endif()
endforeach()
tftidy_find_library(ZLIB_ARCHIVE z)
tftidy_find_library(ZSTD_ARCHIVE zstd)
# Before glibc 2.34, the last three are not part of libc.
set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES
  LLVMDemangle ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE} rt dl pthread)

tftidy_find_library(Protobuf_LIBRARY protobuf)
find_package(Protobuf REQUIRED)

add_library(tftidy_llvm_headers INTERFACE IMPORTED)
target_include_directories(tftidy_llvm_headers INTERFACE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

find_path(NLOHMANN_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
add_library(tftidy_json INTERFACE IMPORTED)
target_include_directories(tftidy_json INTERFACE ${NLOHMANN_JSON_INCLUDE_DIR})

# Debian's CMake package for abseil names only the shared libraries.
add_library(tftidy_abseil INTERFACE IMPORTED)
foreach(part raw_hash_set hash city low_level_hash throw_delegate raw_logging_internal)
  tftidy_find_library(abseil_${part} absl_${part})
  target_link_libraries(tftidy_abseil INTERFACE ${abseil_${part}})
endforeach()

# The regular expressions of the string ops must be TensorFlow's own.
tftidy_find_library(RE2_LIBRARY re2)

# So must the tables of Unicode, and the decoders of images. Of ICU's archives, this one has no data.
tftidy_find_library(ICU_LIBRARY icuuc)
tftidy_find_library(JPEG_ARCHIVE jpeg)
tftidy_find_library(PNG_ARCHIVE png)
tftidy_find_library(GIF_ARCHIVE gif)
find_package(Iconv REQUIRED)
