#pragma once

#include <cstdint>
#include <string>

namespace tensim {

// For messages: "semaphore 1", "the mailbox shared with trisc0", "the L1 word at 0x1f010".
std::string name_of_address(uint32_t address);

}  // namespace tensim
