# The targets and the includes are the same however tensim was obtained.
set(here ${CMAKE_CURRENT_LIST_DIR})
enable_testing()

# The runtime, with a kernel of our own.
add_executable(squares ${here}/squares.cpp)
target_link_libraries(squares PRIVATE tensim::runtime)
add_test(NAME squares COMMAND squares ${here}/squares_kernel.cpp)

# A tile in our own sc_main.
add_executable(run_job ${here}/../bench/run_job.cpp)
target_link_libraries(run_job PRIVATE tensim::sim)
add_test(NAME bench COMMAND run_job ${here}/../matmul/job.yaml)

# The program, on a job.
add_test(NAME job COMMAND tensim::tensim run ${here}/../matmul/job.yaml)
