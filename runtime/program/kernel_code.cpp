#include "runtime/program/kernel_code.hpp"

#include <future>
#include <sstream>

#include "runtime/errors.hpp"
#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/job/kernel_builder.hpp"
#include "sim/job/kernel_context.hpp"
#include "sim/job/library_root.hpp"
#include "sim/job/print_records.hpp"

namespace tensim::runtime::detail {
namespace {

std::vector<CoreId> cores_of(KernelRole role) {
  if (role == KernelRole::compute) return {CoreId::trisc0, CoreId::trisc1, CoreId::trisc2};
  return {role == KernelRole::reader ? CoreId::ncrisc : CoreId::brisc};
}

std::vector<std::string> defines_of(const KernelConfig& config) {
  std::vector<std::string> defines = {"TENSIM_RECORD_FINISH"};
  if (config.role == KernelRole::compute) {
    defines.push_back("MATH_FIDELITY=" + to_string(config.math_fidelity));
    defines.push_back(fmt::format("DST_ACCUM_MODE={:d}", config.fp32_dest_acc_en));
  }
  if (!config.compile_args.empty()) {
    defines.push_back(
        fmt::format("KERNEL_COMPILE_TIME_ARGS={}U", fmt::join(config.compile_args, "U,")));
  }
  for (const auto& [name, value] : config.defines) {
    defines.push_back(fmt::format("{}={}", name, value));
  }
  return defines;
}

KernelImage image_of(const job::CoreImage& core, const ChipDescription& chip) {
  const auto address_of = [&core](const char* name) {
    return core.elf->find_symbol(name).value().address;
  };
  job::RegionMap l1("L1", "of a Tensix tile", chip.l1_bytes);
  KernelImage image{core,
                    job::place_images({{core}}, chip, l1),
                    address_of("tensim_args"),
                    address_of("tensim_done"),
                    address_of("tensim_finished_at"),
                    {},
                    job::noc_of(*core.elf)};
  if (const auto context = core.elf->find_symbol(job::kContextSymbol)) {
    image.context = context->address;
  }
  return image;
}

}  // namespace

KernelCode::KernelCode(const std::filesystem::path& source, KernelConfig config)
    : name_(source.filename()), config_(std::move(config)) {
  std::error_code ignored;
  require(std::filesystem::is_regular_file(source, ignored), "there is no kernel source {}",
          source.string());
  source_ = std::filesystem::absolute(source);
  for (const auto& [name, value] : config_.defines) {
    require(is_identifier(name), "'{}' cannot be the name of a macro", name);
  }
}

KernelCode::KernelCode(const BuiltInKernel& kernel)
    : name_(kernel.name),
      config_{.role = kernel.role,
              .math_fidelity = kernel.math_fidelity,
              .fp32_dest_acc_en = kernel.fp32_dest_acc_en},
      built_in_(&kernel) {
  if (std::getenv(job::kEditedLibrary) == nullptr) return;
  built_in_ = nullptr;
  source_ = job::library_root() / "llk/kernels" / kernel.source;
  std::istringstream defines{std::string(kernel.defines)};
  for (std::string name; std::getline(defines, name, '=');) {
    std::getline(defines, config_.defines[name], ';');
  }
}

std::shared_ptr<KernelCode> KernelCode::built_in(std::string_view name) {
  static const auto all = [] {
    std::map<std::string_view, std::shared_ptr<KernelCode>> codes;
    for (const BuiltInKernel& kernel : built_in_kernels()) {
      codes[kernel.name] = std::make_shared<KernelCode>(kernel);
    }
    return codes;
  }();
  require(all.contains(name), "no built-in kernel is called '{}'", name);
  return all.at(name);
}

const KernelImages& KernelCode::images_for(const ChipDescription& chip) {
  const std::lock_guard lock(mutex_);
  const ChipKind kind{chip.generation, chip.brisc_ram_bytes, chip.trisc_ram_bytes};
  if (const auto known = images_.find(kind); known != images_.end()) return known->second;
  try {
    return images_[kind] = built_in_ != nullptr ? unpack(chip) : compile_images(chip);
  } catch (const InputError& error) {
    throw std::invalid_argument(error.what());
  }
}

std::vector<job::BuiltKernel> KernelCode::compile(const ChipDescription& chip,
                                                  bool with_prints) const {
  const job::KernelBuilder builder(job::library_root(), chip);
  job::KernelSpec spec{.origin = {name_}, .file = {source_, {name_}}, .is_source = true};
  spec.defines = defines_of(config_);
  if (with_prints) spec.defines.emplace_back(job::kPrintDefine);
  std::vector<std::future<job::BuiltKernel>> builds;
  for (const CoreId core : cores_of(config_.role)) {
    builds.push_back(
        std::async(std::launch::async, [&, core] { return builder.build(spec, core); }));
  }
  std::vector<job::BuiltKernel> built;
  built.reserve(builds.size());
  for (auto& build : builds) built.push_back(build.get());
  return built;
}

KernelImages KernelCode::compile_images(const ChipDescription& chip) const {
  const std::vector<job::BuiltKernel> plain = compile(chip, false);
  const bool may_print = std::ranges::any_of(plain, [](const job::BuiltKernel& built) {
    return std::ranges::any_of(built.sources, job::is_print_header);
  });
  const auto printing = may_print ? compile(chip, true) : std::vector<job::BuiltKernel>();
  KernelImages images;
  for (const CoreId core : cores_of(config_.role)) {
    const size_t index = images.size();
    images.push_back(image_of({core, {name_}, plain[index].elf}, chip));
    if (!may_print) continue;
    images.back().with_prints =
        std::make_shared<KernelImage>(image_of({core, {name_}, printing[index].elf}, chip));
  }
  return images;
}

KernelImages KernelCode::unpack(const ChipDescription& chip) const {
  const bool wormhole = chip.generation == Generation::wormhole;
  const std::vector<CoreId> cores = cores_of(config_.role);
  KernelImages images;
  for (const auto contents : wormhole ? built_in_->wormhole_elfs : built_in_->blackhole_elfs) {
    if (contents.empty()) continue;
    const auto elf = std::make_shared<job::ElfFile>(std::string(contents), name_);
    images.push_back(image_of({cores.at(images.size()), {name_}, elf}, chip));
  }
  return images;
}

}  // namespace tensim::runtime::detail
