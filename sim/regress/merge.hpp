// Puts the summaries of a suite's shards together.
#pragma once

#include "sim/regress/summary.hpp"

namespace tensim::regress {

class Merger {
 public:
  // `model` tells the suite and the number of shards, and `source` where it is from.
  Merger(Summary model, std::string source, const Options& options);

  // Throws InputError for a shard of another run, one that was added before, or a part of one.
  void add(Summary shard, const std::string& source);
  // For a shard that died. It may have been added first, with the cases that it did run.
  void lose(unsigned index, const std::string& reason, const std::string& log);

  // As if one machine had run the suite. Each shard that is lost or missing is one more failure.
  Summary finish();

 private:
  struct Part {
    std::string source;
    std::vector<Result> results;
  };

  Summary whole_;
  std::string model_source_;
  const Options& options_;
  std::map<unsigned, Part> parts_;
  std::map<unsigned, Result> losses_;
};

// Reads the summaries that `options.paths` names. Throws InputError.
Summary merge_summaries(const Options& options);

}  // namespace tensim::regress
