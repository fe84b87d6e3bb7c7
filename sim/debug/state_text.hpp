// A tile's state in words and numbers, for monitor commands and dumps. Each gives whole lines.
#pragma once

#include "sim/debug/tables.hpp"
#include "sim/job/plan.hpp"
#include "sim/job/view_options.hpp"

namespace tensim {
class TensixTile;
}

namespace tensim::debug {

// Which part of a register file to show, and how.
struct Selection {
  Interval rows = {};
  std::optional<uint64_t> tile = {};  // As 32×32, with `rows` counting within it.
  std::optional<uint64_t> bank = {};
  const job::DataFormat* format = nullptr;
  bool in_hex = false;
};

// These throw InputError if the selection is not there.
std::string table_text(const Table& table, const Selection& selection);
std::string dest_text(const Coprocessor& tensix, const Selection& selection);
std::string src_text(const Coprocessor& tensix, unsigned src, const Selection& selection);
std::string lregs_text(const Coprocessor& tensix, const Selection& selection);

// The fields whose names contain the pattern, in any letter case. Without one, those that are not
// 0.
std::string config_text(const Coprocessor& tensix, std::string_view pattern);
std::string gprs_text(const Coprocessor& tensix);
std::string counters_text(const Coprocessor& tensix);
std::string semaphores_text(const Coprocessor& tensix);
std::string fifos_text(const TensixTile& tile);
std::string waits_text(TensixTile& tile);
std::string circular_buffers_text(TensixTile& tile, const job::TilePlan& plan);

}  // namespace tensim::debug
