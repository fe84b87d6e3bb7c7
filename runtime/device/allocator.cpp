#include "runtime/device/allocator.hpp"

#include <boost/icl/interval_map.hpp>
#include <boost/icl/interval_set.hpp>

namespace tensim::runtime::detail {
namespace {

namespace icl = boost::icl;

using Span = icl::right_open_interval<uint64_t>;
using Spans = icl::interval_set<uint64_t, std::less, Span>;
using LastUses = icl::interval_map<uint64_t, Sequence, icl::partial_absorber, std::less,
                                   icl::inplace_max, icl::inter_section, Span>;

std::optional<uint64_t> first_fit(const Spans& spans, uint64_t bytes, bool from_the_top) {
  const auto fits = [bytes](const Span& span) { return icl::length(span) >= bytes; };
  if (from_the_top) {
    const auto found = std::find_if(spans.rbegin(), spans.rend(), fits);
    return found == spans.rend() ? std::nullopt : std::optional(found->upper() - bytes);
  }
  const auto found = std::find_if(spans.begin(), spans.end(), fits);
  return found == spans.end() ? std::nullopt : std::optional(found->lower());
}

}  // namespace

struct Allocator::Ranges {
  Spans free;
  std::array<LastUses, kMaxQueues> last_uses;
};

Allocator::Allocator(std::pair<uint64_t, uint64_t> range, bool from_the_top)
    : ranges_(std::make_unique<Ranges>()),
      bottom_(range.first),
      from_the_top_(from_the_top),
      usage_{0, range.second - range.first} {
  ranges_->free.add(Span(range.first, range.second));
}

Allocator::~Allocator() = default;

std::optional<uint32_t> Allocator::allocate(uint64_t bytes, QueueId queue) {
  std::optional<uint64_t> address;
  if (const LastUses& others = ranges_->last_uses[kMaxQueues - 1 - queue]; !others.empty()) {
    Spans unused = ranges_->free;
    for (const auto& [span, sequence] : others) unused.subtract(span);
    address = first_fit(unused, bytes, from_the_top_);
  }
  if (!address) address = first_fit(ranges_->free, bytes, from_the_top_);
  if (!address) return std::nullopt;
  ranges_->free.subtract(Span(*address, *address + bytes));
  usage_.allocated += bytes;
  return static_cast<uint32_t>(*address);
}

void Allocator::release(uint32_t address, uint64_t bytes, const QueuePositions& last_uses) {
  const Span span(address, address + bytes);
  ranges_->free.add(span);
  usage_.allocated -= bytes;
  for (QueueId queue = 0; queue < kMaxQueues; ++queue) {
    if (last_uses[queue] != 0) ranges_->last_uses[queue].add({span, last_uses[queue]});
  }
}

QueuePositions Allocator::earlier_uses(uint64_t address, uint64_t bytes) const {
  QueuePositions uses;
  for (QueueId queue = 0; queue < kMaxQueues && bytes > 0; ++queue) {
    auto [use, end] = ranges_->last_uses[queue].equal_range(Span(address, address + bytes));
    for (; use != end; ++use) uses[queue] = std::max(uses[queue], use->second);
  }
  return uses;
}

void Allocator::forget_uses(const QueuePositions& finished) {
  for (QueueId queue = 0; queue < kMaxQueues; ++queue) {
    icl::erase_if([&](const auto& use) { return use.second <= finished[queue]; },
                  ranges_->last_uses[queue]);
  }
}

uint64_t Allocator::largest_free_range() const {
  uint64_t largest = 0;
  for (const Span& span : ranges_->free) largest = std::max(largest, icl::length(span));
  return largest;
}

uint64_t Allocator::free_at_bottom() const {
  const auto first = ranges_->free.find(bottom_);
  return first == ranges_->free.end() ? 0 : icl::length(*first);
}

}  // namespace tensim::runtime::detail
