// The words of `tensim query`, as a question for the cost interface.
#pragma once

#include "runtime/cost/op_cost.hpp"

namespace tensim::runtime::cli {

// These throw std::invalid_argument. What only the operation can judge is left for it.
CoreCoord parse_grid(const std::string& text);
OpQuery parse_question(const std::string& operation, const std::vector<std::string>& words);

// A line for each, with its parameters.
std::string list_operations();

}  // namespace tensim::runtime::cli
