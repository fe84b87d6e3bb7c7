find_package(Catch2 2 REQUIRED)

add_library(tensim_test_main STATIC support/main.cpp)
target_link_libraries(tensim_test_main PUBLIC Catch2::Catch2)
# The tests spend their time in the libraries, and optimising them takes longer than it saves.
target_compile_options(tensim_test_main PUBLIC -O0)

# tensim_test(NAME SOURCES files... LIBRARIES targets...) is one Catch2 program and one CTest entry.
function(tensim_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE tensim_test_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(models)
add_subdirectory(models/numeric)
add_subdirectory(models/riscv/extensions)
add_subdirectory(sim)
add_subdirectory(llk)
add_subdirectory(hazards)
add_subdirectory(scripts)
add_subdirectory(opcodes)
add_subdirectory(runtime)
add_subdirectory(fuzz)
add_subdirectory(install)
