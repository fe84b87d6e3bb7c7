// Finds the pages of buffers that are interleaved over the banks of DRAM or L1.
#pragma once

#include <cstdint>

#include "ckernel_defs.h"
#include "dataflow/noc_api.h"

namespace tensim {

// In L1 as in DRAM.
constexpr std::uint32_t page_stride(std::uint32_t page_bytes) {
  return (page_bytes + DRAM_ALIGNMENT - 1) & ~(DRAM_ALIGNMENT - 1);
}

inline std::uint64_t address_in_bank(const context::Bank& bank, std::uint32_t address) {
  return get_noc_addr(bank.x, bank.y, address + (std::uint32_t{bank.offset_mebibytes} << 20));
}

// The address generator for kernels that learn only at run time where their buffer is.
class InterleavedBuffer {
 public:
  InterleavedBuffer(std::uint32_t address, std::uint32_t page_bytes, bool in_dram)
      : bank_base_address(address),
        page_size(page_bytes),
        banks_(in_dram ? tensim_context.dram_banks : tensim_context.l1_banks),
        bank_count_(in_dram ? tensim_context.dram_bank_count : tensim_context.l1_bank_count) {}

  FORCE_INLINE std::uint64_t get_noc_addr(std::uint32_t page, std::uint32_t offset = 0,
                                          std::uint8_t /*noc*/ = noc_index) const {
    const std::uint32_t round = page / bank_count_;
    std::uint32_t first_of_round = round * bank_count_;
    asm("" : "+r"(first_of_round));  // Or the compiler would divide again for the remainder.
    return address_in_bank(banks_[page - first_of_round],
                           bank_base_address + round * page_stride(page_size) + offset);
  }

  std::uint32_t bank_base_address;
  std::uint32_t page_size;

 private:
  const context::Bank* banks_;
  std::uint32_t bank_count_;
};

template <typename Generator>
concept AddressGenerator = requires(const Generator& generator) {
  generator.get_noc_addr(0U, 0U);
};

}  // namespace tensim

template <bool kInDram>
std::uint64_t get_noc_addr_from_bank_id(std::uint32_t bank, std::uint32_t address,
                                        std::uint8_t /*noc*/ = noc_index) {
  const auto& context = tensim_context;
  LLK_ASSERT(bank < (kInDram ? context.dram_bank_count : context.l1_bank_count), "no such bank");
  return tensim::address_in_bank(kInDram ? context.dram_banks[bank] : context.l1_banks[bank],
                                 address);
}

template <bool kInDram>
struct InterleavedAddrGen {
  std::uint32_t bank_base_address = 0;
  std::uint32_t page_size = 0;

  std::uint64_t get_noc_addr(std::uint32_t page, std::uint32_t offset = 0,
                             std::uint8_t /*noc*/ = noc_index) const {
    return tensim::InterleavedBuffer(bank_base_address, page_size, kInDram)
        .get_noc_addr(page, offset);
  }
};

// tt-metal's is faster for knowing the format. This one takes the stride from `page_size`.
template <bool kInDram, std::uint32_t kTileValues = 1024>
struct InterleavedAddrGenFast {
  std::uint32_t bank_base_address = 0;
  std::uint32_t page_size = 0;
  DataFormat data_format = DataFormat::Float16_b;

  std::uint64_t get_noc_addr(std::uint32_t page, std::uint32_t offset = 0,
                             std::uint8_t /*noc*/ = noc_index) const {
    return InterleavedAddrGen<kInDram>{bank_base_address, page_size}.get_noc_addr(page, offset);
  }
};

// Two compile-time arguments from `kFirst` on: flags, and the size of a page.
template <std::uint32_t kFirst, std::uint32_t kFirstCommon = 0>
struct TensorAccessorArgs {
  static constexpr bool is_sharded = (get_compile_time_arg_val(kFirst) & 1) != 0;
  static constexpr bool is_dram =
      (get_compile_time_arg_val(kFirst) & tensim::context::kAccessorInDram) != 0;
  static_assert(!is_sharded, "sharded tensors are not supported");

  static constexpr std::uint32_t get_page_size() { return get_compile_time_arg_val(kFirst + 1); }
  static constexpr std::uint32_t get_aligned_page_size() {
    return tensim::page_stride(get_page_size());
  }
  static constexpr std::uint32_t next_compile_time_args_offset() { return kFirst + 2; }
  static constexpr std::uint32_t next_common_runtime_args_offset() { return kFirstCommon; }
};

class TensorAccessor : public tensim::InterleavedBuffer {
 public:
  template <typename Args>
  TensorAccessor(const Args& /*args*/, std::uint32_t address,
                 std::uint32_t page_bytes = Args::get_page_size())
      : InterleavedBuffer(address, page_bytes, Args::is_dram) {}
};

std::uint64_t get_noc_addr(std::uint32_t page, const tensim::AddressGenerator auto& buffer,
                           std::uint32_t offset = 0, std::uint8_t /*noc*/ = noc_index) {
  return buffer.get_noc_addr(page, offset);
}

void noc_async_read_page(std::uint32_t page, const tensim::AddressGenerator auto& buffer,
                         std::uint32_t to, std::uint32_t offset = 0, std::uint8_t noc = noc_index) {
  noc_async_read(buffer.get_noc_addr(page, offset), to, buffer.page_size, noc);
}

// No `bytes` means a whole page.
void noc_async_write_page(std::uint32_t page, const tensim::AddressGenerator auto& buffer,
                          std::uint32_t from, std::uint32_t bytes = 0, std::uint32_t offset = 0,
                          std::uint8_t noc = noc_index) {
  noc_async_write(from, buffer.get_noc_addr(page, offset), bytes == 0 ? buffer.page_size : bytes,
                  noc);
}

void noc_async_read_tile(std::uint32_t page, const tensim::AddressGenerator auto& buffer,
                         std::uint32_t to, std::uint32_t offset = 0, std::uint8_t noc = noc_index) {
  noc_async_read_page(page, buffer, to, offset, noc);
}

void noc_async_write_tile(std::uint32_t page, const tensim::AddressGenerator auto& buffer,
                          std::uint32_t from, std::uint8_t noc = noc_index) {
  noc_async_write_page(page, buffer, from, 0, 0, noc);
}
