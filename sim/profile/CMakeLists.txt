# Where the cycles go: the states of each part, and the accounts that are kept of them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tensim_profile STATIC ${sources})
target_link_libraries(tensim_profile PUBLIC tensim_explain PRIVATE tensim_models)
