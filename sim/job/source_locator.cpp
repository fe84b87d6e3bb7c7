#include "sim/job/source_locator.hpp"

#include <algorithm>

#include "sim/input/files.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

// Our device library, or Tenstorrent's.
bool in_library(const SourceFrame& frame) {
  constexpr std::array kFolders = {"/llk/include/",      "/llk/boot/",           "/models/isa/",
                                   "/tt_llk_blackhole/", "/tt_llk_wormhole_b0/", "/tt_metal/hw/",
                                   "/tt_metal/include/"};
  const std::string path = resolved(fs::absolute(frame.file.empty() ? "." : frame.file)).string();
  return std::ranges::any_of(
      kFolders, [&](const char* folder) { return path.find(folder) != std::string::npos; });
}

// These say nothing that the instruction does not.
bool only_issues(const SourceFrame& frame) {
  return frame.file.ends_with("/ckernel_ops.h") || frame.file.ends_with("instructions.def");
}

}  // namespace

// Innermost first. Without debug information there is still the function.
const std::vector<SourceFrame>& SourceLocator::frames_at(const ElfFile& elf, uint32_t pc) {
  const auto [entry, is_new] = known_.try_emplace({&elf, pc});
  std::vector<SourceFrame>& frames = entry->second;
  if (!is_new) return frames;
  for (const SourceLine& line : elf.source_lines(pc))
    frames.push_back({display_path(resolved(line.file)), line.line, line.function});
  const Symbol* symbol = frames.empty() ? elf.symbol_at(pc) : nullptr;
  if (symbol != nullptr) frames.push_back({"", 0, plain_name(demangle(symbol->name))});
  return frames;
}

void SourceLocator::locate(Access& access) {
  const ElfFile* elf = elf_at_(access.site);
  if (elf == nullptr) return;
  std::vector<SourceFrame> frames = frames_at(*elf, access.site.pc);
  if (frames.empty()) return;
  const auto outermost_inlined = static_cast<std::ptrdiff_t>(frames.size()) - 1;
  for (const uint32_t call : simulator_.calls_leading_to(access.site))
    std::ranges::copy(frames_at(*elf, call), std::back_inserter(frames));

  // The innermost line outside the library. If the instruction itself is outside, it may be in a
  // library that we do not know, so take the function that it was inlined into.
  auto user = std::ranges::find_if_not(frames, in_library);
  if (user == frames.end() || user == frames.begin()) user = frames.begin() + outermost_inlined;
  access.source.assign(std::make_reverse_iterator(user + 1), frames.rend());
  while (access.source.size() > 1 && only_issues(access.source.back())) access.source.pop_back();
  std::remove_copy_if(user + 1, frames.end(), std::back_inserter(access.callers), in_library);
}

void SourceLocator::locate(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    for (Access& access : finding.accesses) locate(access);
  }
}

}  // namespace tensim::job
