#include "sim/debug/dump_points.hpp"

#include <fmt/format.h>

#include "sim/debug/dump.hpp"
#include "sim/engine/progress.hpp"
#include "sim/input/text.hpp"

namespace tensim::debug {
namespace {

constexpr size_t kMaxDumpPoints = 64;

[[noreturn]] void refuse_moment(const std::string& moment, std::string_view problem) {
  throw InputError(fmt::format("--dump-at {}: {}", moment, problem));
}

std::string folder_name_for(std::string moment) {
  const auto is_unfit = [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '.';
  };
  std::ranges::replace_if(moment, is_unfit, '_');
  return "at_" + moment;
}

struct LineMoment {
  std::string core;  // Empty for any.
  std::string file;
  unsigned line = 0;
  uint64_t arrival = 1;
};

LineMoment read_line_moment(const std::string& moment) {
  constexpr const char* kForm = "it is neither a cycle nor [CORE@]FILE:LINE[#ARRIVAL]";
  const size_t colon = moment.rfind(':');
  if (colon == std::string::npos) refuse_moment(moment, kForm);
  LineMoment read{"", moment.substr(0, colon)};
  if (const size_t at = read.file.find('@'); at != std::string::npos) {
    read.core = lower_case(read.file.substr(0, at));
    read.file.erase(0, at + 1);
    if (std::ranges::count(kCoreNames, read.core) == 0)
      refuse_moment(moment, fmt::format("the cores are {}", fmt::join(kCoreNames, ", ")));
  }
  const size_t hash = moment.find('#', colon);
  const int64_t line = parse_integer(moment.substr(colon + 1, hash - colon - 1)).value_or(0);
  const int64_t arrival =
      hash == std::string::npos ? 1 : parse_integer(moment.substr(hash + 1)).value_or(0);
  if (read.file.empty() || line < 1 || line > INT32_MAX || arrival < 1)
    refuse_moment(moment, kForm);
  read.line = line;
  read.arrival = arrival;
  return read;
}

}  // namespace

DumpPoints::DumpPoints(const std::vector<std::string>& moments, const std::filesystem::path& folder,
                       const job::Plan& plan, Simulator& simulator)
    : plan_(plan), simulator_(simulator) {
  if (moments.size() > kMaxDumpPoints)
    throw InputError(fmt::format("--dump-at may be given at most {} times", kMaxDumpPoints));
  for (const std::string& moment : moments) {
    const std::optional<int64_t> cycle = parse_integer(moment);
    Point point{moment, folder / folder_name_for(cycle ? std::to_string(*cycle) : moment)};
    if (std::ranges::count(points_, point.folder, &Point::folder) != 0)
      refuse_moment(moment, "an earlier one has the same folder");
    if (cycle && *cycle >= 0) {
      point.cycle = *cycle;
    } else {
      find_line(point);
    }
    points_.push_back(std::move(point));
  }
}

// As in GDB, a line with no code stands for the next that has some.
void DumpPoints::find_line(Point& point) {
  const LineMoment wanted = read_line_moment(point.moment);
  if (!backlogs_) {
    backlogs_.emplace(simulator_.chip());
    for (const job::TilePlan& tile : plan_.tiles) {
      for (const job::CoreImage& image : tile.images.cores) {
        cores_.emplace_back(simulator_.chip(), tile.place, image.core, backlogs_->at(tile.place));
        elfs_.push_back(image.elf.get());
      }
    }
  }
  std::map<const job::ElfFile*, job::Statement> statements;
  unsigned nearest = ~0U;
  for (size_t core = 0; core < cores_.size(); ++core) {
    if (!wanted.core.empty() && wanted.core != name_of(cores_[core].view().id)) continue;
    const auto [known, is_new] = statements.try_emplace(elfs_[core]);
    job::Statement& statement = known->second;
    if (is_new) statement = elfs_[core]->statement_from(wanted.file, wanted.line);
    if (statement.addresses.empty() || statement.line > nearest) continue;
    if (statement.line < std::exchange(nearest, statement.line)) point.addresses.clear();
    point.addresses[core] = statement.addresses;
  }
  if (point.addresses.empty()) {
    refuse_moment(point.moment,
                  fmt::format("no {} has code from {} at that line or after it",
                              wanted.core.empty() ? "core" : wanted.core, wanted.file));
  }
  if (nearest != wanted.line)
    fmt::print(stderr, "note: --dump-at {}: the next line with code is {}\n", point.moment,
               nearest);
  point.arrivals_left = wanted.arrival;
}

void DumpPoints::start() {
  origin_ = simulator_.now();
  for (size_t core = 0; core < cores_.size(); ++core) note_arrival(core);
  look();
}

Cycle DumpPoints::prepare() {
  Cycle next = kNever;
  for (const Point& point : points_) {
    if (point.is_done) continue;
    next = std::min(next, point.cycle ? origin_ + *point.cycle : simulator_.now() + 1);
    for (const auto& [core, addresses] : point.addresses) followed_.push_back(core);
  }
  std::ranges::sort(followed_);
  followed_.erase(std::unique(followed_.begin(), followed_.end()), followed_.end());
  for (const size_t core : followed_) cores_[core].before_cycle();
  return next;
}

void DumpPoints::look() {
  for (const size_t core : std::exchange(followed_, {})) {
    cores_[core].after_cycle();
    while (!cores_[core].steps.empty()) {
      cores_[core].steps.pop_front();
      note_arrival(core);
    }
  }
  for (Point& point : points_) {
    if (point.is_done) continue;
    if (point.cycle == simulator_.now() - origin_) {
      point.is_done = true;
      write("", point.folder);
    } else if (point.draining) {
      const CoreView& core = cores_[point.draining->first].view();
      point.is_done = backlogs_->at(core.tile->place())
                          .has_finished(core, point.draining->second, simulator_.now());
      if (!point.is_done) continue;
      write(fmt::format(", when thread{} has finished what comes before {}", thread_of(core.id),
                        point.moment),
            point.folder.string() + "_drained");
    }
  }
}

void DumpPoints::note_arrival(size_t core) {
  const std::optional<CoreRegisters> registers = cores_[core].registers();
  if (!registers) return;
  for (Point& point : points_) {
    const auto own = point.addresses.find(core);
    if (own == point.addresses.end() || std::ranges::count(own->second, registers->pc) == 0 ||
        --point.arrivals_left > 0)
      continue;
    const CoreView& view = cores_[core].view();
    write(fmt::format(", when {} reaches {}", view.name(), point.moment), point.folder);
    point.addresses.clear();
    point.draining = {core, cores_[core].pushed()};
    point.is_done = !is_trisc(view.id);
  }
}

void DumpPoints::write(const std::string& why, const std::filesystem::path& folder) {
  const std::string moment = fmt::format("cycle {}{}", simulator_.now() - origin_, why);
  write_dump(plan_, simulator_, moment, folder);
  erase_progress();
  fmt::print(stderr, "dumped {}: {}\n", folder.string(), moment);
}

void DumpPoints::finish() const {
  for (const Point& point : points_) {
    if (point.is_done) continue;
    erase_progress();
    fmt::print(stderr, "warning: --dump-at {}: the run ended before {}\n", point.moment,
               point.draining ? "the Tensix thread got there" : "that");
  }
}

}  // namespace tensim::debug
