# These run device kernels through `tensim run`, and compare the results with NumPy's.
find_program(TENSIM_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(area examples copy eltwise matmul reduce pack programs)
  add_test(NAME llk_${area} COMMAND ${TENSIM_PYTHON} -B -m unittest test_${area}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(llk_${area} PROPERTIES ENVIRONMENT "TENSIM=$<TARGET_FILE:tensim>")
endforeach()
