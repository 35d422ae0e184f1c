find_package(GTest REQUIRED)
include(GoogleTest)

# Every `.cpp` outside an `Inputs` folder is part of one GoogleTest program.
get_property(libraries GLOBAL PROPERTY TFTIDY_LIBRARIES)
add_executable(tftidy-unit-tests)
tftidy_add_sources(tftidy-unit-tests)
target_link_libraries(tftidy-unit-tests PRIVATE ${libraries} tftidy_fuzz GTest::gmock_main)
gtest_discover_tests(tftidy-unit-tests DISCOVERY_MODE PRE_TEST)

# The example of a program with a rule of its own.
add_executable(team-tidy ../examples/custom-rule/TeamTidy.cpp)
target_precompile_headers(team-tidy REUSE_FROM tftidy_precompiled)
target_link_libraries(team-tidy PRIVATE tftidy_cli)

include(backend/gpu/FakeCuda.cmake)

# Every `.mlir`, `.pbtxt` and `.test` outside an `Inputs` folder is a lit test.
find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})
