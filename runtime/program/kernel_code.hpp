// A kernel's executables for each chip, built in or compiled on demand. Internal.
#pragma once

#include <mutex>

#include "runtime/program/built_in_kernels.hpp"
#include "runtime/program/program.hpp"
#include "sim/job/images.hpp"

namespace tensim::job {
struct BuiltKernel;
}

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
  std::shared_ptr<const KernelImage> with_prints = {};  // Null unless the kernel may print.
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

  std::vector<job::BuiltKernel> compile(const ChipDescription& chip, bool with_prints) const;
  KernelImages compile_images(const ChipDescription& chip) const;
  KernelImages unpack(const ChipDescription& chip) const;

  std::string name_;
  KernelConfig config_;
  std::filesystem::path source_;
  const BuiltInKernel* built_in_ = nullptr;
  std::mutex mutex_;
  std::map<ChipKind, KernelImages> images_;
};

}  // namespace tensim::runtime::detail
