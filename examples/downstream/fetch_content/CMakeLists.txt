# A project of your own that builds tensim as a part of itself:
#   cmake -B build -DTENSIM_URL=file:///path/to/tensim && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(fetches_tensim LANGUAGES CXX)

set(TENSIM_URL "" CACHE STRING "The git repository of tensim")
set(TENSIM_TAG HEAD CACHE STRING "The commit, tag or branch to build")
if(NOT TENSIM_URL)
  message(FATAL_ERROR "Give -DTENSIM_URL=<the git repository of tensim>")
endif()

include(FetchContent)
FetchContent_Declare(tensim GIT_REPOSITORY ${TENSIM_URL} GIT_TAG ${TENSIM_TAG})
FetchContent_MakeAvailable(tensim)

include(../programs.cmake)
