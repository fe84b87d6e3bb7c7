#pragma once

#include <systemc>

#include "models/common/types.hpp"
#include "models/tensix/dest/dest_mapping.hpp"

namespace tensim {

// What a reader gets from a row whose valid bit is clear.
enum class InvalidRows : uint8_t { zeros, ones, as_stored };

enum class DestClient : uint8_t { matrix, vector };

class DestIf : public virtual sc_core::sc_interface {
 public:
  virtual void read(const DestRows& rows, InvalidRows invalid, DestBlock& data) const = 0;
  // Bit i of `validate` sets the valid bit of row i.
  virtual void write(const DestRows& rows, const DestBlock& data, unsigned validate) = 0;
  virtual void set_valid_bits(unsigned first, unsigned count, bool valid) = 0;

  // A half of DEST serves one client at a time. The unpacker and the packer take it only for the
  // cycle of each access, and so come last.
  virtual void reserve(DestClient client, const DestRows& rows, Cycle until) = 0;
  virtual bool is_reserved(DestClient by, const DestRows& rows, Cycle now) const = 0;
  bool is_free(const DestRows& rows, Cycle now) const {
    return !is_reserved(DestClient::matrix, rows, now) &&
           !is_reserved(DestClient::vector, rows, now);
  }
  virtual bool is_valid(unsigned valid_bit) const = 0;
};

// 1024 rows of sixteen 16-bit datums, each with a valid bit; or in pairs, 512 rows of 32-bit ones.
class Dest final : public sc_core::sc_module, public DestIf {
 public:
  explicit Dest(const sc_core::sc_module_name& name);

  void read(const DestRows& rows, InvalidRows invalid, DestBlock& data) const override;
  void write(const DestRows& rows, const DestBlock& data, unsigned validate) override;
  void set_valid_bits(unsigned first, unsigned count, bool valid) override;
  void reserve(DestClient client, const DestRows& rows, Cycle until) override;
  bool is_reserved(DestClient by, const DestRows& rows, Cycle now) const override;
  bool is_valid(unsigned valid_bit) const override { return valid_[valid_bit]; }

 private:
  std::array<std::array<Cycle, 2>, 2> reserved_until_{};  // By client and half.
  std::array<bool, kDestRows> valid_;
  alignas(32) std::array<DestRow, kDestRows> storage_{};
};

}  // namespace tensim
