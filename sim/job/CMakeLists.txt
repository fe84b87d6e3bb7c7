find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Flags and reports, which every front end shares.
add_library(tensim_report STATIC report.cpp run_options.cpp stalls_json.cpp view_options.cpp)
target_link_libraries(tensim_report PUBLIC tensim_input PRIVATE tensim_engine CLI11::CLI11
                                                                nlohmann_json::nlohmann_json)

find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(xtensor REQUIRED)
pkg_check_modules(ELFUTILS REQUIRED IMPORTED_TARGET libelf libdw)

# Arrays on their way into and out of L1.
add_library(tensim_data STATIC data/comparison.cpp data/data_format.cpp data/npy.cpp
                               data/tensor_layout.cpp)
target_link_libraries(tensim_data PUBLIC tensim_report PRIVATE xtensor yaml-cpp)

add_library(
  tensim_job STATIC
  boot.cpp
  breakable_lines.cpp
  buffer.cpp
  buffer_access.cpp
  buffer_placement.cpp
  chip_choice.cpp
  digest.cpp
  elf/elf_file.cpp
  elf/source_lines.cpp
  hang.cpp
  images.cpp
  jitter_runs.cpp
  job.cpp
  job_file.cpp
  job_values.cpp
  kernel_builder.cpp
  kernel_context.cpp
  kernel_elfs.cpp
  kernel_spec.cpp
  library_root.cpp
  matrix.cpp
  outputs.cpp
  plan.cpp
  print_records.cpp
  program_plan.cpp
  region_map.cpp
  reset_addresses.cpp
  runner.cpp
  source_locator.cpp
  subprocess.cpp
  tile_set.cpp
  word.cpp
  word_scope.cpp
  zones.cpp)
target_link_libraries(
  tensim_job
  PUBLIC tensim_data tensim_explain tensim_trace
  PRIVATE tensim_engine Boost::filesystem OpenSSL::Crypto PkgConfig::ELFUTILS Threads::Threads
          ${CMAKE_DL_LIBS})
