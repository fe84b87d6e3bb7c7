// A job file as it was written: checked for form, before any file that it names is opened.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sim/job/data/comparison.hpp"
#include "sim/job/tile_set.hpp"
#include "sim/job/word.hpp"

namespace tensim::job {

struct NamedFile {
  std::filesystem::path path;  // Absolute.
  Origin origin;
};

struct KernelSpec {
  Origin origin;
  NamedFile file;
  bool is_source = false;
  TileSet tiles = {};
  std::vector<CoreId> cores = {};
  std::optional<std::vector<Word>> arguments = {};  // In place of the job's.
  std::vector<std::string> defines = {};            // "NAME" or "NAME=value"
  std::vector<NamedFile> include_folders = {};
  std::optional<Word> local_data = {};
};

struct DramSpec {
  unsigned channel = 0;
  Origin origin;
};

// In these three, no `tiles` means every tile that has a kernel.

struct BufferSpec {
  std::string name;
  Origin origin;
  const DataFormat* format = nullptr;
  Layout layout = Layout::tile;
  std::optional<Shape> shape;
  std::optional<TileSet> tiles;
  std::optional<DramSpec> dram;
  std::optional<Word> address;
  std::optional<NamedFile> input;
  std::optional<NamedFile> expect;
  std::optional<Tolerance> tolerance;
  std::optional<NamedFile> save;
};

struct WriteSpec {
  Word address;
  std::vector<Word> values;
  std::optional<TileSet> tiles;
};

struct DoneSpec {
  Word address;
  Word value;
  Word mask;
  std::optional<TileSet> tiles = {};
};

struct Job {
  std::filesystem::path file;
  std::string chip_name;
  NamedFile chip_file;  // The same text as a path, for when no built-in chip has that name.
  std::optional<TileSet> tiles;
  std::vector<KernelSpec> kernels;
  std::vector<Word> arguments;
  std::vector<BufferSpec> buffers;
  std::optional<std::vector<CoreId>> released_cores;  // By default those with a kernel.
  std::vector<WriteSpec> writes;
  std::vector<DoneSpec> done;  // Empty for the default protocol.
};

// Throws InputError.
Job read_job(const std::filesystem::path& file);

}  // namespace tensim::job
