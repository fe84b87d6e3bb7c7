// Drives a harness without libFuzzer: fuzz_NAME [--random SEED COUNT] [FILE|FOLDER]...
// The random inputs are the files with a few bytes changed, or noise if there are none.
#include <fmt/format.h>

#include <fstream>
#include <random>
#include <vector>

#include "sim/input/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

namespace fs = std::filesystem;

constexpr unsigned kMaxMebibytes = 64;

std::string random_input(const std::vector<std::string>& seeds, std::mt19937& random) {
  if (seeds.empty()) {
    std::string noise(size_t{8} << random() % 8, '\0');
    for (char& byte : noise) byte = static_cast<char>(random());
    return noise;
  }
  std::string input = seeds[random() % seeds.size()];
  for (unsigned changes = 1 + random() % 4; changes > 0 && !input.empty(); --changes) {
    // Headers are at the start, and tables often at the end.
    const size_t distance = random() % input.size() >> random() % 6;
    char& byte = input[random() % 2 == 0 ? distance : input.size() - 1 - distance];
    byte = random() % 2 == 0 ? input[random() % input.size()] : static_cast<char>(random());
  }
  return input;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that is a finding.
  const bool is_random = argc >= 4 && std::string_view(argv[1]) == "--random";
  std::vector<std::string> seeds;
  for (int i = is_random ? 4 : 1; i < argc; ++i) {
    if (!fs::is_directory(argv[i])) {
      seeds.push_back(tensim::read_file(argv[i], kMaxMebibytes));
      continue;
    }
    for (const fs::path& file : fs::directory_iterator(argv[i])) {
      seeds.push_back(tensim::read_file(file, kMaxMebibytes));
    }
  }

  const fs::path last = fs::absolute(fs::path(argv[0]).filename() += ".last");
  fmt::print(stderr, "After a crash, its input is in {}\n", last.string());
  const auto feed = [&last](const std::string& input) {
    std::ofstream(last, std::ios::binary) << input;
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  };
  for (const std::string& seed : seeds) feed(seed);
  const size_t count = is_random ? std::stoul(argv[3]) : 0;
  std::mt19937 random(is_random ? std::stoul(argv[2]) : 0);
  for (size_t i = 0; i < count; ++i) feed(random_input(seeds, random));
  fs::remove(last);
  fmt::print(stderr, "{} inputs passed\n", seeds.size() + count);
  return seeds.size() + count == 0 ? 1 : 0;
}
