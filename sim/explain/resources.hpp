// What the addresses that cores wait on mean to a kernel developer.
#pragma once

#include <optional>
#include <string>

#include "models/common/types.hpp"
#include "models/isa/generation.hpp"

namespace tensim::explain {

std::optional<unsigned> semaphore_at(uint32_t address);
// Its name in the LLK.
std::string_view semaphore_name(unsigned index);
// Who posts or gets it in the LLK, if that is fixed.
std::optional<CoreId> usual_user(unsigned semaphore, bool gets);

std::optional<CoreId> mailbox_peer_at(uint32_t address);

struct PageCounter {
  unsigned buffer;
  bool counts_pushes;
};
std::optional<PageCounter> page_counter_at(Generation chip, uint32_t address);

// "NoC 0's count of write acknowledgements received". Empty for any other address.
std::string name_of_noc_register(uint32_t address);

}  // namespace tensim::explain
