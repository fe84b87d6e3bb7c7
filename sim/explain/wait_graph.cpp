#include "sim/explain/wait_graph.hpp"

#include <fmt/format.h>

#include "llk/include/tensim_page_counters.h"
#include "models/chip/chip.hpp"
#include "models/tile/address_names.hpp"
#include "sim/engine/core_explorer.hpp"
#include "sim/explain/resources.hpp"

namespace tensim::explain {
namespace {

using State = Agent::State;

// A core that has not parked may be in a loop all the same.
void look_for_loop(Agent& agent, Chip& chip) {
  Wait& wait = agent.wait;
  PossibleWords words(chip);
  // While packets may be under way, the NoC's counters can change.
  if (!chip.tiles_if_only_cores_act())
    words.claim_command_buffer(wait.site.tile, 0, wait.site.core);
  std::optional<EndlessLoop> loop;
  for (size_t version = ~size_t{0}; std::exchange(version, words.version()) != words.version();) {
    loop = confine(chip, wait.site.tile, wait.site.core, words);
    if (!loop) return;
  }
  agent.state = State::polling;
  wait.what = "is in a loop that it cannot leave";
  if (!loop || !loop->poll) return;
  wait.site = loop->poll->site;
  const auto [address, value] = loop->poll->word;
  if (!loop->poll->of_csr) wait.word = loop->poll->word;
  wait.what =
      fmt::format("polls {}, which stays {:#x}",
                  wait.word ? name_of_address(address) : fmt::format("CSR {:#x}", address), value);
}

Agent agent_of(const Wait& wait, Chip& chip, const HangContext& context) {
  constexpr uint32_t kEbreak = 0x00100073;
  const Site& site = wait.site;
  Agent agent{wait};
  if (wait.reason != StallReason::none) return agent;
  if (!wait.halted) {
    const bool is_passing = wait.word && !name_of_noc_register(wait.word->address).empty() &&
                            !chip.tiles_if_only_cores_act();
    if (wait.word && !is_passing) {
      agent.state = State::polling;
      return agent;
    }
    agent = {{wait.who, "is running", site}, State::running};
    look_for_loop(agent, chip);
  } else if (context.is_awaited &&
             chip.tile(site.tile).core(site.core).instruction_at(site.pc) == kEbreak) {
    agent.state = State::asserted;
    agent.wait.what = "failed an assertion: it is paused at ebreak";
  } else {
    const bool awaited = context.is_awaited && context.is_awaited(site.tile, site.core);
    agent.state = awaited ? State::halted : State::finished;
  }
  return agent;
}

class Linker {
 public:
  Linker(std::vector<Agent>& agents, Simulator& simulator, const HangContext& context)
      : agents_(agents), simulator_(simulator), chip_(simulator.chip()), context_(context) {}

  void link(Agent& agent);

 private:
  void link_semaphore(Agent& agent, unsigned index, uint32_t value);
  void link_page_counter(Agent& agent, PageCounter counter, uint32_t address);
  void link_word(Agent& agent, WordValue word);
  void link_backend(Agent& agent);
  void need_writer(Agent& agent, uint32_t address, bool takes, const std::optional<Site>& last);
  void presume(Agent& agent, std::optional<CoreId> core) const;
  std::optional<Site> note_last_writer(Agent& agent, uint32_t address, const std::string& role);
  std::optional<size_t> find(GridPoint tile, std::string_view who) const;
  std::optional<size_t> thread_or_core(GridPoint tile, CoreId core) const;
  const std::vector<std::pair<size_t, Signal>>& signals();

  std::vector<Agent>& agents_;
  Simulator& simulator_;
  Chip& chip_;
  const HangContext& context_;
  std::optional<std::vector<std::pair<size_t, Signal>>> signals_;
};

std::optional<size_t> Linker::find(GridPoint tile, std::string_view who) const {
  const auto found = std::ranges::find_if(agents_, [&](const Agent& agent) {
    return agent.wait.site.tile == tile && agent.wait.who == who;
  });
  return found == agents_.end() ? std::nullopt : std::optional<size_t>(found - agents_.begin());
}

// A thread with nothing to do is waiting for its core.
std::optional<size_t> Linker::thread_or_core(GridPoint tile, CoreId core) const {
  const auto thread =
      is_trisc(core) ? find(tile, fmt::format("thread{}", thread_of(core))) : std::nullopt;
  return thread ? thread : find(tile, name_of(core));
}

// What each agent would do if it could go on: first what threads have queued.
const std::vector<std::pair<size_t, Signal>>& Linker::signals() {
  if (signals_) return *signals_;
  auto& all = signals_.emplace();
  for (const GridPoint tile : context_.tiles) {
    for (const TensixThread& thread : std::as_const(chip_.tile(tile)).coprocessor().threads) {
      const std::optional<size_t> agent = find(tile, thread.basename());
      if (!agent) continue;
      for (const Instruction& instruction : thread.queued()) {
        Site site = instruction.site(chip_.now());
        site.tile = tile;
        for (const Signal& signal : signals_of(instruction.word, site))
          all.emplace_back(*agent, signal);
      }
    }
  }
  for (size_t index = 0; index < agents_.size(); ++index) {
    const Wait& wait = agents_[index].wait;
    if (agents_[index].is_absent() || wait.who != name_of(wait.site.core)) continue;
    for (const Signal& signal : foresee(chip_, wait.site.tile, wait.site.core))
      all.emplace_back(index, signal);
  }
  return all;
}

// Whoever is on the way to that write; failing that, whoever made the last one.
void Linker::need_writer(Agent& agent, uint32_t address, bool takes,
                         const std::optional<Site>& last) {
  const GridPoint tile = agent.wait.site.tile;
  for (const auto& [index, signal] : signals()) {
    if (&agents_[index] != &agent && signal.target.value_or(tile) == tile &&
        address - signal.address < signal.bytes && signal.takes == takes) {
      agent.needs = index;
      return;
    }
  }
  if (last && (last->tile != tile || last->core != agent.wait.site.core))
    agent.needs = thread_or_core(last->tile, last->core);
}

void Linker::presume(Agent& agent, std::optional<CoreId> core) const {
  if (agent.needs || !core) return;
  agent.needs = thread_or_core(agent.wait.site.tile, *core);
  agent.needs_by_convention = true;
}

std::optional<Site> Linker::note_last_writer(Agent& agent, uint32_t address,
                                             const std::string& role) {
  const std::vector<Access> writers = simulator_.writers(agent.wait.site.tile, address);
  if (writers.empty()) return std::nullopt;
  agent.history.push_back({.site = writers.front().site, .role = role, .is_history = true});
  return writers.front().site;
}

void Linker::link_semaphore(Agent& agent, unsigned index, uint32_t value) {
  const GridPoint tile = agent.wait.site.tile;
  SemaphoreHistory history = chip_.tile(tile).coprocessor().sync_unit.history(index);
  const bool needs_get = value != 0;
  agent.wanted = fmt::format("{} semaphore {}", needs_get ? "get" : "post", index);
  std::string& what = agent.wait.what;
  if (agent.state == State::polling) {
    what =
        fmt::format("polls semaphore {} ({}), which stays {}", index, semaphore_name(index), value);
  } else if (const size_t at = what.find("(value"); at != std::string::npos) {
    what.insert(at + 1, fmt::format("{}, ", semaphore_name(index)));
  }
  for (std::optional<Site>* last : {&history.post, &history.get}) {
    if (!*last) continue;
    (*last)->tile = tile;
    const std::string role =
        last == &history.post
            ? fmt::format("semaphore {} was last posted here ({} in all)", index, history.posts)
            : fmt::format("semaphore {} was last taken here ({} in all)", index, history.gets);
    agent.history.push_back({.site = **last, .role = role, .is_history = true});
  }
  need_writer(agent, map::kSemaphores + 4 * index, needs_get,
              needs_get ? history.get : history.post);
  if (usual_user(index, needs_get) != agent.wait.site.core)
    presume(agent, usual_user(index, needs_get));
}

void Linker::link_page_counter(Agent& agent, PageCounter counter, uint32_t address) {
  constexpr unsigned kFirstOutputBuffer = 16;
  const Site& site = agent.wait.site;
  const Generation generation = chip_.description().generation;
  TensixTile& tile = chip_.tile(site.tile);
  const auto count = [&](uint32_t at) {
    return static_cast<uint16_t>(tile.peek(site.core, at).value_or(0));
  };
  const uint16_t pushed = count(context::pushed_pages_register(generation, counter.buffer));
  const uint16_t popped = count(context::popped_pages_register(generation, counter.buffer));
  agent.wait.what =
      fmt::format("waits for {} in circular buffer {}, which holds {} ({} pushed, {} popped)",
                  counter.counts_pushes ? "pages" : "room", counter.buffer,
                  static_cast<uint16_t>(pushed - popped), pushed, popped);
  agent.wanted = fmt::format("{} circular buffer {}",
                             counter.counts_pushes ? "push to" : "pop from", counter.buffer);
  const std::string role = fmt::format("circular buffer {} was last {} here", counter.buffer,
                                       counter.counts_pushes ? "pushed" : "popped");
  const bool touched = (counter.counts_pushes ? pushed : popped) != 0;
  need_writer(agent, address, false,
              touched ? note_last_writer(agent, address, role) : std::nullopt);

  // Data goes from the reader through unpack and pack to the writer, or straight to the writer.
  const bool is_input = counter.buffer < kFirstOutputBuffer;
  const bool computes = tile.core(CoreId::trisc0).registers().has_value();
  const CoreId other_mover = site.core == CoreId::brisc ? CoreId::ncrisc : CoreId::brisc;
  if (counter.counts_pushes) {
    presume(agent, computes && !is_input ? CoreId::trisc2
                   : is_trisc(site.core) ? CoreId::ncrisc
                                         : other_mover);
  } else {
    presume(agent, computes && !is_trisc(site.core) ? CoreId::trisc0 : other_mover);
  }
}

void Linker::link_word(Agent& agent, WordValue word) {
  Wait& wait = agent.wait;
  const std::string plain = name_of_address(word.address);
  std::string name = name_of_noc_register(word.address);
  const bool of_noc = !name.empty();
  if (word.address < chip_.description().l1_bytes && context_.name_of_word) {
    const std::string variable = context_.name_of_word(wait.site.tile, word.address);
    if (!variable.empty()) name = fmt::format("{} ({})", plain, variable);
  }
  if (name.empty()) name = plain;
  if (const size_t at = wait.what.find(plain); at != std::string::npos)
    wait.what.replace(at, plain.size(), name);
  if (of_noc) return;
  agent.wanted = "write " + name;
  need_writer(agent, word.address, false,
              note_last_writer(agent, word.address, name + " was last written here"));
}

void Linker::link_backend(Agent& agent) {
  using enum StallReason;
  const Wait& wait = agent.wait;
  const GridPoint tile = wait.site.tile;
  const StallReason reason = wait.reason;
  const char* bank = reason == srca_data || reason == srca_space ? "SrcA" : "SrcB";
  if (reason == srca_data || reason == srcb_data) {
    agent.wanted = fmt::format("unpack into {}", bank);
    agent.needs = find(tile, reason == srca_data ? "unpacker0" : "unpacker1");
    if (!agent.needs) agent.needs = thread_or_core(tile, CoreId::trisc0);
  } else if (reason == srca_space || reason == srcb_space) {
    agent.wanted = fmt::format("release a {} bank", bank);
    agent.needs = thread_or_core(tile, CoreId::trisc1);
  } else if (reason == unpacker0_drain || reason == unpacker0_room) {
    agent.needs = find(tile, "unpacker0");
  } else if (reason == unpacker1_drain || reason == unpacker1_room) {
    agent.needs = find(tile, "unpacker1");
  } else if (wait.holder) {
    agent.wanted = "release the mutex";
    agent.needs = thread_or_core(tile, trisc_of(*wait.holder));
  } else if (reason == pc_buffer_empty) {
    agent.wanted = "write its PC buffer";
    agent.needs = find(tile, name_of(CoreId::brisc));
  } else if (wait.who == name_of(wait.site.core) && wait.word) {
    // Core B picks a thread by address.
    const unsigned thread = is_trisc(wait.site.core) ? thread_of(wait.site.core)
                                                     : wait.word->address / map::kThreadStride % 4;
    const bool of_trisc = reason == pc_buffer_full || reason == pc_buffer_barrier;
    agent.needs = find(tile, fmt::format("{}{}", of_trisc ? "trisc" : "thread", thread));
  }
}

void Linker::link(Agent& agent) {
  const Wait& wait = agent.wait;
  if (!wait.word) return link_backend(agent);
  const WordValue word = *wait.word;
  if (const auto semaphore = semaphore_at(word.address)) {
    link_semaphore(agent, *semaphore, word.value);
  } else if (const auto peer = mailbox_peer_at(word.address)) {
    agent.wanted =
        wait.reason == StallReason::mailbox_full ? "read its mailbox" : "write to its mailbox";
    agent.needs = find(wait.site.tile, name_of(*peer));
  } else if (const auto counter = page_counter_at(chip_.description().generation, word.address)) {
    link_page_counter(agent, *counter, word.address);
  } else if (agent.state == State::polling || wait.reason == StallReason::stream) {
    link_word(agent, word);
  } else {
    link_backend(agent);
  }
}

}  // namespace

std::vector<Agent> survey(Simulator& simulator, const HangContext& context) {
  std::vector<Agent> agents;
  for (const GridPoint tile : context.tiles) {
    for (Wait& wait : simulator.waits(tile)) {
      if (wait.behind) wait.behind->tile = tile;
      agents.push_back(agent_of(wait, simulator.chip(), context));
    }
    for (unsigned index = 0; index < kCores; ++index) {
      const auto core = static_cast<CoreId>(index);
      if (simulator.registers(tile, core)) continue;
      agents.push_back({{std::string(name_of(core)), {}, {tile, core, 0, 0, {}}}, State::in_reset});
    }
  }
  return agents;
}

void link(std::vector<Agent>& agents, Simulator& simulator, const HangContext& context) {
  Linker linker(agents, simulator, context);
  for (Agent& agent : agents) {
    if (agent.is_waiting()) linker.link(agent);
  }
}

}  // namespace tensim::explain
