# `tensim query` runs this, so that the rest of the program does not depend on the runtime.
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
add_executable(tensim_query main.cpp question.cpp)
set_target_properties(tensim_query PROPERTIES OUTPUT_NAME tensim-query RUNTIME_OUTPUT_DIRECTORY
                                                                       ${PROJECT_BINARY_DIR}/libexec)
target_compile_options(tensim_query PRIVATE -O1)
target_link_libraries(tensim_query PRIVATE tensim_runtime tensim_input CLI11::CLI11
                                           nlohmann_json::nlohmann_json)
