#include "sim/check/rules/mailboxes.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kUnreadWord{"sem-mailbox", Severity::warning,
                             "but nobody reads the word; a few such words block the writer",
                             "read every word that is sent, or do not send it"};

unsigned peer_at(uint32_t address) { return (address - map::kMailboxes) / map::kMailboxStride; }
unsigned thread_at(uint32_t address) { return (address - map::kPcBuffer) / map::kThreadStride; }

}  // namespace

void MailboxRule::send(const Touch& touch) {
  mailboxes_.at(index_of(touch.core))
      .at(peer_at(touch.word))
      .push_back({touch, node_.core(touch.core).release()});
}

void MailboxRule::take(Queue& queue, CoreId core) {
  if (queue.empty()) return;
  queue.front().release.teach(node_.core(core).learning());
  queue.pop_front();
}

// Offset 4 only asks whether a word is there.
void MailboxRule::receive(const event::CoreLoad& load) {
  const CoreId core = load.access.core;
  Queue& queue = mailboxes_.at(peer_at(load.access.address)).at(index_of(core));
  if (!bit(load.access.address, 2)) return take(queue, core);
  if (!queue.empty()) queue.front().release.teach(node_.core(core).learning());
}

void MailboxRule::write_pc_buffer(const Touch& touch) {
  pc_buffers_.at(thread_at(touch.word)).push_back({touch, node_.core(touch.core).release()});
}

// Core B's read returns once the TRISC and its thread have run out of work.
void MailboxRule::read_pc_buffer(CoreId core, uint32_t address) {
  if (is_trisc(core)) return take(pc_buffers_[thread_of(core)], core);
  node_.core(core).learning().join(node_.core(trisc_of(thread_at(address))).clock());
  node_.synchronise(core, thread_at(address));
}

void MailboxRule::report_unread(FindingLog& log, unsigned sender) const {
  for (unsigned receiver = 0; receiver < kPeers; ++receiver) {
    for (const Word& word : mailboxes_[sender][receiver]) {
      log.report(kUnreadWord, {word.touch, "writes"}, {}, [=] {
        return fmt::format("the mailbox from {} to {}", kCoreNames[sender], kCoreNames[receiver]);
      });
    }
  }
}

void MailboxRule::reset(CoreId core, bool held) {
  if (held && index_of(core) < kPeers) {
    report_unread(node_.log, index_of(core));
    for (Queue& queue : mailboxes_[index_of(core)]) queue.clear();
  }
  if (!held && is_trisc(core)) pc_buffers_[thread_of(core)].clear();
}

void MailboxRule::report_leftovers(FindingLog& log) const {
  for (unsigned sender = 0; sender < kPeers; ++sender) report_unread(log, sender);
}

}  // namespace tensim::check
