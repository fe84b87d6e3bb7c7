add_library(tensim_numeric STATIC matrix_element_wise.cpp matrix_multiply.cpp matrix_reference.cpp
                                  max_pool.cpp)
target_link_libraries(tensim_numeric PUBLIC tensim_base PRIVATE hwy::hwy)
# Vectors are kept in structs, which those of Arm's SVE cannot be; such hosts use NEON.
target_compile_definitions(tensim_numeric PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
