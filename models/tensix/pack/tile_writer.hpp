#pragma once

#include <optional>
#include <vector>

#include "models/memory/l1_memory.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/pack/l1_accumulate.hpp"
#include "models/tensix/pack/pack_context.hpp"

namespace tensim {

// The packer's last stage: it lays rows end to end, and writes L1 in whole 16-byte lines.
class TileWriter {
 public:
  struct Target {
    L1Memory& l1;
    FormatCode format;
    bool accumulates;
    const Instruction& instruction;
    NodeObserver* observer;
  };

  // From a RowPacker.
  struct PackedRows {
    std::span<uint8_t> bytes;
    std::span<const uint8_t> exponents;
    unsigned count = 0;
  };

  void start(const PackOutputAddresses& addresses);
  // In a block format, each call makes one block.
  void append(PackRow row, unsigned count, const PackConversion& conversion);
  // The same for whole rows, which must stay where they are until write_lines().
  void append_packed(const PackedRows& rows) {
    for (const uint8_t exponent : rows.exponents) exponents_.bytes.push_back(exponent);
    datums_ += rows.count * kColumns;
    borrowed_ = rows.bytes;
    if (!data_.bytes.empty() || rows.bytes.size() % kLineBytes != 0) take_borrowed();
  }
  // Adds the zeros that Blackhole's late conversion makes past the end of a partial tile.
  void complete_batch(FormatCode late_from, FormatCode format);
  // Fills the last lines with zeros.
  void finish();
  // Of the tile so far, with the room for its exponents.
  uint32_t lines_written() const { return (data_.address - first_address_) / kLineBytes; }
  // Writes, or adds to L1, every line that is complete.
  [[gnu::always_inline]] void write_lines(const Target& target) {
    if (exponents_.bytes.size() >= kLineBytes) drain(exponents_, target);
    if (!borrowed_.empty()) {
      write(data_, std::exchange(borrowed_, {}), target);
    } else if (data_.bytes.size() >= kLineBytes) {
      drain(data_, target);
    }
  }

  // Both steps at once, for packed rows without exponents. Only if nobody observes, and can_pass().
  bool can_pass(size_t bytes, const L1Memory& l1) const {
    return !rarely(!data_.bytes.empty()) && l1.is_unwatched(data_.address, bytes);
  }
  [[gnu::always_inline]] void pass_through(std::span<const uint8_t> lines, unsigned rows,
                                           L1Memory& l1) {
    l1.write_unwatched(data_.address, lines);
    data_.address += lines.size();
    datums_ += rows * kColumns;
  }
  // Before that, for lines that accumulate.
  void add_what_l1_holds(std::span<uint8_t> lines, FormatCode format, const L1Memory& l1) const {
    accumulate_lines_in_l1(format, l1.view(data_.address, lines.size()), lines);
  }

  // The calls that a packer has just made for one beat, up to write_lines().
  struct Beat {
    std::optional<PackOutputAddresses> start;
    PackedRows rows;
    bool finishes;
    std::optional<FormatCode> batch_from = {};  // For complete_batch().
  };
  void tape(Tape& tape, const Beat& beat, const Target& target);

 private:
  struct Stream {
    uint64_t address = 0;
    std::vector<uint8_t> bytes;
  };

  void take_borrowed();
  static void drain(Stream& stream, Target target);
  [[gnu::always_inline]] static void write(Stream& stream, std::span<uint8_t> lines,
                                           const Target& target) {
    if (target.accumulates)
      accumulate_lines_in_l1(target.format, target.l1.view(stream.address, lines.size()), lines);
    target.l1.write(stream.address, lines);
    if (target.observer != nullptr) [[unlikely]]
      target.observer->on(
          event::UnitAccess{target.instruction, stream.address, static_cast<uint32_t>(lines.size()),
                            target.accumulates ? event::Use::update : event::Use::write});
    stream.address += lines.size();
  }

  std::span<uint8_t> borrowed_;  // Whole lines that come next in `data_`, which is then empty.
  Stream exponents_;
  Stream data_;
  uint64_t first_address_ = 0;
  uint32_t datums_ = 0;
  Noise noise_;
};

}  // namespace tensim
