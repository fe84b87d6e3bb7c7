// One HTML file: the markup and scripts of page/, around a JSON list that page/data.js reads.
#include <nlohmann/json.hpp>

#include "models/chip/floorplan.hpp"
#include "sim/job/stalls_json.hpp"
#include "sim/trace/formats.hpp"
#include "sim/trace/labels.hpp"
#include "sim/trace/output_file.hpp"
#include "sim/trace/page_text.hpp"

namespace tensim::trace {
namespace {

using nlohmann::ordered_json;

// What keeps the page quick to open, however long the run.
constexpr uint64_t kMostSlices = 400'000;
constexpr size_t kMostUnchosenTiles = 8;
constexpr uint64_t kMostPrograms = 50;

ordered_json grid_of(const ChipDescription& chip) {
  const Floorplan floorplan(chip);
  ordered_json kinds = ordered_json::array();
  for (unsigned index = 0; index < floorplan.places(); ++index) {
    const TileKind kind = floorplan.kind_at(floorplan.place_of(index));
    kinds.push_back(kind == TileKind::tensix ? "tensix"
                    : kind == TileKind::dram ? "dram"
                                             : "other");
  }
  return {{"columns", floorplan.columns()}, {"kinds", kinds}};
}

class Page final : public View {
 public:
  Page(const ViewOptions& options, const ChipDescription& chip)
      : file_(options.html), options_(options), labels_(chip.generation) {
    ordered_json lanes = ordered_json::array();
    for (Lane lane = 0; lane < kLanes; ++lane) lanes.push_back(name_of_lane(lane));
    ordered_json reasons = ordered_json::object();
    for (unsigned code = 1; code < kStallReasons; ++code) {
      const auto reason = static_cast<StallReason>(code);
      reasons[std::string(name_of(reason))] = describe(reason);
    }
    file_.write(kPageHead);
    file_.print("[{}", json_text({{"format", 1},
                                  {"chip", chip.name},
                                  {"grid", grid_of(chip)},
                                  {"lanes", lanes},
                                  {"reasons", reasons},
                                  {"first", options.cycles.first},
                                  {"most_slices", kMostSlices},
                                  {"most_programs", kMostPrograms}}));
  }

  void on_slice(const Slice& slice) override {
    const Cycle end = slice.start.at + slice.cycles;
    if (!admit(slice.start, end)) return;
    const Labels::Label& label = labels_.of(slice);
    if (label.number == labels_written_) {
      file_.print(",\n{{\"label\":{{{}}}}}", label.members);
      ++labels_written_;
    }
    file_.print(",\n[{},{},{}", text_of(slice.start), std::min(end, cut_at_) - slice.start.at,
                label.number);
    if (slice.released_by && end <= cut_at_) file_.print(",{}", text_of(*slice.released_by));
    file_.write("]");
  }

  void on_transfer(const Transfer& transfer, Cycle end) override {
    if (!admit(transfer.start, end)) return;
    file_.print(",\n{{\"transfer\":[{},{}],{}}}", text_of(transfer.start), end, label_of(transfer));
  }

  // Past the limit, one that went wrong is still worth its findings.
  void on_program(const ProgramRun& program) override {
    const bool in_range = program.start <= options_.cycles.last &&
                          (program.end >= options_.cycles.first || program.start == 0);
    const bool fits = in_range && programs_ < kMostPrograms;
    programs_ += fits ? 1 : 0;
    programs_left_out_ += fits ? 0 : 1;
    if (!fits && program.remarks.empty()) return;
    ordered_json remarks = ordered_json::array();
    for (const Remark& remark : program.remarks)
      remarks.push_back({{"error", remark.is_error}, {"text", remark.text}});
    const bool has_stalls = program.stalls != nullptr && fits;
    file_.print(",\n{}", json_text({{"program", program.name},
                                    {"start", program.start},
                                    {"end", program.end},
                                    {"stalls", has_stalls ? stalls_json(*program.stalls) : nullptr},
                                    {"remarks", remarks}}));
  }

  void finish(Cycle end) override {
    file_.print(",\n{}]", json_text({{"timeline_end", std::min(end, cut_at_)},
                                     {"is_cut", cut_at_ < end},
                                     {"tiles_left_out", tiles_left_out_},
                                     {"programs_left_out", programs_left_out_}}));
    file_.write(kPageTail);
    file_.close();
  }

 private:
  static std::string text_of(const Moment& moment) {
    return fmt::format("{},{},{},{}", moment.tile.x, moment.tile.y, moment.lane, moment.at);
  }

  bool admit(const Moment& start, Cycle end) {
    if (start.at >= cut_at_) return false;
    if (options_.tiles.empty() && std::ranges::count(tiles_, start.tile) == 0) {
      if (tiles_.size() == kMostUnchosenTiles) {
        tiles_left_out_ = true;
        return false;
      }
      tiles_.push_back(start.tile);
    }
    if (++slices_ == kMostSlices) cut_at_ = end;
    return true;
  }

  OutputFile file_;
  ViewOptions options_;
  Labels labels_;
  uint64_t labels_written_ = 0;
  uint64_t slices_ = 0;
  Cycle cut_at_ = kNever;
  std::vector<GridPoint> tiles_;
  bool tiles_left_out_ = false;
  uint64_t programs_ = 0;
  uint64_t programs_left_out_ = 0;
};

}  // namespace

std::unique_ptr<View> make_page(const ViewOptions& options, const ChipDescription& chip) {
  return std::make_unique<Page>(options, chip);
}

}  // namespace tensim::trace
