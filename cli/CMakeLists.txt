add_executable(tf-tidy)
tftidy_add_sources(tf-tidy)
target_link_libraries(tf-tidy PRIVATE tftidy_driver tftidy_reporters CLI11::CLI11)
configure_file(Version.h.in Version.h)
