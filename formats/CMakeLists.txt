# The generated message classes. They need neither our warnings nor the precompiled header.
file(GLOB schemas CONFIGURE_DEPENDS proto/*.proto)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM stem)
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/proto/${stem})
  list(APPEND generated ${prefix}.pb.cc ${prefix}.pb.h)
endforeach()
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${PROJECT_BINARY_DIR} ${schemas}
  DEPENDS ${schemas}
  COMMENT "Generating the message classes")
add_library(tftidy_messages STATIC ${generated})
target_compile_options(tftidy_messages PRIVATE -w)
target_link_libraries(tftidy_messages PUBLIC protobuf::libprotobuf)

tftidy_library(formats tftidy_messages tftidy_support)
