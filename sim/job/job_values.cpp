#include "sim/job/job_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "llk/include/tensim_context.h"

namespace tensim::job {

namespace fs = std::filesystem;

NamedFile read_path(const YamlValue& value, const fs::path& folder) {
  if (value.text().empty()) value.fail("needs a value");
  // Not lexically_normal: ".." after a link to a folder does not lead back.
  std::error_code error;
  const fs::path path = folder / value.text();
  const fs::path parent = fs::weakly_canonical(path.parent_path(), error);
  return {error ? path : parent / path.filename(), value.origin()};
}

Word read_word(const YamlValue& value) {
  const std::vector<Word> words = read_words({value});
  if (words.size() != 1) value.fail("is one word, and '" + value.text() + "' gives two");
  return words[0];
}

std::vector<Word> read_words(const std::vector<YamlValue>& items) {
  std::vector<Word> words;
  for (const YamlValue& item : items) {
    const Word word = parse_word(item.text(), item.origin());
    words.push_back(word);
    if (word.kind != Word::Kind::accessor_flags) continue;
    if (word.number != 0) item.origin().fail("nothing can be added to an accessor");
    words.push_back({word.origin, Word::Kind::buffer_page_size, 0, word.name});
  }
  return words;
}

std::vector<Word> read_common_arguments(const std::vector<YamlValue>& items) {
  std::vector<Word> words = read_words(items);
  if (words.size() > context::kCommonArguments) {
    words[context::kCommonArguments].origin.fail(
        fmt::format("there are {} common arguments, and the limit is {}", words.size(),
                    context::kCommonArguments));
  }
  return words;
}

std::vector<YamlValue> at_least_one(const YamlValue& list) {
  std::vector<YamlValue> items = list.items();
  if (items.empty()) list.fail("cannot be empty");
  return items;
}

std::vector<CoreId> read_cores(const YamlValue& list) {
  std::vector<CoreId> cores;
  for (const YamlValue& item : at_least_one(list)) {
    const auto core = static_cast<CoreId>(item.choice({kCoreNames.begin(), kCoreNames.end()}));
    if (std::count(cores.begin(), cores.end(), core) != 0) {
      item.fail(fmt::format("has {} twice", name_of(core)));
    }
    cores.push_back(core);
  }
  return cores;
}

std::optional<TileSet> read_tiles(const YamlRecord& record) {
  const std::optional<YamlValue> value = record.find("tile");
  return value ? std::optional(read_tile_set(*value)) : std::nullopt;
}

bool read_flag(const YamlValue& value) {
  return value.choice({"false", "true", "no", "yes", "off", "on", "0", "1"}) % 2 != 0;
}

const DataFormat& read_data_format(const YamlValue& value) {
  const DataFormat* format = find_data_format(value.text());
  if (format == nullptr) value.choice(data_format_names());
  return *format;
}

}  // namespace tensim::job
