#include "sim/job/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/isa/memory_map.hpp"
#include "sim/job/reset_addresses.hpp"

namespace tensim::job {
namespace {

constexpr uint32_t kFirstBufferAddress = 0x20000;  // llk/boot/kernel.ld keeps images below this.
constexpr uint32_t kBufferAlignment = 16;          // Unpackers and packers address L1 in these.
constexpr uint32_t kWordBytes = 4;

class Planner {
 public:
  Planner(const Job& job, Plan& plan) : job_(job), plan_(plan) {}

  void check_tile() const {
    const std::vector<unsigned>& columns = plan_.chip.tensix_columns;
    const std::vector<unsigned>& rows = plan_.chip.tensix_rows;
    if (std::count(columns.begin(), columns.end(), job_.tile.x) == 0 ||
        std::count(rows.begin(), rows.end(), job_.tile.y) == 0) {
      job_.tile_origin.fail(fmt::format(
          "{} has no Tensix tile at [{}, {}]; x is one of {} and y one of {}", plan_.chip.name,
          job_.tile.x, job_.tile.y, fmt::join(columns, " "), fmt::join(rows, " ")));
    }
  }

  void load_buffers() {
    size_t free_bytes = plan_.chip.l1_bytes;
    for (const BufferSpec& spec : job_.buffers) {
      plan_.buffers.push_back(load_buffer(spec, free_bytes));
      free_bytes -= plan_.buffers.back().initial.size();
      if (spec.input) plan_.input_files.insert(spec.input->path);
      if (spec.expect) plan_.input_files.insert(spec.expect->path);
    }
  }

  void place_buffers(L1Map& l1) {
    for (Buffer& buffer : plan_.buffers) {
      if (buffer.spec.address) place_at(*buffer.spec.address, buffer, l1);
    }
    for (const WriteSpec& write : job_.writes) keep_clear(write.address, write.values.size(), l1);
    for (const DoneSpec& done : job_.done) keep_clear(done.address, 1, l1);
    for (Buffer& buffer : plan_.buffers) {
      if (!buffer.spec.address) {
        buffer.address = l1.allocate(region_of(buffer), kFirstBufferAddress, kBufferAlignment);
      }
      plan_.writes.push_back({buffer.address, buffer.initial, buffer.spec.origin});
    }
  }

  void write_arguments() {
    if (job_.arguments.empty()) return;
    const std::vector<uint32_t> words = resolve(job_.arguments);
    bool taken = false;
    for (const CoreImage& image : plan_.images.cores) {
      const std::optional<Symbol> block = image.elf->find_symbol("tensim_args");
      if (!block) continue;
      if (const size_t capacity = block->size / kWordBytes; words.size() > capacity) {
        job_.arguments[capacity].origin.fail(fmt::format("there are {} arguments, but {} takes {}",
                                                         words.size(), name_of(image.core),
                                                         capacity));
      }
      plan_.writes.push_back(write_of_words(host_address(image.core, block->address), words,
                                            job_.arguments[0].origin));
      taken = true;
    }
    if (!taken) {
      job_.arguments[0].origin.fail(
          "no ELF has the symbol tensim_args to take 'arguments'; use 'writes' under 'start'");
    }
  }

  void write_reset_registers() {
    if (plan_.chip.generation != Generation::blackhole) return;
    for (MemoryWrite& write : reset_register_writes(plan_.images)) {
      plan_.writes.push_back(std::move(write));
    }
  }

  void add_start_writes() {
    for (const WriteSpec& write : job_.writes) {
      uint32_t address = aligned(write.address, kWordBytes);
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
      plan_.writes.push_back(write_of_words(address, resolve(write.values), write.address.origin));
    }
  }

  void add_done_words() {
    for (const DoneSpec& done : job_.done) add_done_word(done);
    if (!job_.done.empty()) return;
    for (const CoreImage& image : plan_.images.cores) {
      if (!image.elf->find_symbol("tensim_done")) {
        image.origin.fail("this ELF has no symbol tensim_done, so the job needs 'done'");
      }
      add_done_word({{image.origin, Word::Kind::symbol, 0, "tensim_done", image.core},
                     {image.origin, Word::Kind::constant, 1},
                     {image.origin, Word::Kind::constant, ~0U}});
    }
  }

 private:
  static L1Map::Region region_of(const Buffer& buffer) {
    return {L1Map::Use::buffer, "buffer '" + buffer.spec.name + "'", buffer.spec.origin,
            buffer.initial.size()};
  }

  void place_at(const Word& address, Buffer& buffer, L1Map& l1) const {
    L1Map::Region region = region_of(buffer);
    region.origin = address.origin;
    if (address.kind == Word::Kind::symbol) {
      region.use = L1Map::Use::buffer_in_image;
      const uint32_t room = symbol_of(address).size;
      if (room != 0 && address.number + region.size > room) {
        address.origin.fail(fmt::format("{} has {} bytes, and runs past the {} bytes of '{}'",
                                        region.name, region.size, room, address.name));
      }
      if (room == 0) region.use = L1Map::Use::buffer;  // A mere address vouches for no space.
    } else if (address.kind != Word::Kind::constant) {
      address.origin.fail("a buffer's address is an integer or CORE.SYMBOL");
    }
    region.start = buffer.address = aligned(address, kBufferAlignment);
    l1.claim(region);
  }

  void keep_clear(const Word& address, size_t words, L1Map& l1) const {
    if (address.kind != Word::Kind::constant && address.kind != Word::Kind::symbol) return;
    const L1Map::Region region{L1Map::Use::protocol_word, "", address.origin, words * kWordBytes,
                               resolve(address)};
    if (region.end() <= plan_.chip.l1_bytes) l1.claim(region);
  }

  void add_done_word(const DoneSpec& done) {
    const WordCondition condition{plan_.tile, aligned(done.address, kWordBytes),
                                  resolve(done.value), resolve(done.mask)};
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
    plan_.done.push_back(word);
  }

  Symbol symbol_of(const Word& word) const {
    const CoreImage* image = plan_.images.find(word.core);
    if (image == nullptr) word.origin.fail(fmt::format("{} has no kernel", name_of(word.core)));
    const std::optional<Symbol> symbol = image->elf->find_symbol(word.name);
    if (!symbol) {
      word.origin.fail(
          fmt::format("the ELF of {} has no symbol '{}'", name_of(word.core), word.name));
    }
    return *symbol;
  }

  const Buffer& buffer_of(const Word& word) const {
    for (const Buffer& buffer : plan_.buffers) {
      if (buffer.spec.name == word.name) return buffer;
    }
    word.origin.fail("there is no buffer '" + word.name + "'");
  }

  uint32_t resolve(const Word& word) const {
    switch (word.kind) {
      case Word::Kind::buffer_address: return buffer_of(word).address + word.number;
      case Word::Kind::buffer_tiles: return buffer_of(word).layout.tile_count() + word.number;
      case Word::Kind::symbol: return symbol_of(word).address + word.number;
      case Word::Kind::constant: break;
    }
    return word.number;
  }

  std::vector<uint32_t> resolve(const std::vector<Word>& words) const {
    std::vector<uint32_t> values(words.size());
    std::transform(words.begin(), words.end(), values.begin(),
                   [this](const Word& word) { return resolve(word); });
    return values;
  }

  uint32_t aligned(const Word& word, uint32_t alignment) const {
    const uint32_t address = resolve(word);
    if (address % alignment != 0) {
      word.origin.fail(
          fmt::format("the address {:#x} is not a multiple of {}", address, alignment));
    }
    return address;
  }

  const Job& job_;
  Plan& plan_;
};

}  // namespace

Plan make_plan(const Job& job, const ChosenChip& chip, const std::filesystem::path& library_root) {
  Plan plan{};
  plan.tile = job.tile;
  plan.library_root = library_root;
  plan.released_cores = job.released_cores;
  plan.chip = chip.description;
  plan.input_files = chip.files;
  plan.input_files.insert(job.file);

  Planner planner(job, plan);
  planner.check_tile();
  planner.load_buffers();
  plan.images = load_images(job, plan.chip.generation, library_root);
  plan.input_files.insert(plan.images.sources.begin(), plan.images.sources.end());

  L1Map l1(plan.chip.l1_bytes);
  plan.writes = place_images(plan.images, plan.chip, l1);
  planner.place_buffers(l1);
  planner.write_arguments();
  planner.write_reset_registers();
  planner.add_start_writes();
  planner.add_done_words();
  return plan;
}

}  // namespace tensim::job
