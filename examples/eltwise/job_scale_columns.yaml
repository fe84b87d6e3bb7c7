# Multiplies every row of a 64x64 matrix by one row of 64 factors.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
    defines: {OPERATION: ELWMUL, FIDELITY: HiFi4, BROADCAST: ROW}
arguments: [a.address, b.address, result.address, a.tiles, b.tiles]
buffers:
  a: {format: bfloat16, input: a.npy}
  b: {format: bfloat16, input: factors.npy}
  result: {format: bfloat16, expect: scaled.npy}
