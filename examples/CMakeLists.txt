cmake_minimum_required(VERSION 3.23)
project(who_was_there LANGUAGES CXX)

find_package(egotrack REQUIRED)
add_executable(who_was_there who_was_there.cpp)
target_link_libraries(who_was_there PRIVATE egotrack::egotrack)
