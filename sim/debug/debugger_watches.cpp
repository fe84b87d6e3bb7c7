// The part of Debugger that keeps breakpoints and watchpoints.
#include <fmt/format.h>

#include "sim/debug/debugger.hpp"

namespace tensim::debug {
namespace {

constexpr size_t kMaxBreakpoints = 1 << 16;
constexpr size_t kMaxWatchpoints = 256;

bool is_watchpoint(const gdb::Point& point) { return point.kind >= gdb::Point::Kind::write; }

bool triggers(const gdb::Point& point, const MemoryUse& use) {
  return use.overlaps(point.address, point.length) &&
         ((use.reads && point.kind != gdb::Point::Kind::write) ||
          (use.writes && point.kind != gdb::Point::Kind::read));
}

std::string describe_user(const MemoryUsers::User& user) {
  const char* verb = user.use.writes ? "written" : "read";
  if (!user.instruction)
    return fmt::format("{} by the NoC{}", verb, user.use.writes ? " or the mover" : "");
  const Instruction& instruction = *user.instruction;
  return fmt::format("{} by thread{}'s {}, pushed at pc {:#x}", verb, instruction.thread,
                     isa::disassemble(instruction.word, instruction.chip), instruction.pc);
}

}  // namespace

bool Debugger::insert(const gdb::Point& point, gdb::ThreadId selected) {
  if (!is_watchpoint(point)) {
    if (breakpoints_.size() == kMaxBreakpoints) return false;
    breakpoints_.insert(point);
    return true;
  }
  if (watches_.size() == kMaxWatchpoints && !watches_.contains(point)) return false;
  gdb::ThreadId owner = selected;
  if (inventory_.threads[owner].process != point.process) {
    owner = std::ranges::find(inventory_.threads, point.process, &gdb::Thread::process) -
            inventory_.threads.begin();
  }
  Watch& watch = watches_.try_emplace(point, Watch{owner}).first->second;
  watch.is_inserted = true;
  // The protocol does not tell a new watchpoint from an old one that is put back.
  if (!covers(point, watch, owner) && watch.explained_for.insert(owner).second) {
    remarks_ += fmt::format("tensim: {}; `monitor watch` moves it to the selected thread\n",
                            describe_watch(point, watch));
  }
  return true;
}

void Debugger::remove(const gdb::Point& point) {
  breakpoints_.erase(point);
  if (const auto found = watches_.find(point); found != watches_.end())
    found->second.is_inserted = false;
}

bool Debugger::covers(const gdb::Point& point, const Watch& watch, gdb::ThreadId thread) const {
  const bool is_local = job::host_address(CoreId::brisc, point.address) != point.address;
  return is_local ? thread == watch.owner : place_of(thread) == place_of(watch.owner);
}

std::optional<gdb::Point> Debugger::watchpoint_hit(gdb::ThreadId thread,
                                                   const MemoryUse& use) const {
  for (const auto& [point, watch] : watches_) {
    if (watch.is_inserted && triggers(point, use) && covers(point, watch, thread)) return point;
  }
  return std::nullopt;
}

std::span<const uint8_t> Debugger::watched_l1(const gdb::Point& point, const Watch& watch) {
  const uint32_t size = plan_.chip.l1_bytes;
  if (point.address >= size) return {};
  return cores_[watch.owner].view().tile->l1().view(point.address,
                                                    std::min(point.length, size - point.address));
}

void Debugger::start_watching() {
  for (auto& [point, watch] : watches_) {
    if (!watch.is_inserted) continue;
    const std::span<const uint8_t> contents = watched_l1(point, watch);
    watch.contents.assign(contents.begin(), contents.end());
    tiles_.at(place_of(watch.owner)).is_recording = true;
  }
}

// The NoC and the mover announce no write in its own cycle, but a change shows that there was one.
void Debugger::note_uses_by_others() {
  for (const auto& [point, watch] : watches_) {
    if (!watch.is_inserted) continue;
    const GridPoint place = place_of(watch.owner);
    std::optional<MemoryUsers::User> culprit;
    bool is_explained = false;
    for (const MemoryUsers::User& user : tiles_.at(place).users) {
      if (!triggers(point, user.use)) continue;
      is_explained |= user.use.writes;
      if (!user.is_landing_store) culprit = user;
    }
    if (!is_explained && point.kind != gdb::Point::Kind::read &&
        !std::ranges::equal(watch.contents, watched_l1(point, watch)))
      culprit = MemoryUsers::User{{point.address, point.length, false, true}};
    if (!culprit) continue;
    gdb::ThreadId blamed = watch.owner;
    for (gdb::ThreadId thread = 0; thread < cores_.size() && culprit->instruction; ++thread) {
      if (place_of(thread) == place && cores_[thread].view().id == culprit->instruction->core)
        blamed = thread;
    }
    cores_[blamed].add_use_by_other(
        culprit->use,
        fmt::format("tensim: in cycle {}, {:#x} is {}\n", run_.cycle() - 1,
                    std::max(point.address, culprit->use.address), describe_user(*culprit)));
  }
  for (const auto& [point, watch] : watches_) {
    MemoryUsers& tile = tiles_.at(place_of(watch.owner));
    tile.is_recording = false;
    tile.users.clear();
  }
}

std::string Debugger::describe_watch(const gdb::Point& point, const Watch& watch) const {
  return fmt::format("the watchpoint at {:#x} is in the memory of {}", point.address,
                     inventory_.threads[watch.owner].name);
}

std::string Debugger::move_watches_to(gdb::ThreadId thread) {
  std::string text;
  for (auto& [point, watch] : watches_) {
    if (point.process != inventory_.threads[thread].process) continue;
    watch = {thread, watch.is_inserted};
    text += describe_watch(point, watch) + "\n";
  }
  return text.empty() ? "no watchpoint has been in use yet\n" : text;
}

}  // namespace tensim::debug
