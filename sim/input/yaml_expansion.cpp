// A few lines of aliases or references can stand for billions of values, or for endless ones.
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "sim/input/references.hpp"
#include "sim/input/text.hpp"
#include "sim/input/yaml_value.hpp"

namespace tensim {

class YamlValue::Expansion {
 public:
  // A file without aliases reaches neither limit: each value takes two of its bytes.
  explicit Expansion(const YamlValue& root)
      : root_(root),
        max_values_(size_t{root.limits_.mebibytes} << 20),
        max_mebibytes_(size_t{root.limits_.mebibytes} * kTextGrowth) {
    visit(*root.node_, root.references_ != nullptr, 1);
  }

  std::map<std::string, Origin> names;

 private:
  static constexpr unsigned kMaxDepth = 32;
  static constexpr size_t kTextGrowth = 16;

  void visit(const YAML::Node& node, bool may_refer, unsigned depth) {
    if (++values_ > max_values_) refuse(fmt::format("{} values", max_values_));
    if (node.IsScalar()) return visit_text(node, may_refer, depth);
    if (node.IsNull()) return;
    if (depth > kMaxDepth) {
      root_.origin_of(node).fail(
          fmt::format("lists and mappings are nested too deeply; the limit is {}", kMaxDepth));
    }
    for (const auto& item : node) {
      if (node.IsMap()) visit(item.first, false, depth + 1);
      visit(node.IsMap() ? item.second : static_cast<const YAML::Node&>(item), may_refer,
            depth + 1);
    }
  }

  void visit_text(const YAML::Node& node, bool may_refer, unsigned depth) {
    bytes_ += node.Scalar().size();
    if (bytes_ > max_mebibytes_ << 20) refuse(fmt::format("{} MiB of text", max_mebibytes_));
    if (!may_refer) return;
    for (const TextPiece& piece : split_at_references(node.Scalar())) {
      if (!piece.is_reference) continue;
      names.try_emplace(lower_case(piece.text), root_.origin_of(node));
      if (const YamlValue* value = root_.find_reference(piece.text)) {
        visit(*value->node_, false, depth);
      }
    }
  }

  [[noreturn]] void refuse(const std::string& limit) const {
    root_.fail("has more than the limit of " + limit +
               ", once aliases and parameters are expanded");
  }

  const YamlValue& root_;
  size_t max_values_;
  size_t max_mebibytes_;
  size_t values_ = 0;
  size_t bytes_ = 0;
};

std::map<std::string, Origin> YamlValue::check_expansion() const { return Expansion(*this).names; }

}  // namespace tensim
