# The modules that users put into their own SystemC benches. Only include/ is public.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tensim_bench STATIC ${sources})
target_include_directories(
  tensim_bench PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(tensim_bench PUBLIC tensim_systemc PRIVATE tensim_job tensim_coverage
                                                                 tensim_check tensim_models)
