#include "sim/job/source_locator.hpp"

#include <algorithm>

#include "sim/input/files.hpp"
#include "sim/job/library_root.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

// Our device library, or Tenstorrent's.
bool is_library(const std::string& path) {
  constexpr std::array kFolders = {"/llk/include/",      "/llk/boot/",           "/models/isa/",
                                   "/tt_llk_blackhole/", "/tt_llk_wormhole_b0/", "/tt_metal/hw/",
                                   "/tt_metal/include/"};
  return std::ranges::any_of(
      kFolders, [&](const char* folder) { return path.find(folder) != std::string::npos; });
}

// These say nothing that the instruction does not.
bool only_issues(const SourceFrame& frame) {
  return frame.file.ends_with("/ckernel_ops.h") || frame.file.ends_with("instructions.def");
}

}  // namespace

const SourceLocator::File& SourceLocator::file_at(const fs::path& path) {
  const auto [entry, is_new] = files_.try_emplace(path.native());
  if (is_new) {
    const fs::path real = resolved(with_library_root(path));
    entry->second = {display_path(real), is_library(fs::absolute(real))};
  }
  return entry->second;
}

// Innermost first. Without debug information there is still the function.
const std::vector<SourceLocator::Frame>& SourceLocator::frames_at(const ElfFile& elf, uint32_t pc) {
  const auto [entry, is_new] = known_.try_emplace({&elf, pc});
  std::vector<Frame>& frames = entry->second;
  if (!is_new) return frames;
  for (const SourceLine& line : elf.source_lines(pc)) {
    const File& file = file_at(line.file);
    frames.push_back({{file.shown_as, line.line, line.function}, file.in_library});
  }
  const Symbol* symbol = frames.empty() ? elf.symbol_at(pc) : nullptr;
  if (symbol != nullptr) frames.push_back({{"", 0, plain_name(demangle(symbol->name))}, false});
  return frames;
}

SourceLocator::Stack SourceLocator::stack_at(const Site& site) {
  const ElfFile* elf = elf_at_(site);
  if (elf == nullptr) return {};
  std::vector<const Frame*> frames;
  const auto add = [&](uint32_t pc) {
    for (const Frame& frame : frames_at(*elf, pc)) frames.push_back(&frame);
  };
  add(site.pc);
  if (frames.empty()) return {};
  const size_t outermost_inlined = frames.size() - 1;
  for (const uint32_t call : simulator_.calls_leading_to(site)) add(call);

  // The innermost line outside the library. If the instruction itself is outside, it may be in a
  // library that we do not know, so take the function that it was inlined into.
  size_t user = std::ranges::find(frames, false, &Frame::in_library) - frames.begin();
  if (user == frames.size() || user == 0) user = outermost_inlined;
  return {std::move(frames), user};
}

const SourceFrame* SourceLocator::user_line(const Site& site) {
  const Stack stack = stack_at(site);
  return stack.frames.empty() ? nullptr : stack.frames[stack.user];
}

void SourceLocator::locate(Access& access) {
  const auto [frames, user] = stack_at(access.site);
  if (frames.empty()) return;
  access.source.clear();
  for (size_t index = user + 1; index-- > 0;) access.source.push_back(*frames[index]);
  while (access.source.size() > 1 && only_issues(access.source.back())) access.source.pop_back();
  for (size_t index = user + 1; index < frames.size(); ++index) {
    if (!frames[index]->in_library) access.callers.push_back(*frames[index]);
  }
}

void SourceLocator::locate(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    for (Access& access : finding.accesses) locate(access);
  }
}

}  // namespace tensim::job
