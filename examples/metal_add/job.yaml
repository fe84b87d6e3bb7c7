# Adds two 96x160 matrices that are interleaved over DRAM, in tt-metal's style: each of four Tensix
# tiles runs a reader, a compute kernel and a writer on its share of the 15 data tiles.
format: 1
chip: blackhole
tile: [1..2, 2..3]
kernels:
  - source: reader.cpp
    cores: ncrisc
    compile_time_arguments: [a.accessor, b.accessor]
    common_arguments: [a.address, b.address]
    arguments: [a.share_start, a.share]
  - source: compute.cpp
    arguments: [a.share]
  - source: writer.cpp
    cores: brisc
    compile_time_arguments: [sum.accessor]
    common_arguments: [sum.address]
    arguments: [sum.share_start, sum.share]
circular_buffers:
  - {index: 0, format: bfloat16, pages: 2}
  - {index: 1, format: bfloat16, pages: 2}
  - {index: 16, format: bfloat16, pages: 2}
buffers:
  a: {interleaved: dram, format: bfloat16, input: a.npy}
  b: {interleaved: dram, format: bfloat16, input: b.npy}
  sum: {interleaved: dram, format: bfloat16, expect: sum.npy}
