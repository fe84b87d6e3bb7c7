find_program(TENSIM_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# Any further arguments are a command to run the test under.
function(regress_test topic)
  add_test(NAME regress_${topic} COMMAND ${ARGN} ${TENSIM_TEST_PYTHON} -B -m unittest test_${topic}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(
    regress_${topic}
    PROPERTIES ENVIRONMENT
               "TENSIM=$<TARGET_FILE:tensim>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../cli")
endfunction()

foreach(topic baselines limits matrices processes shards suites)
  regress_test(${topic})
endforeach()
regress_test(slurm ${TENSIM_TEST_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/with-slurm)
