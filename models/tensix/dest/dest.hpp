#pragma once

#include <algorithm>
#include <systemc>

#include "models/common/direct_port.hpp"
#include "models/common/types.hpp"
#include "models/tensix/dest/dest_mapping.hpp"

namespace tensim {

// What a reader gets from a row whose valid bit is clear.
enum class InvalidRows : uint8_t { zeros, ones, as_stored };

enum class DestClient : uint8_t { matrix, vector };

// 1024 rows of sixteen 16-bit datums, each with a valid bit; or in pairs, 512 rows of 32-bit ones.
class DestStorage {
 public:
  DestStorage() { valid_.fill(true); }

  // Row `index` of an access, without a copy. A 32-bit row's low halves lie kLowHalfDistance on.
  const DestRow* view(const DestRows& rows, unsigned index, InvalidRows invalid) const {
    return view({rows.storage[index], rows.valid_bit[index]}, invalid);
  }
  const DestRow* view(DestPlace row, InvalidRows invalid) const {
    if (valid_[row.valid_bit] || invalid == InvalidRows::as_stored) [[likely]]
      return &storage_[row.storage];
    return kIdentities[static_cast<unsigned>(invalid)].data();
  }
  // Likewise, to write it.
  DestRow* edit(const DestRows& rows, unsigned index, bool validate) {
    if (validate) valid_[rows.valid_bit[index]] = true;
    return &storage_[rows.storage[index]];
  }

  // For `adjacent` rows. If so, the first one's view serves for them all.
  bool all_valid(const DestRows& rows) const {
    const auto* first = reinterpret_cast<const uint8_t*>(&valid_[rows.valid_bit[0]]);
    return (load_as<uint32_t>(first) & load_as<uint32_t>(first + rows.count - kDestGroupRows)) ==
           kValidGroup;
  }

  void read(const DestRows& rows, InvalidRows invalid, DestBlock& data) const;
  // Bit i of `validate` sets the valid bit of row i.
  void write(const DestRows& rows, const DestBlock& data, unsigned validate);
  void set_valid_bits(unsigned first, unsigned count, bool valid) {
    std::fill_n(valid_.begin() + first, count, valid);
  }
  bool is_valid(unsigned valid_bit) const { return valid_[valid_bit]; }

  // A half of DEST serves one client at a time. The unpacker and the packer take it only for the
  // cycle of each access, and so come last.
  void reserve(DestClient client, const DestRows& rows, Cycle until) {
    Halves& ends = reserved_until_[static_cast<unsigned>(client)];
    const auto extend = [&](unsigned half) {
      ends[half] = std::max(ends[half], until);
      free_from_[half] = std::max(free_from_[half], until);
    };
    extend(rows.first_half());
    if (rarely(rows.last_half() != rows.first_half())) extend(rows.last_half());
  }
  bool is_reserved(DestClient by, const DestRows& rows, Cycle now) const {
    const Halves& ends = reserved_until_[static_cast<unsigned>(by)];
    return rows.count != 0 && (now < ends[rows.first_half()] || now < ends[rows.last_half()]);
  }
  bool is_free(const DestRows& rows, Cycle now) const {
    return rows.count == 0 || (is_free(rows.first_half(), now) && is_free(rows.last_half(), now));
  }
  bool is_free(unsigned half, Cycle now) const { return now >= free_from_[half]; }
  void list_state(ControlState& state);

 private:
  static constexpr uint32_t kValidGroup = 0x01010101;
  using Halves = std::array<Cycle, 2>;
  using Identity = std::array<DestRow, kLowHalfDistance + 1>;
  static const std::array<Identity, 2> kIdentities;  // By InvalidRows.

  std::array<Halves, 2> reserved_until_{};  // By client.
  Halves free_from_{};                      // Of both.
  std::array<bool, kDestRows> valid_;
  alignas(64) std::array<DestRow, kDestRows> storage_{};
};

class DestIf : public virtual sc_core::sc_interface {
 public:
  virtual DestStorage& storage() = 0;
};
using DestPort = DirectPort<DestIf, &DestIf::storage>;

class Dest final : public sc_core::sc_module, public DestIf, public DestStorage {
 public:
  explicit Dest(const sc_core::sc_module_name& name) : sc_module(name) {}
  DestStorage& storage() override { return *this; }
};

}  // namespace tensim
