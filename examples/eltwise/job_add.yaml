# Adds two 64x64 matrices.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
arguments: [a.address, b.address, result.address, a.tiles, b.tiles]
buffers:
  a: {format: bfloat16, input: a.npy}
  b: {format: bfloat16, input: b.npy}
  result: {format: bfloat16, expect: sum.npy}
