# Transposes a 64x128 float32 matrix, which is 4 tiles wide.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
    defines: {FLOAT32: 1}
arguments: [source.address, result.address, source.tiles, 4]
buffers:
  source: {format: float32, input: ../data/float32.npy}
  result: {format: float32, expect: float32_transposed.npy}
