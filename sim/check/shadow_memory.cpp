#include "sim/check/shadow_memory.hpp"

#include <algorithm>

namespace tensim::check {
namespace {

bool is_same_access(const Mark& one, const Mark& other) {
  return one.touch.time == other.touch.time && one.touch.pc == other.touch.pc &&
         one.touch.lane == other.touch.lane && one.touch.node == other.touch.node &&
         one.touch.actor == other.touch.actor && one.released == other.released &&
         one.transfer == other.transfer;
}

}  // namespace

std::span<Mark> ShadowPage::writes_in(uint32_t begin, uint32_t end) {
  const auto is_before = [=](const Mark& mark) { return mark.end <= begin; };
  auto first = writes_.begin() + std::min<ptrdiff_t>(last_found_, std::ssize(writes_));
  if (first != writes_.begin() && !is_before(first[-1])) {
    first = std::partition_point(writes_.begin(), first, is_before);
  } else {
    for (unsigned steps = 0; steps < kNearby && first != writes_.end() && is_before(*first);
         ++steps)
      ++first;
    if (first != writes_.end() && is_before(*first))
      first = std::partition_point(first, writes_.end(), is_before);
  }
  last_found_ = first - writes_.begin();
  auto last = first;
  while (last != writes_.end() && last->begin < end) ++last;
  return {first, last};
}

void ShadowPage::add_write(const Mark& mark, bool changes) {
  // Of a read that the write splits, the lower part is kept.
  bool emptied = false;
  for (Mark& read : reads_) {
    if (!changes || read.end <= mark.begin || mark.end <= read.begin) continue;
    if (read.begin < mark.begin) {
      read.end = mark.begin;
    } else {
      read.begin = mark.end;
    }
    emptied |= read.begin >= read.end;
  }
  if (emptied) std::erase_if(reads_, [](const Mark& read) { return read.begin >= read.end; });

  const std::span<Mark> overlapped = writes_in(mark.begin, mark.end);
  auto first = writes_.begin() + (overlapped.data() - writes_.data());
  auto last = first + std::ssize(overlapped);
  if (first != last && first->begin < mark.begin) {
    if (first->end > mark.end) {
      Mark rest = *first;
      rest.begin = mark.end;
      first->end = mark.begin;
      writes_.insert(first + 1, {mark, std::move(rest)});
      return;
    }
    (first++)->end = mark.begin;
  }
  if (first != last && last[-1].end > mark.end) (--last)->begin = mark.end;

  if (first != writes_.begin() && first[-1].end == mark.begin && is_same_access(first[-1], mark)) {
    first[-1].end = mark.end;
    writes_.erase(first, last);
  } else if (first == last) {
    writes_.insert(first, mark);
  } else {
    *first = mark;
    writes_.erase(first + 1, last);
  }
}

void ShadowPage::add_read(const Mark& mark) {
  Mark* replaced = nullptr;
  for (Mark& read : reads_) {
    if (read.end < mark.begin || mark.end < read.begin) continue;
    if (is_same_access(read, mark)) {
      read.begin = std::min(read.begin, mark.begin);
      read.end = std::max(read.end, mark.end);
      return;
    }
    // Whatever comes after the agent's new read comes after its old one too.
    if (read.touch.lane == mark.touch.lane && read.touch.node == mark.touch.node &&
        read.touch.actor == mark.touch.actor && mark.begin <= read.begin && read.end <= mark.end) {
      replaced = &read;
    }
  }
  if (replaced == nullptr && reads_.size() == kMostReads) {
    replaced = &*std::ranges::min_element(
        reads_, {}, [](const Mark& read) -> Cycle { return read.touch.cycle; });
  }
  if (replaced != nullptr) {
    *replaced = mark;
  } else {
    reads_.push_back(mark);
  }
}

}  // namespace tensim::check
