// Operations on each value by itself. docs/operations/elementwise.md gives their errors.
#pragma once

#include "runtime/operation/op_options.hpp"

namespace tensim::runtime {

// Of these only relu and typecast take int32.
Tensor relu(const Tensor& input, const OpOptions& options = {});
Tensor exp(const Tensor& input, const OpOptions& options = {});
Tensor reciprocal(const Tensor& input, const OpOptions& options = {});
Tensor sqrt(const Tensor& input, const OpOptions& options = {});
Tensor gelu(const Tensor& input, const OpOptions& options = {});
Tensor trunc(const Tensor& input, const OpOptions& options = {});
Tensor floor(const Tensor& input, const OpOptions& options = {});
Tensor typecast(const Tensor& input, DataType dtype, const OpOptions& options = {});

// Tensors broadcast as in NumPy. Both are int32, or they are of any two float types. The result has
// the type of `a` unless `dtype` gives another.
Tensor add(const Tensor& a, const Tensor& b, std::optional<DataType> dtype = {},
           const OpOptions& options = {});
Tensor add(const Tensor& a, double b, std::optional<DataType> dtype = {},
           const OpOptions& options = {});
Tensor subtract(const Tensor& a, const Tensor& b, std::optional<DataType> dtype = {},
                const OpOptions& options = {});
Tensor subtract(const Tensor& a, double b, std::optional<DataType> dtype = {},
                const OpOptions& options = {});
Tensor multiply(const Tensor& a, const Tensor& b, std::optional<DataType> dtype = {},
                const OpOptions& options = {});
Tensor multiply(const Tensor& a, double b, std::optional<DataType> dtype = {},
                const OpOptions& options = {});

// `round_mode` is "None", "trunc" or "floor". In accurate mode x / 0 has the sign of x, whichever
// the zero. Division by a number is multiplication by its float32 reciprocal, in either mode.
Tensor div(const Tensor& a, const Tensor& b, bool accurate_mode = false,
           std::string_view round_mode = "None", const OpOptions& options = {});
Tensor div(const Tensor& a, double b, bool accurate_mode = false,
           std::string_view round_mode = "None", const OpOptions& options = {});

}  // namespace tensim::runtime
