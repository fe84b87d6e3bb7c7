#pragma once

#include "sim/regress/summary.hpp"

namespace tensim::regress {

std::string junit_xml(const Summary& summary);

}  // namespace tensim::regress
