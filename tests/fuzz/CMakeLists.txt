# An ordinary build gives each harness replay.cpp's main, and CTest feeds it its seeds and RANDOM
# seeded inputs. With TENSIM_FUZZ, libFuzzer drives it for TENSIM_FUZZ_SECONDS: see scripts/fuzz.
set(TENSIM_FUZZ_SECONDS 60 CACHE STRING "How long libFuzzer runs each harness")

add_library(tensim_fuzz_replay STATIC replay.cpp)
target_link_libraries(tensim_fuzz_replay PRIVATE tensim_input)
target_compile_options(tensim_fuzz_replay PRIVATE -O0)

# tensim_fuzzer(NAME LIBRARIES targets... [SEEDS files...] [RANDOM count]) builds NAME_fuzzer.cpp.
# What is in seeds/NAME is a seed too, and NAME.dict is its dictionary.
function(tensim_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" RANDOM "LIBRARIES;SEEDS")
  if(NOT arg_RANDOM)
    set(arg_RANDOM 500)
  endif()
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(APPEND seeds ${arg_SEEDS})
  add_executable(fuzz_${name} ${name}_fuzzer.cpp)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES})
  if(NOT TENSIM_FUZZ)
    target_compile_options(fuzz_${name} PRIVATE -O0)
    target_link_libraries(fuzz_${name} PRIVATE tensim_fuzz_replay)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} --random 1 ${arg_RANDOM} ${seeds})
    set_tests_properties(fuzz_${name} PROPERTIES TIMEOUT 300)
    return()
  endif()

  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set(corpus ${PROJECT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${corpus})
  set(flags -max_total_time=${TENSIM_FUZZ_SECONDS} -timeout=60 -rss_limit_mb=4096 -len_control=0
            -artifact_prefix=${PROJECT_BINARY_DIR}/${name}- -print_final_stats=1)
  if(seeds)
    list(JOIN seeds "," seeds)
    list(APPEND flags -seed_inputs=${seeds})
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.dict)
    list(APPEND flags -dict=${CMAKE_CURRENT_SOURCE_DIR}/${name}.dict)
  endif()
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${flags} ${corpus})
endfunction()

set(examples ${PROJECT_SOURCE_DIR}/examples)
set(kernels ${PROJECT_BINARY_DIR}/kernels)
file(GLOB jobs ${examples}/*/job*.yaml ${examples}/tutorial/*.yaml)
file(GLOB chips ${PROJECT_SOURCE_DIR}/configs/*.yaml)

add_library(tensim_fuzz_execution STATIC execution.cpp program_writer.cpp)
target_link_libraries(tensim_fuzz_execution PUBLIC tensim_job)
if(NOT TENSIM_FUZZ)
  target_compile_options(tensim_fuzz_execution PRIVATE -O1)
endif()

tensim_fuzzer(job LIBRARIES tensim_job tensim_kernels SEEDS ${jobs})
target_compile_definitions(fuzz_job PRIVATE EXAMPLES="${examples}" KERNELS="${kernels}")
tensim_fuzzer(npy LIBRARIES tensim_data SEEDS ${examples}/grid/sums.npy ${examples}/grid/arrivals.npy)
tensim_fuzzer(elf LIBRARIES tensim_job tensim_kernels
              SEEDS ${kernels}/reader.blackhole.4.elf ${kernels}/elementwise_16.wormhole.1.elf)
tensim_fuzzer(chip LIBRARIES tensim_fuzz_execution SEEDS ${chips} RANDOM 200)
tensim_fuzzer(gdb LIBRARIES tensim_gdb RANDOM 3000)
tensim_fuzzer(kernel LIBRARIES tensim_fuzz_execution)
tensim_fuzzer(tensix LIBRARIES tensim_fuzz_execution)
