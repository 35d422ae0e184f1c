# Names all that a build lacks, at once. pip builds from a URL, with no README at hand and before
# the user can run scripts/install-dependencies. This runs before there is a compiler.

set(missing "")
# A conda environment has its headers beside its compiler.
find_program(compiler clang++-22 NO_CACHE)
cmake_path(GET compiler PARENT_PATH compiler_folder)

# `how` is PROGRAM or FILE.
function(tftidy_need package how)
  string(TOLOWER find_${how} finder)
  cmake_language(CALL ${finder} found NAMES ${ARGN} NO_CACHE
    PATHS ${compiler_folder}/../include
          /usr/include /usr/local/include /usr/lib/llvm-22/bin /usr/lib/llvm-22/include)
  if(NOT found)
    set(missing "${missing} ${package}" PARENT_SCOPE)
  endif()
endfunction()

tftidy_need(clang-22 PROGRAM clang++-22)
tftidy_need(lld-22 PROGRAM ld.lld-22 ld.lld)
tftidy_need(llvm-22-dev FILE llvm/Config/llvm-config.h)
tftidy_need(libmlir-22-dev FILE mlir/IR/Operation.h)
tftidy_need(mlir-22-tools PROGRAM mlir-tblgen-22 mlir-tblgen)
tftidy_need(protobuf-compiler PROGRAM protoc)
tftidy_need(libprotobuf-dev FILE google/protobuf/message.h)
tftidy_need(libabsl-dev FILE absl/container/flat_hash_map.h)
tftidy_need(libcli11-dev FILE CLI/App.hpp)
tftidy_need(libtomlplusplus-dev FILE toml++/toml.h)
tftidy_need(nlohmann-json3-dev FILE nlohmann/json.hpp)
tftidy_need(libdnnl-dev FILE oneapi/dnnl/dnnl.h)
tftidy_need(libgif-dev FILE gif_lib.h)
tftidy_need(libicu-dev FILE unicode/uscript.h)
tftidy_need(libjpeg62-turbo-dev FILE jpeglib.h)
tftidy_need(libpng-dev FILE png.h)
tftidy_need(libre2-dev FILE re2/re2.h)
tftidy_need(libzstd-dev FILE zstd.h)
tftidy_need(zlib1g-dev FILE zlib.h)

if(missing)
  message(FATAL_ERROR
    "tf-tidy is compiled from source here, and some of what that needs is missing. On Debian 12:\n"
    "  apt-get install${missing}\n"
    "Elsewhere, in a clone: scripts/install-toolchain && . scripts/environment\n"
    "A wheel that was built elsewhere needs none of it; see docs/install.md.")
endif()
