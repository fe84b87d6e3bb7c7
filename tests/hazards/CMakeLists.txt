# Known bugs and their fixes, through `tensim run`; and a slice of the mutation test.
find_program(TENSIM_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

function(hazard_test name)
  add_test(NAME ${name} COMMAND ${TENSIM_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "TENSIM=$<TARGET_FILE:tensim>")
endfunction()

hazard_test(hazards_blackhole test_hazards.py -k "not wormhole")
hazard_test(hazards_wormhole test_hazards.py -k wormhole)
hazard_test(mutate_waits test_mutate_waits.py)
