// A device's two sockets.
#include "sim/bench/device_parts.hpp"
#include "sim/bench/host_access.hpp"
#include "sim/bench/support.hpp"

namespace tensim::bench {
namespace {

void describe_access(tlm::tlm_generic_payload& payload, tlm::tlm_command command, uint64_t address,
                     std::span<uint8_t> bytes) {
  detail::require(bytes.size() <= UINT32_MAX, "an access cannot have {} bytes", bytes.size());
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(bytes.data());
  payload.set_data_length(bytes.size());
  payload.set_streaming_width(bytes.size());
}

}  // namespace

void Device::Parts::access(tlm::tlm_command command, uint64_t address, std::span<uint8_t> bytes) {
  if (bytes.empty()) return;
  tlm::tlm_generic_payload payload;
  describe_access(payload, command, address, bytes);
  detail::HostAccess(chip(), only_tile, address).transport(payload);
}

// The delay grows by a cycle of the chip's nominal clock, so that a polling loop lets time pass.
void Device::Parts::respond(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  catch_up();
  delay += std::max(sc_core::sc_time(1e6 / description.clock_mhz, sc_core::SC_PS),
                    sc_core::sc_get_time_resolution());
  try {
    detail::HostAccess(chip(), only_tile, payload.get_address()).transport(payload);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  } catch (const detail::Refusal& refusal) {
    payload.set_response_status(refusal.status);
    detail::report(device_, {"bad-access", Severity::warning, refusal.what(), {}});
  }
}

// An initiator that runs ahead is brought back, so the access happens at its own time.
void Device::Parts::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME && detail::may_wait())
    wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  respond(payload, delay);
}

tlm::tlm_sync_enum Device::Parts::nb_transport_fw(tlm::tlm_generic_payload& payload,
                                                  tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
  respond(payload, delay);
  return tlm::TLM_COMPLETED;
}

unsigned Device::Parts::transport_dbg(tlm::tlm_generic_payload& payload) {
  catch_up();
  const std::span bytes(payload.get_data_ptr(), payload.get_data_length());
  if (bytes.data() == nullptr || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return 0;
  try {
    detail::HostAccess access(chip(), only_tile, payload.get_address());
    return payload.is_write() ? access.debug_write(bytes) : access.debug_read(bytes);
  } catch (const detail::Refusal&) {
    return 0;
  }
}

bool Device::Parts::get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
  catch_up();
  try {
    return detail::HostAccess(chip(), only_tile, payload.get_address())
        .grant(!payload.is_read(), dmi);
  } catch (const detail::Refusal&) {
    dmi.allow_read_write();
    dmi.set_start_address(payload.get_address());
    dmi.set_end_address(payload.get_address());
    return false;
  }
}

void Device::Parts::read(uint64_t address, std::span<uint8_t> bytes) {
  call_host(tlm::TLM_READ_COMMAND, address, bytes);
}

void Device::Parts::write(uint64_t address, std::span<const uint8_t> bytes) {
  std::vector copy(bytes.begin(), bytes.end());
  call_host(tlm::TLM_WRITE_COMMAND, address, copy);
}

// The PCI Express tile has its own latency, so the target's is ignored.
void Device::Parts::call_host(tlm::tlm_command command, uint64_t address,
                              std::span<uint8_t> bytes) {
  if (device_.host_memory.size() == 0)
    throw_not_modelled("the host's memory, while the socket host_memory is not bound");
  tlm::tlm_generic_payload payload;
  describe_access(payload, command, address, bytes);
  sc_core::sc_time ignored;
  device_.host_memory->b_transport(payload, ignored);
  if (payload.is_response_error()) {
    throw_undefined(fmt::format("the host's memory answers {} for {} bytes at {:#x}",
                                payload.get_response_string(), bytes.size(), address));
  }
}

}  // namespace tensim::bench
