# slow.yaml with a reader that batches, and circular buffers that hold two batches.
format: 1
chip: blackhole
kernels:
  - source: batched_reader.cpp
    cores: ncrisc
    compile_time_arguments: [a.accessor, b.accessor]
    arguments: [a.address, b.address, a.pages]
  - source: ../metal_add/compute.cpp
    arguments: [a.pages]
  - source: ../metal_add/writer.cpp
    cores: brisc
    compile_time_arguments: [sum.accessor]
    common_arguments: [sum.address]
    arguments: [0, sum.pages]
circular_buffers:
  - {index: 0, format: bfloat16, pages: 16}
  - {index: 1, format: bfloat16, pages: 16}
  - {index: 16, format: bfloat16, pages: 2}
buffers:
  a: {interleaved: dram, format: bfloat16, input: a.npy}
  b: {interleaved: dram, format: bfloat16, input: b.npy}
  sum: {interleaved: dram, format: bfloat16, expect: sum.npy}
