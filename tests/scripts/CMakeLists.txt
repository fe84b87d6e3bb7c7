find_program(TENSIM_PYTHON python3 HINTS /usr/bin REQUIRED)

# It calls the library only through dlsym, so the linker has to be told to keep the dependence.
add_library(faulty_library MODULE faulty_library.cpp)
target_link_libraries(faulty_library PRIVATE -Wl,--no-as-needed tensim_wormhole ${CMAKE_DL_LIBS})
set_target_properties(faulty_library PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/tests)

add_test(NAME differential COMMAND ${TENSIM_PYTHON} -B -m unittest test_differential
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(libraries BLACKHOLE=$<TARGET_FILE:tensim_blackhole> WORMHOLE=$<TARGET_FILE:tensim_wormhole>
              FAULTY_WORMHOLE=$<TARGET_FILE:faulty_library>)
set_tests_properties(differential PROPERTIES ENVIRONMENT "${libraries}")

add_test(NAME benchmark COMMAND ${TENSIM_PYTHON} -B -m unittest test_benchmark
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(benchmark PROPERTIES ENVIRONMENT "${libraries}")

add_test(NAME accuracy COMMAND ${TENSIM_PYTHON} -B -m unittest test_accuracy
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(accuracy PROPERTIES ENVIRONMENT TENSIM=$<TARGET_FILE:tensim>)
