// Writes what kernels print to standard output, in the order of time.
#pragma once

#include "sim/engine/simulator.hpp"
#include "sim/job/elf/elf_file.hpp"

namespace tensim::debug {

// It slows the simulator down from the moment that it is made, and must outlive every run.
class Printer {
 public:
  explicit Printer(Simulator& simulator);
  ~Printer();

  // For each program: first this, with the cycle that the lines are to call the present one.
  void start(Cycle shown_cycle);
  // The ELF has the code that the core runs, and the records of its prints.
  void load(GridPoint tile, CoreId core, const std::shared_ptr<const job::ElfFile>& elf);
  // Between runs of the simulator. At the end of a program, unfinished lines come out too.
  void flush(bool is_end);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// For a second simulator that is to run a program with its prints. The first is not affected.
void copy_memory(Simulator& from, Simulator& to, GridPoint place, uint64_t begin, uint64_t end);
// Whether the two load the same bytes at the same addresses.
bool load_alike(const job::ElfFile& one, const job::ElfFile& other);

}  // namespace tensim::debug
