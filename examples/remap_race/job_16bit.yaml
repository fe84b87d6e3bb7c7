# Math waits before it remaps 16-bit DEST, and both results are exact.
format: 1
chip: blackhole
kernels:
  - source: kernel.cpp
arguments: [source.address, tiled.address, rows.address]
buffers:
  source: {format: bfloat16, input: bfloat16.npy}
  tiled: {format: bfloat16, expect: bfloat16.npy}
  rows: {format: bfloat16, layout: row_major, expect: bfloat16.npy}
