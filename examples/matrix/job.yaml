# Adds or multiplies two matrices, element by element: twelve cases for tensim regress.
format: 1
matrix:
  chip: [blackhole, wormhole]
  format: [bfloat16, bfp8_b]
  fidelity:
    LoFi: {error: 0.04}
    HiFi4: {error: 0}
  operation:
    add: {defines: {}, result: ../metal_add/sum.npy}
    multiply: {defines: {MULTIPLY: 1}, result: product.npy}
  exclude:
    - {operation: add, fidelity: LoFi}
regress:
  max_cycles: 100000
kernels:
  - source: ../metal_add/reader.cpp
    cores: ncrisc
    compile_time_arguments: [a.accessor, b.accessor]
    common_arguments: [a.address, b.address]
    arguments: [0, a.pages]
  - source: compute.cpp
    defines: $(operation.defines)
    math_fidelity: $(fidelity)
    fp32_dest_acc_en: true
    arguments: [a.pages]
  - source: ../metal_add/writer.cpp
    cores: brisc
    compile_time_arguments: [result.accessor]
    common_arguments: [result.address]
    arguments: [0, result.pages]
circular_buffers:
  - {index: 0, format: $(format), pages: 2}
  - {index: 1, format: $(format), pages: 2}
  - {index: 16, format: float32, pages: 2}
buffers:
  a: {interleaved: dram, format: $(format), input: ../metal_add/a.npy}
  b: {interleaved: dram, format: $(format), input: ../metal_add/b.npy}
  result:
    interleaved: dram
    format: float32
    expect: $(operation.result)
    tolerance: {relative: $(fidelity.error)}
