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

 private:
  const std::vector<SourceFrame>& frames_at(const ElfFile& elf, uint32_t pc);

  Simulator& simulator_;
  ElfAt elf_at_;
  std::map<std::pair<const ElfFile*, uint32_t>, std::vector<SourceFrame>> known_;
};

}  // namespace tensim::job
