# Sums the columns of a 96x32 matrix in DRAM. Six tiles each read 16 rows and send their sums to a
# seventh, which adds those up and writes the result to another DRAM channel.
format: 1
chip: blackhole
kernels:
  - source: worker.cpp
    tile: [1..3, 2..3]
    cores: brisc
    arguments: [tile.index, 16, matrix.x, matrix.y, matrix.address, rows.address,
                partials.x, partials.y, partials.address, arrivals.address]
  - source: collector.cpp
    tile: [6, 4]
    cores: brisc
    arguments: [6, partials.address, arrivals.address, sums.x, sums.y, sums.address]
buffers:
  matrix: {dram: 0, format: uint32, layout: row_major, input: matrix.npy}
  rows: {tile: [1..3, 2..3], format: uint32, layout: row_major, shape: [16, 32]}
  partials: {tile: [6, 4], format: uint32, layout: row_major, shape: [6, 32]}
  arrivals: {tile: [6, 4], format: uint32, layout: row_major, input: arrivals.npy}
  sums: {dram: 1, format: uint32, layout: row_major, expect: sums.npy}
