# A project of your own that uses an installed tensim:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(uses_installed_tensim LANGUAGES CXX)

find_package(tensim 0.1 REQUIRED)

include(../programs.cmake)
