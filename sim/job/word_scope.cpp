#include "sim/job/word_scope.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tensim::job {

uint32_t require_aligned(uint32_t address, uint32_t alignment, const Origin& origin) {
  if (address % alignment != 0) {
    origin.fail(fmt::format("the address {:#x} is not a multiple of {}", address, alignment));
  }
  return address;
}

Symbol WordScope::symbol_of(const Word& word) const {
  const CoreImage* image = tile_.images.find(word.core);
  if (image == nullptr) {
    word.origin.fail(
        fmt::format("{} has no kernel on {}", name_of(word.core), describe(tile_.place)));
  }
  const std::optional<Symbol> symbol = image->elf->find_symbol(word.name);
  if (!symbol) {
    word.origin.fail(fmt::format("the ELF of {} has no symbol '{}' on {}", name_of(word.core),
                                 word.name, describe(tile_.place)));
  }
  return *symbol;
}

const Buffer& WordScope::buffer_of(const Word& word) const {
  for (const Buffer& buffer : plan_.buffers) {
    if (buffer.spec.name == word.name) return buffer;
  }
  word.origin.fail("there is no buffer '" + word.name + "'");
}

GridPoint WordScope::place_of_buffer(const Word& word) const {
  const std::vector<GridPoint>& places = buffer_of(word).places;
  if (places.size() != 1) {
    word.origin.fail(fmt::format("buffer '{}' is on {} tiles, so it has no one x and y", word.name,
                                 places.size()));
  }
  return places[0];
}

uint32_t WordScope::base_of(const Word& word) const {
  switch (word.kind) {
    case Word::Kind::buffer_address: return buffer_of(word).address;
    case Word::Kind::buffer_tiles: return buffer_of(word).layout.tile_count();
    case Word::Kind::buffer_x: return place_of_buffer(word).x;
    case Word::Kind::buffer_y: return place_of_buffer(word).y;
    case Word::Kind::tile_x: return tile_.place.x;
    case Word::Kind::tile_y: return tile_.place.y;
    case Word::Kind::tile_index: return index_;
    case Word::Kind::tile_count: return count_;
    case Word::Kind::symbol: return symbol_of(word).address;
    case Word::Kind::constant: break;
  }
  return 0;
}

uint32_t WordScope::value_of(const Word& word) const { return base_of(word) + word.number; }

std::vector<uint32_t> WordScope::values_of(const std::vector<Word>& words) const {
  std::vector<uint32_t> values(words.size());
  std::ranges::transform(words, values.begin(),
                         [this](const Word& word) { return value_of(word); });
  return values;
}

uint32_t WordScope::address_of(const Word& word, uint32_t alignment) const {
  return require_aligned(value_of(word), alignment, word.origin);
}

uint32_t WordScope::local_address_of(const Word& word) const {
  if (word.kind == Word::Kind::buffer_address &&
      std::ranges::count(buffer_of(word).places, tile_.place) == 0) {
    word.origin.fail(
        fmt::format("buffer '{}' is not in the L1 of {}", word.name, describe(tile_.place)));
  }
  return address_of(word, sizeof(uint32_t));
}

}  // namespace tensim::job
