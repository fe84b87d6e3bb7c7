// Chrome's trace event format. A tile is a process, a lane a thread, and a cycle a microsecond.
#include <nlohmann/json.hpp>
#include <set>

#include "sim/trace/formats.hpp"
#include "sim/trace/labels.hpp"
#include "sim/trace/output_file.hpp"

namespace tensim::trace {
namespace {

class PerfettoTrace final : public View {
 public:
  PerfettoTrace(const ViewOptions& options, const ChipDescription& chip)
      : file_(options.trace), cycles_(options.cycles), labels_(chip.generation) {
    file_.print(R"({{"otherData":{{"format":1,"chip":{},"clock_mhz":{},"time_unit":"cycle"}},)"
                "\n\"traceEvents\":[\n"
                R"({{"ph":"M","pid":1,"tid":1,"name":"process_name","args":{{"name":"chip"}}}})",
                json_text(chip.name), chip.clock_mhz);
    name_track(1, 1, "programs");
  }

  void on_slice(const Slice& slice) override {
    const std::string track = track_of(slice.start);
    event(R"("ph":"X",{},"ts":{},"dur":{},{})", track, slice.start.at, slice.cycles,
          labels_.of(slice).members);
    if (!slice.released_by) return;
    // Each end lies within a slice, and an arrow cannot go back in time.
    const Moment& cause = *slice.released_by;
    const std::string arrow =
        fmt::format(R"("id":{},"cat":"release","name":"{}")", ++ids_, name_of(slice.state.reason));
    event(R"("ph":"s",{},"ts":{}.25,{})", track_of(cause), cause.at, arrow);
    event(R"("ph":"f","bp":"e",{},"ts":{}.75,{})", track,
          std::max(cause.at, slice.start.at + slice.cycles - 1), arrow);
  }

  void on_transfer(const Transfer& transfer, Cycle end) override {
    const std::string members = fmt::format(R"({},"id2":{{"local":"{:#x}"}},{})",
                                            track_of(transfer.start), ++ids_, label_of(transfer));
    event(R"("ph":"b","ts":{},{})", transfer.start.at, members);
    event(R"("ph":"e","ts":{},{})", end, members);
  }

  void on_program(const ProgramRun& program) override {
    const Cycle start = std::max(program.start, cycles_.first);
    const Cycle end = std::min(program.end, cycles_.last + 1);
    if (start >= end) return;
    event(R"("ph":"X","pid":1,"tid":1,"ts":{},"dur":{},"cat":"program","name":{})", start,
          end - start, json_text(program.name));
  }

  void finish(Cycle) override {
    file_.write("\n]}\n");
    file_.close();
  }

 private:
  template <typename... Arguments>
  void event(fmt::format_string<Arguments...> members, Arguments&&... arguments) {
    file_.write(",\n{");
    file_.print(members, std::forward<Arguments>(arguments)...);
    file_.write("}");
  }

  void name_track(unsigned process, unsigned thread, std::string_view name) {
    event(R"("ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":"{}"}})", process,
          thread, name);
    event(R"("ph":"M","pid":{0},"tid":{1},"name":"thread_sort_index","args":{{"sort_index":{1}}})",
          process, thread);
  }

  // Names a tile's tracks when it first comes up. Perfetto wants thread ids to be unique.
  std::string track_of(const Moment& moment) {
    const GridPoint tile = moment.tile;
    const unsigned process = ((tile.y + 1) * 100 + tile.x) * 100;
    if (named_.insert(process).second) {
      event(
          R"("ph":"M","pid":{0},"tid":{0},"name":"process_name","args":{{"name":"tile {1},{2}"}})",
          process, tile.x, tile.y);
      for (Lane lane = 0; lane < kLanes; ++lane)
        name_track(process, process + 1 + lane, name_of_lane(lane));
    }
    return fmt::format(R"("pid":{},"tid":{})", process, process + 1 + moment.lane);
  }

  OutputFile file_;
  Interval cycles_;
  Labels labels_;
  std::set<unsigned> named_;
  uint64_t ids_ = 0;
};

}  // namespace

std::unique_ptr<View> make_perfetto_trace(const ViewOptions& options, const ChipDescription& chip) {
  return std::make_unique<PerfettoTrace>(options, chip);
}

}  // namespace tensim::trace
