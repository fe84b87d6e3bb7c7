add_library(tensim_riscv_extensions STATIC
  assembly_syntax.cpp
  float_format.cpp
  float_unit.cpp
  multiply_add.cpp
  vector_access.cpp
  vector_encodings.cpp
  vector_execution.cpp
  vector_integer.cpp
  vector_state.cpp
  vector_unit.cpp)
target_link_libraries(tensim_riscv_extensions PUBLIC tensim_base)
