// The ELFs of a job's kernels: built or read, once each however many tiles run them.
#pragma once

#include <array>
#include <set>

#include "sim/job/elf/elf_file.hpp"
#include "sim/job/job.hpp"

namespace tensim::job {

struct KernelElfs {
  // By the kernel's position in the job, and then by core.
  std::vector<std::array<std::shared_ptr<const ElfFile>, kCores>> elfs;
  std::set<std::filesystem::path> sources;  // Every file that went into them.
  std::string compiler_warnings;
};

// Throws InputError.
KernelElfs load_kernels(const Job& job, const ChipDescription& chip,
                        const std::filesystem::path& library_root);

}  // namespace tensim::job
