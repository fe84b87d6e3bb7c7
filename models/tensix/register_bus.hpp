#pragma once

#include <systemc>

#include "models/common/types.hpp"

namespace tensim {

// The tile's registers at 0xFFB11000 and up.
class RegisterBusIf : public virtual sc_core::sc_interface {
 public:
  virtual uint32_t read_register(uint32_t address, Cycle now) = 0;
  virtual void write_register(uint32_t address, uint32_t value) = 0;
};

}  // namespace tensim
