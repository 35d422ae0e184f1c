add_subdirectory(opt)
add_subdirectory(roundtrip)
