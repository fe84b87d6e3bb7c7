#include "sim/engine/possible_words.hpp"

#include "models/chip/chip.hpp"

namespace tensim {

std::optional<uint32_t> with_bytes(std::optional<uint32_t> word, uint64_t address, uint32_t bytes,
                                   std::optional<uint32_t> value) {
  if (bytes == 4 || !value) return value;
  if (!word) return std::nullopt;
  const unsigned shift = address % 4 * 8;
  return (*word & ~(bits(~0U, 0, 8 * bytes) << shift)) | bits(*value, 0, 8 * bytes) << shift;
}

PossibleWords::Values PossibleWords::values(GridPoint place, uint64_t address) const {
  if (const auto found = words_.find({place.x, place.y, address}); found != words_.end())
    return found->second;
  if (chip_.floorplan().kind_at(place) == TileKind::tensix)
    return {chip_.tile(place).peek(CoreId::brisc, address)};
  std::array<uint8_t, 4> bytes{};
  chip_.node(place).read(address, bytes);
  return {load_as<uint32_t>(bytes.data())};
}

void PossibleWords::allow(GridPoint place, uint64_t address, uint32_t bytes,
                          std::optional<uint32_t> value) {
  constexpr size_t kMaxValues = 8;
  const uint64_t aligned = address - address % 4;
  const Values before = values(place, aligned);
  if (!before.front()) return;
  Values after = before;
  for (const std::optional<uint32_t> old : before) {
    const std::optional<uint32_t> word = with_bytes(old, address, bytes, value);
    if (std::ranges::find(after, word) == after.end()) after.push_back(word);
  }
  if (after == before) return;
  if (!after.back() || after.size() > kMaxValues) after = {std::nullopt};
  words_[{place.x, place.y, aligned}] = after;
  ++version_;
}

bool PossibleWords::claim_command_buffer(GridPoint place, uint32_t address, CoreId core) {
  const auto [owner, is_new] = command_buffers_.try_emplace({place.x, place.y, address}, core);
  if (is_new) ++version_;
  return owner->second == core;
}

}  // namespace tensim
