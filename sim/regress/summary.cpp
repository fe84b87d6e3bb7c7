#include "sim/regress/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/regress/baseline_file.hpp"
#include "sim/regress/names.hpp"

namespace tensim::regress {
namespace {

using Json = nlohmann::ordered_json;

constexpr uint64_t kSummaryFormat = 1;
constexpr unsigned kMaxSummaryMebibytes = 256;

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(std::optional<uint64_t> number) { return number ? Json(*number) : Json(); }

Json json_of(const Result& result) {
  return {{"name", result.name},
          {"passed", result.passed},
          {"outcome", result.outcome},
          {"expected", result.expected},
          {"message", or_null(result.message)},
          {"command", or_null(result.command)},
          {"job", or_null(result.job)},
          {"case", or_null(result.parameters)},
          {"arguments", or_null(result.arguments)},
          {"folder", or_null(result.folder)},
          {"seconds", result.seconds},
          {"cycles", or_null(result.cycles)},
          {"outputs", result.outputs},
          {"baseline", or_null(result.baseline)},
          {"baseline_cycles", or_null(result.baseline_cycles)},
          {"log", or_null(result.log)}};
}

// These throw a Json::exception or a std::domain_error that says what is wrong.
const Json& value_at(const Json& object, const char* key, bool (Json::*is_right)() const noexcept,
                     const char* kind) {
  const Json& value = object.at(key);
  if (!(value.*is_right)()) throw std::domain_error(fmt::format("'{}' is not {}", key, kind));
  return value;
}

std::string text_at(const Json& object, const char* key) {
  if (object.at(key).is_null()) return "";
  return printable(value_at(object, key, &Json::is_string, "text").get<std::string>());
}

bool flag_at(const Json& object, const char* key) {
  return value_at(object, key, &Json::is_boolean, "true or false");
}

uint64_t number_at(const Json& object, const char* key, uint64_t least, uint64_t greatest) {
  const uint64_t number = value_at(object, key, &Json::is_number_unsigned, "an integer from 0 up");
  if (number >= least && number <= greatest) return number;
  throw std::domain_error(fmt::format("'{}' is not from {} to {}", key, least, greatest));
}

std::optional<uint64_t> cycles_at(const Json& object, const char* key) {
  if (object.at(key).is_null()) return std::nullopt;
  return number_at(object, key, 0, INT64_MAX);
}

double seconds_in(const Json& object) {
  return value_at(object, "seconds", &Json::is_number, "a number");
}

std::vector<std::string> texts_at(const Json& object, const char* key) {
  std::vector<std::string> texts;
  for (const Json& item : value_at(object, key, &Json::is_array, "a list")) {
    texts.push_back(printable(item.get<std::string>()));
  }
  return texts;
}

Digests outputs_in(const Json& object) {
  Digests outputs;
  for (const auto& item : value_at(object, "outputs", &Json::is_object, "an object").items()) {
    const std::string& digest = outputs[item.key()] = lower_case(item.value().get<std::string>());
    if (!is_identifier(item.key()) || !is_short_digest(digest)) {
      throw std::domain_error("'outputs' does not give hashes of buffers");
    }
  }
  return outputs;
}

Result result_in(const Json& object) {
  Result result{.name = text_at(object, "name"),
                .outcome = text_at(object, "outcome"),
                .expected = text_at(object, "expected"),
                .passed = flag_at(object, "passed"),
                .message = text_at(object, "message"),
                .command = text_at(object, "command"),
                .log = text_at(object, "log"),
                .job = text_at(object, "job"),
                .parameters = text_at(object, "case"),
                .arguments = text_at(object, "arguments"),
                .folder = text_at(object, "folder"),
                .seconds = seconds_in(object),
                .cycles = cycles_at(object, "cycles"),
                .outputs = outputs_in(object),
                .baseline = text_at(object, "baseline"),
                .baseline_cycles = cycles_at(object, "baseline_cycles")};
  if (result.name.empty() || result.outcome.empty() || result.expected.empty()) {
    throw std::domain_error("a case has no 'name', 'outcome' or 'expected'");
  }
  if (result.passed && result.outcome != result.expected) {
    throw std::domain_error(result.name + " passed, but its 'outcome' is not the 'expected' one");
  }
  if (result.ran_cleanly() && (!result.cycles || result.job.empty())) {
    throw std::domain_error(result.name + " has no 'cycles' or 'job'");
  }
  return result;
}

Summary summary_in(const Json& root) {
  Summary summary;
  const Json& suite = root.at("suite");
  summary.digest = text_at(suite, "digest");
  summary.cases_in_suite = number_at(suite, "cases", 1, kMaxCases);
  summary.paths = texts_at(suite, "paths");
  summary.filtered = flag_at(suite, "filtered");
  summary.arguments = text_at(suite, "arguments");
  summary.other_files = texts_at(suite, "other_files");
  summary.shard.count = number_at(root.at("shard"), "count", 1, kMaxShards);
  summary.shard.index = number_at(root.at("shard"), "index", 1, summary.shard.count);
  summary.seconds = seconds_in(root);
  for (const Json& item : value_at(root, "cases", &Json::is_array, "a list")) {
    summary.results.push_back(result_in(item));
  }
  summary.vanished = texts_at(root, "vanished");
  return summary;
}

}  // namespace

size_t Summary::failures() const { return std::ranges::count(results, false, &Result::passed); }

size_t Summary::count_of(std::string_view outcome) const {
  return std::ranges::count(results, outcome, &Result::outcome);
}

std::string summary_json(const Summary& summary) {
  Json cases = Json::array();
  for (const Result& result : summary.results) cases.push_back(json_of(result));
  const Json root = {{"format", kSummaryFormat},
                     {"passed", summary.failures() == 0},
                     {"failures", summary.failures()},
                     {"seconds", summary.seconds},
                     {"suite",
                      {{"digest", summary.digest},
                       {"cases", summary.cases_in_suite},
                       {"paths", summary.paths},
                       {"filtered", summary.filtered},
                       {"arguments", summary.arguments},
                       {"other_files", summary.other_files}}},
                     {"shard", {{"index", summary.shard.index}, {"count", summary.shard.count}}},
                     {"vanished", summary.vanished},
                     {"cases", std::move(cases)}};
  return root.dump(2) + "\n";
}

Summary read_summary(const std::filesystem::path& file) {
  const std::string text = read_file(file, kMaxSummaryMebibytes);
  const auto refusal = [&file](std::string_view problem) {
    // Less the library's "[json.exception.parse_error.101] ".
    if (problem.starts_with("[json")) problem.remove_prefix(problem.find(' ') + 1);
    return InputError(fmt::format("{}: is not a summary of tensim regress: {}", display_path(file),
                                  printable(problem)));
  };
  // Values are copied recursively while an object grows.
  const auto refuse_depth = [](int depth, Json::parse_event_t, const Json&) {
    constexpr int kMaxDepth = 32;
    return depth <= kMaxDepth ? true : throw std::domain_error("it is nested too deeply");
  };
  try {
    const Json root = Json::parse(text, refuse_depth);
    if (const uint64_t format = number_at(root, "format", 1, UINT32_MAX);
        format != kSummaryFormat) {
      throw InputError(
          fmt::format("{}: has format {}, which needs a newer tensim; this one reads format {}",
                      display_path(file), format, kSummaryFormat));
    }
    return summary_in(root);
  } catch (const Json::exception& error) {
    throw refusal(error.what());
  } catch (const std::domain_error& error) {
    throw refusal(error.what());
  }
}

}  // namespace tensim::regress
