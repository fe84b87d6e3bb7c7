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
    Record(const Touch& touch, uint8_t mapping, uint8_t mutexes)
        : touch(touch), mapping(mapping), mutexes(mutexes) {}
    Touch touch;
    uint8_t mapping;
    uint8_t mutexes;  // That its thread held.
  };
  struct Row {
    Ref<Record> write;
    // The packer's last read since, and anybody else's. They outlast a write under a mutex, which
    // that mutex's next holder can overtake.
    std::array<Ref<const Record>, 2> reads;

    void overwrite(const Ref<Record>& record) {
      write = record;
      if (record->mutexes != 0) return;
      for (Ref<const Record>& read : reads) read.reset();
    }
    bool operator==(const Row&) const = default;
  };
  struct Span {
    unsigned first;
    unsigned last;
  };

  uint8_t mutexes_of(const Touch& touch) const;
  void check(const Record& earlier, std::string_view did, const Act& act, std::string_view does,
             Span span);
  void check_read(const Act& act, const Row& row, uint8_t mapping, Span span);
  void check_write(const Act& act, const Row& row, Span span);
  void judge(const Party& earlier, const Act& act, std::string_view verb, Span span);
  void report(const Hazard& hazard, const Party& first, const Party& second, Span span);

  NodeOrder& node_;
  std::vector<Row> rows_;  // Empty until DEST is used.
};

}  // namespace tensim::check
