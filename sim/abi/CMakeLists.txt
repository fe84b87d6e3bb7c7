add_library(tensim_pcie STATIC dma_engine.cpp host_memory.cpp pci_config.cpp pcie_device.cpp
                               tlb_windows.cpp)
target_link_libraries(tensim_pcie PUBLIC tensim_engine PRIVATE tensim_models)

foreach(chip blackhole wormhole)
  add_library(tensim_${chip} SHARED libttsim.cpp)
  target_compile_definitions(tensim_${chip} PRIVATE TENSIM_CHIP="${chip}")
  target_link_libraries(tensim_${chip} PRIVATE tensim_pcie tensim_report)
  target_link_options(tensim_${chip} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
endforeach()
