tensim_kernel(line_reader reader reduction/reader.cpp)
tensim_kernel(reduction_writer writer reduction/writer.cpp)
tensim_kernel(reduction compute reduction/compute.cpp FP32_DEST)
