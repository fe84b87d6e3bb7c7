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
  using Storage = std::remove_reference_t<std::invoke_result_t<decltype(kStorageOf), Interface&>>;
  using sc_core::sc_port<Interface>::sc_port;

  Storage& operator*() const {
    if (storage_ == nullptr) [[unlikely]]
      ask_channel();
    return *storage_;
  }
  Storage* operator->() const { return &**this; }

 private:
  [[gnu::noinline, gnu::cold]] void ask_channel() const {
    sc_core::sc_port<Interface>& port = const_cast<DirectPort&>(*this);
    storage_ = &std::invoke(kStorageOf, *port.operator->());
  }

  mutable Storage* storage_ = nullptr;
};

}  // namespace tensim
