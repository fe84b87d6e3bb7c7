add_library(tensim_blackhole SHARED libttsim.cpp pcie_device.cpp)
target_compile_definitions(tensim_blackhole PRIVATE TENSIM_CHIP="blackhole")
target_link_libraries(tensim_blackhole PRIVATE tensim_engine tensim_report)
target_link_options(tensim_blackhole PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
