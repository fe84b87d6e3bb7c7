#include "sim/job/images.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "models/isa/memory_map.hpp"
#include "sim/input/files.hpp"
#include "sim/job/kernel_builder.hpp"
#include "sim/job/reset_addresses.hpp"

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

bool in_local_ram(uint32_t address) {
  return address >= map::kLocalRam && address - map::kLocalRam < map::kLocalRamAliasStride;
}

bool loads(const ElfFile& elf, uint32_t address) {
  return std::any_of(elf.segments().begin(), elf.segments().end(), [=](const Segment& segment) {
    return address >= segment.address && address - segment.address < segment.bytes.size();
  });
}

MemoryWrite place_segment(const CoreImage& image, const Segment& segment,
                          const ChipDescription& chip, L1Map& l1) {
  const std::string name = fmt::format("the image of {}", name_of(image.core));
  const uint64_t zeros_start = uint64_t{segment.address} + segment.bytes.size();
  if (in_local_ram(segment.address)) {
    const uint64_t needed = zeros_start + segment.zeros_after - map::kLocalRam;
    const uint32_t present = is_trisc(image.core) ? chip.trisc_ram_bytes : chip.brisc_ram_bytes;
    if (needed > present) {
      image.origin.fail(
          fmt::format("{} needs {} bytes of local RAM, which has {}", name, needed, present));
    }
  } else {
    l1.claim({L1Map::Use::image, name, image.origin, segment.bytes.size(), segment.address});
    l1.claim({L1Map::Use::zeroed_by_image, name, image.origin, segment.zeros_after, zeros_start});
  }
  Bytes bytes(segment.bytes.size() + segment.zeros_after);
  std::copy(segment.bytes.begin(), segment.bytes.end(), bytes.begin());
  return {host_address(image.core, segment.address), bytes, image.origin};
}

MemoryWrite jump_to_entry(const CoreImage& brisc, L1Map& l1) {
  MemoryWrite jump = write_of_words(0, jump_to(brisc.elf->entry()), brisc.origin);
  l1.claim({L1Map::Use::image, "the jump to brisc's entry", brisc.origin, jump.bytes.size(), 0});
  return jump;
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

bool in_library(const SourceLine& line, const fs::path& library_root) {
  const std::string file = resolved(line.file).string();
  return file.starts_with((resolved(library_root / "llk") / "").string()) ||
         file.starts_with((resolved(library_root / "models/isa") / "").string());
}

std::string text_of(const SourceLine& line) {
  return fmt::format("{}:{}", display_path(resolved(line.file)), line.line);
}

}  // namespace

const CoreImage* Images::find(CoreId core) const {
  const auto found = std::find_if(cores.begin(), cores.end(),
                                  [core](const CoreImage& image) { return image.core == core; });
  return found == cores.end() ? nullptr : &*found;
}

Images load_images(const Job& job, Generation chip, const fs::path& library_root) {
  Images images;
  std::optional<KernelBuilder> builder;
  std::array<const KernelSpec*, kCores> kernels{};
  std::array<std::future<BuiltKernel>, kCores> builds;
  for (const KernelSpec& kernel : job.kernels) {
    require_files(kernel);
    if (kernel.is_source && !builder) {
      kernel.file.origin.blame([&] { builder.emplace(library_root, chip); });
    }
    for (const CoreId core : kernel.cores) {
      kernels[index_of(core)] = &kernel;
      builds[index_of(core)] =
          std::async(kernel.is_source ? std::launch::async : std::launch::deferred, [&, core] {
            if (kernel.is_source) return builder->build(kernel, core);
            return BuiltKernel{std::make_shared<ElfFile>(kernel.file.path), {kernel.file.path}, ""};
          });
    }
  }

  for (unsigned core = 0; core < kCores; ++core) {
    if (kernels[core] == nullptr) continue;
    const Origin& origin = kernels[core]->file.origin;
    BuiltKernel built = origin.blame([&] { return builds[core].get(); });
    images.cores.push_back({static_cast<CoreId>(core), origin, built.elf});
    images.sources.merge(built.sources);
    if (images.compiler_warnings.find(built.warnings) == std::string::npos) {
      images.compiler_warnings += built.warnings;
    }
  }
  return images;
}

uint32_t host_address(CoreId core, uint32_t address) {
  return in_local_ram(address) ? map::kLocalRamAlias[index_of(core)] + address - map::kLocalRam
                               : address;
}

std::vector<MemoryWrite> place_images(const Images& images, const ChipDescription& chip,
                                      L1Map& l1) {
  std::vector<MemoryWrite> writes;
  for (const CoreImage& image : images.cores) {
    for (const Segment& segment : image.elf->segments()) {
      writes.push_back(place_segment(image, segment, chip, l1));
    }
    const uint32_t entry = image.elf->entry();
    if (entry % 4 != 0 || entry >= chip.l1_bytes || !loads(*image.elf, entry)) {
      image.origin.fail(fmt::format("the entry of {}, {:#x}, is not one of its instructions in L1",
                                    name_of(image.core), entry));
    }
    if (image.core == CoreId::brisc && !loads(*image.elf, 0)) {
      writes.push_back(jump_to_entry(image, l1));
    }
  }
  return writes;
}

MemoryWrite write_of_words(uint32_t address, const std::vector<uint32_t>& words,
                           const Origin& origin) {
  const auto* first = reinterpret_cast<const uint8_t*>(words.data());
  return {address, Bytes(first, first + words.size() * sizeof(uint32_t)), origin};
}

SourceLines source_of(const Images& images, const Site& site, const fs::path& library_root) {
  const CoreImage* image = images.find(site.core);
  if (image == nullptr) return {};
  const std::vector<SourceLine> lines = image->elf->source_lines(site.pc);
  if (lines.empty()) return {};
  // The innermost line outside our library; or, if none is in it, the outermost call, since the
  // code may have been built against another library.
  const auto is_ours = [&](const SourceLine& line) { return in_library(line, library_root); };
  auto user = std::find_if_not(lines.begin(), lines.end(), is_ours);
  if (user == lines.end() || user == lines.begin()) user = lines.end() - 1;
  SourceLines source{text_of(*user), {}};
  while (user != lines.begin()) source.inlined.push_back(text_of(*--user));
  return source;
}

}  // namespace tensim::job
