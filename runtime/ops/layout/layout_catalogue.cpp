#include "runtime/ops/catalogue.hpp"
#include "runtime/ops/layout/layout.hpp"

namespace tensim::runtime::detail {

std::vector<NamedOperation> layout_operations() {
  return {
      {"tilize",
       "Puts a row-major tensor in tile layout, padded with zeros. With `dtype`, it also converts "
       "as typecast does.",
       {{"input_tensor"}, {"dtype", Parameter::dtype, None{}}},
       [](const Arguments& given, const OpOptions& options) {
         return tilize(given.tensor(0), given.get_if<DataType>(1), options);
       }},
      {"untilize",
       "Puts a tiled tensor in row-major layout, without its padding. Block floats become "
       "bfloat16.",
       {{"input_tensor"}},
       [](const Arguments& given, const OpOptions& options) {
         return untilize(given.tensor(0), options);
       }},
      {"transpose",
       "Swaps two dimensions, by default the last two. The layout and the dtype stay.",
       {{"input_tensor"},
        {"dim0", Parameter::integer, int64_t{-2}},
        {"dim1", Parameter::integer, int64_t{-1}}},
       [](const Arguments& given, const OpOptions& options) {
         return transpose(given.tensor(0), given.get<int64_t>(1), given.get<int64_t>(2), options);
       }},
  };
}

}  // namespace tensim::runtime::detail
