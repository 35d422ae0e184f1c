find_package(GTest REQUIRED)
include(GoogleTest)

# Every `.cpp` below this folder is part of one GoogleTest program.
get_property(libraries GLOBAL PROPERTY TFTIDY_LIBRARIES)
add_executable(tftidy-unit-tests)
tftidy_add_sources(tftidy-unit-tests)
target_link_libraries(tftidy-unit-tests PRIVATE ${libraries} GTest::gmock_main)
gtest_discover_tests(tftidy-unit-tests DISCOVERY_MODE PRE_TEST)
