tensim_test(runtime_async_on_async_off SOURCES runtime_test.cpp LIBRARIES tensim::runtime)
target_compile_definitions(test_runtime_async_on_async_off
                           PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
add_custom_target(runtime_tests DEPENDS test_runtime_async_on_async_off tensim tensim_query
                                        tensim_python custom_operation dispatch)

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python TENSIM=$<TARGET_FILE:tensim>)
if(TENSIM_PYTHON_PRELOAD) # A sanitizer's library. The interpreter does not free all that it has.
  list(APPEND environment LD_PRELOAD=${TENSIM_PYTHON_PRELOAD} ASAN_OPTIONS=detect_leaks=0)
endif()

# A CTest entry for each file. Inside it, every test has async_on or async_off in its name.
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_(.*)" "runtime_\\1_async_on_async_off" name ${name})
  add_test(NAME ${name} COMMAND ${TENSIM_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider
                                --capture=sys ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
