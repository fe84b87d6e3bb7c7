#pragma once

#include "kernel_args.h"

namespace tensim::kernels {

// The core's arguments, where they are a struct of 32-bit words that the host includes too.
template <typename Plan>
const Plan& plan_argument() {
  static_assert(sizeof(Plan) <= sizeof(tensim_args));
  return *reinterpret_cast<const Plan*>(get_arg_addr(0));
}

}  // namespace tensim::kernels
