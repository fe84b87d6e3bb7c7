# What needs no SystemC: encodings, arithmetic and errors.
add_library(tensim_base STATIC common/fault.cpp isa/disassembler.cpp)
target_include_directories(tensim_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tensim_base PUBLIC fmt::fmt Boost::headers)

add_subdirectory(numeric)
add_subdirectory(riscv/extensions)
