tensim_kernel(layout_reader reader layout/mover.cpp)
tensim_kernel(layout_writer writer layout/mover.cpp)
tensim_kernel(layout_16 compute layout/compute.cpp)
tensim_kernel(layout_32 compute layout/compute.cpp FP32_DEST)
