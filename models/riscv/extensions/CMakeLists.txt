add_library(tensim_riscv_extensions STATIC
  assembly_syntax.cpp
  float_format.cpp
  float_unit.cpp
  multiply_add.cpp)
target_link_libraries(tensim_riscv_extensions PUBLIC tensim_base)
