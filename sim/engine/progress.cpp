#include "sim/engine/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <mutex>

#include "models/chip/chip.hpp"

namespace tensim {
namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

constexpr auto kSilentFor = 2s;
constexpr auto kLongPause = 1s;
constexpr auto kRefreshAfter = 200ms;
constexpr auto kReturnAfter = 20ms;  // Once it has been erased.

std::string with_commas(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

// It needs only blanks and carriage returns, which every terminal has.
struct StatusLine {
  ~StatusLine() { erase_progress(); }

  void replace_with(std::string text) {
    text.resize(std::min(text.size(), terminal_columns() - 1));
    const std::string bytes = fmt::format("\r{:{}}\r", text, std::max<size_t>(width, 1));
    // The program may have redirected standard error meanwhile.
    const bool is_drawn = isatty(STDERR_FILENO) != 0 && !is_in_background() &&
                          write(STDERR_FILENO, bytes.data(), bytes.size()) > 0;
    width = is_drawn ? text.size() : 0;
  }

  std::mutex mutex;
  std::atomic<size_t> width = 0;
  WallClock::time_point started_at;
  WallClock::time_point updated_at;
  WallClock::time_point drawn_at;
  uint64_t cycles = 0;  // Since it started, of every chip.
} status_line;

}  // namespace

Progress::~Progress() { erase_progress(); }

void Progress::follow(Chip& chip) {
  if (isatty(STDERR_FILENO) == 0) return;
  chip_ = &chip;
  chip.on_progress = [this] { update(); };
}

void Progress::resume() const {
  if (chip_ == nullptr) return;
  const std::lock_guard lock(status_line.mutex);
  const auto now = WallClock::now();
  if (now - std::exchange(status_line.updated_at, now) < kLongPause) return;
  status_line.started_at = now;
  status_line.cycles = 0;
}

void Progress::update() {
  StatusLine& line = status_line;
  const std::lock_guard lock(line.mutex);
  const auto now = line.updated_at = WallClock::now();
  line.cycles += chip_->now() - std::exchange(counted_cycles_, chip_->now());
  if (is_quiet || now - line.started_at < kSilentFor ||
      now - line.drawn_at < (line.width != 0 ? kRefreshAfter : kReturnAfter))
    return;
  line.drawn_at = now;
  const std::chrono::duration<double> elapsed = now - line.started_at;
  const auto rate = static_cast<uint64_t>(static_cast<double>(line.cycles) / elapsed.count());
  const uint64_t done = operations_done ? *operations_done : chip_->tensix_instructions();
  // The margin leaves room for a terminal's ^C.
  line.replace_with(fmt::format("  {} cycles, {} cycles/s, {} {}operation{} done",
                                with_commas(chip_->now()), with_commas(rate), with_commas(done),
                                operations_done ? "" : "Tensix ", done == 1 ? "" : "s"));
}

void erase_progress() {
  if (status_line.width == 0) return;
  const std::lock_guard lock(status_line.mutex);
  if (status_line.width != 0) status_line.replace_with("");
}

}  // namespace tensim
