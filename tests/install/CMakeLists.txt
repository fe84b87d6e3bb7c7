# tensim as other projects get it: installed, from the Debian package, and through FetchContent.
if(NOT TENSIM_INSTALL OR NOT TENSIM_BUILD_PYTHON)
  return()
endif()

# This only shows the example to clang-tidy: the tests build it in projects of their own.
add_executable(downstream_squares EXCLUDE_FROM_ALL ../../examples/downstream/squares.cpp)
target_link_libraries(downstream_squares PRIVATE tensim::runtime)

foreach(name installed fetched)
  add_test(NAME downstream_${name} COMMAND ${TENSIM_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider
                                           test_${name}.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(downstream_${name} PROPERTIES ENVIRONMENT TENSIM_BUILD=${PROJECT_BINARY_DIR}
                                                     COST 60)
endforeach()
