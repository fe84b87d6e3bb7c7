#include "models/noc/packet.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"

namespace tensim {

void Packet::allocate_data(uint32_t flit_bytes) {
  data.resize(length);
  data_flits = divide_rounding_up(to.address % kL1LineBytes + length, flit_bytes);
}

void Packet::store(Slice slice, AddressSpace& memory) const {
  const std::span bytes(data);
  if (!byte_enables)
    return memory.write(to.address + slice.offset, bytes.subspan(slice.offset, slice.count));
  for (uint32_t at = slice.offset; at < slice.offset + slice.count; ++at) {
    if ((*byte_enables >> at & 1) != 0) memory.write(to.address + at, bytes.subspan(at, 1));
  }
}

std::shared_ptr<Packet> Packet::response(GridPoint from, uint32_t flit_bytes) const {
  auto answer = std::make_shared<Packet>();
  answer->kind = kind == Kind::read    ? Kind::read_response
                 : kind == Kind::write ? Kind::write_ack
                                       : Kind::atomic_response;
  answer->noc = noc;
  answer->transaction_id = transaction_id;
  answer->source = from;
  answer->notes = notes;
  answer->to = reply_to.value();
  if (kind == Kind::read) {
    answer->length = length;
    answer->allocate_data(flit_bytes);
  }
  return answer;
}

Fault Packet::blamed_for(const Fault& fault, GridPoint receiver) const {
  constexpr std::array kNames = {"read",          "write",           "atomic",
                                 "read response", "acknowledgement", "atomic response"};
  return {fault.kind, fmt::format("{}, in a NoC {} {} from {},{} to {},{}", fault.what(), noc,
                                  kNames[static_cast<unsigned>(kind)], source.x, source.y,
                                  receiver.x, receiver.y)};
}

}  // namespace tensim
