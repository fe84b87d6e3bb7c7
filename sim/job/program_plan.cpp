#include "sim/job/program_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/common/bits.hpp"
#include "sim/job/buffer_placement.hpp"
#include "sim/job/kernel_context.hpp"
#include "sim/job/word_scope.hpp"

namespace tensim::job {
namespace {

void require_same_on_all_tiles(const std::vector<Word>& words, const char* role) {
  for (const Word& word : words) {
    if (!word.depends_on_tile()) continue;
    word.origin.fail(
        fmt::format("a {} argument cannot depend on the tile; pass this one in 'arguments'", role));
  }
}

class ContextPlanner {
 public:
  ContextPlanner(const Job& job, Plan& plan) : job_(job), plan_(plan) {}

  void place_circular_buffers() {
    for (const CircularBufferSpec& spec : job_.circular_buffers) {
      const std::vector<GridPoint> places =
          spec.tiles ? tiles_in(*spec.tiles, plan_.chip) : plan_.kernel_tiles();
      for (const GridPoint place : places) require_free_index(spec, place);
      const uint32_t address =
          claim_in_l1({RegionMap::Use::buffer, fmt::format("circular buffer {}", spec.index),
                       spec.origin, uint64_t{spec.pages} * spec.page_bytes},
                      places, plan_);
      for (const GridPoint place : places) placed_[key_of(place)][spec.index] = {&spec, address};
    }
  }

  // Also on tiles that only hold data, which a multicast may cover.
  void place_semaphores() {
    if (job_.semaphores.empty()) return;
    std::vector<GridPoint> places;
    for (const TilePlan& tile : plan_.tiles) places.push_back(tile.place);
    semaphores_ = claim_in_l1({RegionMap::Use::buffer, "the semaphores", job_.semaphores[0].origin,
                               job_.semaphores.size() * context::kSemaphoreBytes},
                              places, plan_);
    const std::vector<GridPoint> kernel_tiles = plan_.kernel_tiles();
    for (size_t i = 0; i < kernel_tiles.size(); ++i) {
      TilePlan& tile = plan_.at(kernel_tiles[i]);
      const WordScope scope(plan_, tile, i, kernel_tiles.size());
      uint32_t address = semaphores_;
      for (const Word& value : job_.semaphores) {
        tile.writes.push_back(write_of_words(address, {scope.value_of(value)}, value.origin));
        address += context::kSemaphoreBytes;
      }
    }
  }

  void write_contexts() {
    bool any_context = false;
    bool job_arguments_taken = false;
    for (const KernelSpec& kernel : job_.kernels) {
      const bool taken = give_context(kernel);
      any_context |= taken;
      job_arguments_taken |= taken && !kernel.common_arguments;
      if (!taken && kernel.common_arguments) refuse_unread(*kernel.common_arguments);
    }
    if (!job_arguments_taken) refuse_unread(job_.common_arguments);
    if (!any_context && !job_.circular_buffers.empty()) {
      job_.circular_buffers[0].origin.fail(
          "no kernel uses circular buffers: none has the symbol tensim_context");
    }
  }

  void require_separate_nocs() const {
    for (const TilePlan& tile : plan_.tiles) {
      const auto noc_on = [&tile](CoreId core) {
        const CoreImage* image = tile.images.find(core);
        return image != nullptr ? noc_of(*image->elf) : std::nullopt;
      };
      const std::optional<uint32_t> noc = noc_on(CoreId::brisc);
      if (!noc || noc != noc_on(CoreId::ncrisc)) continue;
      tile.images.find(CoreId::brisc)
          ->origin.fail(fmt::format("brisc and ncrisc both use NoC {} on {}; give one of them the "
                                    "other with the macro NOC_INDEX",
                                    *noc, describe(tile.place)));
    }
  }

 private:
  struct Placed {
    const CircularBufferSpec* spec;
    uint32_t address;
  };

  static std::pair<unsigned, unsigned> key_of(GridPoint place) { return {place.x, place.y}; }

  static void refuse_unread(const std::vector<Word>& arguments) {
    if (arguments.empty()) return;
    arguments[0].origin.fail("these 'common_arguments' have no effect: no kernel reads them");
  }

  void require_free_index(const CircularBufferSpec& spec, GridPoint place) {
    const TilePlan* tile = plan_.find(place);
    if (tile == nullptr || !tile->has_kernel()) {
      spec.origin.fail(fmt::format("circular buffer {} is on {}, which has no kernel", spec.index,
                                   describe(place)));
    }
    const std::map<unsigned, Placed>& earlier = placed_[key_of(place)];
    if (const auto other = earlier.find(spec.index); other != earlier.end()) {
      spec.origin.fail(fmt::format("{} already has circular buffer {}, from line {}",
                                   describe(place), spec.index, other->second.spec->origin.line));
    }
  }

  context::KernelContext context_on(GridPoint place, const Origin& origin) {
    if (!chip_context_) {
      chip_context_ = origin.blame(
          [&] { return chip_context(plan_.chip, l1_banks_among(plan_.kernel_tiles())); });
    }
    context::KernelContext result = *chip_context_;
    result.semaphores = semaphores_;
    for (const auto& [index, placed] : placed_[key_of(place)]) {
      const CircularBufferSpec& spec = *placed.spec;
      add_circular_buffer(
          result, index,
          {placed.address, spec.page_bytes, spec.pages, *spec.format, spec.unpack_to_dest});
    }
    return result;
  }

  // Returns whether any of the kernel's ELFs has a place for it.
  bool give_context(const KernelSpec& kernel) {
    const std::vector<Word> common = kernel.common_arguments.value_or(job_.common_arguments);
    require_same_on_all_tiles(common, "common");
    const std::vector<GridPoint> places = tiles_in(kernel.tiles, plan_.chip);
    const TilePlan& first = plan_.at(places[0]);
    const std::vector<uint32_t> words = WordScope(plan_, first, 0, places.size()).values_of(common);
    bool taken = false;
    for (const CoreId core : kernel.cores) {
      const std::optional<Symbol> symbol =
          first.images.find(core)->elf->find_symbol(kContextSymbol);
      if (!symbol) continue;
      if (symbol->size != sizeof(context::KernelContext)) {
        kernel.file.origin.fail(fmt::format("{} has {} bytes in this ELF, and {} in this tensim",
                                            kContextSymbol, symbol->size,
                                            sizeof(context::KernelContext)));
      }
      for (const GridPoint place : places) {
        context::KernelContext context = context_on(place, kernel.origin);
        std::ranges::copy(words, context.common_arguments);
        plan_.at(place).context = std::make_shared<context::KernelContext>(context);
        plan_.at(place).loads.push_back(
            {host_address(core, symbol->address), copy_of(bytes_of(context)), kernel.origin});
      }
      taken = true;
    }
    return taken;
  }

  const Job& job_;
  Plan& plan_;
  std::map<std::pair<unsigned, unsigned>, std::map<unsigned, Placed>> placed_;
  uint32_t semaphores_ = 0;
  std::optional<context::KernelContext> chip_context_;
};

}  // namespace

Job with_compile_time_macros(Job job, const Plan& plan) {
  for (KernelSpec& kernel : job.kernels) {
    const std::vector<Word>& words = kernel.compile_time_arguments;
    if (words.empty()) continue;
    require_same_on_all_tiles(words, "compile-time");
    for (const Word& word : words) {
      if (word.kind != Word::Kind::buffer_address) continue;
      word.origin.fail("addresses are chosen after compiling; pass this one in 'arguments'");
    }
    const std::vector<GridPoint> places = tiles_in(kernel.tiles, plan.chip);
    const WordScope scope(plan, *plan.find(places[0]), 0, places.size());
    kernel.defines.push_back(
        fmt::format("KERNEL_COMPILE_TIME_ARGS={}", fmt::join(scope.values_of(words), ",")));
  }
  return job;
}

void plan_contexts(const Job& job, Plan& plan) {
  ContextPlanner planner(job, plan);
  planner.require_separate_nocs();
  planner.place_circular_buffers();
  planner.place_semaphores();
  planner.write_contexts();
}

}  // namespace tensim::job
