add_executable(opcode_table opcode_table.cpp)
set_target_properties(opcode_table PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(opcode_table PRIVATE -O0)
target_link_libraries(opcode_table PRIVATE tensim_engine yaml-cpp)

add_test(NAME opcode_table_is_current
         COMMAND sh -c "\"$0\" tests/opcodes/evidence.yaml | diff docs/opcodes.md -"
                 $<TARGET_FILE:opcode_table>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
