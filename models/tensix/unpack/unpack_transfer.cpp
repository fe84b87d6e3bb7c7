#include "models/tensix/unpack/unpack_transfer.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

constexpr uint32_t kLineBytes = 16;
// Unpacker 0's output addresses start four rows before SrcA and DEST do.
constexpr int32_t kLeadingDatums = 4 * kColumns;

// Fields are named as unpacker 0's context 0 has them; the others lie at fixed distances.
class Planner {
 public:
  Planner(isa::UNPACR operands, const UnpackerConfig& config)
      : operands_(operands),
        config_(config),
        is_srca_(operands.unpacker() == 0),
        uses_contexts_(operands.ovrd_thread_id() != 0),
        section_(is_srca_ ? 0 : config.section_stride()) {
    if (uses_contexts_) {
      context_ =
          (operands.cfg_context_id() + config(is_srca_ ? cfg::UNPACK_MISC_CFG_CfgContextOffset_0
                                                       : cfg::UNPACK_MISC_CFG_CfgContextOffset_1)) %
          8;
    }
    if (!is_srca_ && context_ >= 2) throw_undefined("unpacker 1 has only two contexts");
    transfer_.zeros = operands.zero_write() != 0;
  }

  UnpackTransfer plan(const AddressCounters& own, const AddressCounters& named,
                      const UnpackerParameters& parameters) {
    refuse_unmodelled_modes();
    choose_formats();
    locate_input(own.channel[0], named);
    locate_output(own);
    choose_rate(parameters);
    transfer_.conversion.validate(transfer_.to_dest);
    return transfer_;
  }

 private:
  using Field = UnpackerConfig::Sampled;
  uint32_t get(Field field, uint32_t words = 0, int bits = 0) const {
    return config_(field, section_ + words, bits);
  }
  // One bit per context, in two groups of four.
  bool context_flag(Field field) const {
    return get(field, 0, int(context_ % 4 + context_ / 4 * 16)) != 0;
  }
  // Sixteen bits for each of four contexts.
  uint32_t context_half(Field field) const {
    return get(field, context_ % 4 / 2, int(context_ % 2 * 16));
  }
  bool tilizes() const { return get(cfg::THCON_SEC0_REG2_Tileize_mode) != 0; }
  unsigned width() const { return traits_of(transfer_.conversion.in).bits; }

  void refuse_unmodelled_modes() const {
    if (operands_.row_search() != 0) throw_not_modelled("UNPACR with row search");
    if (operands_.srcb_bcast() != 0) throw_not_modelled("UNPACR with SrcB broadcast");
    if (operands_.auto_inc_context_id() != 0 || operands_.cfg_context_cnt_inc() != 0) {
      throw_not_modelled("the unpackers' context counter");
    }
    if (uses_contexts_ ? !context_flag(cfg::THCON_SEC0_REG2_Disable_zero_compress_cntx0)
                       : get(cfg::THCON_SEC0_REG0_IsUncompressed) == 0) {
      throw_not_modelled("unpacking compressed data (is Disable_zero_compress set?)");
    }
    if (get(cfg::THCON_SEC0_REG2_Upsample_rate) != 0) throw_not_modelled("unpacker upsampling");
    if (is_srca_ && !tilizes() &&
        get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 0, int(context_ % 4 * 4)) != 0) {
      throw_not_modelled("the unpacker's column shift");
    }
  }

  void choose_formats() {
    UnpackConversion& conversion = transfer_.conversion;
    if (uses_contexts_ && get(cfg::THCON_SEC0_REG2_Ovrd_data_format) != 0) {
      const uint32_t word = section_ + context_ % 4;
      const int shift = int(context_ / 4 * 8);
      conversion.in = config_.format(cfg::THCON_SEC0_REG7_Unpack_data_format_cntx0, word, shift);
      conversion.out =
          config_.format(cfg::THCON_SEC0_REG7_Unpack_out_data_format_cntx0, word, shift);
    } else {
      conversion.in = config_.format(cfg::THCON_SEC0_REG0_InDataFormat, section_);
      conversion.out = config_.format(cfg::THCON_SEC0_REG2_Out_data_format, section_);
    }
    conversion.fp8_is_e4m3 = get(cfg::THCON_SEC0_REG1_Unp_LF8_4b_exp) != 0;
    conversion.int8_is_unsigned = is_srca_ ? config_.flag(cfg::ALU_FORMAT_SPEC_REG0_SrcAUnsigned)
                                           : config_.flag(cfg::ALU_FORMAT_SPEC_REG0_SrcBUnsigned);
  }

  // The buffer is a header, the exponents if any, and a W x Z x Y x X array of datums.
  void locate_input(const AddressChannel& own, const AddressCounters& named) {
    const uint32_t x_size = uses_contexts_ && is_srca_
                                ? context_half(cfg::THCON_SEC0_REG5_Tile_x_dim_cntx0)
                                : get(cfg::THCON_SEC0_REG0_XDim);
    const uint32_t y_size = get(cfg::THCON_SEC0_REG0_YDim);
    const uint32_t z_size = std::max(get(cfg::THCON_SEC0_REG0_ZDim), 1U);
    const uint32_t w_size = std::max(get(cfg::THCON_SEC0_REG0_WDim), 1U);
    const uint32_t first_x = named.channel[0].x.value();
    const uint32_t end_x = named.channel[1].x.value() + 1;
    if (end_x < first_x) throw_undefined("the unpacker's X range ends before it starts");
    transfer_.count = end_x - first_x;
    const uint32_t y = named.channel[0].y.value() % 256;
    transfer_.first_datum =
        ((own.w.value() * z_size + own.z.value()) * y_size + y) * x_size + first_x;

    const uint32_t line = get(cfg::THCON_SEC0_REG3_Base_address, context_) +
                          get(cfg::THCON_SEC0_REG7_Offset_address, context_ % 4) + 1 +
                          get(cfg::THCON_SEC0_REG0_DigestSize);
    uint64_t address = uint32_t{line * kLineBytes};
    transfer_.exponents_address = address;
    if (traits_of(transfer_.conversion.in).shares_exponent) {
      if (get(cfg::THCON_SEC0_REG2_Force_shared_exp) != 0) {
        transfer_.forced_exponent = is_srca_ ? config_(cfg::UNP0_FORCED_SHARED_EXP_shared_exp)
                                             : config_(cfg::UNP1_FORCED_SHARED_EXP_shared_exp);
      } else if (width() == 8 || get(cfg::THCON_SEC0_REG0_NoBFPExpSection) == 0) {
        address +=
            kLineBytes * divide_rounding_up(x_size * y_size * z_size * w_size, 16 * kLineBytes);
      }
    }

    const uint64_t skipped_bits = uint64_t{transfer_.first_datum} * width();
    transfer_.ring = {get(cfg::THCON_SEC0_REG2_Unpack_limit_address) * kLineBytes,
                      get(cfg::THCON_SEC0_REG2_Unpack_fifo_size) * kLineBytes};
    transfer_.run_address = transfer_.ring.wrap(address + skipped_bits / 8);
    transfer_.first_bit = skipped_bits % 8;
    transfer_.run_length = width() <= 8 ? 16 : 32;
    transfer_.run_stride = transfer_.run_length * width() / 8;
    if (tilizes()) {
      if (width() < 8) throw_undefined("tilizing a format narrower than a byte");
      // The stride, in lines, borrows the column shifts of three contexts.
      transfer_.run_stride = kLineBytes * (get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0) |
                                           get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 0, 4) << 4 |
                                           get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 0, 8) << 8);
    }
  }

  void locate_output(const AddressCounters& own) {
    const AddressChannel& output = own.channel[1];
    const uint32_t strides = is_srca_ ? 0
                                      : config_.words_between(cfg::UNP0_ADDR_CTRL_XY_REG_1_Ystride,
                                                              cfg::UNP1_ADDR_CTRL_XY_REG_1_Ystride);
    const uint32_t offset =
        (is_srca_ ? config_(cfg::UNP0_ADDR_BASE_REG_1_Base)
                  : config_(cfg::UNP1_ADDR_BASE_REG_1_Base)) +
        output.y.value() * config_(cfg::UNP0_ADDR_CTRL_XY_REG_1_Ystride, strides) +
        output.z.value() * config_(cfg::UNP0_ADDR_CTRL_ZW_REG_1_Zstride, strides) +
        output.w.value() * config_(cfg::UNP0_ADDR_CTRL_ZW_REG_1_Wstride, strides);
    auto position = static_cast<int32_t>(offset / stride_bytes_of(transfer_.conversion.out));
    const auto row_offset = static_cast<int32_t>(own.src_row * kColumns);
    if (!is_srca_) {
      transfer_.position = position + row_offset;
      if (transfer_.position + transfer_.count > kSrcRows * kColumns) {
        throw_undefined("an unpack past the last row of SrcB");
      }
      return;
    }

    transfer_.to_dest = uses_contexts_ ? context_flag(cfg::THCON_SEC0_REG2_Unpack_if_sel_cntx0)
                                       : get(cfg::THCON_SEC0_REG2_Unpack_If_Sel) != 0;
    transfer_.transpose = get(cfg::THCON_SEC0_REG2_Haloize_mode) != 0;
    if (transfer_.to_dest && transfer_.transpose) throw_undefined("a transposing unpack to DEST");
    if (uses_contexts_) {
      const bool adds =
          transfer_.to_dest || config_.flag(cfg::UNP0_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr);
      position = (adds ? position : 0) +
                 static_cast<int32_t>(context_half(cfg::THCON_SEC0_REG5_Dest_cntx0_address));
    }
    position -= kLeadingDatums;
    if (transfer_.to_dest) {
      position &= kDestPositions - 1;
    } else if (!config_.flag(cfg::SRCA_SET_SetOvrdWithAddr)) {
      if (position + static_cast<int32_t>(transfer_.count) > kFaceDatums) {
        throw_undefined("an unpack of more than one face to SrcA without SetOvrdWithAddr");
      }
      position += row_offset;
    }
    transfer_.position = position;
  }

  // The throttle doubles the rate at each step from x1 to x8.
  void choose_rate(const UnpackerParameters& parameters) {
    constexpr uint32_t kX1 = 0;
    constexpr uint32_t kX4 = 2;
    constexpr uint32_t kX8 = 3;
    uint32_t throttle = width() == 8 ? kX8 : kX4;
    if (config_.flag(cfg::THCON_SEC0_REG1_ovrd_default_throttle_mode)) {
      throttle = get(cfg::THCON_SEC0_REG2_Throttle_mode);
    }
    if (tilizes()) throttle = kX4;
    if (width() == 2) throttle = kX1;
    transfer_.conversion.bfp4_at_full_rate = throttle == kX4;
    transfer_.bytes_per_cycle = throttle == kX4 && width() >= 16
                                    ? parameters.wide_bytes_per_cycle
                                    : parameters.bytes_per_cycle_x1 << throttle;
  }

  static constexpr int32_t kFaceDatums = 16 * kColumns;
  static constexpr int32_t kDestPositions = 1024 * kColumns;

  isa::UNPACR operands_;
  const UnpackerConfig& config_;
  bool is_srca_;
  bool uses_contexts_;
  uint32_t section_;
  uint32_t context_ = 0;
  UnpackTransfer transfer_;
};

}  // namespace

UnpackTransfer plan_transfer(isa::UNPACR operands, const UnpackerConfig& config,
                             const AddressCounters& own, const AddressCounters& named,
                             const UnpackerParameters& parameters) {
  return Planner(operands, config).plan(own, named, parameters);
}

}  // namespace tensim
