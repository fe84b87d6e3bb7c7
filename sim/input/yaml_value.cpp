#include "sim/input/yaml_value.hpp"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "sim/input/files.hpp"
#include "sim/input/references.hpp"
#include "sim/input/text.hpp"

namespace tensim {
namespace {

// These look like spaces, and yaml-cpp reports them as whatever goes wrong next.
void refuse_false_spaces(const std::string& text, const std::string& file) {
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const size_t content = line.find_first_not_of(" \t\r");
    if (content != std::string::npos && line[content] != '#' && line.find('\t') < content) {
      throw InputError(file, number, "not valid YAML: indent with spaces, not tabs");
    }
    if (line.find("\u00A0") < line.find('#')) {
      throw InputError(file, number, "this line has a non-breaking space; use an ordinary one");
    }
  }
}

// Notes where a document's first value is. yaml-cpp's LoadAll never returns from a stray comma.
struct FirstValue : YAML::EventHandler {
  std::optional<int> line;

  void note(const YAML::Mark& mark) { line = line.value_or(mark.line + 1); }
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;
  void OnScalar(Mark mark, Text, YAML::anchor_t, Text) override { note(mark); }
  void OnSequenceStart(Mark mark, Text, YAML::anchor_t, Style) override { note(mark); }
  void OnMapStart(Mark mark, Text, YAML::anchor_t, Style) override { note(mark); }
  void OnDocumentStart(Mark) override { line.reset(); }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}
};

void refuse_second_document(const std::string& text, const std::string& file) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  FirstValue value;
  if (parser.HandleNextDocument(value) && parser.HandleNextDocument(value) && value.line) {
    throw InputError(file, *value.line, "a second YAML document starts here; a file has only one");
  }
}

}  // namespace

YamlValue::YamlValue(const YAML::Node& node, std::string key, Origin origin)
    : node_(std::make_shared<YAML::Node>(node)), key_(std::move(key)), origin_(std::move(origin)) {}

YamlValue YamlValue::load(const std::filesystem::path& file, YamlLimits limits) {
  std::string text = read_file(file, limits.mebibytes);
  // YAML allows a carriage return alone to end a line, and yaml-cpp does not.
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  const std::string name = display_path(file);
  refuse_false_spaces(text, name);
  YAML::Node root;
  try {
    root = YAML::Load(text);
    refuse_second_document(text, name);
  } catch (const YAML::DeepRecursion& error) {
    throw InputError(name, error.mark.line + 1, "lists and mappings are nested too deeply");
  } catch (const YAML::Exception& error) {
    throw InputError(name, std::max(error.mark.line, 0) + 1, "not valid YAML: " + error.msg);
  }
  YamlValue value(root, "", {name, std::max(root.Mark().line, 0) + 1});
  value.limits_ = limits;
  value.check_expansion();
  return value;
}

YamlValue YamlValue::built_in(std::string_view text, const std::string& name) {
  return {YAML::Load(std::string(text)), "", {name}};
}

void YamlValue::fail(const std::string& problem) const {
  origin_.fail((key_.empty() ? "the file" : "'" + key_ + "'") + " " + problem);
}

// An empty value has the position of whatever follows it.
Origin YamlValue::origin_of(const YAML::Node& child) const {
  return child.IsNull() ? origin_ : Origin{origin_.file, child.Mark().line + 1};
}

void YamlValue::require_short() const {
  if (node_->size() > limits_.items) fail(fmt::format("has more than {} items", limits_.items));
}

YamlValue YamlValue::child(const YAML::Node& node, const std::string& key,
                           const Origin& origin) const {
  const YamlValue* whole =
      node.IsScalar() ? find_reference(sole_reference(node.Scalar())) : nullptr;
  YamlValue value = whole != nullptr ? *whole : YamlValue(node, key, origin);
  value.key_ = key;
  value.limits_ = limits_;
  if (whole == nullptr) value.references_ = references_;
  return value;
}

const YamlValue* YamlValue::find_reference(std::string_view name) const {
  if (!references_) return nullptr;
  const auto found = references_->find(lower_case(name));
  return found == references_->end() ? nullptr : &found->second;
}

YamlValue YamlValue::with(References references) const {
  YamlValue scope = *this;
  scope.references_ = std::make_shared<References>(std::move(references));
  return scope.child(*node_, key_, origin_);
}

YamlValue YamlValue::key_as_value() const { return {YAML::Node(key_), key_, origin_}; }

bool YamlValue::is_mapping() const { return node_->IsMap(); }

bool YamlValue::is_empty() const { return node_->IsNull(); }

std::string YamlValue::text() const {
  if (is_empty()) fail("needs a value");
  if (!node_->IsScalar()) fail("needs a single value here, not a list or a mapping");
  if (node_->Scalar().find('\0') != std::string::npos) fail("has a NUL character");
  if (!references_) return node_->Scalar();
  std::string text;
  for (const TextPiece& piece : split_at_references(node_->Scalar())) {
    const YamlValue* value = piece.is_reference ? find_reference(piece.text) : nullptr;
    if (value == nullptr && piece.is_reference) {
      fail(fmt::format("has $({}), which is not defined", piece.text));
    }
    if (value == nullptr) {
      text += piece.text;
    } else if (!value->is_empty()) {
      text += value->text();
    }
  }
  return text;
}

int64_t YamlValue::integer(int64_t least, int64_t greatest) const {
  const std::optional<int64_t> value = parse_integer(text());
  if (!value || *value < least || *value > greatest) {
    fail(fmt::format("needs an integer from {} to {}, not '{}'", least, greatest, text()));
  }
  return *value;
}

size_t YamlValue::choice(const std::vector<std::string_view>& names) const {
  const auto found = std::find(names.begin(), names.end(), lower_case(text()));
  if (found == names.end()) {
    fail(fmt::format("cannot be '{}'; use one of {}", text(), fmt::join(names, ", ")));
  }
  return found - names.begin();
}

std::vector<YamlValue> YamlValue::items() const {
  if (is_empty()) return {};
  if (!node_->IsSequence()) return {*this};
  require_short();
  std::vector<YamlValue> items;
  for (const YAML::Node& item : *node_) items.push_back(child(item, key_, origin_of(item)));
  return items;
}

std::vector<YamlValue> YamlValue::entries() const {
  if (is_empty()) return {};
  if (!node_->IsMap()) fail("needs a mapping: lines of the form 'key: value'");
  require_short();
  std::vector<YamlValue> entries;
  std::set<std::string> seen;
  for (const auto& entry : *node_) {
    const Origin origin = origin_of(entry.first);
    if (!entry.first.IsScalar()) origin.fail("a key must be a name");
    const std::string& key = entry.first.Scalar();
    if (!seen.insert(key).second) origin.fail("duplicate key '" + key + "'");
    entries.push_back(child(entry.second, key, origin));
  }
  return entries;
}

void require_format(const YamlValue& root, std::string_view kind_of_file, int format) {
  for (const YamlValue& entry : root.entries()) {
    if (lower_case(entry.key()) != "format") continue;
    const int64_t found = entry.integer(1, INT32_MAX);
    if (found == format) return;
    entry.origin().fail(
        fmt::format("this {} is in format {}, and this tensim reads format {}; use a newer tensim",
                    kind_of_file, found, format));
  }
  root.origin().fail(fmt::format("a {} needs the line 'format: {}'", kind_of_file, format));
}

YamlRecord::YamlRecord(const YamlValue& mapping, const std::vector<std::string_view>& keys)
    : origin_(mapping.origin()) {
  for (const YamlValue& entry : mapping.entries()) {
    const std::string key = lower_case(entry.key());
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
      entry.origin().fail(fmt::format("unknown key '{}'; the keys here are {}", entry.key(),
                                      fmt::join(keys, ", ")));
    }
    if (find(key)) entry.origin().fail("duplicate key '" + entry.key() + "'");
    entries_.push_back(entry);
  }
}

std::optional<YamlValue> YamlRecord::find(std::string_view key) const {
  for (const YamlValue& entry : entries_) {
    if (lower_case(entry.key()) == key) return entry;
  }
  return std::nullopt;
}

YamlValue YamlRecord::get(std::string_view key) const {
  const std::optional<YamlValue> value = find(key);
  if (!value) origin_.fail(fmt::format("missing key '{}'", key));
  return *value;
}

std::vector<YamlValue> YamlRecord::items(std::string_view key) const {
  return find(key) ? get(key).items() : std::vector<YamlValue>();
}

std::vector<YamlValue> YamlRecord::entries(std::string_view key) const {
  return find(key) ? get(key).entries() : std::vector<YamlValue>();
}

}  // namespace tensim
