add_executable(tensim compare.cpp listing.cpp main.cpp profile_tables.cpp saved_report.cpp
                      stall_summary.cpp summary.cpp)
target_compile_definitions(tensim PRIVATE TENSIM_VERSION="${PROJECT_VERSION}")
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
target_link_libraries(tensim PRIVATE tensim_debug tensim_job tensim_engine CLI11::CLI11
                                     nlohmann_json::nlohmann_json)
target_sources(tensim PRIVATE regress_command.cpp)
target_link_libraries(tensim PRIVATE tensim_regress)

# The program finds what kernels are built with in ../share/tensim, as it will when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tensim/models)
foreach(folder llk models/isa)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/tensim/${folder}
       SYMBOLIC)
endforeach()
