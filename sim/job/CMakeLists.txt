find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Flags and reports, which every front end shares.
add_library(tensim_report STATIC files.cpp report.cpp run_options.cpp text.cpp)
target_link_libraries(tensim_report PUBLIC tensim_base PRIVATE CLI11::CLI11
                                                               nlohmann_json::nlohmann_json)
