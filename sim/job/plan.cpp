#include "sim/job/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/isa/memory_map.hpp"
#include "sim/job/buffer_placement.hpp"
#include "sim/job/kernel_elfs.hpp"
#include "sim/job/program_plan.hpp"
#include "sim/job/reset_addresses.hpp"
#include "sim/job/word_scope.hpp"

namespace tensim::job {
namespace {

using Tiles = std::vector<GridPoint>;

constexpr uint32_t kWordBytes = 4;

std::pair<unsigned, unsigned> row_and_column(GridPoint place) { return {place.y, place.x}; }

template <typename TilePlans>
auto first_from(TilePlans& tiles, GridPoint place) {
  return std::ranges::lower_bound(tiles, row_and_column(place), {},
                                  [](const TilePlan& tile) { return row_and_column(tile.place); });
}

class Planner {
 public:
  Planner(const Job& job, Plan& plan) : job_(job), plan_(plan) {}

  void choose_tiles() {
    if (job_.tiles) tiles_in(*job_.tiles, plan_.chip);  // Even if no kernel uses it.
    std::map<std::tuple<unsigned, unsigned, CoreId>, int> claimed_at_line;
    for (const KernelSpec& kernel : job_.kernels) {
      for (const GridPoint place : tiles_of(kernel)) {
        for (const CoreId core : kernel.cores) {
          const auto [claim, is_new] =
              claimed_at_line.try_emplace({place.x, place.y, core}, kernel.origin.line);
          if (is_new) continue;
          kernel.origin.fail(fmt::format("{} already has the kernel of line {} on {}",
                                         name_of(core), claim->second, describe(place)));
        }
      }
      add_tiles(tiles_of(kernel));
    }
    for (const TilePlan& tile : plan_.tiles) kernel_tiles_.push_back(tile.place);
    for (const WriteSpec& write : job_.writes) add_tiles(tiles_of(write));
    for (const DoneSpec& done : job_.done) add_tiles(tiles_of(done));
  }

  void read_buffers() {
    plan_.buffers = load_buffers(job_, plan_.chip, kernel_tiles_);
    for (const Buffer& buffer : plan_.buffers) {
      if (!buffer.spec.in_dram()) add_tiles(buffer.places);
      if (buffer.spec.input) plan_.input_files.insert(buffer.spec.input->path);
      if (buffer.spec.expect) plan_.input_files.insert(buffer.spec.expect->path);
    }
  }

  void load_images() {
    KernelElfs loaded =
        load_kernels(with_compile_time_macros(job_, plan_), plan_.chip, plan_.library_root);
    plan_.input_files.merge(loaded.sources);
    plan_.compiler_warnings = loaded.compiler_warnings;
    for (size_t i = 0; i < job_.kernels.size(); ++i) {
      const KernelSpec& kernel = job_.kernels[i];
      on_tiles_of(kernel, [&](TilePlan& tile, const WordScope&) {
        for (const CoreId core : kernel.cores) {
          tile.images.cores.push_back({core, kernel.file.origin, loaded.elfs[i][index_of(core)]});
          tile.released_cores.push_back(core);
        }
        if (job_.released_cores) tile.released_cores = *job_.released_cores;
      });
    }
    for (TilePlan& tile : plan_.tiles) {
      std::ranges::sort(tile.images.cores, {}, &CoreImage::core);
      tile.loads = place_images(tile.images, plan_.chip, tile.l1);
      if (tile.has_kernel() && plan_.chip.generation == Generation::blackhole) {
        tile.writes = reset_register_writes(tile.images);
      }
    }
  }

  void load_local_data() {
    for (const KernelSpec& kernel : job_.kernels) {
      if (!kernel.local_data) continue;
      const Word& address = *kernel.local_data;
      if (!is_fixed(address)) address.origin.fail("'local_data' is an integer or CORE.SYMBOL");
      on_tiles_of(kernel, [&](TilePlan& tile, const WordScope& scope) {
        tile.loads.push_back(place_local_data(*tile.images.find(kernel.cores[0]),
                                              scope.local_address_of(address), address.origin,
                                              tile.l1));
      });
    }
  }

  void reserve_protocol_words() {
    for (const WriteSpec& write : job_.writes) reserve(write, write.values.size());
    for (const DoneSpec& done : job_.done) reserve(done, 1);
  }

  void write_arguments() {
    bool common_taken = false;
    for (const KernelSpec& kernel : job_.kernels) {
      const bool taken = give_arguments(kernel, kernel.arguments.value_or(job_.arguments));
      if (!taken && kernel.tile_arguments) refuse_arguments(kernel.tile_arguments->origin);
      if (!kernel.arguments) {
        common_taken |= taken;
      } else if (!taken) {
        refuse_arguments((*kernel.arguments)[0].origin);
      }
    }
    const auto has_its_own = [](const KernelSpec& kernel) { return kernel.arguments.has_value(); };
    if (!job_.arguments.empty() && std::ranges::all_of(job_.kernels, has_its_own)) {
      job_.arguments[0].origin.fail("these 'arguments' have no effect: every kernel has its own");
    }
    if (!common_taken && !job_.arguments.empty()) refuse_arguments(job_.arguments[0].origin);
  }

  void add_start_writes() {
    for (const WriteSpec& write : job_.writes) {
      on_tiles_of(write, [&](TilePlan& tile, const WordScope& scope) {
        tile.writes.push_back(start_write(write, scope));
      });
    }
  }

  void add_done_words() {
    for (const DoneSpec& done : job_.done) {
      on_tiles_of(done, [&](const TilePlan& tile, const WordScope& scope) {
        add_done_word(done, tile.place, scope);
      });
    }
    if (!job_.done.empty()) return;
    for (const TilePlan& tile : plan_.tiles) {
      for (const CoreImage& image : tile.images.cores) {
        if (!image.elf->find_symbol("tensim_done")) {
          image.origin.fail("this ELF has no symbol tensim_done, so the job needs 'done'");
        }
        add_done_word({{image.origin, Word::Kind::symbol, 0, "tensim_done", image.core},
                       {image.origin, Word::Kind::constant, 1},
                       {image.origin, Word::Kind::constant, ~0U}},
                      tile.place, WordScope(plan_, tile, 0, 1));
      }
    }
  }

 private:
  // Known before the buffers are placed.
  static bool is_fixed(const Word& address) {
    return address.kind == Word::Kind::constant || address.kind == Word::Kind::symbol;
  }

  Tiles tiles_of(const KernelSpec& kernel) const { return tiles_in(kernel.tiles, plan_.chip); }

  template <typename Spec>
  Tiles tiles_of(const Spec& spec) const {
    return spec.tiles ? tiles_in(*spec.tiles, plan_.chip) : kernel_tiles_;
  }

  template <typename Spec, typename Action>
  void on_tiles_of(const Spec& spec, const Action& action) {
    const Tiles places = tiles_of(spec);
    for (size_t i = 0; i < places.size(); ++i) {
      TilePlan& tile = plan_.at(places[i]);
      action(tile, WordScope(plan_, tile, i, places.size()));
    }
  }

  void add_tiles(const Tiles& places) {
    for (const GridPoint place : places) {
      if (plan_.find(place) != nullptr) continue;
      plan_.tiles.insert(first_from(plan_.tiles, place),
                         {place, RegionMap("L1", "on " + describe(place), plan_.chip.l1_bytes)});
    }
  }

  template <typename Spec>
  void reserve(const Spec& spec, size_t words) {
    if (!is_fixed(spec.address)) return;
    on_tiles_of(spec, [&](TilePlan& tile, const WordScope& scope) {
      const RegionMap::Region region{RegionMap::Use::protocol_word, "", spec.address.origin,
                                     words * kWordBytes, scope.value_of(spec.address)};
      if (region.end() <= plan_.chip.l1_bytes) tile.l1.claim(region);
    });
  }

  // Returns whether any of the kernel's ELFs has a place for them.
  bool give_arguments(const KernelSpec& kernel, const std::vector<Word>& shared) {
    const std::optional<TileArguments>& own = kernel.tile_arguments;
    if (const size_t tiles = tiles_of(kernel).size(); own && own->lists.size() != tiles) {
      own->origin.fail(
          fmt::format("'tile_arguments' needs a list for each of the kernel's {} tiles, and has {}",
                      tiles, own->lists.size()));
    }
    if (shared.empty() && !own) return true;
    bool taken = false;
    size_t position = 0;
    on_tiles_of(kernel, [&](TilePlan& tile, const WordScope& scope) {
      std::vector<Word> arguments = shared;
      if (own) std::ranges::copy(own->lists[position++], std::back_inserter(arguments));
      const std::vector<uint32_t> words = scope.values_of(arguments);
      for (const CoreId core : kernel.cores) {
        const std::optional<Symbol> block = tile.images.find(core)->elf->find_symbol("tensim_args");
        if (!block) continue;
        if (const size_t capacity = block->size / kWordBytes; words.size() > capacity) {
          arguments[capacity].origin.fail(fmt::format("there are {} arguments, but {} takes {}",
                                                      words.size(), name_of(core), capacity));
        }
        taken = true;
        if (words.empty()) continue;
        tile.writes.push_back(
            write_of_words(host_address(core, block->address), words, arguments[0].origin));
      }
    });
    return taken;
  }

  static void refuse_arguments(const Origin& origin) {
    origin.fail(
        "no ELF has the symbol tensim_args to take 'arguments'; use 'writes' under 'start'");
  }

  MemoryWrite start_write(const WriteSpec& write, const WordScope& scope) const {
    uint32_t address = scope.local_address_of(write.address);
    if (write.address.kind == Word::Kind::symbol) {
      address = host_address(write.address.core, address);
    }
    const uint64_t end = address + uint64_t{kWordBytes} * write.values.size();
    constexpr uint32_t kAliasesEnd = map::kLocalRamAliases + kCores * map::kLocalRamAliasStride;
    if (end > plan_.chip.l1_bytes && (address < map::kControlRegisters || end > kAliasesEnd)) {
      write.address.origin.fail(fmt::format(
          "the write to {:#x} is not within L1, the control registers or a local RAM's alias",
          address));
    }
    return write_of_words(address, scope.values_of(write.values), write.address.origin);
  }

  void add_done_word(const DoneSpec& done, GridPoint place, const WordScope& scope) {
    const WordCondition condition{place, scope.local_address_of(done.address),
                                  scope.value_of(done.value), scope.value_of(done.mask)};
    if (condition.address >= plan_.chip.l1_bytes) {
      done.address.origin.fail(
          fmt::format("a 'done' word must be in L1, and {:#x} is not", condition.address));
    }
    if ((condition.value & ~condition.mask) != 0) {
      done.value.origin.fail(fmt::format("the value {:#x} has bits outside the mask {:#x}",
                                         condition.value, condition.mask));
    }
    DoneWord word{condition, fmt::format("the word at {:#x}", condition.address), std::nullopt,
                  done.address.origin};
    if (done.address.kind == Word::Kind::symbol) {
      word.core = done.address.core;
      if (done.address.number == 0) {
        word.name = fmt::format("{}.{}", name_of(*word.core), done.address.name);
      }
    }
    if (plan_.tiles.size() > 1) word.name += " on " + describe(place);
    plan_.done.push_back(word);
  }

  const Job& job_;
  Plan& plan_;
  Tiles kernel_tiles_;
};

}  // namespace

std::vector<GridPoint> Plan::kernel_tiles() const {
  Tiles places;
  for (const TilePlan& tile : tiles) {
    if (tile.has_kernel()) places.push_back(tile.place);
  }
  return places;
}

const TilePlan* Plan::find(GridPoint place) const {
  const auto found = first_from(tiles, place);
  return found != tiles.end() && found->place == place ? &*found : nullptr;
}

TilePlan& Plan::at(GridPoint place) { return *first_from(tiles, place); }

Plan make_plan(const Job& job, const ChosenChip& chip, const std::filesystem::path& library_root) {
  Plan plan{};
  plan.chip = chip.description;
  plan.library_root = library_root;
  plan.input_files = chip.files;
  plan.input_files.insert(job.file);

  Planner planner(job, plan);
  planner.choose_tiles();
  planner.read_buffers();
  planner.load_images();
  planner.load_local_data();
  planner.reserve_protocol_words();
  place_buffers(plan);
  plan_contexts(job, plan);
  planner.write_arguments();
  planner.add_start_writes();
  planner.add_done_words();
  return plan;
}

}  // namespace tensim::job
