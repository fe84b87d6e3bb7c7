#include "sim/job/source_locator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/input/files.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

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

SourceFrame frame_of(const SourceLine& line) {
  return {display_path(resolved(line.file)), static_cast<unsigned>(line.line), {}};
}

std::vector<SourceFrame> source_of(const std::vector<SourceLine>& lines,
                                   const fs::path& library_root) {
  if (lines.empty()) return {};
  // The innermost line outside our library; or, if none is in it, the outermost call, since the
  // code may have been built against another library.
  const auto is_ours = [&](const SourceLine& line) { return in_library(line, library_root); };
  auto user = std::find_if_not(lines.begin(), lines.end(), is_ours);
  if (user == lines.end() || user == lines.begin()) user = lines.end() - 1;
  std::vector<SourceFrame> source{frame_of(*user)};
  while (user != lines.begin()) source.push_back(frame_of(*--user));
  return source;
}

}  // namespace

void locate_sources(const Plan& plan, std::vector<Finding>& findings) {
  std::map<std::pair<const ElfFile*, uint32_t>, std::vector<SourceFrame>>
      known;  // Many tiles stop alike.
  for (Finding& finding : findings) {
    for (Access& access : finding.accesses) {
      const Site& site = access.site;
      const TilePlan* tile = plan.find(site.tile);
      const CoreImage* image = tile == nullptr ? nullptr : tile->images.find(site.core);
      if (image == nullptr) continue;
      const auto [entry, is_new] = known.try_emplace({image->elf.get(), site.pc});
      if (is_new) entry->second = source_of(image->elf->source_lines(site.pc), plan.library_root);
      access.source = entry->second;
    }
  }
}

}  // namespace tensim::job
