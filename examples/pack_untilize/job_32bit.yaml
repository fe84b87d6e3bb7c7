# Untilizes a 64x128 float32 matrix.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
    defines: {FLOAT32: 1}
arguments: [source.address, result.address, source.tiles]
buffers:
  source: {format: float32, layout: tile, input: ../data/float32.npy}
  result: {format: float32, layout: row_major, expect: ../data/float32.npy}
