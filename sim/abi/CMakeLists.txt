# The chip as a PCI Express device is one more view of the engine; the libraries only wrap it.
target_sources(tensim_engine PRIVATE dma_engine.cpp host_memory.cpp pci_config.cpp pcie_device.cpp
                                     tlb_windows.cpp)

foreach(chip blackhole wormhole)
  add_library(tensim_${chip} SHARED libttsim.cpp)
  target_compile_definitions(tensim_${chip} PRIVATE TENSIM_CHIP="${chip}")
  target_link_libraries(tensim_${chip} PRIVATE tensim_trace)
  target_link_options(tensim_${chip} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
endforeach()
