#include "sim/trace/labels.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "models/isa/disassembler.hpp"
#include "models/riscv/disassembler.hpp"
#include "models/tile/address_names.hpp"
#include "sim/explain/resources.hpp"

namespace tensim::trace {
namespace {

using nlohmann::ordered_json;

constexpr size_t kMostLabels = 4096;

std::string members_of(const ordered_json& object) {
  const std::string text = json_text(object);
  return text.substr(1, text.size() - 2);
}

ordered_json describe_resource(Lane lane, uint32_t value) {
  if (lane < kSrcLanes) return {{"name", kDestUserNames.at(value)}, {"cat", "dest"}};
  if (lane < kSemaphoreLanes) return {{"name", "matrix"}, {"cat", "src"}};
  if (lane < kNocLanes) return {{"name", std::to_string(value)}, {"cat", "semaphore"}};
  return {{"name", fmt::format("{} in flight", value)}, {"cat", "noc"}};
}

}  // namespace

std::string json_text(const ordered_json& value) {
  return boost::replace_all_copy(value.dump(-1, ' ', false, ordered_json::error_handler_t::replace),
                                 "<", "\\u003c");
}

std::string label_of(const Transfer& transfer) {
  const GridPoint remote = transfer.remote.place;
  std::string place = fmt::format("{},{}", remote.x, remote.y);
  if (const auto& last = transfer.multicast_to) place += fmt::format(" to {},{}", last->x, last->y);
  const char* kind = transfer.kind == Packet::Kind::read    ? "read"
                     : transfer.kind == Packet::Kind::write ? "write"
                                                            : "atomic";
  return fmt::format(
      R"("name":"NoC {} {}{}","cat":"transfer","args":{{"remote":"{}","address":"{:#x}","bytes":{}}})",
      transfer.start.lane - kNocLanes, transfer.multicast_to ? "multicast " : "", kind, place,
      transfer.remote.address, transfer.bytes);
}

ordered_json Labels::describe_part(Part part, const LaneState& state) const {
  const bool busy = state.reason == StallReason::none;
  std::string name(name_of(state.reason));
  ordered_json details = ordered_json::object();
  if (!busy) details["waits_for"] = describe(state.reason);
  if (const auto counter = explain::page_counter_at(chip_, state.address)) {
    details["on"] = fmt::format("circular buffer {}", counter->buffer);
  } else if (state.address != 0) {
    details["on"] = name_of_address(state.address);
  }
  if (state.word) {
    const std::string text = is_core(part) ? riscv::disassemble(*state.word, state.pc, chip_)
                                           : isa::disassemble(*state.word, chip_);
    if (busy) name = text.substr(0, text.find(' '));
    details["instruction"] = text;
  }
  if (state.has_pc()) details["pc"] = fmt::format("{:#x}", state.pc);
  if (state.line != nullptr && !state.line->file.empty()) details["source"] = state.line->place();
  if (state.line != nullptr && !state.line->function.empty())
    details["function"] = state.line->function;
  return {{"name", name}, {"cat", busy ? "busy" : "stall"}, {"args", details}};
}

const Labels::Label& Labels::of(const Slice& slice) {
  const Lane lane = slice.start.lane;
  if (known_.size() >= kMostLabels) known_.clear();
  const auto [entry, is_new] = known_.try_emplace({lane, slice.state});
  if (is_new) {
    entry->second = {count_++,
                     members_of(lane < kParts ? describe_part(static_cast<Part>(lane), slice.state)
                                              : describe_resource(lane, slice.state.value))};
  }
  return entry->second;
}

}  // namespace tensim::trace
