// A line for each Tensix instruction, in the order of issue.
#include <deque>
#include <map>

#include "models/isa/disassembler.hpp"
#include "sim/trace/formats.hpp"
#include "sim/trace/output_file.hpp"

namespace tensim::trace {
namespace {

// A line waits this long for its completion. A later one is written into the file afterwards.
constexpr Cycle kHeldCycles = 256;

// Any other instruction is done as it issues, unless its unit says otherwise within a few cycles.
bool can_take_long(uint32_t word) {
  using enum isa::Opcode;
  constexpr std::array kOpcodes = {UNPACR,  UNPACR_NOP, PACR,  STALLWAIT,
                                   SEMWAIT, STREAMWAIT, ATCAS, ATINCGETPTR};
  return std::ranges::count(kOpcodes, isa::opcode_of(word)) != 0;
}

std::string_view origin_of(const Issued& issued) {
  const isa::Opcode pushed = isa::opcode_of(issued.pushed_word);
  return pushed == isa::Opcode::MOP ? "MOP" : pushed == isa::Opcode::REPLAY ? "REPLAY" : "-";
}

class InstructionLog final : public View {
 public:
  InstructionLog(const ViewOptions& options, const ChipDescription& chip)
      : file_(options.log), chip_(chip.generation) {
    file_.write(
        "# tensim instruction log, format 1\n"
        "#       push        issue   completion  tile   thread   core    pc          word        "
        "from    instruction ; source\n");
  }

  void on_issue(GridPoint tile, Cycle at, const Issued& issued) override {
    while (!held_.empty() && held_.front().at + kHeldCycles < at) write_oldest();
    awaited_[key_of(tile, issued.thread, issued.number)] = {
        &held_.emplace_back(Line{tile, at, issued})};
  }

  void on_completion(GridPoint tile, const Completed& completed) override {
    const auto found = awaited_.find(key_of(tile, completed.thread, completed.number));
    if (found == awaited_.end()) return;
    if (Line* line = found->second.line) {
      line->completed_at = std::max(line->completed_at.value_or(0), completed.at);
    } else {
      file_.overwrite(found->second.offset, fmt::format("{:12}", completed.at));
      awaited_.erase(found);
    }
  }

  void finish(Cycle) override {
    while (!held_.empty()) write_oldest();
    file_.close();
  }

 private:
  struct Line {
    GridPoint tile;
    Cycle at;
    Issued issued;
    std::optional<Cycle> completed_at = {};
  };
  // A line that is held, or else where its completion belongs in the file.
  struct Awaited {
    Line* line = nullptr;
    uint64_t offset = 0;
  };

  static uint64_t key_of(GridPoint tile, unsigned thread, uint32_t number) {
    return uint64_t{(tile.y * 256 + tile.x) * kThreads + thread} << 32 | number;
  }

  void write_oldest() {
    const auto& [tile, at, issued, completed_at] = held_.front();
    const uint64_t key = key_of(tile, issued.thread, issued.number);
    const bool is_open = !completed_at && can_take_long(issued.word);
    file_.print("{:12} {:12} ", issued.pushed_at, at);
    if (is_open) {
      awaited_[key] = {nullptr, file_.size()};
    } else {
      awaited_.erase(key);
    }
    file_.print("{:>12}  {:5}  thread{}  {:6}  {:#010x}  {:#010x}  {:6}  {}",
                is_open ? "-" : std::to_string(completed_at.value_or(at)),
                fmt::format("{},{}", tile.x, tile.y), issued.thread, name_of(issued.core),
                issued.pc, issued.word, origin_of(issued), isa::disassemble(issued.word, chip_));
    if (issued.line != nullptr && !issued.line->file.empty()) {
      std::string place = issued.line->place();
      std::ranges::replace_if(
          place, [](unsigned char letter) { return letter < ' '; }, '?');
      file_.print(" ; {}", place);
    }
    file_.write("\n");
    held_.pop_front();
  }

  OutputFile file_;
  Generation chip_;
  std::deque<Line> held_;
  std::map<uint64_t, Awaited> awaited_;
};

}  // namespace

std::unique_ptr<View> make_log(const ViewOptions& options, const ChipDescription& chip) {
  return std::make_unique<InstructionLog>(options, chip);
}

}  // namespace tensim::trace
