// Any bytes as a job file give a plan, or are refused with an InputError. Whatever files the job
// names, it gets the examples' data and the runtime's kernels, so that nothing is compiled.
#include <fmt/format.h>

#include <map>

#include "sim/job/plan.hpp"
#include "tests/fuzz/input_file.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

void use_example_data(std::optional<NamedFile>& file) {
  static const auto by_name = [] {
    std::map<fs::path, fs::path> files;
    for (const fs::path& path : fs::recursive_directory_iterator(EXAMPLES)) {
      if (path.extension() != ".npy") continue;
      fs::path& chosen = files[path.filename()];
      if (chosen.empty() || path < chosen) chosen = path;
    }
    return files;
  }();
  if (!file) return;
  const auto found = by_name.find(file->path.filename());
  file->path = found != by_name.end() ? found->second : fs::path(EXAMPLES "/stages.h");
}

// An ELF is linked for one core.
std::vector<KernelSpec> ready_kernels(const std::vector<KernelSpec>& kernels) {
  std::vector<KernelSpec> ready;
  for (const KernelSpec& kernel : kernels) {
    for (const CoreId core : kernel.cores) {
      const char* mover = core == CoreId::brisc ? "writer" : "reader";
      KernelSpec& one = ready.emplace_back(kernel);
      one.file.path = fmt::format("{}/{}.blackhole.{}.elf", KERNELS,
                                  is_trisc(core) ? "elementwise_16" : mover, index_of(core));
      one.is_source = false;
      one.cores = {core};
      one.include_folders.clear();
    }
  }
  return ready;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  static const std::array chips = {choose_chip("blackhole", {}), choose_chip("wormhole", {})};
  Job job = read_job(fuzz::file_with(data, size));
  job.kernels = ready_kernels(job.kernels);
  for (BufferSpec& buffer : job.buffers) {
    use_example_data(buffer.input);
    use_example_data(buffer.expect);
  }
  make_plan(job, chips[job.chip_name == "blackhole" ? 0 : 1], {});
  return 0;
} catch (const InputError&) {
  return 0;
}

}  // namespace tensim::job
