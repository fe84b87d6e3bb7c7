#include "sim/job/kernel_elfs.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "sim/input/files.hpp"
#include "sim/job/kernel_builder.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

void require_files(const KernelSpec& kernel) {
  kernel.file.origin.blame([&] { require_regular_file(kernel.file.path); });
  for (const NamedFile& folder : kernel.include_folders) {
    std::error_code ignored;
    if (!fs::is_directory(folder.path, ignored)) {
      folder.origin.fail("there is no folder " + display_path(folder.path));
    }
  }
}

struct Task {
  const KernelSpec* kernel;
  CoreId core;
  std::vector<size_t> users = {};  // Positions in the job's list of kernels.
  std::future<BuiltKernel> result = {};

  bool also_serves(const KernelSpec& other, CoreId other_core) const {
    return core == other_core && kernel->is_source == other.is_source &&
           kernel->file.path == other.file.path && kernel->defines == other.defines &&
           std::ranges::equal(kernel->include_folders, other.include_folders, {}, &NamedFile::path,
                              &NamedFile::path);
  }
};

std::vector<Task> distinct_tasks(const Job& job) {
  std::vector<Task> tasks;
  for (size_t i = 0; i < job.kernels.size(); ++i) {
    const KernelSpec& kernel = job.kernels[i];
    for (const CoreId core : kernel.cores) {
      auto task = std::ranges::find_if(
          tasks, [&](const Task& earlier) { return earlier.also_serves(kernel, core); });
      if (task == tasks.end()) task = tasks.insert(task, {&kernel, core});
      task->users.push_back(i);
    }
  }
  return tasks;
}

std::future<BuiltKernel> launch(const Task& task, const std::optional<KernelBuilder>& builder) {
  const KernelSpec& kernel = *task.kernel;
  if (kernel.is_source && builder) {
    return std::async(std::launch::async, &KernelBuilder::build, &*builder, kernel, task.core);
  }
  return std::async(std::launch::deferred, [path = kernel.file.path] {
    return BuiltKernel{std::make_shared<ElfFile>(path), {path}, ""};
  });
}

}  // namespace

KernelElfs load_kernels(const Job& job, const ChipDescription& chip, const fs::path& library_root) {
  std::optional<KernelBuilder> builder;
  for (const KernelSpec& kernel : job.kernels) {
    require_files(kernel);
    if (kernel.is_source && !builder) {
      kernel.file.origin.blame([&] { builder.emplace(library_root, chip); });
    }
  }

  KernelElfs loaded;
  loaded.elfs.resize(job.kernels.size());
  std::vector<Task> tasks = distinct_tasks(job);
  const auto builds_at_once = std::max<ptrdiff_t>(kCores, std::thread::hardware_concurrency());
  for (auto task = tasks.begin(), next = task; task != tasks.end(); ++task) {
    for (; next != tasks.end() && next - task < builds_at_once; ++next) {
      next->result = launch(*next, builder);
    }
    BuiltKernel built = task->kernel->file.origin.blame([&] { return task->result.get(); });
    for (const size_t user : task->users) loaded.elfs[user][index_of(task->core)] = built.elf;
    loaded.sources.merge(built.sources);
    if (loaded.compiler_warnings.find(built.warnings) == std::string::npos) {
      loaded.compiler_warnings += built.warnings;
    }
  }
  return loaded;
}

}  // namespace tensim::job
