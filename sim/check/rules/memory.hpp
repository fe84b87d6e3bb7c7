// L1 or a DRAM channel: races on its bytes, the order that flags in it make, reads of what was
// never written, and stale lines of a data cache.
#pragma once

#include "sim/check/arrivals.hpp"
#include "sim/check/node_order.hpp"
#include "sim/check/shadow_memory.hpp"

namespace tensim::check {

class MemoryRule {
 public:
  MemoryRule(NodeOrder& node, bool is_l1) : arrivals(node.id), node_(node), is_l1_(is_l1) {}

  void load(const Touch& touch, const event::CoreLoad& load, bool tested);
  void store(const Touch& touch, const event::CoreStore& store);
  void access(const Act& act, const event::UnitAccess& access);
  void access(const event::HostAccess& access);

  // One end of a transfer, or of a packet of it. `clock` is that of its start.
  struct End {
    const std::shared_ptr<Transfer>& transfer;
    const Clock& clock;
    uint64_t address;
    uint32_t bytes;
    bool is_far;
  };
  void read(const End& end);
  void write(const End& end);
  // A write whose order is not tracked.
  void overwrite(uint64_t address, uint32_t bytes);

  // The last write of a byte and, if that was a copy, who produced the data.
  std::vector<Access> writers(uint64_t address);

  Arrivals arrivals;

 private:
  struct Range {
    uint64_t address;
    uint64_t bytes;
  };
  struct Change {
    bool changes = true;
    bool counts_up = false;
  };

  // Calls visit(mark, address of its page) for each write in the range.
  template <typename Visit>
  void for_each_write(Range range, Visit visit);
  bool releases(const Mark& mark, bool tested) const;
  void acquire(const Mark& mark, Clock& clock);
  // Returns how many of the bytes have been written.
  uint64_t check_read(Mark mark, const Clock& clock, Range range);
  void check_write(Mark mark, const Clock& clock, Range range, Change change);
  void judge(const Mark& earlier, bool wrote, const Mark& later, bool writes, const Clock& clock,
             uint64_t page, bool counts_up);
  void report_stale(const Touch& touch, const event::CoreLoad& load, bool tested);
  void report_unwritten(const Touch& touch, Range range);
  void trace_origins(const End& end);
  std::string name_of(Range range) const;

  NodeOrder& node_;
  bool is_l1_;
  ShadowMemory shadow_;
};

}  // namespace tensim::check
