#pragma once

#include <stdexcept>
#include <string>

namespace tensim {

// Something that the user supplied is wrong. The message is complete: "FILE:LINE: problem".
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& problem) : std::runtime_error(problem) {}
  InputError(const std::string& file, int line, const std::string& problem)
      : std::runtime_error(file + ":" + std::to_string(line) + ": " + problem) {}
};

}  // namespace tensim
