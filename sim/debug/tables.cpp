#include "sim/debug/tables.hpp"

#include <fmt/format.h>

#include "models/tensix/coprocessor.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::debug {
namespace {

constexpr unsigned kMathThread = 1;

const job::DataFormat* format_named(std::string_view name) { return job::find_data_format(name); }

void require_one_of(const job::DataFormat& format, std::string_view holder,
                    std::initializer_list<std::string_view> names) {
  if (std::ranges::count(names, format.name) != 0) return;
  throw InputError(fmt::format("{} cannot be read as {}, but as {}", holder, format.name,
                               fmt::join(names, ", ")));
}

Table table_of_bits(const job::DataFormat& format, std::span<const uint32_t> bits, size_t columns) {
  job::Bytes bytes;
  for (const uint32_t datum : bits) {
    for (unsigned shift = 0; shift < format.bits; shift += 8) bytes.push_back(datum >> shift);
  }
  return table_of(format, bytes, columns);
}

FormatCode unpacker_output(const ConfigState& config, unsigned unpacker) {
  return static_cast<FormatCode>(config.get(config.bank_of(0), cfg::THCON_SEC0_REG2_Out_data_format,
                                            unpacker * config.layout().section_stride));
}

// The hardware keeps no format with DEST: each unit goes by its own configuration. The width is
// that of the matrix and vector units, and the rest follows from what is unpacked into SrcA.
const job::DataFormat* current_dest_format(const ConfigState& config) {
  const auto flag = [&](cfg::Name name) {
    return config.get(config.bank_of(kMathThread), name) != 0;
  };
  const FormatCode source = unpacker_output(config, 0);
  if (config.get(kMathThread, cfg::FP16A_FORCE_Enable) != 0) return format_named("float16");
  if (flag(cfg::ALU_ACC_CTRL_INT8_math_enabled)) return format_named("int32");
  if (flag(cfg::ALU_ACC_CTRL_Fp32_enabled) || flag(cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled))
    return format_named(source == FormatCode::int32 ? "int32" : "float32");
  if (source == FormatCode::int16) return format_named("uint16");
  return format_named(traits_of(source).five_bit_exponent ? "float16" : "bfloat16");
}

const job::DataFormat* src_format_for(FormatCode code) {
  if (code == FormatCode::int16) return format_named("uint16");
  if (traits_of(code).integer) return format_named("int32");
  if (traits_of(code).five_bit_exponent) return format_named("float16");
  return format_named(traits_of(code).bits == 32 ? "tf32" : "bfloat16");
}

uint32_t dest_bits(const job::DataFormat& format, uint16_t high, uint16_t low) {
  if (format.bits == 32) return datum::from_dest_bf16(high) | low;
  if (format.is_integer()) return high;
  return format.exponent_bits == 5 ? datum::to_fp16(datum::from_dest_fp16(high))
                                   : datum::from_dest_bf16(high) >> 16;
}

uint32_t src_bits(const job::DataFormat& format, uint32_t stored) {
  if (format.name == "int32") return (stored & datum::kSign) | bits(stored, 13, 10);
  if (format.name == "uint16") return datum::to_dest_bf16(stored);
  if (format.name == "float16") return datum::to_fp16(stored);
  return format.bits == 16 ? stored >> 16 : stored & datum::kSrcBits;
}

}  // namespace

std::string Table::text_at(size_t row, size_t column, bool in_hex) const {
  const size_t index = row * columns + column;
  if (in_hex) return fmt::format("{:0{}x}", bits[index], (format->bits + 3) / 4);
  if (format->is_integer()) return fmt::format("{}", static_cast<int64_t>(values[index]));
  return fmt::format("{}", static_cast<float>(values[index]));
}

Table Table::as_tiles() const {
  const job::TensorLayout layout({values.size() / job::kTileSide, job::kTileSide},
                                 job::Layout::tile);
  Table tiles{format, job::kTileSide, layout.gather(values)};
  for (size_t element = 0; element < bits.size(); ++element)
    tiles.bits.push_back(bits[layout.slot_of(element)]);
  return tiles;
}

std::string Table::npy_contents(const job::Shape& shape) const {
  return job::npy_contents({shape, values}, *format);
}

Table table_of(const job::DataFormat& format, std::span<const uint8_t> bytes, size_t columns) {
  Table table{&format, columns, job::decode(format, bytes)};
  for (size_t slot = 0; slot < table.values.size(); ++slot)
    table.bits.push_back(job::stored_bits(format, bytes, slot));
  return table;
}

Table read_dest(const Coprocessor& tensix, const job::DataFormat* format) {
  const ConfigState& config = tensix.config.state();
  if (format == nullptr) format = current_dest_format(config);
  require_one_of(*format, "DEST", {"float32", "bfloat16", "float16", "int32", "uint32", "uint16"});
  const unsigned bank = config.bank_of(kMathThread);
  const DestMapping mapping{config.get(bank, cfg::DEST_ACCESS_CFG_remap_addrs) != 0,
                            config.get(bank, cfg::DEST_ACCESS_CFG_swizzle_32b) != 0,
                            (config.feature_disable & kDest16IsHighHalf) != 0};
  const bool wide = format->bits == 32;
  std::vector<uint32_t> bits;
  for (unsigned row = 0; row < (wide ? kDestRows / 2 : kDestRows); ++row) {
    DestBlock block{};
    tensix.dest.read(mapping.rows(row, 1, wide), InvalidRows::zeros, block);
    for (unsigned column = 0; column < kColumns; ++column)
      bits.push_back(dest_bits(*format, block.high[0][column], block.low[0][column]));
  }
  return table_of_bits(*format, bits, kColumns);
}

Table read_src(const Coprocessor& tensix, unsigned src, unsigned bank,
               const job::DataFormat* format) {
  const SrcRegisters& registers = src == 0 ? tensix.srca : tensix.srcb;
  const SrcBank& contents = registers.read(bank);
  if (format == nullptr) {
    format = src_format_for(registers.owner_of(bank) == SrcSide::matrix
                                ? contents.implied_format
                                : unpacker_output(tensix.config.state(), src));
  }
  require_one_of(*format, "Src", {"tf32", "bfloat16", "float16", "int32", "uint16"});
  std::vector<uint32_t> bits;
  for (unsigned row = 0; row < kSrcRows; ++row) {
    for (const uint32_t stored : contents.row(row)) bits.push_back(src_bits(*format, stored));
  }
  return table_of_bits(*format, bits, kColumns);
}

Table read_lregs(const Coprocessor& tensix, const job::DataFormat* format) {
  if (format == nullptr) format = format_named("float32");
  require_one_of(*format, "an LReg", {"float32", "int32", "uint32"});
  std::vector<uint32_t> bits;
  for (unsigned index = 0; index <= sfpu::kStagingRegister; ++index)
    std::ranges::copy(tensix.sfpu.lreg(index), std::back_inserter(bits));
  Table table = table_of_bits(*format, bits, sfpu::kLanes);
  if (format->name == "int32") {
    std::ranges::transform(bits, table.values.begin(),
                           [](uint32_t lane) { return static_cast<int32_t>(lane); });
  }
  return table;
}

const job::DataFormat* format_of_code(uint32_t code) {
  constexpr uint32_t kUint32 = 24, kUint8 = 30;
  constexpr std::array<std::string_view, 16> kNames = {
      "float32", "float16", "bfp8_a", "bfp4_a", "tf32", "bfloat16", "bfp8_b", "bfp4_b",
      "int32",   "uint16",  "fp8",    "bfp2_a", "",     "",         "int8",   "bfp2_b"};
  if (code == kUint32) return format_named("uint32");
  if (code == kUint8) return format_named("uint8");
  return code < kNames.size() ? format_named(kNames[code]) : nullptr;
}

}  // namespace tensim::debug
