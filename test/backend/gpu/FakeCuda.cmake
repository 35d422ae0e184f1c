# With the toolkit's headers, builds a stand-in for NVIDIA's libraries. The tests that need it or
# ptxas are reported as unsupported without them. scripts/install-cuda-tools fetches both.
set(hints ${PROJECT_SOURCE_DIR}/build/cuda ENV CUDA_HOME /usr/local/cuda)
find_program(PTXAS ptxas HINTS ${hints} PATH_SUFFIXES bin)
find_path(CUDA_HEADERS cublas_v2.h HINTS ${hints} PATH_SUFFIXES include)
find_path(CUDNN_HEADERS cudnn_graph.h HINTS ${hints} PATH_SUFFIXES include)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/KernelTest.cpp PROPERTIES
  COMPILE_DEFINITIONS PTXAS="${PTXAS}")
if(NOT CUDA_HEADERS OR NOT CUDNN_HEADERS)
  return()
endif()

set(FAKE_CUDA ${CMAKE_CURRENT_BINARY_DIR}/fake-cuda)
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/Inputs/fake-cuda/*.cpp)
add_library(fake-cuda MODULE ${sources})
target_include_directories(fake-cuda SYSTEM PRIVATE ${CUDA_HEADERS} ${CUDNN_HEADERS})
target_compile_options(fake-cuda PRIVATE -fPIC -Wno-deprecated-declarations)
set_target_properties(fake-cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${FAKE_CUDA}
  LINK_OPTIONS "" LINK_LIBRARIES "")
file(MAKE_DIRECTORY ${FAKE_CUDA})
foreach(name libcuda.so.1 libcublas.so.13 libcudnn.so.9)
  file(CREATE_LINK libfake-cuda.so ${FAKE_CUDA}/${name} SYMBOLIC)
endforeach()
