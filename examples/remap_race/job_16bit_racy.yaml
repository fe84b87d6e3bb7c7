# Math remaps 16-bit DEST under the packer. On Blackhole this job fails, with exit status 3.
format: 1
matrix:
  chip:
    blackhole: {outcome: race}
    wormhole: {outcome: pass}  # Its DEST has only one mapping.
regress:
  expect: $(chip.outcome)
kernels:
  - source: kernel.cpp
    defines: {SKIP_WAIT: 1}
arguments: [source.address, tiled.address, rows.address]
buffers:
  source: {format: bfloat16, input: bfloat16.npy}
  tiled: {format: bfloat16, expect: bfloat16.npy}
  rows: {format: bfloat16, layout: row_major, expect: bfloat16.npy}
