#include "models/tensix/unpack/unpack_transfer.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

// Unpacker 0's output addresses start four rows before SrcA and DEST do.
constexpr int32_t kLeadingDatums = 4 * kColumns;

// Fields are named as unpacker 0's context 0 has them; the others lie at fixed distances.
class Planner {
 public:
  Planner(isa::UNPACR operands, const UnpackerConfig& config, const UnpackAddressing& addressing)
      : operands_(operands),
        config_(config),
        addressing_(addressing),
        is_srca_(operands.unpacker() == 0),
        uses_contexts_(operands.ovrd_thread_id() != 0),
        section_(is_srca_ ? 0 : config.section_stride()),
        context_(addressing.context) {
    if (!is_srca_ && context_ >= 2) throw_undefined("unpacker 1 has only two contexts");
    if (operands.srcb_bcast() != 0) throw_not_modelled("UNPACR with SrcB broadcast");
    transfer_.zeros = operands.zero_write() != 0;
  }

  UnpackTransfer plan(const UnpackerParameters& parameters) {
    choose_formats();
    locate_input();
    locate_output(addressing_.own);
    choose_spacing();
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

  bool is_compressed() const {
    return uses_contexts_ ? !context_flag(cfg::THCON_SEC0_REG2_Disable_zero_compress_cntx0)
                          : get(cfg::THCON_SEC0_REG0_IsUncompressed) == 0;
  }
  uint32_t x_size() const {
    return uses_contexts_ && is_srca_ ? context_half(cfg::THCON_SEC0_REG5_Tile_x_dim_cntx0)
                                      : get(cfg::THCON_SEC0_REG0_XDim);
  }
  uint32_t y_size() const { return get(cfg::THCON_SEC0_REG0_YDim); }
  uint32_t z_size() const { return std::max(get(cfg::THCON_SEC0_REG0_ZDim), 1U); }
  uint32_t planes() const { return z_size() * std::max(get(cfg::THCON_SEC0_REG0_WDim), 1U); }
  uint32_t plane() const {
    const AddressChannel& own = addressing_.own.channel[0];
    return own.w.value() * z_size() + own.z.value();
  }
  // A blob is a group of rows, for a search that fetches them together.
  uint32_t blobs() const { return get(cfg::THCON_SEC0_REG0_BlobsPerXYPlane); }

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
    conversion.chip = config_.chip();
    conversion.fp8_is_e4m3 = get(cfg::THCON_SEC0_REG1_Unp_LF8_4b_exp) != 0;
    conversion.int8_is_unsigned = is_srca_ ? config_.flag(cfg::ALU_FORMAT_SPEC_REG0_SrcAUnsigned)
                                           : config_.flag(cfg::ALU_FORMAT_SPEC_REG0_SrcBUnsigned);
  }

  void select_datums(uint32_t first, uint32_t end) {
    if (end < first) throw_undefined("the unpacker's X range ends before it starts");
    transfer_.first_datum = first;
    transfer_.count = end - first;
  }

  void select_uncompressed() {
    const AddressChannel& named = addressing_.named.channel[0];
    const uint32_t last_x = addressing_.named.channel[1].x.value();
    const uint32_t plane_start = plane() * y_size() * x_size();
    const uint32_t row_start = plane_start + named.y.value() % 256 * x_size();
    if (operands_.row_search() == 0)
      return select_datums(row_start + named.x.value(), row_start + last_x + 1);
    if (blobs() == 0) return select_datums(row_start, row_start + last_x);

    // From the start of blob Y to the end of blob X.
    const uint32_t starts =
        uses_contexts_ && is_srca_
            ? config_(cfg::UNP0_BLOBS_Y_START_CNTX_01_blobs_y_start, context_ / 2 % 2)
            : get(cfg::THCON_SEC0_REG0_BlobsYStartLow) | get(cfg::THCON_SEC0_REG0_BlobsYStartHigh)
                                                             << 16;
    const auto start_of = [&](uint32_t blob) { return bits(starts, blob % 8 * 4, 4) * kColumns; };
    const uint32_t following = named.x.value() % 8 + 1;
    select_datums(plane_start + start_of(named.y.value()),
                  plane_start + (following == blobs() ? x_size() & 0x1F0 : start_of(following)));
  }

  // Returns the size of the table of row starts at `table`.
  uint32_t select_compressed(uint64_t table) {
    const AddressChannel& named = addressing_.named.channel[0];
    const uint32_t last_x = addressing_.named.channel[1].x.value();
    const bool searches = operands_.row_search() != 0;
    const uint32_t first_row = plane() * (searches && blobs() != 0 ? blobs() : y_size());
    const auto start_of = [&](uint32_t row) -> uint32_t {
      return load_as<uint16_t>(
          addressing_.l1.view(table + sizeof(uint16_t) * (first_row + row), 2).data());
    };
    Decompression& decompression = transfer_.compressed.emplace();
    const uint32_t y = named.y.value() % 256;
    if (searches) {
      select_datums(start_of(y), start_of(named.x.value() % 256 + 1));
    } else if (named.x.value() == 0 && last_x + 1 == x_size()) {
      select_datums(start_of(y), start_of(y + 1));
    } else {
      // Where part of a row ends is known only once it has been expanded.
      select_datums(named.x.value(), last_x + 1);
      decompression.to_skip = named.x.value();
      decompression.to_deliver = transfer_.count;
      select_datums(start_of(y), start_of(y) + (transfer_.count == 0 ? 0 : last_x + 1));
    }
    const uint32_t rows = (blobs() != 0 ? blobs() : y_size()) * planes();
    return kLineBytes * divide_rounding_up(2 * (rows + 1), kLineBytes);
  }

  // The buffer is a header, the row starts and exponents if any, and a W x Z x Y x X array.
  void locate_input() {
    const uint32_t line = get(cfg::THCON_SEC0_REG3_Base_address, context_) +
                          get(cfg::THCON_SEC0_REG7_Offset_address, context_ % 4) + 1 +
                          get(cfg::THCON_SEC0_REG0_DigestSize);
    uint64_t address = uint32_t{line * kLineBytes};
    if (is_compressed()) {
      address += select_compressed(address);
    } else {
      select_uncompressed();
    }
    transfer_.exponents_address = address;
    if (traits_of(transfer_.conversion.in).shares_exponent) {
      if (get(cfg::THCON_SEC0_REG2_Force_shared_exp) != 0) {
        transfer_.forced_exponent = is_srca_ ? config_(cfg::UNP0_FORCED_SHARED_EXP_shared_exp)
                                             : config_(cfg::UNP1_FORCED_SHARED_EXP_shared_exp);
      } else if (width() == 8 || get(cfg::THCON_SEC0_REG0_NoBFPExpSection) == 0) {
        address += kLineBytes * divide_rounding_up(x_size() * y_size() * planes(), 16 * kLineBytes);
      }
    }

    if (transfer_.compressed) transfer_.compressed->address = address;
    const uint64_t skipped_bits = uint64_t{transfer_.first_datum} * width();
    transfer_.ring = {get(cfg::THCON_SEC0_REG2_Unpack_limit_address) * kLineBytes,
                      get(cfg::THCON_SEC0_REG2_Unpack_fifo_size) * kLineBytes};
    transfer_.run_address = transfer_.ring.wrap(address + skipped_bits / 8);
    transfer_.first_bit = skipped_bits % 8;
    transfer_.run_length = width() <= 8 || config_.on_wormhole() ? 16 : 32;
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
      if (!config_.on_wormhole() && transfer_.position + transfer_.count > kSrcRows * kColumns) {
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
      config_.will_map_dest();
    } else if (!config_.flag(cfg::SRCA_SET_SetOvrdWithAddr)) {
      if (!transfer_.compressed && position + static_cast<int32_t>(transfer_.count) > kFaceDatums) {
        throw_undefined("an unpack of more than one face to SrcA without SetOvrdWithAddr");
      }
      position += row_offset;
    }
    transfer_.position = position;
  }

  void choose_spacing() {
    transfer_.padding = (1U << get(cfg::THCON_SEC0_REG2_Upsample_rate)) - 1;
    transfer_.interleave = get(cfg::THCON_SEC0_REG2_Upsample_and_interleave) != 0;
    if (is_srca_ && !tilizes()) {
      transfer_.column_shift =
          get(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 0, int(context_ % 4 * 4));
    }
    if (tilizes() && !transfer_.is_plain())
      throw_undefined("tilizing while upsampling or decompressing");
    if (transfer_.to_dest && transfer_.column_shift != 0)
      throw_undefined("a column shift in an unpack to DEST");
  }

  // The throttle doubles the rate at each step from x1 to x8.
  void choose_rate(const UnpackerParameters& parameters) {
    enum Throttle : uint32_t { kX1, kX2, kX4, kX8 };
    uint32_t throttle = width() == 8 ? kX8 : kX4;
    if (config_.on_wormhole() || config_.flag(cfg::THCON_SEC0_REG1_ovrd_default_throttle_mode)) {
      throttle = get(cfg::THCON_SEC0_REG2_Throttle_mode);
    }
    if (config_.on_wormhole()) {
      if (throttle == kX8) throw_undefined("Wormhole's unpackers have no Throttle_mode 3");
      if (transfer_.to_dest && width() == 4) throttle = std::min<uint32_t>(throttle, kX2);
    }
    if (tilizes()) throttle = kX4;
    if (transfer_.padding == 1) throttle = std::min<uint32_t>(throttle, kX2);
    if (width() == 2 || transfer_.compressed || transfer_.padding > 1) throttle = kX1;
    transfer_.conversion.bfp4_at_full_rate = throttle == kX4;
    transfer_.bytes_per_cycle = throttle == kX4 && width() >= 16
                                    ? parameters.wide_bytes_per_cycle
                                    : parameters.bytes_per_cycle_x1 << throttle;
  }

  static constexpr int32_t kFaceDatums = 16 * kColumns;
  static constexpr int32_t kDestPositions = 1024 * kColumns;

  isa::UNPACR operands_;
  const UnpackerConfig& config_;
  const UnpackAddressing& addressing_;
  bool is_srca_;
  bool uses_contexts_;
  uint32_t section_;
  uint32_t context_;
  UnpackTransfer transfer_;
};

}  // namespace

UnpackTransfer plan_transfer(isa::UNPACR operands, const UnpackerConfig& config,
                             const UnpackAddressing& addressing,
                             const UnpackerParameters& parameters) {
  return Planner(operands, config, addressing).plan(parameters);
}

}  // namespace tensim
