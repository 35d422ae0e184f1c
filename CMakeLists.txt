cmake_minimum_required(VERSION 3.25)
project(tf-tidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(CTest)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Dialect.cmake)

add_subdirectory(diagnostics)
add_subdirectory(dialects)
add_subdirectory(formats)
add_subdirectory(importers)
add_subdirectory(exporters)
add_subdirectory(reporters)

if(TARGET tftidy_driver)
  add_subdirectory(cli)
endif()

if(BUILD_TESTING)
  add_subdirectory(tools)
  add_subdirectory(test)
endif()
