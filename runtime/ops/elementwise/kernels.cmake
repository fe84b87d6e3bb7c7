tensim_kernel(copy_16 compute elementwise/copy_compute.cpp)
tensim_kernel(copy_32 compute elementwise/copy_compute.cpp FP32_DEST)
