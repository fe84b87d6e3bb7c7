// The address phase of UNPACR: from settings, addresses and counters to one transfer.
#include "models/common/bits.hpp"
#include "models/tensix/unpack/unpack_settings.hpp"

namespace tensim {
namespace {

// Unpacker 0's output addresses start four rows before SrcA and DEST do.
constexpr int32_t kLeadingDatums = 4 * kColumns;
constexpr int32_t kDestPositions = 1024 * kColumns;

struct Planner {
  isa::UNPACR operands;
  const UnpackContext& context;
  const UnpackSettings& settings;
  const UnpackAddressing& addressing;
  UnpackTransfer& transfer;

  uint32_t plane() const {
    const AddressChannel& own = addressing.own.channel[0];
    return own.w.value() * settings.z_size + own.z.value();
  }

  void select_datums(uint32_t first, uint32_t end) {
    if (end < first) throw_undefined("the unpacker's X range ends before it starts");
    transfer.first_datum = first;
    transfer.count = end - first;
  }

  void select_uncompressed() {
    const AddressChannel& named = addressing.named.channel[0];
    const uint32_t last_x = addressing.named.channel[1].x.value();
    const uint32_t plane_start = plane() * settings.y_size * settings.x_size;
    const uint32_t row_start = plane_start + named.y.value() % 256 * settings.x_size;
    if (operands.row_search() == 0)
      return select_datums(row_start + named.x.value(), row_start + last_x + 1);
    if (context.blobs() == 0) return select_datums(row_start, row_start + last_x);

    // From the start of blob Y to the end of blob X.
    const uint32_t starts =
        context.uses_contexts && context.is_srca
            ? context.config(cfg::UNP0_BLOBS_Y_START_CNTX_01_blobs_y_start, context.index / 2 % 2)
            : context.get(cfg::THCON_SEC0_REG0_BlobsYStartLow) |
                  context.get(cfg::THCON_SEC0_REG0_BlobsYStartHigh) << 16;
    const auto start_of = [&](uint32_t blob) { return bits(starts, blob % 8 * 4, 4) * kColumns; };
    const uint32_t following = named.x.value() % 8 + 1;
    select_datums(plane_start + start_of(named.y.value()),
                  plane_start + (following == context.blobs() ? settings.x_size & 0x1F0
                                                              : start_of(following)));
  }

  // Returns the size of the table of row starts at `table`.
  uint32_t select_compressed(uint64_t table, Decompression& decompression) {
    const AddressChannel& named = addressing.named.channel[0];
    const uint32_t last_x = addressing.named.channel[1].x.value();
    const bool searches = operands.row_search() != 0;
    const uint32_t blobs = context.blobs();
    const uint32_t first_row = plane() * (searches && blobs != 0 ? blobs : context.y_size());
    const auto start_of = [&](uint32_t row) -> uint32_t {
      return load_as<uint16_t>(
          addressing.l1.view(table + sizeof(uint16_t) * (first_row + row), 2).data());
    };
    const uint32_t y = named.y.value() % 256;
    if (searches) {
      select_datums(start_of(y), start_of(named.x.value() % 256 + 1));
    } else if (named.x.value() == 0 && last_x + 1 == context.x_size()) {
      select_datums(start_of(y), start_of(y + 1));
    } else {
      // Where part of a row ends is known only once it has been expanded.
      select_datums(named.x.value(), last_x + 1);
      decompression.to_skip = named.x.value();
      decompression.to_deliver = transfer.count;
      select_datums(start_of(y), start_of(y) + (transfer.count == 0 ? 0 : last_x + 1));
    }
    const uint32_t rows = (blobs != 0 ? blobs : context.y_size()) * context.planes();
    return kLineBytes * divide_rounding_up(2 * (rows + 1), kLineBytes);
  }

  void locate_input() {
    const uint32_t line = context.get(cfg::THCON_SEC0_REG3_Base_address, context.index) +
                          context.get(cfg::THCON_SEC0_REG7_Offset_address, context.index % 4) +
                          settings.header_lines;
    uint64_t address = uint32_t{line * kLineBytes};
    if (transfer.compressed) {
      address += select_compressed(address, *transfer.compressed);
      transfer.compressed->address = address + settings.exponent_bytes;
    } else {
      select_uncompressed();
    }
    transfer.exponents_address = address;
    const uint64_t skipped_bits = uint64_t{transfer.first_datum} * transfer.width();
    transfer.run_address = transfer.ring.wrap(address + settings.exponent_bytes + skipped_bits / 8);
    transfer.first_bit = skipped_bits % 8;
  }

  int32_t output_position() const {
    auto position = static_cast<int32_t>(
        datums_in(settings.output.offset_of(addressing.own.channel[1]), transfer.conversion.out));
    const auto row_offset = static_cast<int32_t>(addressing.own.src_row * kColumns);
    if (!context.is_srca) {
      position += row_offset;
      if (!context.config.on_wormhole() && position + transfer.count > kSrcRows * kColumns) {
        throw_undefined("an unpack past the last row of SrcB");
      }
      return position;
    }

    if (!settings.adds_output_counters) position = 0;
    if (context.uses_contexts)
      position += static_cast<int32_t>(context.half(cfg::THCON_SEC0_REG5_Dest_cntx0_address));
    position -= kLeadingDatums;
    if (transfer.to_dest) return position & (kDestPositions - 1);
    if (settings.rows_are_absolute) return position;
    if (!transfer.compressed && position + static_cast<int32_t>(transfer.count) > kFaceDatums) {
      throw_undefined("an unpack of more than one face to SrcA without SetOvrdWithAddr");
    }
    return position + row_offset;
  }

  bool moves_whole_rows() const {
    const auto position = static_cast<uint32_t>(transfer.position);
    const bool has_blocks = traits_of(transfer.conversion.in).shares_exponent;
    return !transfer.zeros && transfer.position >= 0 &&
           (position | transfer.count | (has_blocks ? transfer.first_datum : 0)) % kColumns == 0 &&
           (transfer.to_dest || position + transfer.count <= kSrcRows * kColumns);
  }
};

}  // namespace

void plan_transfer(isa::UNPACR operands, const UnpackContext& context,
                   const UnpackSettings& settings, const UnpackAddressing& addressing,
                   UnpackTransfer& transfer) {
  transfer = settings.common;
  transfer.zeros = operands.zero_write() != 0;
  Planner planner{operands, context, settings, addressing, transfer};
  planner.locate_input();
  transfer.position = planner.output_position();
  if (!planner.moves_whole_rows()) transfer.row_unpacker = nullptr;
}

}  // namespace tensim
