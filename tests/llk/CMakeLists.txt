# These run device kernels through `tensim run`, and compare the results with NumPy's.
find_program(TENSIM_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

function(llk_test name)
  foreach(chip blackhole wormhole)
    add_test(NAME llk_${name}_${chip} COMMAND ${TENSIM_TEST_PYTHON} -B -m unittest ${ARGN}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(llk_${name}_${chip} PROPERTIES
                         ENVIRONMENT "TENSIM=$<TARGET_FILE:tensim>;TENSIM_CHIP=${chip}")
  endforeach()
endfunction()

llk_test(examples test_examples)
llk_test(data_movement test_copy test_pack test_programs)
llk_test(compute_api test_compute_api test_vector_functions)
llk_test(arithmetic test_eltwise test_matmul test_reduce test_sfpu)
llk_test(throughput test_throughput)
llk_test(dataflow test_dataflow)
