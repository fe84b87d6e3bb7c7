#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tensim {

// A queue for the paths that run in every cycle. Unlike std::deque it stays in the same few cache
// lines, and unlike boost::circular_buffer it finds an element without a branch. It grows when it
// is full, which moves the elements. An element that has left is not destroyed until it is
// overwritten.
template <typename T>
class Ring {
 public:
  explicit Ring(uint32_t expected = 4) : mask_(std::bit_ceil(expected) - 1), slots_(mask_ + 1) {}

  bool empty() const { return first_ == end_; }
  uint32_t size() const { return end_ - first_; }
  uint32_t capacity() const { return mask_ + 1; }
  // Counted from the oldest.
  T& operator[](uint32_t index) { return slots_[(first_ + index) & mask_]; }
  const T& operator[](uint32_t index) const { return slots_[(first_ + index) & mask_]; }
  T& front() { return (*this)[0]; }
  const T& front() const { return (*this)[0]; }
  T& back() { return slots_[(end_ - 1) & mask_]; }
  const T& back() const { return slots_[(end_ - 1) & mask_]; }

  // The new element, which still holds whatever was last in its place.
  T& extend() {
    if (size() > mask_) [[unlikely]]
      grow();
    return slots_[end_++ & mask_];
  }
  T& push_back(const T& value) { return extend() = value; }
  void pop_front() { ++first_; }
  void pop_back() { --end_; }
  void clear() { first_ = end_; }

 private:
  [[gnu::noinline]] void grow() {
    const uint32_t count = size();
    std::vector<T> larger(size_t{2} * count);
    for (uint32_t index = 0; index < count; ++index) larger[index] = std::move((*this)[index]);
    slots_ = std::move(larger);
    mask_ = 2 * count - 1;
    first_ = 0;
    end_ = count;
  }

  uint32_t first_ = 0;
  uint32_t end_ = 0;
  uint32_t mask_;
  std::vector<T> slots_;
};

}  // namespace tensim
