find_package(hwy 1.0 REQUIRED GLOBAL)

add_library(tensim_numeric STATIC matrix_element_wise.cpp matrix_multiply.cpp matrix_reference.cpp
                                  max_pool.cpp)
target_link_libraries(tensim_numeric PUBLIC tensim_base PRIVATE hwy::hwy)
