// DEST, row by row as it is stored: accesses that are not ordered, results that are read too soon,
// and rows read under another mapping than they were written in, or never written.
#pragma once

#include "models/tensix/dest/dest_mapping.hpp"
#include "sim/check/node_order.hpp"

namespace tensim::check {

class DestRule {
 public:
  explicit DestRule(NodeOrder& node) : node_(node) {}

  // Without a mapping, that is not checked.
  void access(const Act& act, const DestRows& rows, const DestMapping* mapping, event::Use use);
  void clear_rows(const Act& act, unsigned first_row, unsigned count);

 private:
  static constexpr uint8_t kAnyMapping = 0xFF;
  // Rows point at the accesses that they share, so that a run of rows is judged once.
  struct Record : Counted<Record> {
    Record(const Touch& touch, uint8_t mapping) : touch(touch), mapping(mapping) {}
    Touch touch;
    uint8_t mapping;
  };
  struct Row {
    Ref<const Record> write;
    // The packer's last read since, and anybody else's.
    std::array<Ref<const Record>, 2> reads;

    bool operator==(const Row&) const = default;
  };
  struct Span {
    unsigned first;
    unsigned last;
  };

  void check_read(const Act& act, const Row& row, uint8_t mapping, Span span);
  void check_write(const Act& act, const Row& row, Span span);
  void judge(const Party& earlier, const Act& act, std::string_view verb, Span span);
  void report(const Hazard& hazard, const Party& first, const Party& second, Span span);

  NodeOrder& node_;
  std::vector<Row> rows_;  // Empty until DEST is used.
};

}  // namespace tensim::check
