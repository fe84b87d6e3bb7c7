#include "sim/regress/signals.hpp"

#include <algorithm>
#include <cmath>

namespace tensim::regress {

Signals::Signals() {
  sigemptyset(&held_);
  for (const int number : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&held_, number);
  struct sigaction hang_up {};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&held_, SIGHUP);  // nohup ignores it.
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, children leave no status.
  sigprocmask(SIG_BLOCK, &held_, nullptr);
}

void Signals::wait(double seconds) {
  double whole = 0;
  const double fraction = std::modf(std::max(seconds, 0.0), &whole);
  timespec limit{static_cast<time_t>(whole), static_cast<long>(fraction * 1e9)};
  for (int number = 0; (number = sigtimedwait(&held_, nullptr, &limit)) > 0; limit = {}) {
    if (number != SIGCHLD) stop_ = number;
  }
}

// This leaves a SIGCHLD pending, for the next wait.
bool Signals::should_stop(time_t seconds) {
  sigset_t stops = held_;
  sigdelset(&stops, SIGCHLD);
  const timespec limit{stop_ == 0 ? seconds : 0, 0};
  if (const int number = sigtimedwait(&stops, nullptr, &limit); number > 0) stop_ = number;
  return stop_ != 0;
}

void Signals::pass_on() {
  if (!should_stop()) return;
  std::signal(stop_, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &held_, nullptr);
  std::raise(stop_);
}

}  // namespace tensim::regress
