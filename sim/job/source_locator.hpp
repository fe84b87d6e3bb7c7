// Tells which line of the user's kernel an instruction came from.
#pragma once

#include <functional>
#include <map>

#include "sim/engine/simulator.hpp"
#include "sim/job/elf/elf_file.hpp"

namespace tensim::job {

class SourceLocator {
 public:
  // Gives the program that was running at a site, or null.
  using ElfAt = std::function<const ElfFile*(const Site&)>;

  SourceLocator(Simulator& simulator, ElfAt elf_at)
      : simulator_(simulator), elf_at_(std::move(elf_at)) {}

  // These fill in `source` and `callers`, as far as the ELF tells.
  void locate(Access& access);
  void locate(std::vector<Finding>& findings);
  // The first frame of `source` alone, or null. It lasts as long as the locator.
  const SourceFrame* user_line(const Site& site);

 private:
  struct File {
    std::string shown_as;
    bool in_library;
  };
  struct Frame : SourceFrame {
    bool in_library;
  };
  // Innermost first, with the position of the user's line.
  struct Stack {
    std::vector<const Frame*> frames;
    size_t user = 0;
  };

  const File& file_at(const std::filesystem::path& path);
  const std::vector<Frame>& frames_at(const ElfFile& elf, uint32_t pc);
  Stack stack_at(const Site& site);

  Simulator& simulator_;
  ElfAt elf_at_;
  std::map<std::pair<const ElfFile*, uint32_t>, std::vector<Frame>> known_;
  std::map<std::string, File> files_;
};

}  // namespace tensim::job
