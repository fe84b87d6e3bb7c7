# What needs no SystemC: encodings, arithmetic and errors.
add_library(tensim_base STATIC common/fault.cpp common/stall.cpp common/stepping.cpp
                               isa/disassembler.cpp)
target_include_directories(tensim_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tensim_base PUBLIC fmt::fmt Boost::headers)

add_subdirectory(numeric)
add_subdirectory(riscv/extensions)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS chip/*.cpp memory/*.cpp noc/*.cpp steady/*.cpp
     tensix/*.cpp tile/*.cpp)
file(GLOB core_sources CONFIGURE_DEPENDS riscv/*.cpp)
add_library(tensim_models STATIC ${core_sources} ${sources})
target_link_libraries(tensim_models PUBLIC tensim_base tensim_numeric tensim_riscv_extensions
                                           tensim_systemc PRIVATE hwy::hwy Threads::Threads)
