# A CTest entry for each file. Inside it, every test has async_on or async_off in its name.
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM name)
  string(REPLACE test_ runtime_ name ${name})
  add_test(NAME ${name}_async_on_async_off
           COMMAND ${TENSIM_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(
    ${name}_async_on_async_off
    PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;TENSIM=$<TARGET_FILE:tensim>")
endforeach()
