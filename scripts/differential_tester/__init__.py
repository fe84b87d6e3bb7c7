"""A seeded differential tester for libraries with ttsim's C ABI.

A program depends only on its chip, kind and seed. It runs on a tile that nothing has run on, and
a batch fills the grid of one new chip. `kinds` has the generators, `library` runs their programs
and `comparison` judges the results.

Programs use only what ttsim accepts, and are free of races by the ISA documentation. They also
leave out the following, where ttsim departs from the documentation or the result is undefined.

Both chips:
- UNPACR from a thread other than 0: ttsim takes the address counters of the issuing thread.
- TF32 in SrcB beside a narrower format in SrcA: ttsim does not truncate SrcB.
- ELWADD and ELWSUB of a zero in SrcB under Zero_Flag_disabled_src: ttsim wraps a subtraction.
- Maximum ReLU of FP32: ttsim compares 19 bits, not 16.
- Packing 32-bit DEST as INT16, which the documentation does not allow.
- Pack_L1_Acc of a tile that ends within a line of L1: ttsim stores the padding of zeros, where
  the hardware accumulates it.
- Posted NoC atomics: ttsim writes a response.
- STALLWAIT and SEMWAIT with less than the whole block mask: ttsim ignores the mask.
- Reading registers, Src or DEST before writing them: they have no reset value.

Blackhole:
- Changing remap_addrs or swizzle_32b while DEST holds data: ttsim never applies them.
- ZEROACC of one 32-bit row: ttsim follows the configuration, not the instruction's bit.
- ZEROACC of a face whose number takes the row sum into the upper half of DEST: ttsim leaves the
  number out of that sum.
- PACR with read interfaces beyond the start row's aligned group of four: undefined.
- Tiles that end within 32 bytes of the packer's input, or within 128 for the conversions that
  work in such groups: ttsim writes too few zeros.
- Moving the packer's output counters within a converted or block-format tile: unsupported.
- Edge masks without pack_dis_y_pos_start_offset, with half rows, or with a PACR that steps over
  the end of a plane: ttsim has Wormhole's tile position generator.

Wormhole:
- SFPSTORE in FP32 mode: ttsim flushes denormals.
- ZEROACC of one 32-bit row from 128 on: ttsim lacks the erratum that clears a second row.
"""
