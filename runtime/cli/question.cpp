#include "runtime/cli/question.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "runtime/errors.hpp"
#include "runtime/operation/named_operation.hpp"
#include "sim/input/text.hpp"

namespace tensim::runtime::cli {
namespace {

using detail::Argument;
using detail::NamedOperation;
using detail::Parameter;

// A tensor is only a spec until the question has a device.
using Word = std::variant<Argument, TensorSpec>;

std::vector<std::string> split(const std::string& text, const char* separators) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(separators));
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

std::vector<int64_t> parse_integers(const std::string& text) {
  const std::string bare = boost::trim_copy_if(text, boost::is_any_of("[]() ,"));
  std::vector<int64_t> integers;
  if (bare.empty()) return integers;
  // In 0x20 the x is not a separator.
  const bool listed = bare.find(',') != std::string::npos || lower_case(bare).starts_with("0x");
  for (const std::string& part : split(bare, listed ? "," : "xX")) {
    const std::optional<int64_t> integer = parse_integer(part);
    require(integer.has_value(), "'{}' is not a list of integers such as 64x96 or 64,96", text);
    integers.push_back(*integer);
  }
  return integers;
}

std::optional<MemoryConfig> memory_named(const std::string& name) {
  if (lower_case(name) == "l1") return L1_MEMORY_CONFIG;
  if (lower_case(name) == "dram") return DRAM_MEMORY_CONFIG;
  return std::nullopt;
}

TensorSpec parse_spec(const std::string& text) {
  const std::vector<std::string> parts = split(lower_case(text), ":");
  TensorSpec spec{Shape(parse_integers(parts[0]))};
  for (const std::string& part : std::span(parts).subspan(1)) {
    if (const auto memory = memory_named(part)) {
      spec.memory_config = *memory;
    } else if (part == "tile" || part == "row_major") {
      spec.layout = part == "tile" ? Layout::tile : Layout::row_major;
    } else {
      spec.dtype = detail::dtype_named(part);
    }
  }
  return spec;
}

Word parse_word(const std::string& text, Parameter::Kind kind) {
  const std::string lower = lower_case(text);
  if (lower == "none") return detail::None{};
  if (kind == Parameter::tensor_or_scalar) {
    if (const auto real = parse_real(text)) return *real;
  }
  if (kind == Parameter::tensor || kind == Parameter::tensor_or_scalar) return parse_spec(text);
  if (kind == Parameter::integers) return parse_integers(text);
  if (kind == Parameter::flag && (lower == "true" || lower == "1")) return true;
  if (kind == Parameter::flag && (lower == "false" || lower == "0")) return false;
  if (const auto integer = parse_integer(text); integer && kind == Parameter::integer)
    return *integer;
  return lower;
}

const NamedOperation& operation_named(const std::string& name) {
  const auto& all = detail::named_operations();
  const auto found = std::ranges::find(all, lower_case(name), &NamedOperation::name);
  require(found != all.end(), "there is no operation called '{}'; --help lists them", name);
  return *found;
}

}  // namespace

CoreCoord parse_grid(const std::string& text) {
  const std::vector<int64_t> sides = parse_integers(text);
  const auto fits = [](int64_t side) { return side > 0 && side <= UINT16_MAX; };
  require(sides.size() == 2 && std::ranges::all_of(sides, fits),
          "--grid takes columns and rows, such as 8x8, not '{}'", text);
  return {static_cast<uint32_t>(sides[0]), static_cast<uint32_t>(sides[1])};
}

OpQuery parse_question(const std::string& operation, const std::vector<std::string>& words) {
  const NamedOperation& named = operation_named(operation);
  OpQuery query;
  OpOptions options;
  std::vector<std::pair<std::string, Word>> given;
  size_t position = 0;
  for (const std::string& word : words) {
    require(!word.starts_with("--"), "there is no option {}", word);
    const size_t equals = word.find('=');
    const bool by_name = equals != std::string::npos;
    require(by_name || position < named.parameters.size(), "{} has no parameter left for '{}'",
            named.name, word);
    const std::string name = by_name ? lower_case(word.substr(0, equals))
                                     : std::string(named.parameters[position++].name);
    const std::string value = word.substr(by_name ? equals + 1 : 0);
    if (name == "memory_config") {
      options.memory_config = memory_named(value);
      require(options.memory_config.has_value(), "memory_config is dram or l1, not '{}'", value);
      continue;
    }
    const auto parameter = std::ranges::find(named.parameters, name, &Parameter::name);
    require(parameter != named.parameters.end(), "{} has no parameter '{}'", named.name, name);
    given.emplace_back(name, parse_word(value, parameter->kind));
    if (const auto* spec = std::get_if<TensorSpec>(&given.back().second))
      query.inputs.push_back(*spec);
  }

  const auto bind = [&named, given](const std::vector<Tensor>& inputs) {
    std::vector<std::pair<std::string, Argument>> keywords;
    keywords.reserve(given.size());
    for (auto input = inputs.begin(); const auto& [name, word] : given) {
      const auto* argument = std::get_if<Argument>(&word);
      keywords.emplace_back(name, argument != nullptr ? *argument : *input++);
    }
    return named.bind({}, std::move(keywords));
  };
  bind(std::vector(query.inputs.size(), Tensor(nullptr)));  // A typing mistake is not an answer.
  query.call = [&named, bind, options](const std::vector<Tensor>& inputs) {
    return named.call(bind(inputs), options);
  };
  return query;
}

std::string list_operations() {
  std::string lines;
  for (const NamedOperation& operation : detail::named_operations()) {
    lines += fmt::format("  {}", operation.name);
    for (const Parameter& parameter : operation.parameters) {
      lines += fmt::format(fmt::runtime(parameter.default_value ? " [{}]" : " {}"), parameter.name);
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace tensim::runtime::cli
