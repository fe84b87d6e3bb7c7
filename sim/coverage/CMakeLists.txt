# Functional coverage: its bins, their collector and their files.
find_package(nlohmann_json 3.9 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tensim_coverage STATIC ${sources})
target_link_libraries(tensim_coverage PUBLIC tensim_profile PRIVATE tensim_models
                                                                    nlohmann_json::nlohmann_json)
