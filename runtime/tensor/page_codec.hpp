// Between a tensor's values on the host, in C order, and the bytes of its pages. Internal.
#pragma once

#include <variant>
#include <vector>

#include "runtime/tensor/tensor_spec.hpp"
#include "sim/job/data/data_format.hpp"

namespace tensim::runtime {

// An int32 tensor has integers. The others are written from floats or doubles, and read as floats.
using HostValues = std::variant<std::vector<float>, std::vector<double>, std::vector<int32_t>>;

const job::DataFormat& storage_format(DataType dtype);

job::Bytes encode_page(const TensorSpec& spec, uint64_t page, const HostValues& values);
void decode_page(const TensorSpec& spec, uint64_t page, std::span<const uint8_t> bytes,
                 HostValues& values);

}  // namespace tensim::runtime
