// The kinds of value that several parts of a job file have. All throw InputError.
#pragma once

#include "sim/job/job.hpp"

namespace tensim::job {

NamedFile read_path(const YamlValue& value, const std::filesystem::path& folder);
Word read_word(const YamlValue& value);
// BUFFER.accessor gives two.
std::vector<Word> read_words(const std::vector<YamlValue>& items);
std::vector<Word> read_common_arguments(const std::vector<YamlValue>& items);
std::vector<YamlValue> at_least_one(const YamlValue& list);
bool read_flag(const YamlValue& value);
const DataFormat& read_data_format(const YamlValue& value);
// The record's `tile` key.
std::optional<TileSet> read_tiles(const YamlRecord& record);
std::vector<CoreId> read_cores(const YamlValue& list);

}  // namespace tensim::job
