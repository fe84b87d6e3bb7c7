#pragma once

#include <string>

#include "models/isa/generation.hpp"

namespace tensim::check {

// The configuration fields that have some of these bits.
std::string field_names(Generation chip, uint32_t word, uint32_t mask);
std::string thread_field_names(Generation chip, uint32_t word, uint32_t mask);

}  // namespace tensim::check
