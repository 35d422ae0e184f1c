add_custom_command(
  OUTPUT floor.pb.cc floor.pb.h
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${PROJECT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/floor.proto
  DEPENDS floor.proto)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/floor.pb.cc PROPERTIES COMPILE_OPTIONS -w)

add_executable(tftidy-parse-floor ParseFloor.cpp floor.pb.cc)
target_link_libraries(tftidy-parse-floor PRIVATE tftidy_messages LLVMSupport)
