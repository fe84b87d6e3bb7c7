#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace tensim {

// Host threads that share out short rounds of work with their caller.
//
// Each thread starts on the same stretch of the items in every round, which keeps them in its
// cache, and then helps the others from their far ends. So nobody waits for a thread that has yet
// to wake.
class Crew {
 public:
  using Work = std::function<void(uint32_t item)>;

  // The caller counts as one. The others start with the first round that is worth sharing.
  explicit Crew(unsigned threads);
  ~Crew();

  // Calls `work`, which must not throw, once for each item. An item's cost is taken to be in
  // proportion to `size`. The direction applies within each thread's stretch.
  void for_each(uint32_t items, uint64_t size, bool backwards, const Work& work);

 private:
  static constexpr size_t kCacheLine = 64;

  struct alignas(uint64_t) Stretch {
    uint32_t first;
    uint32_t end;
  };
  struct alignas(kCacheLine) Share {
    std::atomic<Stretch> left{{0, 0}};
  };

  void share_out(uint32_t items, const Work& work);
  void serve(unsigned member);
  // Returns how many items it did.
  uint32_t take_part(unsigned member);

  // For tests: small rounds are shared too, and no thread does another's items.
  const bool always_shares_;
  std::vector<Share> shares_;
  std::vector<std::thread> helpers_;
  const Work* work_ = nullptr;
  std::atomic<bool> backwards_ = false;
  double nanoseconds_per_unit_ = 0;
  alignas(kCacheLine) std::atomic<uint32_t> round_ = 0;
  std::atomic<bool> dismissed_ = false;
  alignas(kCacheLine) std::atomic<uint32_t> unfinished_ = 0;
};

}  // namespace tensim
