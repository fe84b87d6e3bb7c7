#pragma once

#include <string>

#include "sim/input/input_error.hpp"

namespace tensim {

// The line of a file that asked for something, to blame when that turns out to be wrong.
struct Origin {
  std::string file;
  int line = 1;

  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(file, line, problem);
  }

  // Returns what `action` returns, and puts this line in front of its InputError.
  template <typename Action>
  auto blame(Action&& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }
};

}  // namespace tensim
