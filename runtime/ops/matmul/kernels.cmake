tensim_kernel(matmul_reader reader matmul/reader.cpp)
tensim_kernel(matmul_writer writer matmul/writer.cpp)
tensim_kernel(matmul_16 compute matmul/compute.cpp)
tensim_kernel(matmul_32 compute matmul/compute.cpp FP32_DEST)
