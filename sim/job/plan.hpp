// A job made ready to simulate: kernels built, data converted, every address known and checked.
#pragma once

#include "sim/engine/simulator.hpp"
#include "sim/job/buffer.hpp"
#include "sim/job/chip_choice.hpp"
#include "sim/job/images.hpp"

namespace tensim::job {

// What the host does to one Tensix tile.
struct TilePlan {
  GridPoint place;
  RegionMap l1;
  Images images = {};  // None on a tile that only holds data.
  // The buffers are filled between these two.
  std::vector<MemoryWrite> loads = {};
  std::vector<MemoryWrite> writes = {};
  std::vector<CoreId> released_cores = {};
  std::shared_ptr<const context::KernelContext> context = {};  // That of any of its kernels.

  bool has_kernel() const { return !images.cores.empty(); }
};

struct DoneWord {
  WordCondition condition;
  std::string name;            // "trisc0.tensim_done" or "the word at 0x19ff4"
  std::optional<CoreId> core;  // The one whose symbol it is.
  Origin origin;
};

struct Plan {
  ChipDescription chip;
  std::filesystem::path library_root;
  std::vector<TilePlan> tiles;  // Every one that the job names, row by row.
  std::vector<Buffer> buffers;
  std::vector<DoneWord> done;
  std::set<std::filesystem::path> input_files;
  std::string compiler_warnings;

  std::vector<GridPoint> kernel_tiles() const;
  const TilePlan* find(GridPoint place) const;
  // For a tile that the job names.
  TilePlan& at(GridPoint place);
};

// `library_root` holds llk/ and models/isa/. Throws InputError.
Plan make_plan(const Job& job, const ChosenChip& chip, const std::filesystem::path& library_root);

}  // namespace tensim::job
