# Math remaps 32-bit DEST under the packer. On Blackhole this job fails, with exit status 3.
format: 1
matrix:
  chip:
    blackhole: {outcome: race}
    wormhole: {outcome: pass}  # Its DEST has only one mapping.
regress:
  expect: $(chip.outcome)
kernels:
  - source: kernel.cpp
    defines: {FLOAT32: 1, SKIP_WAIT: 1}
arguments: [source.address, tiled.address, rows.address]
buffers:
  source: {format: float32, input: float32.npy}
  tiled: {format: float32, expect: float32.npy}
  rows: {format: float32, layout: row_major, expect: float32.npy}
