add_executable(dispatch dispatch.cpp)
set_target_properties(dispatch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
target_link_libraries(dispatch PRIVATE tensim::runtime)
