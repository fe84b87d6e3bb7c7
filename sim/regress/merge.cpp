#include "sim/regress/merge.hpp"

#include <fmt/format.h>

#include <set>

#include "sim/regress/commands.hpp"
#include "sim/regress/names.hpp"

namespace tensim::regress {

Merger::Merger(Summary model, std::string source, const Options& options)
    : whole_(std::move(model)), model_source_(std::move(source)), options_(options) {
  whole_.results.clear();
  whole_.seconds = 0;
}

void Merger::add(Summary shard, const std::string& source) {
  if (shard.digest != whole_.digest || shard.cases_in_suite != whole_.cases_in_suite) {
    throw InputError(fmt::format(
        "{} and {} are not of the same run: their jobs, flags or versions of tensim differ",
        model_source_, source));
  }
  if (shard.shard.count != whole_.shard.count) {
    throw InputError(fmt::format("{} is one of {}, and {} one of {}", model_source_,
                                 counted(whole_.shard.count, "shard"), source, shard.shard.count));
  }
  if (const auto earlier = parts_.find(shard.shard.index); earlier != parts_.end()) {
    throw InputError(fmt::format("{} and {} are both shard {}", earlier->second.source, source,
                                 shard.shard.text()));
  }
  std::set<std::string> names;
  for (const Result& result : shard.results) names.insert(result.name);
  const size_t cases = shard.results.size() - shard.count_of(kVanished);
  if (const size_t share = shard.shard.share_of(shard.cases_in_suite);
      cases != share || names.size() < share) {
    throw InputError(fmt::format("{} does not hold the {} of shard {}, each once", source,
                                 counted(share, "case"), shard.shard.text()));
  }
  whole_.seconds = std::max(whole_.seconds, shard.seconds);
  parts_[shard.shard.index] = {source, std::move(shard.results)};
}

void Merger::lose(unsigned index, const std::string& reason, const std::string& log) {
  const Shard shard{index, whole_.shard.count};
  const std::string cases = counted(shard.share_of(whole_.cases_in_suite), "case");
  losses_[index] = {
      .name = "shard " + shard.text(),
      .outcome = kLost,
      .message = printable(reason) + (parts_.contains(index) ? "" : "; no result for its " + cases),
      .command = regress_command(options_, {"--shard", shard.text()}, whole_.arguments),
      .log = log};
}

Summary Merger::finish() {
  for (unsigned index = 1; index <= whole_.shard.count; ++index) {
    if (!parts_.contains(index) && !losses_.contains(index)) {
      lose(index, "its summary is missing", "");
    }
  }
  for (size_t turn = 0, taken = 1; taken != 0; ++turn) {
    taken = 0;
    for (auto& [index, part] : parts_) {
      if (turn >= part.results.size()) continue;
      whole_.results.push_back(std::move(part.results[turn]));
      ++taken;
    }
  }
  for (auto& [index, loss] : losses_) whole_.results.push_back(std::move(loss));
  whole_.shard = {};
  return std::move(whole_);
}

Summary merge_summaries(const Options& options) {
  std::optional<Merger> merger;
  for (const std::string& path : options.paths) {
    Summary shard = read_summary(path);
    if (!merger) merger.emplace(shard, path, options);
    merger->add(std::move(shard), path);
  }
  return merger.value().finish();
}

}  // namespace tensim::regress
