#include <cstdlib>
#include <fstream>

#include "tests/models/chip/noc_bench.hpp"

namespace tensim::test {
namespace {

namespace fs = std::filesystem;

class Folder {
 public:
  Folder() {
    std::string name = fs::temp_directory_path() / "tensim-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path_ = name;
  }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path write(const fs::path& name, std::string_view text) const {
    fs::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
  }

 private:
  fs::path path_;
};

TEST_CASE("A description inherits through files, each relative to its heir") {
  const Folder folder;
  folder.write("bases/root.yaml", "base: Wormhole\nnoc: {hop_latency: 20, rows: 13}\n");
  folder.write("bases/middle.yaml", "base: root.yaml\ntensix_rows: [3, 2]\n");
  // As a Windows editor saves it.
  const fs::path file =
      folder.write("mine.yaml",
                   "\xEF\xBB\xBF"
                   "format: 1\r\nbase: bases/middle.yaml\r\nnoc:\r\n  rows: 0x10");
  std::set<fs::path> files;
  const ChipDescription chip = load_chip(file, &files);
  CHECK(chip.name == "mine");
  CHECK(chip.generation == Generation::wormhole);
  CHECK(chip.tensix_rows == std::vector<unsigned>{2, 3});
  CHECK(chip.noc.rows == 16);
  CHECK(chip.noc.hop_latency == 20);
  CHECK(chip.noc.flit_bytes == 32);
  CHECK(files.size() == 3);
}

TEST_CASE("A description without a base takes what it lacks from its generation") {
  const Folder folder;
  const ChipDescription chip =
      load_chip(folder.write("old.yaml", "format: 1\ngeneration: wormhole\nclock_mhz: 800\n"));
  CHECK(chip.clock_mhz == 800);
  CHECK(chip.dram_channels.size() == 6);
}

TEST_CASE("A bad description is refused with its file and line") {
  const auto [text, message] = GENERATE(table<const char*, const char*>({
      {"", "chip.yaml:1: missing key 'base'"},
      {"future: 1\nformat: 2\n", "chip.yaml:2: 'format' is 2, which needs a newer tensim"},
      {"format: 0\n", "chip.yaml:1: 'format' needs to be 1"},
      {"base: blackhole\nhop_latency: 3\n", "chip.yaml:2: unknown key 'hop_latency'"},
      {"base: blackhole\nnoc:\n  hop: 3\n", "chip.yaml:3: unknown key 'hop'"},
      {"base: blackhole\nnoc:\n  hop_latency: 0\n", "chip.yaml:3: 'hop_latency' needs an integer"},
      {"base: blackhole\nl1_bytes: 200000\n", "chip.yaml:2: 'l1_bytes' needs a multiple of 2048"},
      {"base: blackhole\ngeneration: wormhole\n", "chip.yaml:2: 'generation' differs"},
      {"base: blackhole\ntensix_rows: []\n", "chip.yaml:2: 'tensix_rows' needs at least one"},
      {"base: blackhole\ntensix_rows: [2, 2]\n", "chip.yaml:2: 'tensix_rows' lists 2 twice"},
      {"base: blackhole\ntensix_columns: [8, 9]\n", "chip.yaml:2: two tiles are at [9, 11]"},
      {"base: blackhole\npcie_tile: [1]\n", "chip.yaml:2: 'pcie_tile' needs a place"},
      {"\nbase: grayskull\n", "chip.yaml:2: 'base' is not blackhole or wormhole"},
      {"base: ./chip.yaml\n", "chip.yaml:1: 'base' makes a loop"},
      {"base: heir.yaml\n", "heir.yaml:2: 'base' makes a loop"},
  }));
  const Folder folder;
  folder.write("heir.yaml", "format: 1\nbase: chip.yaml\n");
  CHECK_THROWS_WITH(load_chip(folder.write("chip.yaml", text)), Catch::Contains(message));
}

TEST_CASE("The torus grows around a larger grid") {
  const Folder folder;
  NocBench bench(load_chip(
      folder.write("wide.yaml", "base: blackhole\ntensix_columns: [1, 31]\ntensix_rows: [2, 31]")));
  bench.write_word({1, 2}, 0x100, 7);
  bench.issue({1, 2}, {kWrite, {{1, 2}, 0x100}, {{31, 31}, 0x100}, 4});
  CHECK(bench.await({31, 31}, 0x100, 7) > (30 + 29) * 9);
}

}  // namespace
}  // namespace tensim::test
