# The sum of examples/metal_add on one Tensix tile, with a compute kernel that prints.
format: 1
chip: blackhole
kernels:
  - source: ../metal_add/reader.cpp
    cores: ncrisc
    compile_time_arguments: [a.accessor, b.accessor]
    common_arguments: [a.address, b.address]
    arguments: [0, a.tiles]
  - source: compute.cpp
    arguments: [a.tiles]
  - source: ../metal_add/writer.cpp
    cores: brisc
    compile_time_arguments: [sum.accessor]
    common_arguments: [sum.address]
    arguments: [0, sum.tiles]
circular_buffers:
  - {index: 0, format: bfloat16, pages: 2}
  - {index: 1, format: bfloat16, pages: 2}
  - {index: 16, format: bfloat16, pages: 2}
buffers:
  a: {interleaved: dram, format: bfloat16, input: ../metal_add/a.npy}
  b: {interleaved: dram, format: bfloat16, input: ../metal_add/b.npy}
  sum: {interleaved: dram, format: bfloat16, expect: ../metal_add/sum.npy}
