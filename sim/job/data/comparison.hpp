// Judges the contents of a buffer after a run.
#pragma once

#include <optional>

#include "sim/job/data/data_format.hpp"
#include "sim/job/data/tensor_layout.hpp"

namespace tensim::job {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// What a file gives a buffer, or expects of it.
struct BufferContents {
  Bytes bytes;
  std::vector<double> unrounded = {};  // By slot. Empty for a raw file.
};

// Without a tolerance, raw contents must match in every bit. Otherwise each element must equal the
// rounded expectation, or lie within the tolerance of the unrounded one.
std::optional<Mismatch> compare(const DataFormat& format, const TensorLayout& layout,
                                const Bytes& actual, const BufferContents& expected,
                                const std::optional<Tolerance>& tolerance);

}  // namespace tensim::job
