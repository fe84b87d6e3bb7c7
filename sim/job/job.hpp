// A job file as it was written: checked for form, before any file that it names is opened.
#pragma once

#include <filesystem>
#include <map>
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

struct TileArguments {
  Origin origin;
  std::vector<std::vector<Word>> lists = {};  // One for each of the kernel's tiles.
};

// Who is to find a kernel's lines in its debug information.
enum class LineMarks { plain, for_dumps, for_gdb };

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
  std::optional<TileArguments> tile_arguments = {};        // They follow the other arguments.
  std::optional<std::vector<Word>> common_arguments = {};  // In place of the job's.
  std::vector<Word> compile_time_arguments = {};
  LineMarks line_marks = LineMarks::plain;
};

struct DramSpec {
  unsigned channel = 0;
  Origin origin;
};

enum class Memory { dram, l1 };

// In these four, no `tiles` means every tile that has a kernel.

struct BufferSpec {
  std::string name;
  Origin origin;
  const DataFormat* format = nullptr;
  Layout layout = Layout::tile;
  std::optional<Shape> shape;
  std::optional<TileSet> tiles;
  std::optional<DramSpec> dram;
  std::optional<Memory> interleaved;
  std::optional<Word> address;
  std::optional<NamedFile> input;
  std::optional<NamedFile> expect;
  std::optional<Tolerance> tolerance;
  std::optional<NamedFile> save;

  bool in_dram() const { return dram || interleaved == Memory::dram; }
};

struct CircularBufferSpec {
  Origin origin;
  unsigned index = 0;
  const DataFormat* format = nullptr;
  uint32_t pages = 0;
  uint32_t page_bytes = 0;
  bool unpack_to_dest = false;
  std::optional<TileSet> tiles;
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

// A value for each parameter of a matrix, or for some. The names are in lower case.
using Point = std::map<std::string, std::string>;

struct Job {
  std::filesystem::path file;
  Point point;  // Of its matrix, if it has one.
  std::string chip_name;
  NamedFile chip_file;  // The same text as a path, for when no built-in chip has that name.
  std::optional<TileSet> tiles;
  std::vector<KernelSpec> kernels;
  std::vector<Word> arguments;
  std::vector<Word> common_arguments;
  std::vector<BufferSpec> buffers;
  std::vector<CircularBufferSpec> circular_buffers;
  std::vector<Word> semaphores;                       // Their initial values.
  std::optional<std::vector<CoreId>> released_cores;  // By default those with a kernel.
  std::vector<WriteSpec> writes;
  std::vector<DoneSpec> done;  // Empty for the default protocol.
};

// Reads the first case of its matrix that has the `wanted` values, and `chip` if the matrix offers
// that. Throws InputError.
Job read_job(const std::filesystem::path& file, const Point& wanted = {},
             const std::optional<std::string>& chip = {});

// Moves every `save` into this folder, which is made if it is needed. Throws InputError.
void redirect_saves(Job& job, const std::filesystem::path& folder);

}  // namespace tensim::job
