// A job made ready to simulate: kernels built, data converted, every address known and checked.
#pragma once

#include "sim/engine/simulator.hpp"
#include "sim/job/buffer.hpp"
#include "sim/job/chip_choice.hpp"
#include "sim/job/images.hpp"

namespace tensim::job {

struct DoneWord {
  WordCondition condition;
  std::string name;            // "trisc0.tensim_done" or "the word at 0x19ff4"
  std::optional<CoreId> core;  // The one whose symbol it is.
  Origin origin;
};

struct Plan {
  ChipDescription chip;
  GridPoint tile;
  std::filesystem::path library_root;
  Images images;
  std::vector<Buffer> buffers;
  std::vector<MemoryWrite> writes;  // All that the host writes before the release, in order.
  std::vector<CoreId> released_cores;
  std::vector<DoneWord> done;
  std::set<std::filesystem::path> input_files;
};

// `library_root` holds llk/ and models/isa/. Throws InputError.
Plan make_plan(const Job& job, const ChosenChip& chip, const std::filesystem::path& library_root);

}  // namespace tensim::job
