#include "sim/bench/host_access.hpp"

#include <fmt/format.h>

#include "models/isa/memory_map.hpp"

namespace tensim::bench::detail {
namespace {

constexpr unsigned kOffsetBits = 48;
constexpr unsigned kRegisterBytes = 4;
constexpr uint64_t kAliasesEnd = map::kLocalRamAliases + kCores * map::kLocalRamAliasStride;

bool is_enabled(const tlm::tlm_generic_payload& payload, unsigned index) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  return enables == nullptr ||
         enables[index % payload.get_byte_enable_length()] != TLM_BYTE_DISABLED;
}

template <typename Work>
void refusing_faults(Work work) {
  try {
    work();
  } catch (const Fault& fault) {
    throw Refusal(fault.kind == Fault::Kind::undefined ? tlm::TLM_ADDRESS_ERROR_RESPONSE
                                                       : tlm::TLM_GENERIC_ERROR_RESPONSE,
                  fault.describe());
  }
}

}  // namespace

HostAccess::HostAccess(PoweredChip& chip, std::optional<GridPoint> only_tile, uint64_t address)
    : chip_(chip), simulator_(chip), address_(address) {
  const auto refuse = [address](const char* problem) {
    throw Refusal(tlm::TLM_ADDRESS_ERROR_RESPONSE, fmt::format("{:#x} {}", address, problem));
  };
  const bool names_place = address >> 63 != 0;
  if (!names_place && !only_tile) refuse("names no tile; see address_at()");
  place_ = names_place
               ? GridPoint{bits(address >> kOffsetBits, 8, 7), bits(address >> kOffsetBits, 0, 8)}
               : only_tile.value_or(GridPoint());
  offset_ = names_place ? address % (uint64_t{1} << kOffsetBits) : address;
  const Floorplan& floorplan = simulator_->chip().floorplan();
  const ChipDescription& description = simulator_->chip().description();
  if (place_.x >= floorplan.columns() || place_.y >= floorplan.rows()) refuse("is off the grid");
  kind_ = floorplan.kind_at(place_);
  if (kind_ == TileKind::other || kind_ == TileKind::pcie) refuse("is at a tile with no memory");
  if (only_tile && place_ != *only_tile && floorplan.has_cores(place_))
    refuse("is at a tile that this bench does not have");
  if (kind_ == TileKind::tensix) memory_bytes_ = description.l1_bytes;
  if (kind_ == TileKind::ethernet) memory_bytes_ = ethernet_l1_bytes(description.generation);
  if (kind_ == TileKind::dram)
    memory_bytes_ = description.dram_channels[floorplan.channel_at(place_)].bytes;
}

size_t HostAccess::plain_bytes(size_t count) const {
  const bool in_alias =
      kind_ == TileKind::tensix && offset_ >= map::kLocalRamAliases && offset_ < kAliasesEnd;
  if (!in_memory() && !in_alias) return 0;
  return std::min<uint64_t>(count, (in_alias ? kAliasesEnd : memory_bytes_) - offset_);
}

void HostAccess::check_shape(const tlm::tlm_generic_payload& payload, unsigned width) const {
  const auto check = [&](bool holds, tlm::tlm_response_status status, const char* problem) {
    if (holds) return;
    throw Refusal(status, fmt::format("the access to {} bytes at {:#x} {}",
                                      payload.get_data_length(), address_, problem));
  };
  check(width != 0 && payload.get_data_ptr() != nullptr, tlm::TLM_BURST_ERROR_RESPONSE,
        "has no data");
  check(payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_length() != 0,
        tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE, "has an empty array of byte enables");
  if (plain_bytes(width) == width) return;
  const bool may_be_register =
      kind_ == TileKind::arc || (kind_ != TileKind::dram && offset_ >= map::kLocalRam);
  check(plain_bytes(1) == 0 && may_be_register, tlm::TLM_ADDRESS_ERROR_RESPONSE,
        "runs past the end of memory");
  check(offset_ % kRegisterBytes == 0, tlm::TLM_ADDRESS_ERROR_RESPONSE, "starts within a register");
  check(width % kRegisterBytes == 0 && payload.get_data_length() % kRegisterBytes == 0,
        tlm::TLM_BURST_ERROR_RESPONSE, "ends within a register");
  for (unsigned index = 0; index < payload.get_data_length(); ++index) {
    check(is_enabled(payload, index) == is_enabled(payload, index & -kRegisterBytes),
          tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE, "enables part of a register");
  }
}

void HostAccess::transport(tlm::tlm_generic_payload& payload) {
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;
  const unsigned length = payload.get_data_length();
  const unsigned streaming = payload.get_streaming_width();
  const unsigned width = streaming == 0 ? length : std::min(streaming, length);
  check_shape(payload, width);
  // Each run of enabled bytes within a beat is one access.
  for (unsigned first = 0, end = 1; first < length; first = end++) {
    if (!is_enabled(payload, first)) continue;
    while (end < length && end % width != 0 && is_enabled(payload, end)) ++end;
    const std::span bytes(payload.get_data_ptr() + first, end - first);
    refusing_faults([&] {
      if (payload.is_write()) return simulator_->write(place_, offset_ + first % width, bytes);
      simulator_->read(place_, offset_ + first % width, bytes);
    });
  }
  payload.set_dmi_allowed(in_memory() && kind_ != TileKind::dram);
}

unsigned HostAccess::debug_read(std::span<uint8_t> bytes) {
  if (const size_t count = plain_bytes(bytes.size()); count != 0) {
    refusing_faults([&] { simulator_->chip().node(place_).read(offset_, bytes.first(count)); });
    return count;
  }
  if (kind_ != TileKind::tensix || offset_ < map::kTdmaRegisters) return 0;
  unsigned count = 0;
  for (uint64_t at = offset_; count < bytes.size() && at <= UINT32_MAX; ++at) {
    const std::optional<uint32_t> word =
        simulator_->chip().tile(place_).peek(CoreId::brisc, at & ~uint64_t{3});
    if (!word) break;
    bytes[count++] = *word >> at % kRegisterBytes * 8;
  }
  return count;
}

unsigned HostAccess::debug_write(std::span<const uint8_t> bytes) {
  const size_t count = plain_bytes(bytes.size());
  if (count != 0) refusing_faults([&] { simulator_->write(place_, offset_, bytes.first(count)); });
  return count;
}

bool HostAccess::grant(bool for_writing, tlm::tlm_dmi& dmi) {
  const uint64_t base = address_ - offset_;
  const bool is_l1 = in_memory() && kind_ != TileKind::dram;
  dmi.set_start_address(in_memory() ? base : address_);
  dmi.set_end_address(in_memory() ? base + memory_bytes_ - 1 : address_);
  if (for_writing || !is_l1) {
    dmi.allow_read_write();
  } else {
    dmi.allow_read();
  }
  if (is_l1) dmi.set_dmi_ptr(chip_.expose_l1(place_, for_writing));
  return is_l1;
}

}  // namespace tensim::bench::detail
