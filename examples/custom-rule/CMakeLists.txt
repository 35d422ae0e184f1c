cmake_minimum_required(VERSION 3.25)
project(team-tidy LANGUAGES CXX)

find_package(tf-tidy 0.1 REQUIRED)

add_executable(team-tidy TeamTidy.cpp)
target_link_libraries(team-tidy PRIVATE tftidy::tftidy)
