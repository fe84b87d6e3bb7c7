# batched.yaml with each operand in one piece, so that one request fetches a batch.
format: 1
chip: blackhole
kernels:
  - source: fast_reader.cpp
    cores: ncrisc
    arguments: [a.x, a.y, a.address, b.x, b.y, b.address, a.pages]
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
  a: {dram: 0, format: bfloat16, input: a.npy}
  b: {dram: 1, format: bfloat16, input: b.npy}
  sum: {interleaved: dram, format: bfloat16, expect: sum.npy}
