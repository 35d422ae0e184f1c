find_package(GTest REQUIRED)
include(GoogleTest)

# Every `.cpp` below this folder is part of one GoogleTest program.
add_executable(tftidy-unit-tests)
tftidy_add_sources(tftidy-unit-tests)
target_link_libraries(tftidy-unit-tests PRIVATE tftidy_diagnostics GTest::gmock_main)
gtest_discover_tests(tftidy-unit-tests DISCOVERY_MODE PRE_TEST)
