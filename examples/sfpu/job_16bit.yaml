# Multiplies the negative values of a 64x128 bfloat16 matrix by 0.125.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
arguments: [source.address, result.address, source.tiles, 0.125]
buffers:
  source: {format: bfloat16, input: ../data/bfloat16.npy}
  result: {format: bfloat16, expect: bfloat16_leaky.npy}
