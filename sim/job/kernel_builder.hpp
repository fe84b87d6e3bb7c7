// Compiles kernel sources against llk/, through a cache that is keyed by content.
#pragma once

#include <memory>
#include <set>

#include "models/chip/chip_description.hpp"
#include "sim/job/elf/elf_file.hpp"
#include "sim/job/job.hpp"

namespace tensim::job {

struct BuiltKernel {
  std::shared_ptr<const ElfFile> elf;
  std::set<std::filesystem::path> sources;  // With every header.
  std::string warnings;                     // Empty when the cache had it.
};

class KernelBuilder {
 public:
  // `library_root` holds llk/ and models/isa/. Throws InputError if it or the compiler is missing.
  KernelBuilder(const std::filesystem::path& library_root, const ChipDescription& chip);

  // Throws InputError. Threads and processes may build at the same time.
  BuiltKernel build(const KernelSpec& kernel, CoreId core) const;

 private:
  std::vector<std::string> arguments_for(const KernelSpec& kernel, CoreId core) const;

  const ChipDescription& chip_;
  std::filesystem::path root_;
  std::filesystem::path compiler_;
  std::vector<std::string> flags_;
  std::string toolchain_digest_;  // Of the compiler and the linker script.
};

}  // namespace tensim::job
