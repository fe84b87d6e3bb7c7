#pragma once

#include <string>
#include <string_view>

namespace tensim::job {

// SHA-256, in hexadecimal.
std::string digest(std::string_view bytes);

}  // namespace tensim::job
