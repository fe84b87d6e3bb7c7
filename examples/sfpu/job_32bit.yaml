# Multiplies the negative values of a 64x128 float32 matrix by 0.125.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
    defines: {FLOAT32: 1}
arguments: [source.address, result.address, source.tiles, 0.125]
buffers:
  source: {format: float32, input: ../data/float32.npy}
  result: {format: float32, expect: float32_leaky.npy}
