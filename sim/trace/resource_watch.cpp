// What a tile's parts hand to one another: words, semaphores, Src banks and DEST.
#include "models/isa/memory_map.hpp"
#include "models/riscv/bus_access.hpp"
#include "models/tensix/dest/dest_mapping.hpp"
#include "models/tensix/instruction.hpp"
#include "sim/explain/resources.hpp"
#include "sim/trace/tile_watch.hpp"

namespace tensim::trace {
namespace {

// A unit that shares its thread's wait needs no arrow of its own.
constexpr uint16_t kCoresAndThreads = (1U << (kCores + kThreads)) - 1;

Release write_to(uint64_t address, uint32_t bytes, const Moment& cause) {
  return {cause, kCoresAndThreads, {}, address, bytes};
}

bool is_pc_buffer(uint32_t address) {
  return address >= map::kPcBuffer && address < map::kMailboxes &&
         address % map::kThreadStride == 0;
}

// The core at the other end of a mailbox.
uint16_t peer_bit(CoreId peer) { return 1U << index_of(peer); }

}  // namespace

void TileWatch::set_value(unsigned lane, uint32_t value) {
  if (std::exchange(values_[lane], value) != value)
    file(StateChange{static_cast<Lane>(lane), {.value = value}});
}

void TileWatch::on(const event::CoreLoad& event) {
  const riscv::BusAccess& access = event.access;
  const std::optional<CoreId> peer = explain::mailbox_peer_at(access.address);
  const bool pops = peer ? access.address % 8 == 0 : is_pc_buffer(access.address);
  if (!pops) return;
  // The load may be executing only now, before that has been announced.
  file(Release{{tile_, lane_of(part_of(access.core)), shown_now()},
               peer_bit(peer.value_or(CoreId::brisc)),
               {peer ? StallReason::mailbox_full : StallReason::pc_buffer_full}});
}

void TileWatch::on(const event::CoreStore& event) {
  const riscv::BusAccess& access = event.access;
  if (const std::optional<CoreId> peer = explain::mailbox_peer_at(access.address)) {
    file(Release{moment_of(access),
                 peer_bit(*peer),
                 {StallReason::mailbox_empty, StallReason::poll_register}});
  } else if (is_pc_buffer(access.address)) {
    const unsigned thread = (access.address - map::kPcBuffer) / map::kThreadStride;
    file(Release{moment_of(access), peer_bit(trisc_of(thread)), {StallReason::pc_buffer_empty}});
  } else if (event.changes) {
    file(write_to(access.address & ~3U, std::max(access.bytes, 4U), moment_of(access)));
  }
}

void TileWatch::on(const event::UnitAccess& event) {
  if (event.use != event::Use::read)
    file(write_to(event.address, event.bytes, moment_of(event.instruction)));
}

void TileWatch::on(const event::SemaphoreChange& event) {
  set_value(kSemaphoreLanes + event.index, event.value);
  file(write_to(map::kSemaphores + 4 * event.index, 4, moment_of(event.instruction)));
}

void TileWatch::on(const event::SrcAction& event) {
  last_src_action_ = moment_of(event.instruction);
}

void TileWatch::on(const event::SrcOwnerChange& event) {
  using enum StallReason;
  set_value(kSrcLanes + 2 * event.src + event.bank, event.to_matrix ? 1 : 0);
  const StallReason data = event.src == 0 ? srca_data : srcb_data;
  const StallReason space = event.src == 0 ? srca_space : srcb_space;
  if (const std::optional<Moment> cause = std::exchange(last_src_action_, {}))
    file(Release{.cause = *cause, .reasons = {event.to_matrix ? data : space}});
}

void TileWatch::set_dest_user(unsigned halves, DestUser user) {
  for (const unsigned half : {0, 1}) {
    if (bit(halves, half)) set_value(kDestLanes + half, static_cast<uint32_t>(user));
  }
}

void TileWatch::on(const event::DestAccess& event) {
  const isa::Unit unit = isa::unit_of(event.instruction.word, event.instruction.chip);
  set_dest_user(event.rows.halves(), unit == isa::Unit::unpacker ? DestUser::unpacker
                                     : unit == isa::Unit::vector ? DestUser::vector
                                     : unit == isa::Unit::packer ? DestUser::packer
                                                                 : DestUser::matrix);
}

void TileWatch::on(const event::CoreDestAccess& event) {
  set_dest_user(event.rows.halves(), DestUser::core);
}

void TileWatch::on(const event::DestClear& event) {
  constexpr unsigned kHalf = kDestRows / 2;
  set_dest_user(1U << event.first_row / kHalf | 1U << (event.first_row + event.rows - 1) / kHalf,
                DestUser::none);
}

}  // namespace tensim::trace
