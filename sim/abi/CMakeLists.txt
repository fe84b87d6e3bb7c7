foreach(chip blackhole wormhole)
  add_library(tensim_${chip} SHARED libttsim.cpp pcie_device.cpp)
  target_compile_definitions(tensim_${chip} PRIVATE TENSIM_CHIP="${chip}")
  target_link_libraries(tensim_${chip} PRIVATE tensim_engine tensim_report)
  target_link_options(tensim_${chip} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
endforeach()
