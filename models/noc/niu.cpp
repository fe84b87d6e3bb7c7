#include "models/isa/memory_map.hpp"
#include "models/noc/niu_queues.hpp"

namespace tensim {

Niu::Niu(const sc_core::sc_module_name& name, const ChipDescription& chip, GridPoint place,
         unsigned noc, AddressSpace& memory, L1Memory& l1)
    : sc_module(name),
      layout_(chip.generation == Generation::wormhole ? Layout{10, 0x28, 0x50}
                                                      : Layout{11, 0x40, 0x60}),
      place_(place),
      noc_(noc),
      memory_(memory),
      l1_(l1),
      parameters_(chip.noc),
      config_(Floorplan(chip), place, noc),
      counters_(map::kNocRegisters + noc * kRegisterBytes + kCounters),
      floorplan_(chip) {
  counters_.before_foreseen_change = [this](NocCounter counter) {
    if (loan_.read_until[changes_with_commands(counter)] >= current_cycle()) break_loan();
  };
}

void Niu::end_of_elaboration() {
  if (network.size() != 0) shared_floorplan_ = &network->floorplan();
}

void Niu::expect(Arrival&& arrival) {
  if (arrival.is_credit) {
    command_due_ = arrival.header_at;
  } else if (arrival.packet->data_flits == 0) {
    arriving_headers_.add(arrival.header_at) = std::move(arrival.packet);
  } else {
    Body& body = arriving_.queue.extend();
    body.header_at = arrival.header_at;
    body.packet = std::move(arrival.packet);
    if (arriving_.queue.size() > 1) return;
    plan_receiving();
    return wake_at(arriving_.due);
  }
  wake_at(arrival.header_at);
}

Cycle Niu::step(Cycle now) {
  receiving_ = true;
  if (loan_.due <= now) take_up_early_start();
  while (arriving_headers_.due <= now) receive_header(*arriving_headers_.take(), now);
  if (arriving_.due <= now) {
    if (std::exchange(arriving_.claimed, false)) l1_.claims().release(noc_, true);
    receive_flits_until(now);
    plan_receiving();
  }
  receiving_ = false;
  if (command_due_ <= now) {
    serve_commands(now);
    if (loan_.accepts_late && !commands_.empty() &&
        (!commands_.front().booked || command_due_ != prompt_acceptance(now - 1)))
      break_loan();
  }
  if (leaving_headers_.due <= now) send_headers_before(now + 1);
  if (leaving_.due <= now) send_flits(now);
  return next_due();
}

// A lone header that leaves only moves a counter.
Cycle Niu::next_due() const {
  const Cycle due = std::min(
      std::min(arriving_headers_.due, arriving_.due),
      std::min(loan_.accepts_late ? loan_.due : std::min(loan_.due, command_due_), leaving_.due));
  return may_be_late() && observer_ == nullptr ? due : std::min(due, leaving_headers_.due);
}

// The first cycle whose flits have yet to move, and whose commands have yet to be served.
Cycle Niu::first_cycle_to_come() const { return next_turn() - (receiving_ ? 1 : 0); }

// It is never late with a last flit.
void Niu::give_up_claim(bool writes) {
  Bodies& bodies = writes ? arriving_ : leaving_;
  bodies.claimed = false;
  l1_.claims().release(noc_, writes);
  if (const Cycle end = first_cycle_to_come(); end > bodies.next_flit_at())
    writes ? receive_flits_until(end - 1) : bodies.advance_past(end - 1);
  bodies.due = bodies.next_flit_at();
  wake_at(bodies.due);
}

void Niu::stop_being_late() {
  late_counters_read_ = true;
  if (arriving_.claimed) give_up_claim(true);
  send_headers_before(first_cycle_to_come());
  if (leaving_headers_.due != kNever) wake_at(leaving_headers_.due);
}

}  // namespace tensim
