// Strict reading of YAML: anything unexpected is an InputError with file and line.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/input/origin.hpp"

namespace YAML {
class Node;
}

namespace tensim {

// docs/limits.md states these.
struct YamlLimits {
  unsigned mebibytes = 1;
  size_t items = 1024;  // In one list or mapping.
};

class YamlValue {
 public:
  using References = std::map<std::string, YamlValue>;  // By name, in lower case.

  static YamlValue load(const std::filesystem::path& file, YamlLimits limits = {});
  // Text that is compiled into the program, and so known to be well formed.
  static YamlValue built_in(std::string_view text, const std::string& name);

  // The key that this value, or the list around it, stands under.
  const std::string& key() const { return key_; }
  const Origin& origin() const { return origin_; }
  // Completes a sentence that starts with the key.
  [[noreturn]] void fail(const std::string& problem) const;

  bool is_empty() const;
  bool is_mapping() const;
  std::string text() const;
  int64_t integer(int64_t least, int64_t greatest) const;
  // The position of the text among `names`, in any letter case.
  size_t choice(const std::vector<std::string_view>& names) const;

  // A value that is not a list is a list of one.
  std::vector<YamlValue> items() const;
  // The values of a mapping, in the file's order. No key may repeat.
  std::vector<YamlValue> entries() const;
  // The key, as a value of its own.
  YamlValue key_as_value() const;

  // In the result and all below it, $(NAME) stands for a reference: alone for all of it, and within
  // longer text for its text. $$( is a plain $(.
  YamlValue with(References references) const;
  // Checks this value against the limits, with its aliases and references expanded. Returns the
  // names that it refers to, whether or not they exist, and where each first appears.
  std::map<std::string, Origin> check_expansion() const;

 private:
  class Expansion;

  YamlValue(const YAML::Node& node, std::string key, Origin origin);
  YamlValue child(const YAML::Node& node, const std::string& key, const Origin& origin) const;
  const YamlValue* find_reference(std::string_view name) const;
  Origin origin_of(const YAML::Node& child) const;
  void require_short() const;

  std::shared_ptr<const YAML::Node> node_;
  std::string key_;
  Origin origin_;
  YamlLimits limits_;
  std::shared_ptr<const References> references_;  // Without them, $( is plain text.
};

// The `format` of a stored file. Call it before looking at other keys: a newer format has new ones.
void require_format(const YamlValue& root, std::string_view kind_of_file, int format);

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
