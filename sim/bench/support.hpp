// What all of the bench's modules need: their chip, and their way to sc_report.
#pragma once

#include <fmt/format.h>

#include <systemc>
#include <tensim/options.hpp>
#include <tensim/transactions.hpp>

#include "models/chip/chip_description.hpp"
#include "sim/engine/finding.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::bench::detail {

template <typename... Arguments>
void require(bool holds, fmt::format_string<Arguments...> problem, Arguments&&... arguments) {
  if (!holds) throw InputError(fmt::format(problem, std::forward<Arguments>(arguments)...));
}

// Also makes sure that the coverage can be written.
ChipDescription chip_for(const Options& options);

// With the message type "tensim/KIND", and the kernel's line if that is known. It may throw.
void report(const sc_core::sc_object& from, const Finding& finding);

bool is_elaborated();
bool may_wait();

// For a destructor.
template <typename Work>
void warning_of_failure(Work work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tensim: %s\n", error.what());
  }
}

inline GridPoint point_of(Place place) { return {place.x, place.y}; }
inline Place place_of(GridPoint point) { return {point.x, point.y}; }

}  // namespace tensim::bench::detail
