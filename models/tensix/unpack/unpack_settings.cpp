#include "models/tensix/unpack/unpack_settings.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

bool tilizes(const UnpackContext& context) {
  return context.get(cfg::THCON_SEC0_REG2_Tileize_mode) != 0;
}

UnpackConversion formats_of(const UnpackContext& context) {
  const UnpackerConfig& config = context.config;
  UnpackConversion conversion;
  if (context.uses_contexts && context.get(cfg::THCON_SEC0_REG2_Ovrd_data_format) != 0) {
    const uint32_t word = context.section + context.index % 4;
    const int shift = int(context.index / 4 * 8);
    conversion.in = config.format(cfg::THCON_SEC0_REG7_Unpack_data_format_cntx0, word, shift);
    conversion.out = config.format(cfg::THCON_SEC0_REG7_Unpack_out_data_format_cntx0, word, shift);
  } else {
    conversion.in = config.format(cfg::THCON_SEC0_REG0_InDataFormat, context.section);
    conversion.out = config.format(cfg::THCON_SEC0_REG2_Out_data_format, context.section);
  }
  conversion.chip = config.chip();
  conversion.fp8_is_e4m3 = context.get(cfg::THCON_SEC0_REG1_Unp_LF8_4b_exp) != 0;
  conversion.int8_is_unsigned = context.is_srca
                                    ? config.flag(cfg::ALU_FORMAT_SPEC_REG0_SrcAUnsigned)
                                    : config.flag(cfg::ALU_FORMAT_SPEC_REG0_SrcBUnsigned);
  return conversion;
}

// The buffer is a header, the row starts and exponents if any, and a W x Z x Y x X array.
void describe_input(const UnpackContext& context, UnpackSettings& settings) {
  UnpackTransfer& transfer = settings.common;
  const UnpackerConfig& config = context.config;
  const unsigned width = transfer.width();
  settings.header_lines = 1 + context.get(cfg::THCON_SEC0_REG0_DigestSize);
  if (context.uses_contexts ? context.flag(cfg::THCON_SEC0_REG2_Disable_zero_compress_cntx0)
                            : context.get(cfg::THCON_SEC0_REG0_IsUncompressed) != 0) {
    settings.y_size = context.y_size();
    settings.x_size = context.x_size();
  } else {
    transfer.compressed.emplace();
  }
  settings.z_size = context.z_size();
  if (traits_of(transfer.conversion.in).shares_exponent) {
    if (context.get(cfg::THCON_SEC0_REG2_Force_shared_exp) != 0) {
      transfer.forced_exponent = context.is_srca ? config(cfg::UNP0_FORCED_SHARED_EXP_shared_exp)
                                                 : config(cfg::UNP1_FORCED_SHARED_EXP_shared_exp);
    } else if (width == 8 || context.get(cfg::THCON_SEC0_REG0_NoBFPExpSection) == 0) {
      const uint32_t datums = context.x_size() * context.y_size() * context.planes();
      settings.exponent_bytes = kLineBytes * divide_rounding_up(datums, 16 * kLineBytes);
    }
  }

  transfer.ring = {context.get(cfg::THCON_SEC0_REG2_Unpack_limit_address) * kLineBytes,
                   context.get(cfg::THCON_SEC0_REG2_Unpack_fifo_size) * kLineBytes};
  transfer.run_length = width <= 8 || config.on_wormhole() ? 16 : 32;
  transfer.run_stride = transfer.run_length * width / 8;
  if (tilizes(context)) {
    if (width < 8) throw_undefined("tilizing a format narrower than a byte");
    // The stride, in lines, borrows the column shifts of three contexts.
    transfer.run_stride =
        kLineBytes * (context.get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0) |
                      context.get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 0, 4) << 4 |
                      context.get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 0, 8) << 8);
  }
  transfer.contiguous =
      transfer.ring.size == 0 && transfer.run_stride == transfer.run_length * width / 8;
}

void describe_output(const UnpackContext& context, UnpackSettings& settings) {
  UnpackTransfer& transfer = settings.common;
  const UnpackerConfig& config = context.config;
  const uint32_t strides = context.is_srca
                               ? 0
                               : config.words_between(cfg::UNP0_ADDR_CTRL_XY_REG_1_Ystride,
                                                      cfg::UNP1_ADDR_CTRL_XY_REG_1_Ystride);
  settings.output = {context.is_srca ? config(cfg::UNP0_ADDR_BASE_REG_1_Base)
                                     : config(cfg::UNP1_ADDR_BASE_REG_1_Base),
                     config(cfg::UNP0_ADDR_CTRL_XY_REG_1_Ystride, strides),
                     config(cfg::UNP0_ADDR_CTRL_ZW_REG_1_Zstride, strides),
                     config(cfg::UNP0_ADDR_CTRL_ZW_REG_1_Wstride, strides)};
  if (!context.is_srca) return;

  transfer.to_dest = context.uses_contexts ? context.flag(cfg::THCON_SEC0_REG2_Unpack_if_sel_cntx0)
                                           : context.get(cfg::THCON_SEC0_REG2_Unpack_If_Sel) != 0;
  transfer.transpose = context.get(cfg::THCON_SEC0_REG2_Haloize_mode) != 0;
  if (transfer.to_dest && transfer.transpose) throw_undefined("a transposing unpack to DEST");
  settings.adds_output_counters = !context.uses_contexts || transfer.to_dest ||
                                  config.flag(cfg::UNP0_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr);
  if (transfer.to_dest) {
    config.will_map_dest();
  } else {
    settings.rows_are_absolute = config.flag(cfg::SRCA_SET_SetOvrdWithAddr);
  }
}

void choose_spacing(const UnpackContext& context, UnpackTransfer& transfer) {
  transfer.padding = (1U << context.get(cfg::THCON_SEC0_REG2_Upsample_rate)) - 1;
  transfer.interleave = context.get(cfg::THCON_SEC0_REG2_Upsample_and_interleave) != 0;
  if (context.is_srca && !tilizes(context)) {
    transfer.column_shift =
        context.get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 0, int(context.index % 4 * 4));
  }
  if (tilizes(context) && !transfer.is_plain())
    throw_undefined("tilizing while upsampling or decompressing");
  if (transfer.to_dest && transfer.column_shift != 0)
    throw_undefined("a column shift in an unpack to DEST");
}

// The throttle doubles the rate at each step from x1 to x8.
void choose_rate(const UnpackContext& context, const UnpackerParameters& parameters,
                 UnpackTransfer& transfer) {
  enum Throttle : uint32_t { kX1, kX2, kX4, kX8 };
  const UnpackerConfig& config = context.config;
  const unsigned width = transfer.width();
  uint32_t throttle = width == 8 ? kX8 : kX4;
  if (config.on_wormhole() || config.flag(cfg::THCON_SEC0_REG1_ovrd_default_throttle_mode)) {
    throttle = context.get(cfg::THCON_SEC0_REG2_Throttle_mode);
  }
  if (config.on_wormhole()) {
    if (throttle == kX8) throw_undefined("Wormhole's unpackers have no Throttle_mode 3");
    if (transfer.to_dest && width == 4) throttle = std::min<uint32_t>(throttle, kX2);
  }
  if (tilizes(context)) throttle = kX4;
  if (transfer.padding == 1) throttle = std::min<uint32_t>(throttle, kX2);
  if (width == 2 || transfer.compressed || transfer.padding > 1) throttle = kX1;
  transfer.conversion.bfp4_at_full_rate = throttle == kX4;
  transfer.bytes_per_cycle = throttle == kX4 && width >= 16
                                 ? parameters.wide_bytes_per_cycle
                                 : parameters.bytes_per_cycle_x1 << throttle;
}

}  // namespace

[[gnu::noinline]] UnpackSettings decode_unpack_settings(const UnpackContext& context,
                                                        const UnpackerParameters& parameters) {
  UnpackSettings settings;
  UnpackTransfer& transfer = settings.common;
  transfer.conversion = formats_of(context);
  describe_input(context, settings);
  describe_output(context, settings);
  choose_spacing(context, transfer);
  choose_rate(context, parameters, transfer);
  transfer.conversion.validate(transfer.to_dest);
  if (transfer.is_plain() && !transfer.forced_exponent)
    transfer.row_unpacker = choose_row_unpacker(transfer.conversion, transfer.to_dest);
  return settings;
}

}  // namespace tensim
