tensim_test(
  job
  SOURCES job/comparison_test.cpp job/data_format_test.cpp job/report_test.cpp
          job/tensor_layout_test.cpp
  LIBRARIES tensim_data)
add_subdirectory(regress)
tensim_test(check SOURCES check/checker_test.cpp LIBRARIES tensim_check tensim_engine)

# The program as a user runs it. NumPy is installed for Debian's Python, which may not be on PATH.
find_program(TENSIM_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(topic abi_exit bad_input bad_files buffers chips coverage dram faults findings hangs kernel_builds many_tiles outcomes
              program_keys random_kernels ready_elfs stalls what_if views page progress threads)
  add_test(
    NAME cli_${topic}
    COMMAND ${TENSIM_TEST_PYTHON} -B -m unittest test_${topic}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli_${topic} PROPERTIES ENVIRONMENT TENSIM=$<TARGET_FILE:tensim>)
endforeach()

add_subdirectory(bench)

# One entry, since they share their kernel builds.
add_test(
  NAME cli_debugging
  COMMAND ${TENSIM_TEST_PYTHON} -B -m unittest test_dumps test_gdb test_prints
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(cli_debugging PROPERTIES ENVIRONMENT TENSIM=$<TARGET_FILE:tensim> COST 40)
