// The queues of an interface unit, for its own sources.
#pragma once

#include "models/noc/niu.hpp"

namespace tensim {

// The counter of marked requests, or its twin for posted ones.
inline NocCounter marked_or_posted(NocCounter marked, bool is_marked) {
  return is_marked ? marked : marked + 1;
}

inline NocCounter marked_or_posted(NocCounter marked, const Packet& request) {
  return marked_or_posted(marked, request.reply_to.has_value());
}

// The caller fills in the result, which holds no packet.
template <typename What>
[[gnu::always_inline]] inline What& Niu::Headers<What>::add(Cycle at) {
  due = std::min(due, at);
  uint32_t index = queue.size();
  queue.extend();
  for (; index > 0 && rarely(queue[index - 1].first > at); --index)
    queue[index] = std::move(queue[index - 1]);
  queue[index].first = at;
  return queue[index].second;
}

template <typename What>
What Niu::Headers<What>::take() {
  What what = std::move(queue.front().second);
  queue.pop_front();
  due = queue.empty() ? kNever : queue.front().first;
  return what;
}

inline Packet::Slice Niu::Bodies::slice_until(Cycle last, uint32_t flit_bytes) const {
  return packet().slice(std::max(flits_done, 1U) - 1, last - queue.front().header_at, flit_bytes);
}

inline void Niu::Bodies::advance_past(Cycle last) {
  flits_done = last + 1 - queue.front().header_at;
  if (flits_done <= packet().data_flits) return;
  queue.front().packet.reset();
  queue.pop_front();
  flits_done = 0;
}

}  // namespace tensim
