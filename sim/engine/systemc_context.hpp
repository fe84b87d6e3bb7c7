#pragma once

#include <memory>
#include <mutex>

namespace sc_core {
class sc_simcontext;
}

namespace tensim {

// A SystemC kernel of its own for each simulated chip, so that a process can have several, one
// after another or side by side. This works provided that there is no SC_THREAD, no static sc_time
// or sc_event, and that modules are destroyed before their context.
class SystemcContext {
 public:
  // With `borrowed`, it only stands for the current kernel, which belongs to a user's bench.
  explicit SystemcContext(bool borrowed = false);
  ~SystemcContext();

  // Makes this context the current one while it lives. Every use of the kernel needs one. They
  // nest.
  class Scope {
   public:
    explicit Scope(const SystemcContext& context);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    std::lock_guard<std::recursive_mutex> lock_;
    sc_core::sc_simcontext* previous_;
    sc_core::sc_simcontext* previous_default_;
  };

 private:
  std::unique_ptr<sc_core::sc_simcontext> owned_;
  sc_core::sc_simcontext* context_;
};

}  // namespace tensim
