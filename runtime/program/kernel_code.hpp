// A kernel's executables for each chip, built in or compiled on demand. Internal.
#pragma once

#include <mutex>

#include "runtime/program/built_in_kernels.hpp"
#include "runtime/program/program.hpp"
#include "sim/job/images.hpp"

namespace tensim::runtime::detail {

// One core's executable, and where the host meets it.
struct KernelImage {
  job::CoreImage core;
  std::vector<job::MemoryWrite> loads;
  uint32_t arguments;
  uint32_t done;
  uint32_t finished_at;
  std::optional<uint32_t> context;
  std::optional<uint32_t> noc;
};

using KernelImages = std::vector<KernelImage>;

class KernelCode {
 public:
  KernelCode(const std::filesystem::path& source, KernelConfig config);
  explicit KernelCode(const BuiltInKernel& kernel);

  static std::shared_ptr<KernelCode> built_in(std::string_view name);

  const std::string& name() const { return name_; }
  const KernelConfig& config() const { return config_; }
  // Stays valid as long as this does. Throws std::invalid_argument with the compiler's message.
  const KernelImages& images_for(const ChipDescription& chip);

 private:
  using ChipKind = std::tuple<Generation, uint32_t, uint32_t>;  // With its sizes of local RAM.

  std::vector<std::shared_ptr<const job::ElfFile>> compile(const ChipDescription& chip) const;
  std::vector<std::shared_ptr<const job::ElfFile>> unpack(const ChipDescription& chip) const;

  std::string name_;
  KernelConfig config_;
  std::filesystem::path source_;
  const BuiltInKernel* built_in_ = nullptr;
  std::mutex mutex_;
  std::map<ChipKind, KernelImages> images_;
};

}  // namespace tensim::runtime::detail
