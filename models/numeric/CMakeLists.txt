add_library(tensim_numeric STATIC matrix_element_wise.cpp matrix_multiply.cpp matrix_reference.cpp
                                  max_pool.cpp simd.cpp)
target_link_libraries(tensim_numeric PUBLIC tensim_base PRIVATE hwy::hwy)
