add_executable(custom_operation custom_operation.cpp)
set_target_properties(custom_operation PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                  ${PROJECT_BINARY_DIR}/examples)
target_compile_definitions(custom_operation
                           PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_compile_options(custom_operation PRIVATE -O0) # It spends its time in the library.
target_link_libraries(custom_operation PRIVATE tensim::runtime)
