tensim_kernel(softmax_writer writer softmax/writer.cpp)
tensim_kernel(softmax compute softmax/compute.cpp FP32_DEST)
