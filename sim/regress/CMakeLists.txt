# `tensim regress`: runs each case of a suite as a `tensim run` of its own, and reports on them all.
find_package(nlohmann_json 3.9 REQUIRED)
add_library(
  tensim_regress STATIC
  baseline_file.cpp
  baseline_judge.cpp
  case_folder.cpp
  case_result.cpp
  case_runner.cpp
  commands.cpp
  console.cpp
  junit.cpp
  merge.cpp
  names.cpp
  process_group.cpp
  regress.cpp
  signals.cpp
  slurm.cpp
  suite.cpp
  summary.cpp)
target_link_libraries(tensim_regress PUBLIC tensim_job PRIVATE tensim_coverage
                                                               nlohmann_json::nlohmann_json)
target_compile_options(tensim_regress PRIVATE -O1)  # It spends its time waiting for others.
