# A process has one sc_main and one elaboration, so test_benches.py runs each scenario by itself.
set(CMAKE_CXX_VISIBILITY_PRESET default) # SystemC must find sc_main.
add_executable(bench_scenarios device_scenarios.cpp main.cpp unit_scenarios.cpp)
set_target_properties(bench_scenarios PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                 ${PROJECT_BINARY_DIR}/tests)
target_compile_options(bench_scenarios PRIVATE -O0)
target_link_libraries(bench_scenarios PRIVATE tensim::sim)

add_test(NAME benches COMMAND ${TENSIM_TEST_PYTHON} -B -m unittest test_benches
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(
  benches PROPERTIES ENVIRONMENT
                     "TENSIM=$<TARGET_FILE:tensim>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../cli")
