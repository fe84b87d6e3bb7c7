#include "sim/job/word_scope.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "llk/include/tensim_context.h"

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
  if (buffer_of(word).spec.interleaved) {
    word.origin.fail("buffer '" + word.name + "' is interleaved, so it has no one x and y");
  }
  const std::vector<GridPoint>& places = buffer_of(word).places;
  if (places.size() != 1) {
    word.origin.fail(fmt::format("buffer '{}' is on {} tiles, so it has no one x and y", word.name,
                                 places.size()));
  }
  return places[0];
}

const Buffer& WordScope::interleaved_buffer_of(const Word& word) const {
  const Buffer& buffer = buffer_of(word);
  if (!buffer.spec.interleaved) {
    word.origin.fail("buffer '" + word.name + "' has no accessor, since it is not 'interleaved'");
  }
  return buffer;
}

// The first tiles take one more page each, until none is left over.
uint32_t WordScope::start_of_share(const Word& word, uint32_t index) const {
  const uint32_t pages = buffer_of(word).page_count();
  return pages / count_ * index + std::min(index, pages % count_);
}

uint32_t WordScope::base_of(const Word& word) const {
  switch (word.kind) {
    case Word::Kind::buffer_address: return buffer_of(word).address;
    case Word::Kind::buffer_tiles: return buffer_of(word).layout.tile_count();
    case Word::Kind::buffer_x: return place_of_buffer(word).x;
    case Word::Kind::buffer_y: return place_of_buffer(word).y;
    case Word::Kind::buffer_pages: return buffer_of(word).page_count();
    case Word::Kind::buffer_page_size: return buffer_of(word).page_bytes();
    case Word::Kind::buffer_in_dram: return buffer_of(word).spec.in_dram() ? 1 : 0;
    case Word::Kind::accessor_flags:
      return interleaved_buffer_of(word).spec.in_dram() ? context::kAccessorInDram : 0;
    case Word::Kind::share_pages:
      return start_of_share(word, index_ + 1) - start_of_share(word, index_);
    case Word::Kind::share_start: return start_of_share(word, index_);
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
  if (word.kind == Word::Kind::buffer_address && !buffer_of(word).is_on(tile_.place)) {
    word.origin.fail(
        fmt::format("buffer '{}' is not in the L1 of {}", word.name, describe(tile_.place)));
  }
  return address_of(word, sizeof(uint32_t));
}

}  // namespace tensim::job
