// The views. Each opens its file at once, and throws InputError if it cannot.
#pragma once

#include "models/chip/chip_description.hpp"
#include "sim/job/view_options.hpp"
#include "sim/trace/view.hpp"

namespace tensim::trace {

std::unique_ptr<View> make_perfetto_trace(const ViewOptions& options, const ChipDescription& chip);
std::unique_ptr<View> make_waveform(const ViewOptions& options, const ChipDescription& chip);
std::unique_ptr<View> make_log(const ViewOptions& options, const ChipDescription& chip);
std::unique_ptr<View> make_page(const ViewOptions& options, const ChipDescription& chip);

}  // namespace tensim::trace
