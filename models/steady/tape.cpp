#include "models/steady/tape.hpp"

#include "models/common/bits.hpp"
#include "models/memory/l1_memory.hpp"

namespace tensim {

void Tape::rely_on(uint32_t address, uint32_t count) {
  for (uint32_t line = address & -sizeof(Line); line < address + count; line += sizeof(Line))
    relied_on_.try_emplace(line);
}

bool Tape::seal(const L1Memory& l1) {
  relied_on_.erase(relied_on_.lower_bound(l1.size() - sizeof(Line) + 1), relied_on_.end());
  for (auto& [address, line] : relied_on_)
    line = load_as<Line>(l1.view(address, line.size()).data());
  return !is_spoilt_ && std::ranges::none_of(written_, [this](AddressBounds bytes) {
    const auto line = relied_on_.lower_bound(bytes.first & -sizeof(Line));
    return line != relied_on_.end() && line->first < bytes.end;
  });
}

bool Tape::suits(const L1Memory& l1) const {
  const auto is_unchanged = [&l1](const auto& entry) {
    return std::ranges::equal(entry.second, l1.view(entry.first, sizeof(Line)));
  };
  const auto is_watched = [&l1](AddressBounds bytes) {
    return l1.is_watched(bytes.first, bytes.end - bytes.first);
  };
  return std::ranges::all_of(relied_on_, is_unchanged) &&
         std::ranges::none_of(written_, is_watched);
}

void Tape::play(Cycle cycles_later) {
  cycles_later_ = cycles_later;
  for (const std::function<void()>& move : moves_) move();
}

}  // namespace tensim
