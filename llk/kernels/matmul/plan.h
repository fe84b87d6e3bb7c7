// What the host tells each core of a matrix product. The host includes this too.
//
// A team is a rectangle of cores. In each step it computes as many blocks of the result, side by
// side, so a row of the team shares A's tiles and a column B's. Lengths count 32x32 tiles.
#pragma once

#include <cstdint>

namespace tensim::kernels::matmul {

using std::uint32_t;

inline constexpr uint32_t kCbA = 0, kCbB = 1, kCbOut = 16, kCbPartial = 24;
inline constexpr uint32_t kBatchAxes = 6;

struct Span {
  uint32_t first, count;
};

// The result's rows or its columns, cut into parts that differ by one at most.
struct Axis {
  uint32_t length;
  uint32_t longest_part;
  uint32_t long_parts;  // They come first.
  uint32_t steps;
  uint32_t team_length;
  uint32_t place_in_team;

  Span part_at(uint32_t step) const {
    const uint32_t part = step * team_length + place_in_team;
    if (part < long_parts) return {part * longest_part, longest_part};
    return {part * (longest_part - 1) + long_parts, longest_part - 1};
  }
};

// Where an operand's tiles are, and which cores share them. Places are on NoC 0.
struct Operand {
  uint32_t line_stride;  // Pages from one of A's rows, or of B's columns, to the next.
  uint32_t depth_stride;
  uint32_t batch_strides[kBatchAxes];
  uint32_t is_sender;
  uint32_t receivers;
  uint32_t sender_x, sender_y, first_x, first_y, last_x, last_y;
  uint32_t ready_semaphore, arrived_semaphore;
};

struct Block {
  uint32_t batch;
  Span rows, columns;
};

struct Plan {
  Span steps;
  Axis rows, columns;
  // K comes in slices. The first is the short one, so that the work starts sooner.
  uint32_t slices, slice_depth, first_slice_depth;
  uint32_t batch_axes;
  uint32_t batch_lengths[kBatchAxes];  // The fastest first.
  uint32_t passes, phases_in_pass;     // The fidelity phases take one pass over a slice, or two.
  uint32_t transposes_b;
  uint32_t has_partials;    // The output's format is too narrow to accumulate in.
  uint32_t reader_feeds_b;  // The writer feeds the other, over the NoC that is slower for reads.
  Operand a, b;

  Block block_at(uint32_t nth_step) const {
    const uint32_t step = steps.first + nth_step, row_step = step / columns.steps;
    return {row_step / rows.steps, rows.part_at(row_step % rows.steps),
            columns.part_at(step % columns.steps)};
  }

  Span slice_at(uint32_t slice) const {
    if (slice == 0) return {0, first_slice_depth};
    return {first_slice_depth + (slice - 1) * slice_depth, slice_depth};
  }

  // Every block and slice takes the pages of the largest, so none wraps round its circular buffer.
  uint32_t a_pages() const { return rows.longest_part * slice_depth; }
  uint32_t b_pages() const { return columns.longest_part * slice_depth; }
  uint32_t block_pages() const { return rows.longest_part * columns.longest_part; }
};

}  // namespace tensim::kernels::matmul
