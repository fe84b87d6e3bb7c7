tensim_test(riscv_extensions
  SOURCES float_unit_test.cpp multiply_add_test.cpp vector_access_test.cpp vector_unit_test.cpp
  LIBRARIES tensim_riscv_extensions)
