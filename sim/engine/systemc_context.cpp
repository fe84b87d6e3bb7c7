#include "sim/engine/systemc_context.hpp"

#include <systemc>
#include <utility>

// The SystemC library refers to sc_main even in a program that has its own main().
extern "C" [[gnu::weak, gnu::visibility("default")]] int sc_main(int /*argc*/, char* /*argv*/[]) {
  return 1;
}

namespace tensim {
namespace {

std::recursive_mutex kernel_mutex;

}  // namespace

SystemcContext::SystemcContext(bool borrowed)
    : context_(borrowed ? sc_core::sc_get_curr_simcontext() : nullptr) {
  if (borrowed) return;
  const Scope scope(*this);
  owned_ = std::make_unique<sc_core::sc_simcontext>();
  context_ = owned_.get();
}

SystemcContext::~SystemcContext() {
  const Scope scope(*this);
  // Looking for the next event frees the cancelled ones, which the context's destructor would leak.
  if (sc_core::sc_time next; owned_) owned_->next_time(next);
  owned_.reset();
}

SystemcContext::Scope::Scope(const SystemcContext& context)
    : lock_(kernel_mutex),
      previous_(std::exchange(sc_core::sc_curr_simcontext, context.context_)),
      previous_default_(std::exchange(sc_core::sc_default_global_context, context.context_)) {}

SystemcContext::Scope::~Scope() {
  sc_core::sc_curr_simcontext = previous_;
  sc_core::sc_default_global_context = previous_default_;
}

}  // namespace tensim
