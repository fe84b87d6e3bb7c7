#include "sim/explain/suppressions.hpp"

#include <algorithm>

#include "sim/input/text.hpp"
#include "sim/input/yaml_value.hpp"

namespace tensim::explain {
namespace {

bool fits(const std::string& pattern, const std::string& text, bool ignore_case = false) {
  return pattern.empty() || fits_pattern(pattern, text, ignore_case);
}

std::string kind_named(const YamlValue& value) {
  static const std::vector<std::string_view> kinds = {
      "cfg-cross-thread", "cfg-busy",    "mmio-order",  "latency", "src-bank",
      "dest-handoff",     "sem-mailbox", "riscv-order", "noc",     "cb",
      "stale-state",      "frontend",    "undefined"};
  return std::string(kinds[value.choice(kinds)]);
}

}  // namespace

Suppressions::Suppressions(const std::filesystem::path& file) {
  if (file.empty()) return;
  const YamlRecord top(YamlValue::load(file), {"format", "suppress"});
  if (const YamlValue format = top.get("format"); format.integer(0, INT32_MAX) != 1)
    format.fail("must be 1, the only format that this version reads");
  for (const YamlValue& item : top.items("suppress")) {
    const YamlRecord keys(item,
                          {"kind", "file", "line", "function", "pc", "field", "message", "reason"});
    const auto pattern = [&keys](std::string_view key) {
      const std::optional<YamlValue> value = keys.find(key);
      if (value && value->text().empty()) value->fail("must not be empty");
      return value ? value->text() : "";
    };
    const std::optional<YamlValue> kind = keys.find("kind");
    Rule rule{item.origin(),    kind ? kind_named(*kind) : "",
              pattern("file"),  pattern("function"),
              pattern("field"), pattern("message")};
    std::ranges::replace(rule.file, '\\', '/');
    if (rule.file.starts_with("./")) rule.file.erase(0, 2);
    if (const size_t scope = rule.function.rfind("::");
        scope < rule.function.size() - 2 && scope != std::string::npos)
      rule.function.erase(0, scope + 2);
    if (const auto pc = keys.find("pc")) rule.pc = pc->integer(0, UINT32_MAX);
    if (const auto line = keys.find("line")) {
      rule.line = line->integer(1, INT32_MAX);
      if (rule.file.empty()) line->fail("needs a 'file'");
    }
    if (!rule.pc && (rule.kind + rule.file + rule.function + rule.field + rule.message).empty())
      item.origin().fail("a rule needs one of kind, file, function, pc, field and message");
    rules_.push_back(rule);
  }
}

bool Suppressions::Rule::matches(const Access& access) const {
  if (pc && *pc != access.site.pc) return false;
  if (file.empty() && function.empty()) return true;
  const auto names = [this](const SourceFrame& frame) {
    std::error_code error;
    const std::string path = std::filesystem::absolute(frame.file, error).string();
    return (fits(file, path) || fits("*/" + file, path)) &&
           line.value_or(frame.line) == frame.line && fits(function, frame.function);
  };
  return std::ranges::any_of(access.source, names) || std::ranges::any_of(access.callers, names);
}

bool Suppressions::Rule::matches(const Finding& finding) const {
  const bool anywhere = !pc && file.empty() && function.empty();
  return fits(kind, finding.kind) && fits(field, finding.subject, /*ignore_case=*/true) &&
         fits("*" + message + "*", finding.message, /*ignore_case=*/true) &&
         (anywhere || std::ranges::any_of(finding.accesses, [this](const Access& access) {
            return matches(access);
          }));
}

std::vector<SuppressionUse> Suppressions::apply(std::vector<Finding>& findings) const {
  std::vector<SuppressionUse> uses;
  for (const Rule& rule : rules_) {
    uses.push_back(
        {rule.origin.file + ":" + std::to_string(rule.origin.line),
         std::erase_if(findings, [&](const Finding& finding) { return rule.matches(finding); })});
  }
  return uses;
}

}  // namespace tensim::explain
