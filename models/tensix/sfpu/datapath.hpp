// The vector unit's state and what each instruction does to it. When an instruction runs is decided
// in sfpu.cpp.
#pragma once

#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/tensix/sfpu/dest_formats.hpp"
#include "models/tensix/sfpu/predication.hpp"
#include "models/tensix/sfpu/prng.hpp"
#include "models/tensix/sfpu/register_file.hpp"
#include "models/tensix/sfpu/settings.hpp"

namespace tensim::sfpu {

// All the operations of a cycle see the registers and the enabled lanes as they were at its start.
class Datapath {
 public:
  Datapath(Generation chip, const VectorUnitParameters& parameters);

  // Needed in every cycle that has an operation, or in which the datapath is not settled.
  void begin_cycle(Cycle now);
  // Those cycles too that it has missed, unless it has begun this one already.
  void catch_up_with(Cycle now);
  bool settled() const { return registers_.settled() && !swap_; }

  // Any operation that does not access DEST.
  void execute(const Operation& op);
  // `rows` are the four that `address` lies in. A store returns a bit for each that it wrote.
  void load(unsigned vd, DestFormat format, unsigned address, const DestRow* rows);
  unsigned store(unsigned vd, DestFormat format, unsigned address, DestRow* rows) const;
  // An instruction with a VD of 12 to 15 is normally not run, but kept as a macro's template.
  bool take_as_template(const Operation& op);

  // Whether, with other data in the registers, it could leave other settings.
  bool may_carry_data_into_settings(const Operation& op) const;

  // The cycles from an operation to the first that gets its result.
  uint32_t latency_of(const Operation& op) const;
  void seed(uint32_t value) { prng_.seed(value); }

  const Traits& traits() const { return traits_; }
  const Settings& settings() const { return settings_; }
  const RegisterFile& registers() const { return registers_; }
  LaneMask enabled_lanes() const { return predication_.enabled(); }
  void list_state(ControlState& state) const;

 private:
  // An SFPSWAP between its two cycles.
  struct Swap {
    Operation op;
    LaneMask lanes;
    Cycle due;
  };

  // datapath.cpp
  void execute_in_lanes(const Operation& op);
  void write_result(const Operation& op, const Lanes& value) { write_result(op, value, enabled_); }
  void write_result(const Operation& op, const Lanes& value, LaneMask lanes);
  void claim_result_bus(const Operation& op);
  void load_immediate(const Operation& op);
  void move(const Operation& op);
  void configure(const Operation& op);

  // simple_operations.cpp
  void add_integers(const Operation& op);
  void shift(const Operation& op);
  void absolute_value(const Operation& op, bool as_float);
  void count_leading_zeros(const Operation& op);
  void extract_exponent(const Operation& op);
  void extract_mantissa(const Operation& op);
  void adjust_exponent(const Operation& op);
  void set_exponent(const Operation& op);
  void set_field(const Operation& op, uint32_t field, uint32_t immediate);
  void compare_with_zero(const Operation& op);
  void compare(const Operation& op);
  void update_flags(const Operation& op, std::optional<LaneMask> condition);

  // multiply_operations.cpp
  void claim_multiplier();
  void execute_on_multiplier(const Operation& op);
  void multiply_prepared_operands(const Operation& op);
  Lanes multiplier_result(const Operation& op) const;
  Lanes operand_a(const Operation& op) const;
  Lanes look_up(const Operation& op) const;

  // conversions.cpp
  void round(const Operation& op);
  void cast(const Operation& op);
  void approximate(const Operation& op);

  // shuffles.cpp
  void begin_swap(const Operation& op);
  void finish_swap(const Swap& swap);
  void transpose();
  void shuffle(const Operation& op);
  void shift_registers_down(const Operation& op, const Lanes& last);
  Lanes rotate_lanes(const Operation& op);

  Generation chip_;
  Traits traits_;
  VectorUnitParameters parameters_;
  Cycle now_ = 0;
  LaneMask enabled_ = kAllLanes;
  Predication predication_;
  std::optional<Swap> swap_;
  Cycle multiplier_claimed_at_ = kNever;
  std::array<Cycle, 2> result_bus_claimed_for_{};  // To the general registers, and to LReg 16.
  RegisterFile registers_;
  Settings settings_;
  Prng prng_;
  Lanes last_rotated_{};
};

}  // namespace tensim::sfpu
