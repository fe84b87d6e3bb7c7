// Strict reading of YAML: anything unexpected is an InputError with file and line.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/input/origin.hpp"

namespace YAML {
class Node;
}

namespace tensim {

class YamlValue {
 public:
  static YamlValue load(const std::filesystem::path& file);
  // Text that is compiled into the program, and so known to be well formed.
  static YamlValue built_in(std::string_view text, const std::string& name);

  // The key that this value, or the list around it, stands under.
  const std::string& key() const { return key_; }
  const Origin& origin() const { return origin_; }
  // Completes a sentence that starts with the key.
  [[noreturn]] void fail(const std::string& problem) const;

  bool is_empty() const;
  std::string text() const;
  int64_t integer(int64_t least, int64_t greatest) const;
  // The position of the text among `names`, in any letter case.
  size_t choice(const std::vector<std::string_view>& names) const;

  // A value that is not a list is a list of one.
  std::vector<YamlValue> items() const;
  // The values of a mapping, in the file's order. No key may repeat.
  std::vector<YamlValue> entries() const;

 private:
  YamlValue(const YAML::Node& node, std::string key, Origin origin);
  Origin origin_of(const YAML::Node& child) const;
  void require_short() const;

  std::shared_ptr<const YAML::Node> node_;
  std::string key_;
  Origin origin_;
};

// A mapping whose keys are fixed names, in any letter case.
class YamlRecord {
 public:
  YamlRecord(const YamlValue& mapping, const std::vector<std::string_view>& keys);

  std::optional<YamlValue> find(std::string_view key) const;
  YamlValue get(std::string_view key) const;
  // These are empty if the key is missing.
  std::vector<YamlValue> items(std::string_view key) const;
  std::vector<YamlValue> entries(std::string_view key) const;

 private:
  Origin origin_;
  std::vector<YamlValue> entries_;
};

}  // namespace tensim
