# Multiplies a 96x128 matrix by a 128x64 one. In tiles, M, K and N are 3, 4 and 2.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
arguments: [a.address, b.address, c.address, 3, 4, 2]
buffers:
  a: {format: bfloat16, input: a.npy}
  b: {format: bfloat16, input: b.npy}
  c: {format: float32, expect: c.npy}
