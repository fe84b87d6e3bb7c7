// A value change dump (IEEE 1364) with the models' module names. SystemC's own writer needs every
// signal before time starts, and time to run in step, so it cannot serve.
#include <map>

#include "sim/trace/formats.hpp"
#include "sim/trace/output_file.hpp"

namespace tensim::trace {
namespace {

using Level = std::optional<uint32_t>;  // Empty for x.

struct Signal {
  bool in_coprocessor;
  std::string module;
  std::string name;
  unsigned width;
  Level (*level)(const LaneState&);
};

std::vector<Signal> signals_of(Lane lane) {
  using State = const LaneState&;
  const auto value = [](State state) { return Level(state.value); };
  if (lane >= kNocLanes)
    return {{false, fmt::format("niu{}", lane - kNocLanes), "transfers", 16, value}};
  if (lane >= kSemaphoreLanes)
    return {{true, "sync_unit", fmt::format("semaphore{}", lane - kSemaphoreLanes), 4, value}};
  if (lane >= kSrcLanes) {
    const int bank = lane - kSrcLanes;
    return {{true, bank < 2 ? "srca" : "srcb", fmt::format("bank{}_valid", bank % 2), 1, value}};
  }
  if (lane >= kDestLanes)
    return {{true, "dest", fmt::format("half{}_user", lane - kDestLanes), 3, value}};
  const bool inside = !is_core(static_cast<Part>(lane));
  const std::string module(kPartNames[lane]);
  return {
      {inside, module, "busy", 1, [](State is) { return Level(is.reason == StallReason::none); }},
      {inside, module, "stall", 8, [](State is) { return Level(static_cast<uint8_t>(is.reason)); }},
      {inside, module, "pc", 32, [](State is) { return is.has_pc() ? Level(is.pc) : Level(); }},
      {inside, module, "instruction", 32, [](State is) { return is.word; }}};
}

// Which tiles take part is known only at the end, so the changes wait in a scratch file.
class Waveform final : public View {
 public:
  explicit Waveform(const ViewOptions& options)
      : file_(options.vcd),
        changes_(OutputFile::scratch_for(options.vcd)),
        first_(options.cycles.first),
        now_(first_) {
    for (Lane lane = 0; lane < kLanes; ++lane) signals_[lane] = signals_of(lane);
  }

  void on_change(const Moment& moment, const LaneState& state) override {
    Tile& tile = tiles_.try_emplace({moment.tile.y, moment.tile.x}, tiles_.size()).first->second;
    const LaneState before = std::exchange(tile.latest[moment.lane], state);
    if (moment.at <= first_) {
      tile.initial[moment.lane] = state;
      return;
    }
    for (const Signal& signal : signals_[moment.lane]) {
      if (signal.level(state) == signal.level(before)) continue;
      if (std::exchange(now_, moment.at) != moment.at) changes_.print("#{}\n", now_);
      print_level(changes_, tile, moment.lane, signal, state);
    }
  }

  void finish(Cycle end) override {
    print_legends();
    file_.write("$timescale 1 ns $end\n$scope module chip $end\n");
    // GTKWave refuses a file with no signal, as that of a run in which no tile took part would be.
    file_.write("$var wire 1 ! running $end\n");
    for (const auto& [place, tile] : tiles_) {
      file_.print("$scope module tile_{}_{} $end\n", place.second, place.first);
      declare_modules(tile, false);
      file_.write("$scope module tensix $end\n");
      declare_modules(tile, true);
      file_.write("$upscope $end\n$upscope $end\n");
    }
    file_.print("$upscope $end\n$enddefinitions $end\n#{}\n$dumpvars\n1!\n", first_);
    for (const auto& [place, tile] : tiles_) {
      for (Lane lane = 0; lane < kLanes; ++lane) {
        for (const Signal& signal : signals_[lane])
          print_level(file_, tile, lane, signal, tile.initial[lane]);
      }
    }
    file_.write("$end\n");
    file_.append(changes_);
    if (end > now_) file_.print("#{}\n", end);
    file_.write("0!\n");
    file_.close();
  }

 private:
  struct Tile {
    explicit Tile(size_t number) : number(number) {}
    size_t number;
    LaneStates initial = initial_states();
    LaneStates latest = initial;
  };

  std::string code_of(const Tile& tile, Lane lane, const Signal& signal) const {
    constexpr size_t kMostSignals = 4;
    size_t number =
        (tile.number * kLanes + lane) * kMostSignals + (&signal - signals_[lane].data());
    std::string code;
    do {
      code += static_cast<char>('A' + number % 26);
    } while ((number /= 26) != 0);
    return code;
  }

  void print_level(OutputFile& file, const Tile& tile, Lane lane, const Signal& signal,
                   const LaneState& state) const {
    const Level level = signal.level(state);
    const std::string code = code_of(tile, lane, signal);
    if (!level) return file.print("bx {}\n", code);
    if (signal.width == 1) return file.print("{}{}\n", *level, code);
    file.print("b{:b} {}\n", *level, code);
  }

  void print_legends() {
    file_.write(
        "$version tensim, waveform format 1 $end\n$comment\nOne nanosecond is one cycle.\n");
    for (unsigned code = 0; code < kStallReasons; ++code)
      file_.print("stall {:02X} {}\n", code, name_of(static_cast<StallReason>(code)));
    for (unsigned code = 0; code < kDestUserNames.size(); ++code)
      file_.print("user {:03b} {}\n", code, kDestUserNames[code]);
    file_.write("$end\n");
  }

  void declare_modules(const Tile& tile, bool in_coprocessor) {
    std::string_view open_module;
    for (Lane lane = 0; lane < kLanes; ++lane) {
      for (const Signal& signal : signals_[lane]) {
        if (signal.in_coprocessor != in_coprocessor) continue;
        if (signal.module != open_module) {
          if (!open_module.empty()) file_.write("$upscope $end\n");
          file_.print("$scope module {} $end\n", open_module = signal.module);
        }
        file_.print("$var wire {} {} {}{} $end\n", signal.width, code_of(tile, lane, signal),
                    signal.name, signal.width == 1 ? "" : fmt::format(" [{}:0]", signal.width - 1));
      }
    }
    file_.write("$upscope $end\n");
  }

  OutputFile file_;
  OutputFile changes_;
  Cycle first_;
  Cycle now_;
  std::array<std::vector<Signal>, kLanes> signals_;
  std::map<std::pair<unsigned, unsigned>, Tile> tiles_;  // By row and column.
};

}  // namespace

std::unique_ptr<View> make_waveform(const ViewOptions& options, const ChipDescription&) {
  return std::make_unique<Waveform>(options);
}

}  // namespace tensim::trace
