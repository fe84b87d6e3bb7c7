# Tilizes a 64x128 bfloat16 matrix, which is 4 tiles wide.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
arguments: [source.address, result.address, result.tiles, 4]
buffers:
  source: {format: bfloat16, layout: row_major, input: ../data/bfloat16.npy}
  result: {format: bfloat16, layout: tile, expect: ../data/bfloat16.npy}
