# Finds the sum of each row of a 64x96 matrix.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
arguments: [source.address, scaler.address, result.address, source.tiles, result.tiles]
buffers:
  source: {format: bfloat16, input: source.npy}
  scaler: {format: bfloat16, input: ones.npy}
  result: {format: bfloat16, expect: sum.npy}
