#pragma once

#include <chrono>
#include <csignal>

namespace tensim::regress {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Holds back Ctrl-C and its like from here on, so that they stop a run only between its steps.
// The process must have no other thread.
class Signals {
 public:
  Signals();

  // Returns early on such a signal, or when a child ends.
  void wait(double seconds);
  // Allows such a signal this long to come.
  bool should_stop(time_t seconds = 0);
  // Ends the process by the signal that it got, if any, so that a calling shell stops too.
  void pass_on();

 private:
  sigset_t held_{};
  int stop_ = 0;
};

}  // namespace tensim::regress
