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
  void clear(const Act& act, unsigned first_row, unsigned rows);

 private:
  static constexpr uint8_t kAnyMapping = 0xFF;
  struct Row {
    Touch write;
    // The packer's last read since, and anybody else's.
    std::array<Touch, 2> reads;
  };
  struct Span {
    unsigned first;
    unsigned last;
  };

  void read(const Act& act, unsigned row, uint8_t mapping, Span span);
  void write(const Act& act, unsigned row, uint8_t mapping, Span span);
  void judge(const Party& earlier, const Act& act, std::string_view verb, Span span);
  void report(const Hazard& hazard, const Party& first, const Party& second, Span span);

  NodeOrder& node_;
  std::vector<Row> rows_;  // Empty until DEST is used.
  std::array<uint8_t, kDestRows> mappings_{};
};

}  // namespace tensim::check
