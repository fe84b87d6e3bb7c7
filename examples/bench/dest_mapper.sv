// Maps the row numbers that instructions use to DEST's rows of storage, one access a cycle.
// A write to the two mode bits applies to an access in the same cycle.
module dest_mapper (
    input  logic       clock,
    input  logic       mode_write,
    input  logic       mode_remap,
    input  logic       mode_swizzle,
    input  logic [9:0] row,
    input  logic       wide,
    output logic [9:0] storage_row,
    // 0 for none. 1: a mode write applies a cycle late. 2: the swizzle ignores bit 4.
    input  logic [1:0] seeded_bug
);
  logic held_remap = 1'b0;
  logic held_swizzle = 1'b0;

  logic bypass, remap, swizzle, invert;
  logic [9:0] remapped, swizzled, spread;

  always_comb begin
    bypass   = mode_write && seeded_bug != 2'd1;
    remap    = bypass ? mode_remap : held_remap;
    swizzle  = bypass ? mode_swizzle : held_swizzle;

    remapped = remap ? {row[9:6], row[3], row[5:4], row[2:0]} : row;
    invert   = remapped[4] && seeded_bug != 2'd2;
    swizzled = swizzle ? {remapped[9:4], remapped[2] ^ invert, remapped[3], remapped[1:0]} : remapped;
    // Eight rows of low halves follow every eight wide rows.
    spread   = {swizzled[9] | swizzled[8], swizzled[7:3], 1'b0, swizzled[2:0]};
  end

  always_ff @(posedge clock) begin
    if (mode_write) begin
      held_remap   <= mode_remap;
      held_swizzle <= mode_swizzle;
    end
    storage_row <= wide ? spread : remapped;
  end
endmodule
