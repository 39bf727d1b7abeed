cmake_minimum_required(VERSION 3.16)
project(translate LANGUAGES CXX)

find_package(spirea 0.1 REQUIRED)

add_executable(translate translate.cpp)
target_compile_features(translate PRIVATE cxx_std_17)
# spirea::spirea is the shared library.
target_link_libraries(translate PRIVATE spirea::static)
