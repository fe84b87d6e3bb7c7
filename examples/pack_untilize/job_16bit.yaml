# Untilizes a 64x128 bfloat16 matrix.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
arguments: [source.address, result.address, source.tiles]
buffers:
  source: {format: bfloat16, layout: tile, input: ../data/bfloat16.npy}
  result: {format: bfloat16, layout: row_major, expect: ../data/bfloat16.npy}
