// NumPy's array files.
#pragma once

#include <filesystem>

#include "sim/job/data/data_format.hpp"
#include "sim/job/data/tensor_layout.hpp"

namespace tensim::job {

// A double holds every value of every L1 format exactly.
struct Array {
  Shape shape;
  std::vector<double> elements;  // In C order.
};

bool is_npy(const std::filesystem::path& file);

// Throws InputError.
Array read_npy(const std::filesystem::path& file);

// The file's contents, typed as the integer format of the same name, or else as float32.
std::string npy_contents(const Array& array, const DataFormat& format);

}  // namespace tensim::job
