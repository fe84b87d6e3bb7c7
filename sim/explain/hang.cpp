#include "sim/explain/hang.hpp"

#include <fmt/format.h>

#include <map>

#include "models/chip/chip.hpp"
#include "models/isa/memory_map.hpp"
#include "sim/explain/wait_graph.hpp"

namespace tensim::explain {
namespace {

using Agents = std::vector<Agent>;

// How surely the end of a chain of waits is the cause, the surest first.
enum class Blame { assertion, circle, left_early, halted, nobody, running };

struct Chain {
  Blame blame;
  std::vector<size_t> links;  // From an agent, through each that the one before needs.
  size_t root;  // The position in `links` of the last that is listed, or of the circle.
};

std::string name_seen_from(const Agent& agent, const Agent& viewer) {
  const GridPoint tile = agent.wait.site.tile;
  if (tile == viewer.wait.site.tile) return agent.wait.who;
  return fmt::format("{} of tile {},{}", agent.wait.who, tile.x, tile.y);
}

Chain chain_from(size_t start, const Agents& agents) {
  std::vector<size_t> links = {start};
  while (const std::optional<size_t> next = agents[links.back()].needs) {
    const auto seen = std::ranges::find(links, *next);
    if (seen != links.end())
      return {Blame::circle, links, static_cast<size_t>(seen - links.begin())};
    links.push_back(*next);
  }
  const size_t last = links.size() - 1;
  switch (agents[links.back()].state) {
    case Agent::State::asserted: return {Blame::assertion, links, last};
    case Agent::State::halted: return {Blame::halted, links, last};
    case Agent::State::running: return {Blame::running, links, last};
    case Agent::State::finished:
    case Agent::State::in_reset: return {Blame::left_early, links, last - 1};
    default: return {Blame::nobody, links, last};
  }
}

std::string describe_circle(std::span<const size_t> circle, const Agents& agents) {
  const Agent& first = agents[circle.front()];
  if (circle.size() == 1) return fmt::format("{} waits for itself", first.wait.who);
  std::vector<std::string> names;
  for (const size_t index : circle) names.push_back(name_seen_from(agents[index], first));
  return fmt::format("a circle of waits: {} -> {}", fmt::join(names, " -> "), names.front());
}

// With nothing to tell who should have acted, those that have left are the suspects.
std::string describe_orphan(const Agent& orphan, const Agents& agents) {
  constexpr size_t kMaxSuspects = 4;
  if (orphan.wanted.empty()) return fmt::format("{} {}", orphan.wait.who, orphan.wait.what);
  const bool in_l1 = orphan.wait.word && orphan.wait.word->address < map::kLocalRam;
  std::vector<std::string> suspects;
  for (const Agent& agent : agents) {
    const bool reaches =
        agent.wait.site.tile == orphan.wait.site.tile || (in_l1 && !is_trisc(agent.wait.site.core));
    if (agent.state == Agent::State::finished && reaches)
      suspects.push_back(name_seen_from(agent, orphan));
  }
  if (std::ranges::count(agents, Agent::State::running, &Agent::state) != 0)
    return fmt::format("nobody seems about to {}", orphan.wanted);
  std::string text = fmt::format("nobody is left to {}", orphan.wanted);
  if (suspects.size() > kMaxSuspects)
    return fmt::format("{}; one of the {} cores that have finished may have done so too early",
                       text, suspects.size());
  if (!suspects.empty())
    text += fmt::format("; {} may have finished too early", fmt::join(suspects, " or "));
  return text;
}

std::string describe_cause(const Chain& chain, const Agents& agents) {
  const Agent& root = agents[chain.links[chain.root]];
  const std::string& who = root.wait.who;
  switch (chain.blame) {
    case Blame::assertion: return who + " failed an assertion";
    case Blame::circle: return describe_circle(std::span(chain.links).subspan(chain.root), agents);
    case Blame::halted: return who + " stopped before it was done";
    case Blame::running: return who + " is still running";
    case Blame::nobody: return describe_orphan(root, agents);
    case Blame::left_early: break;
  }
  const Agent& absent = agents[chain.links.back()];
  // Many tiles may signal to one word, and any of them may have left a signal out.
  if (absent.wait.site.tile != root.wait.site.tile) {
    return fmt::format("nobody is left to {}; {} was the last to, and may have finished too early",
                       root.wanted, name_seen_from(absent, root));
  }
  return fmt::format("{} {}: {} still {}needs it to {}", name_seen_from(absent, root),
                     absent.state == Agent::State::finished ? "finished too early" : "is in reset",
                     who, root.needs_by_convention ? "presumably " : "",
                     root.wanted.empty() ? "go on" : root.wanted);
}

// Tiles that stopped for the same reason share a line.
std::vector<std::string> causes_of(const std::vector<Chain>& chains, const Agents& agents,
                                   bool name_tiles) {
  constexpr size_t kMaxCauses = 4;
  std::vector<std::pair<std::string, std::vector<GridPoint>>> causes;
  for (const Chain& chain : chains) {
    if (chain.root != 0) continue;
    if (chain.blame == Blame::circle && chain.links.front() != std::ranges::min(chain.links))
      continue;
    const std::string text = describe_cause(chain, agents);
    auto cause =
        std::ranges::find_if(causes, [&](const auto& known) { return known.first == text; });
    if (cause == causes.end()) cause = causes.insert(cause, {text, {}});
    const GridPoint tile = agents[chain.links.front()].wait.site.tile;
    if (std::ranges::count(cause->second, tile) == 0) cause->second.push_back(tile);
  }
  std::vector<std::string> lines;
  for (const auto& [text, tiles] : std::span(causes).first(std::min(causes.size(), kMaxCauses))) {
    const std::string others =
        tiles.size() > 1 ? fmt::format(" and {} more", tiles.size() - 1) : "";
    lines.push_back(name_tiles
                        ? fmt::format("on tile {},{}{}, {}", tiles[0].x, tiles[0].y, others, text)
                        : text);
  }
  return lines;
}

void add_accesses(const Agent& agent, const Agents& agents, std::vector<Access>& accesses) {
  const Wait& wait = agent.wait;
  Access& access = accesses.emplace_back(Access{wait.site, wait.who + " " + wait.what});
  if (agent.needs) {
    const Agent& needed = agents[*agent.needs];
    access.needs = name_seen_from(needed, agent);
    if (agent.needs_by_convention) access.needs += ", presumably";
    if (needed.is_absent())
      access.needs +=
          needed.state == Agent::State::finished ? ", which has finished" : ", which is in reset";
  }
  if (wait.behind) accesses.push_back({*wait.behind, wait.who + " is held by this wait"});
  accesses.insert(accesses.end(), agent.history.begin(), agent.history.end());
}

Finding finding_of(Agents agents, Simulator& simulator, const HangContext& context,
                   std::string message) {
  link(agents, simulator, context);
  std::vector<Chain> chains;
  for (size_t index = 0; index < agents.size(); ++index) {
    if (!agents[index].is_absent()) chains.push_back(chain_from(index, agents));
  }
  std::ranges::stable_sort(chains, {},
                           [](const Chain& chain) { return std::pair(chain.blame, chain.root); });

  Finding finding{"hang", Severity::error, std::move(message), {}};
  finding.causes = causes_of(chains, agents, context.tiles.size() > 1);
  std::vector<bool> listed(agents.size());
  for (const Chain& chain : chains) {
    // A circle is listed in its own order.
    const size_t count = chain.blame == Blame::circle && chain.root == 0 ? chain.links.size() : 1;
    for (const size_t index : std::span(chain.links).first(count)) {
      if (!listed[index]) add_accesses(agents[index], agents, finding.accesses);
      listed[index] = true;
    }
  }
  return finding;
}

// How firmware waits for work.
bool may_be_idle(const Agent& agent) {
  const Wait& wait = agent.wait;
  return wait.reason == StallReason::pc_buffer_empty ||
         (agent.state == Agent::State::polling &&
          (!wait.word || wait.word->address < map::kLocalRam));
}

}  // namespace

Finding explain_hang(Simulator& simulator, const HangContext& context, std::string message) {
  return finding_of(survey(simulator, context), simulator, context, std::move(message));
}

std::optional<Finding> hang_at_exit(Simulator& simulator, const std::vector<GridPoint>& tiles,
                                    bool host_gave_up) {
  const HangContext context{tiles};
  const Agents agents = survey(simulator, context);
  std::vector<GridPoint> live;
  for (const Agent& agent : agents) {
    const GridPoint tile = agent.wait.site.tile;
    if (agent.state == Agent::State::running ||
        (!host_gave_up && !simulator.chip().tile(tile).only_cores_act()))
      live.push_back(tile);
  }
  const bool all_still =
      live.empty() && (host_gave_up || simulator.chip().tiles_if_only_cores_act());
  const auto is_stuck = [&](const Agent& agent) {
    const GridPoint tile = agent.wait.site.tile;
    if (may_be_idle(agent)) return all_still && host_gave_up;
    if (agent.state == Agent::State::polling) return all_still;  // Another tile may yet write it.
    return agent.state == Agent::State::blocked && std::ranges::count(live, tile) == 0 &&
           simulator.chip().tile(tile).only_cores_act();
  };
  if (std::ranges::none_of(agents, is_stuck)) return std::nullopt;
  return finding_of(agents, simulator, context, "the chip was closed in a deadlock");
}

}  // namespace tensim::explain
