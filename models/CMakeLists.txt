# What needs no SystemC: encodings, arithmetic and errors.
add_library(tensim_base STATIC common/fault.cpp isa/disassembler.cpp)
target_include_directories(tensim_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tensim_base PUBLIC fmt::fmt Boost::headers)

add_subdirectory(numeric)
add_subdirectory(riscv/extensions)

add_library(tensim_models STATIC
  chip/chip.cpp
  common/stall.cpp
  memory/l1_memory.cpp
  riscv/core.cpp
  riscv/core_memory.cpp
  riscv/csr_file.cpp
  riscv/decoder.cpp
  riscv/disassembler.cpp
  riscv/store_queue.cpp
  tensix/config/config_registers.cpp
  tensix/config/config_unit.cpp
  tensix/coprocessor.cpp
  tensix/dest/dest.cpp
  tensix/frontend/mop_expander.cpp
  tensix/frontend/tensix_thread.cpp
  tensix/frontend/wait_gate.cpp
  tensix/math/matrix_compute.cpp
  tensix/math/matrix_control.cpp
  tensix/math/matrix_moves.cpp
  tensix/math/matrix_unit.cpp
  tensix/math/result_pipeline.cpp
  tensix/misc/misc_unit.cpp
  tensix/pack/l1_accumulate.cpp
  tensix/pack/pack_conversion.cpp
  tensix/pack/pack_request.cpp
  tensix/pack/packer.cpp
  tensix/pack/tile_writer.cpp
  tensix/scalar/scalar_unit.cpp
  tensix/sync/sync_unit.cpp
  tensix/unpack/unpack_conversion.cpp
  tensix/unpack/unpack_transfer.cpp
  tensix/unpack/unpacker.cpp
  tile/address_names.cpp
  tile/tensix_tile.cpp
  tile/tile_bus.cpp
  tile/tile_registers.cpp)
target_link_libraries(tensim_models PUBLIC tensim_base tensim_numeric tensim_riscv_extensions
                                           tensim_systemc)
add_library(tensim::models ALIAS tensim_models)
