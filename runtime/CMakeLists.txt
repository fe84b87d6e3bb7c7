include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

tensim_kernel(reader reader common/reader.cpp)
tensim_kernel(writer writer common/writer.cpp)
file(GLOB kernel_lists CONFIGURE_DEPENDS ops/*/kernels.cmake)
foreach(kernel_list IN LISTS kernel_lists)
  include(${kernel_list})
endforeach()
tensim_embed_kernels(tensim_kernels)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cost/*.cpp device/*.cpp operation/*.cpp ops/*.cpp
     profile/*.cpp program/*.cpp tensor/*.cpp)
add_library(tensim_runtime STATIC ${sources})
find_package(nlohmann_json 3.9 REQUIRED)
target_include_directories(tensim_runtime PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(tensim_runtime PUBLIC cxx_std_20)
target_link_libraries(
  tensim_runtime
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE tensim_debug tensim_engine tensim_explain tensim_job tensim_kernels nlohmann_json::nlohmann_json)

add_subdirectory(cli)
if(TENSIM_BUILD_PYTHON)
  add_subdirectory(python)
endif()
