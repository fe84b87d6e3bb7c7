#pragma once

#include <functional>
#include <systemc>
#include <type_traits>

namespace tensim {

// A port to storage that a unit touches in most cycles. As with TLM's direct memory interface, the
// channel is asked once for the storage, through `kStorageOf`, and later accesses are plain calls.
template <typename Interface, auto kStorageOf>
class DirectPort final : public sc_core::sc_port<Interface> {
 public:
  using Port = sc_core::sc_port<Interface>;
  using Storage = std::remove_reference_t<std::invoke_result_t<decltype(kStorageOf), Interface&>>;
  using Port::bind;
  using Port::Port;

  void bind(Interface& channel) override {
    Port::bind(channel);
    storage_ = &std::invoke(kStorageOf, channel);
  }

  Storage& operator*() const { return *storage_; }
  Storage* operator->() const { return storage_; }

 private:
  // For a port that is bound to its parent's.
  void end_of_elaboration() override { storage_ = &std::invoke(kStorageOf, *Port::operator->()); }

  Storage* storage_ = nullptr;
};

}  // namespace tensim
