#include "sim/check/rules/sampling_table.hpp"

#include <vector>

namespace tensim::check {
namespace {

enum class Confidence { seen_on_silicon, stated_by_vendor, inferred };

// Where else a field has the same meaning.
enum class Copies { none, each_unpacker_context, each_packer };

struct SamplingRow {
  cfg::Name field;
  Copies copies;
  ThreadLane reader;  // Unpacker 0 stands for both.
  Sampled when;
  Confidence confidence;
  std::string_view source;
};

using enum Confidence;
using enum Copies;
using enum Sampled;
constexpr ThreadLane kUnpackers = ThreadLane::unpacker0;
constexpr ThreadLane kPackers = ThreadLane::packer;
constexpr std::string_view kStrides = "tt-metal pull request 48324";
constexpr std::string_view kRemap = "tt-llk-bh commit 287b106";
constexpr std::string_view kAddress = "UNPACR holds its thread while it works out the address";

// clang-format off
constexpr SamplingRow kSamplingRows[] = {
  {cfg::THCON_SEC0_REG1_L1_Dest_addr,      each_packer, kPackers, at_issue,   stated_by_vendor, "tt-isa-documentation issue 56"},
  {cfg::PCK0_ADDR_CTRL_XY_REG_0_Xstride,   none,        kPackers, at_issue,   stated_by_vendor, kStrides},
  {cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride,   none,        kPackers, at_issue,   stated_by_vendor, kStrides},
  {cfg::PCK0_ADDR_CTRL_ZW_REG_0_Zstride,   none,        kPackers, at_issue,   stated_by_vendor, kStrides},
  {cfg::PCK0_ADDR_CTRL_ZW_REG_0_Wstride,   none,        kPackers, at_issue,   stated_by_vendor, kStrides},
  {cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride,   none,        kPackers, at_issue,   stated_by_vendor, kStrides},
  {cfg::PCK0_ADDR_CTRL_ZW_REG_1_Zstride,   none,        kPackers, at_issue,   stated_by_vendor, kStrides},
  {cfg::PCK0_ADDR_CTRL_ZW_REG_1_Wstride,   none,        kPackers, at_issue,   stated_by_vendor, kStrides},
  {cfg::THCON_SEC0_REG1_Pack_L1_Acc,       each_packer, kPackers, until_done, stated_by_vendor, "tt-llk commit 083fb15da"},
  {cfg::DEST_ACCESS_CFG_remap_addrs,       none,        kPackers, until_done, seen_on_silicon,  kRemap},
  {cfg::DEST_ACCESS_CFG_swizzle_32b,       none,        kPackers, until_done, seen_on_silicon,  kRemap},
  {cfg::DEST_ACCESS_CFG_remap_addrs,       none,      kUnpackers, until_done, inferred,         kRemap},
  {cfg::DEST_ACCESS_CFG_swizzle_32b,       none,      kUnpackers, until_done, inferred,         kRemap},
  {cfg::THCON_SEC0_REG3_Base_address,      each_unpacker_context, kUnpackers, at_issue, inferred, kAddress},
  {cfg::THCON_SEC0_REG7_Offset_address,    each_unpacker_context, kUnpackers, at_issue, inferred, kAddress},
  {cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled,    none, ThreadLane::vector, until_done, stated_by_vendor, "tt-metal pull request 48360"},
};
// clang-format on

std::vector<uint32_t> offsets_of(const SamplingRow& row, Generation chip) {
  const uint32_t section = cfg::layout_of(chip).section_stride;
  if (row.copies == each_packer) {
    const uint32_t second = cfg::THCON_SEC0_REG8_L1_Dest_addr.on(chip).word -
                            cfg::THCON_SEC0_REG1_L1_Dest_addr.on(chip).word;
    return {0, second, section, section + second};
  }
  std::vector<uint32_t> offsets = {0};
  if (row.copies == each_unpacker_context) {
    const uint32_t contexts = row.field == cfg::THCON_SEC0_REG3_Base_address ? 8 : 4;
    for (uint32_t context = 1; context < contexts; ++context) offsets.push_back(context);
    offsets.insert(offsets.end(), {section, section + 1});
  }
  return offsets;
}

}  // namespace

SamplingTable::SamplingTable(Generation chip) {
  constexpr auto kNotPublic = static_cast<unsigned>(not_public);
  for (auto& unit : masks_) unit[kNotPublic].fill(~0U);
  for (const SamplingRow& row : kSamplingRows) {
    const cfg::Field field = row.field.on(chip);
    for (const ThreadLane reader :
         {row.reader, row.reader == kUnpackers ? ThreadLane::unpacker1 : row.reader}) {
      auto& unit = masks_[static_cast<unsigned>(reader)];
      for (const uint32_t offset : offsets_of(row, chip)) {
        unit[static_cast<unsigned>(row.when)][field.word + offset] |= field.mask();
        unit[kNotPublic][field.word + offset] &= ~field.mask();
      }
    }
  }
}

}  // namespace tensim::check
