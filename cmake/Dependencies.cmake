# Finds the third-party libraries, and makes every one of them link statically. It is installed
# too, for the programs that link our libraries.

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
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
set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES LLVMDemangle libz.a libzstd.a)

set(Protobuf_USE_STATIC_LIBS ON)
find_package(Protobuf REQUIRED)

# Debian's CMake package for abseil names only the shared libraries.
add_library(tftidy_abseil INTERFACE IMPORTED)
foreach(part raw_hash_set hash city low_level_hash throw_delegate raw_logging_internal)
  find_library(abseil_${part} libabsl_${part}.a REQUIRED)
  target_link_libraries(tftidy_abseil INTERFACE ${abseil_${part}})
endforeach()

# The regular expressions of the string ops must be TensorFlow's own.
find_library(RE2_LIBRARY libre2.a REQUIRED)

# So must the tables of Unicode, and the decoders of images. Of ICU's archives, this one has no data.
find_library(ICU_LIBRARY libicuuc.a REQUIRED)
find_library(JPEG_ARCHIVE libjpeg.a REQUIRED)
find_library(PNG_ARCHIVE libpng.a REQUIRED)
find_library(GIF_ARCHIVE libgif.a REQUIRED)
