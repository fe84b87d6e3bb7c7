#pragma once

#include <memory>

namespace tensim::runtime::detail {

// A value whose copies are cheap, and can be read on other threads while this one is edited.
template <typename Value>
class CopyOnWrite {
 public:
  CopyOnWrite() = default;
  CopyOnWrite(const CopyOnWrite& other) : value_(other.value_), shared_(true) {
    other.shared_ = true;
  }
  CopyOnWrite(CopyOnWrite&&) noexcept = default;
  CopyOnWrite& operator=(CopyOnWrite other) noexcept {
    value_ = std::move(other.value_);
    shared_ = other.shared_;
    return *this;
  }

  const Value& operator*() const { return *value_; }
  const Value* operator->() const { return value_.get(); }

  Value& edit() {
    if (shared_) value_ = std::make_shared<Value>(*value_);
    shared_ = false;
    return *value_;
  }

 private:
  std::shared_ptr<Value> value_ = std::make_shared<Value>();
  mutable bool shared_ = false;  // Not use_count(), which does not order the other thread's reads.
};

}  // namespace tensim::runtime::detail
