#include "sim/debug/monitor.hpp"

#include <fmt/format.h>

#include <sstream>

#include "models/riscv/disassembler.hpp"
#include "sim/debug/dump.hpp"
#include "sim/debug/state_text.hpp"
#include "sim/input/text.hpp"

namespace tensim::debug {
namespace {

constexpr const char* kMonitorHelp =
    R"(monitor [X,Y] COMMAND shows the selected thread's tile, or the one at X,Y:
  dest [PART]            DEST
  srca, srcb [PART]      SrcA or SrcB, and who owns each bank
  lregs [PART]           The vector unit's registers
  buffer NAME [PART]     One of the job's buffers
  l1 ADDRESS PART        A 32x32 tile in L1. PART must name its format
  cfg [TEXT]             The configuration fields with TEXT in their names, or all that are not 0
  gprs                   The threads' GPRs
  counters               RWCs and ADCs
  semaphores             Semaphores and mutexes
  fifos                  Tensix instructions that have not issued, mailboxes and PC buffers
  cbs                    Circular buffers
  cores                  What each core and Tensix thread waits for
  cycle                  Only the cycle
These go by the selected thread:
  disasm [ADDRESS]       RISC-V and Tensix instructions, from just before the PC
  symbol NAME            The address of that symbol in its own ELF
  drain                  Runs until its Tensix thread has finished what the core has pushed
  watch                  Moves the watchpoints to its memory
PART is any of: rows such as 3 or 0..7; tile N; bank N; a format such as float32 or uint16; hex
)";

class MonitorCommand {
 public:
  MonitorCommand(std::string_view command, const MonitorContext& context)
      : context_(context), words_(std::string(command)), place_(context.core.tile->place()) {}

  std::string run() {
    std::string name = lower_case(next_word());
    if (name.find(',') != std::string::npos) {
      place_ = tile_named(name);
      name = lower_case(next_word());
    }
    if (name.empty() || name == "help") return kMonitorHelp;
    if (name == "drain" || name == "watch") {
      require_end();
      return name == "drain" ? context_.drain() : context_.move_watches();
    }
    const std::string text = state_called(name);
    require_end();
    return fmt::format("{}, cycle {}\n{}", job::describe(place_), context_.cycle, text);
  }

 private:
  std::string next_word() {
    std::string word;
    words_ >> word;
    return word;
  }

  void require_end() {
    if (const std::string word = next_word(); !word.empty())
      throw InputError(fmt::format("'{}' is one word too many", word));
  }

  static uint32_t number_in(const std::string& word, std::string_view what) {
    const int64_t number = parse_integer(word).value_or(-1);
    if (number < 0 || number > UINT32_MAX)
      throw InputError(fmt::format("expected {}, not '{}'", what, word));
    return number;
  }

  GridPoint tile_named(const std::string& word) const {
    const size_t comma = word.find(',');
    const GridPoint place{number_in(word.substr(0, comma), "a tile's X"),
                          number_in(word.substr(comma + 1), "a tile's Y")};
    if (context_.plan.find(place) == nullptr)
      throw InputError("the job does not use " + job::describe(place));
    return place;
  }

  Selection read_selection() {
    Selection selection;
    for (std::string word; !(word = lower_case(next_word())).empty();) {
      if (word == "hex") {
        selection.in_hex = true;
      } else if (word == "tile") {
        selection.tile = number_in(next_word(), "a tile's number");
      } else if (word == "bank") {
        selection.bank = number_in(next_word(), "a bank's number");
      } else if (const job::DataFormat* format = job::find_data_format(word)) {
        selection.format = format;
      } else if (const std::optional<Interval> rows = parse_interval(word)) {
        selection.rows = *rows;
      } else {
        throw InputError(fmt::format("'{}' is not rows, tile N, bank N, a format or hex", word));
      }
    }
    return selection;
  }

  std::string state_called(const std::string& name) {
    TensixTile& tile = context_.simulator.chip().tile(place_);
    const Coprocessor& tensix = tile.coprocessor();
    if (name == "dest") return dest_text(tensix, read_selection());
    if (name == "srca") return src_text(tensix, 0, read_selection());
    if (name == "srcb") return src_text(tensix, 1, read_selection());
    if (name == "lregs") return lregs_text(tensix, read_selection());
    if (name == "buffer") return buffer();
    if (name == "l1") return tile_in_l1(tile);
    if (name == "cfg") return config_text(tensix, next_word());
    if (name == "gprs") return gprs_text(tensix);
    if (name == "counters") return counters_text(tensix);
    if (name == "semaphores") return semaphores_text(tensix);
    if (name == "fifos") return fifos_text(tile);
    if (name == "cbs") return circular_buffers_text(tile, *context_.plan.find(place_));
    if (name == "cores") return waits_text(tile);
    if (name == "cycle") return "";
    if (name == "symbol") return symbol();
    if (name == "disasm") return instructions();
    throw InputError(fmt::format("there is no command '{}'; `monitor help` lists them", name));
  }

  std::string buffer() {
    const std::string name = next_word();
    const std::vector<job::Buffer>& buffers = context_.plan.buffers;
    const auto found = std::ranges::find_if(
        buffers, [&name](const job::Buffer& buffer) { return buffer.spec.name == name; });
    if (found == buffers.end()) throw InputError(fmt::format("the job has no buffer '{}'", name));
    Selection selection = read_selection();
    const job::DataFormat& format = *found->spec.format;
    if (selection.format != nullptr && selection.format != &format)
      throw InputError(fmt::format("the format of '{}' is {}", name, format.name));
    const bool is_here = std::ranges::count(found->places, place_) != 0;
    const job::Bytes bytes =
        peek_buffer(*found, is_here ? place_ : found->places[0], context_.simulator);
    if (found->layout.is_tiled()) {
      selection.tile = selection.tile.value_or(0);
      return fmt::format("Tile {} of the {} of '{}', as {}\n", *selection.tile,
                         found->layout.tile_count(), name, format.name) +
             tile_text(format, bytes, selection);
    }
    const size_t columns = found->page_bytes() * 8 / format.bits;
    return fmt::format("'{}' as {}\n", name, format.name) +
           table_text(table_of(format, bytes, columns), selection);
  }

  std::string tile_in_l1(TensixTile& tile) {
    const uint32_t address = number_in(next_word(), "an address");
    Selection selection = read_selection();
    if (selection.format == nullptr) throw InputError("name the format, such as bfloat16");
    if (address >= tile.l1().size()) throw InputError(fmt::format("{:#x} is past L1", address));
    selection.tile = selection.tile.value_or(0);
    return tile_text(*selection.format, tile.l1().view(address, tile.l1().size() - address),
                     selection);
  }

  static std::string tile_text(const job::DataFormat& format, std::span<const uint8_t> bytes,
                               Selection selection) {
    const size_t size = format.bytes_for(job::kTileValues);
    const size_t index = std::exchange(selection.tile, 0).value_or(0);
    if (index >= bytes.size() / size)
      throw InputError(fmt::format("there are only {} whole tiles there", bytes.size() / size));
    return table_text(table_of(format, bytes.subspan(index * size, size), kColumns), selection);
  }

  std::string symbol() {
    const std::string name = next_word();
    const CoreView& core = context_.core;
    const std::optional<job::Symbol> found =
        context_.plan.find(core.tile->place())->images.find(core.id)->elf->find_symbol(name);
    if (!found) throw InputError(fmt::format("{} has no symbol '{}'", core.name(), name));
    return fmt::format("{} of {}: {} bytes at {:#x}\n", name, name_of(core.id), found->size,
                       found->address);
  }

  std::string instructions() {
    constexpr uint32_t kBefore = 4, kShown = 16;
    const std::string start = next_word();
    uint32_t address = start.empty() ? context_.pc - std::min(context_.pc, 4 * kBefore)
                                     : number_in(start, "an address");
    std::string text;
    for (uint32_t shown = 0; shown < kShown; ++shown, address += 4) {
      const std::optional<uint32_t> word = context_.core.core->instruction_at(address);
      if (!word) return text + fmt::format("   {:#x} is not an instruction's address\n", address);
      text += fmt::format("{} {:#x}: {}\n", address == context_.pc ? "=>" : "  ", address,
                          riscv::disassemble(*word, address, context_.plan.chip.generation));
    }
    return text;
  }

  const MonitorContext& context_;
  std::istringstream words_;
  GridPoint place_;
};

}  // namespace

std::string run_monitor_command(std::string_view command, const MonitorContext& context) {
  try {
    return MonitorCommand(command, context).run();
  } catch (const InputError& error) {
    return fmt::format("error: {}\n", error.what());
  }
}

}  // namespace tensim::debug
