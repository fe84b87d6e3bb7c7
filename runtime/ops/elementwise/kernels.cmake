tensim_kernel(elementwise_pair_reader reader elementwise/pair_reader.cpp)
tensim_kernel(elementwise_16 compute elementwise/compute.cpp)
tensim_kernel(elementwise_32 compute elementwise/compute.cpp FP32_DEST)
