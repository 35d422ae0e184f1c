add_executable(tftidy-opt)
tftidy_add_sources(tftidy-opt)
target_link_libraries(tftidy-opt PRIVATE tftidy_importers tftidy_analyzer)
