// Each unit alone, and the transactions that it publishes.
#include "tests/sim/bench/scenario.hpp"
// That comes first, for dynamic processes.
#include <bit>
#include <tensim/monitor.hpp>
#include <tensim/tile.hpp>
#include <tensim/units.hpp>

namespace scenario::units {

using namespace tensim::bench;
namespace cfg = tensim::cfg;
namespace op = tensim::isa::encode;

constexpr uint32_t kBuffer = 0x1000;

struct Alone {
  explicit Alone(const Options& options) : backend("backend", options) {
    backend.clock(the_clock());
  }
  Backend backend;
  Monitor monitor{"monitor", backend};
};

Row row_of(uint32_t datum) {
  Row row;
  row.fill(datum);
  return row;
}
Row src_row_of(float value) { return row_of(std::bit_cast<uint32_t>(value)); }
Row dest_row_of(float value) {
  return row_of(to_dest(Format::bf16, std::bit_cast<uint32_t>(value) >> 16));
}

uint32_t unpack(unsigned unpacker, bool hands_over) {
  return op::UNPACR(unpacker, 0, 0, 0, 0, 0, hands_over, 0, 0, 0, 0, 0, 0);
}

// One row, from kBuffer.
void aim_unpackers(Backend& backend, Format in, Format out, unsigned out_bytes) {
  for (const unsigned words : {0U, backend.section_stride()}) {
    backend.set(cfg::THCON_SEC0_REG0_InDataFormat, in, words);
    backend.set(cfg::THCON_SEC0_REG2_Out_data_format, out, words);
    backend.set(cfg::THCON_SEC0_REG0_IsUncompressed, 1, words);
    backend.set(cfg::THCON_SEC0_REG0_XDim, 16, words);
    backend.set(cfg::THCON_SEC0_REG3_Base_address, kBuffer / 16 - 1, words);
  }
  backend.set(cfg::UNP0_ADDR_BASE_REG_1_Base, 64 * out_bytes);
  backend.unpacker0.issue(op::SETADCXX(0b011, 15, 0));
}

SCENARIO(unpackers) {
  Alone alone(options);
  Backend& backend = alone.backend;
  Log l1(alone.monitor.unpacker1.l1);
  Log srcb(alone.monitor.unpacker1.src);
  Log dest(alone.monitor.unpacker0.dest);
  run([&] {
    const std::vector<uint8_t> bytes(32, 0x40);
    backend.write_l1(kBuffer, bytes);
    aim_unpackers(backend, Format::bf16, Format::bf16, 2);
    for (int bank = 0; bank < 3; ++bank) backend.unpacker1.push(unpack(1, true));
    pass(100);
    CHECK(backend.unpacker1.busy() && alone.monitor.srcb_valid == 0b11 && srcb.size() == 4);
    backend.release(Src::b);
    backend.unpacker1.drain();
    CHECK(l1.size() == 3 && l1.at(0).address == kBuffer && l1.at(0).bytes == bytes);
    CHECK(srcb.at(2).kind == SrcTransaction::filled && srcb.at(2).bank == 1);
    CHECK(srcb.at(5).kind == SrcTransaction::handed_over && srcb.at(5).bank == 0);
    CHECK(srcb.at(0).rows[0] == row_of(0x40400000) && srcb.at(0).rows[1] == Row{});
    CHECK(backend.read_src(Src::b, 1, 0) == row_of(0x40400000) && dest.empty());

    backend.set(cfg::THCON_SEC0_REG2_Unpack_If_Sel, 1);
    backend.unpacker0.issue(unpack(0, false));
    backend.unpacker0.drain();
    CHECK(dest.size() == 1 && dest.at(0).datums == dest_row_of(3) && dest.at(0).row == 0);
    CHECK(backend.dest.read(0) == dest_row_of(3));
  });
}

SCENARIO(matrix) {
  Alone alone(options);
  Backend& backend = alone.backend;
  Log instructions(alone.monitor.matrix.instructions);
  Log src(alone.monitor.matrix.src);
  Log dest(alone.monitor.matrix.dest);
  run([&] {
    backend.set(cfg::ALU_FORMAT_SPEC_REG0_SrcA, Format::bf16);
    backend.set(cfg::ALU_FORMAT_SPEC_REG1_SrcB, Format::bf16);
    backend.dest.write(9, dest_row_of(10));
    const uint32_t add = op::ELWADD(0b11, /*accumulate*/ 1, 0, 0, 8);
    backend.matrix.push(add);
    pass(10);
    CHECK(instructions.empty());
    for (const Src which : {Src::a, Src::b}) {
      backend.write_src(which, 1, src_row_of(which == Src::a ? 1 : 2));
      backend.hand_over(which, Format::bf16);
    }
    backend.matrix.drain();
    CHECK(instructions.size() == 2 && instructions.at(0).cycle == 10);
    CHECK(instructions.at(0).instruction == add && instructions.at(0).thread == 1);
    CHECK(instructions.at(1).kind == InstructionTransaction::completed);
    CHECK(src.size() == 4 && src.at(1).rows[1] == src_row_of(2));
    CHECK(src.at(3).kind == SrcTransaction::released && dest.size() == 16);
    const DestTransaction &read = dest.at(1), &written = dest.at(9);
    CHECK(read.kind == DestTransaction::read && read.cycle == 10 && read.datums == dest_row_of(10));
    CHECK(written.kind == DestTransaction::write && written.row == 9 && written.instruction == add);
    CHECK(written.cycle == 15 && instructions.at(1).cycle == 15);
    CHECK(written.datums == dest_row_of(13) && backend.dest.read(9) == dest_row_of(13));

    backend.matrix.issue(op::ZEROACC(/*half*/ 2, 0, 0, 0, 0));
    CHECK(dest.size() == 16 + 512 && !dest.back().valid && backend.dest.read(9) == Row{});
  });
}

SCENARIO(vector) {
  Alone alone(options);
  Backend& backend = alone.backend;
  Log lregs(alone.monitor.vector.lregs);
  Log dest(alone.monitor.vector.dest);
  run([&] {
    constexpr unsigned kBf16 = 2;
    for (unsigned row = 0; row < 4; ++row) backend.dest.write(row, dest_row_of(3));
    backend.vector.issue(op::SFPLOAD(1, kBf16, 0, 0));
    backend.vector.issue(op::SFPMAD(1, 1, /*one*/ 10, 2, 0));
    backend.vector.issue(op::SFPNOP());
    backend.vector.issue(op::SFPSTORE(2, kBf16, 0, 4));
    backend.vector.drain();
    CHECK(lregs.size() == 2 && lregs.at(1).index == 2 && lregs.at(1).lanes == backend.lreg(2));
    CHECK(std::bit_cast<float>(backend.lreg(2)[31]) == 10);
    CHECK(dest.size() == 8 && dest.at(0).cycle == 1 && dest.at(4).cycle == 4);
    CHECK(dest.at(7).row == 7 && dest.at(7).datums[0] == dest_row_of(10)[0]);
    CHECK(dest.at(7).datums[1] == 0);  // It stores the even columns.

    CHECK_REFUSED("cannot issue MVMUL", backend.vector.push(op::MVMUL(0, 0, 0, 0)));
    CHECK_REFUSED("cannot issue SEMPOST", backend.vector.push(op::SEMPOST(1)));
    CHECK_REFUSED("no thread 3", backend.vector.push(op::SFPNOP(), 3));
    CHECK_REFUSED("does not fit", backend.set(cfg::PCK_EDGE_MODE_mode, 2));
    CHECK_REFUSED("past the end", backend.set(cfg::PCK_EDGE_MODE_mode, 1, 300));
    CHECK_REFUSED("no row 1024", backend.dest.read(1024));
    CHECK_REFUSED("owns no bank", backend.release(Src::a));
    backend.vector.issue(op::SFPPOPC(0, 0, 0, 0));
    backend.vector.drain();
    CHECK(backend.faulted && reported_only("tensim/undefined", "empty stack"));
  });
}

SCENARIO(dest_port) {
  Alone alone(options);
  Backend& backend = alone.backend;
  Log dest(alone.monitor.dest);
  run([&] {
    CHECK(to_dest(Format::bf16, 0xBFC0) == 0xC07F && to_dest(Format::fp16, 0x3E00) == 0x400F);
    CHECK(from_dest(Format::fp16, 0x400F) == 0x3E00);
    backend.dest.write(9, row_of(0x12345678), true);
    CHECK(backend.dest.read(17) == row_of(0x1234) && backend.dest.read(25) == row_of(0x5678));
    backend.dest.clear(9, true);
    CHECK(backend.dest.read(9, true) == Row{} && dest.empty());
    pass(1);
    CHECK(dest.size() == 5 && dest.at(0).row == 9 && dest.at(0).storage_row == 17);
    CHECK(!dest.at(4).valid && dest.at(4).datums == row_of(0x12345678));
    if (options.chip == "wormhole")
      CHECK_REFUSED("does not have", backend.set(cfg::DEST_ACCESS_CFG_remap_addrs, 1));
  });
}

// Makes the conversions on its standard input, to show that those bins can be reached.
SCENARIO(listed_formats) {
  Alone alone(options);
  Backend& backend = alone.backend;
  run([&] {
    backend.set(cfg::THCON_SEC0_REG1_Disable_zero_compress, 1);
    backend.set(cfg::THCON_SEC0_REG1_L1_Dest_addr, 2 * kBuffer / 16);
    backend.packer.issue(op::SETADCXX(0b100, 15, 0));
    std::string path;
    for (unsigned from, to, out_bytes; std::cin >> path >> from >> to >> out_bytes;) {
      if (path == "pack") {
        backend.set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, Format{from} == Format::int32);
        backend.set(cfg::ALU_FORMAT_SPEC_REG2_Dstacc, from);
        backend.set(cfg::THCON_SEC0_REG1_In_data_format, from);
        backend.set(cfg::THCON_SEC0_REG1_Out_data_format, to);
        backend.packer.issue(op::wormhole::PACR(0, 0, 1, 0, 0, 0, 1));
        backend.packer.drain();
        continue;
      }
      aim_unpackers(backend, Format{from}, Format{to}, out_bytes);
      backend.set(cfg::THCON_SEC0_REG2_Unpack_If_Sel, path == "unpack_to_dest");
      backend.unpacker0.issue(unpack(0, false));
      backend.unpacker0.drain();
    }
  });
}

// In a tile, a copy's data can be followed from L1 through SrcA and DEST to L1 again.
SCENARIO(scoreboard_in_a_tile) {
  Tile tile("tile", options);
  sc_core::sc_signal<bool> reset;
  tile.clock(the_clock());
  tile.reset(reset);
  Monitor monitor("monitor", tile);
  Log unpacked(monitor.unpacker0.l1);
  Log handed(monitor.unpacker0.src);
  Log packed(monitor.packer.l1);
  Log dest(monitor.dest);
  tile.load_job("job.yaml");
  tile.start();
  run([&] {
    CHECK(tile.wait_until_done());
    const auto image_of = [&](const Log<L1Transaction>& accesses, const char* buffer) {
      std::vector<uint8_t> image(tile.read_buffer(buffer).size());
      for (const L1Transaction& access : accesses) {
        for (size_t at = 0; at < access.bytes.size(); ++at)
          image.at(access.address - tile.address_of_buffer(buffer) + at) = access.bytes[at];
      }
      return image;
    };
    CHECK(image_of(unpacked, "source") == tile.read_buffer("source"));
    CHECK(image_of(packed, "result") == tile.read_buffer("source"));
    CHECK(!handed.empty() && handed.at(0).place == tile.place() && handed.at(0).pc != 0);

    std::map<unsigned, Row> shadow;
    size_t reads = 0;
    for (const DestTransaction& access : dest) {
      if (access.kind == DestTransaction::write) shadow[access.storage_row] = access.datums;
      if (access.unit != Unit::packer) continue;
      CHECK(access.valid && shadow.at(access.storage_row) == access.datums);
      ++reads;
    }
    CHECK(reads * 16 * sizeof(uint16_t) == tile.read_buffer("result").size());
  });
}

}  // namespace scenario::units
