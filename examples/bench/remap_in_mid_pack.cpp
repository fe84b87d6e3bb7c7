// Blackhole's packer and DEST alone. A PACR latches its row numbers as it issues, but reads the
// rows cycles later, through the remap and swizzle bits of that cycle. So flipping those bits just
// after a PACR has issued changes what it packs, unless the packer has drained.
#include <bit>
#include <iostream>
#include <tensim/monitor.hpp>
#include <tensim/units.hpp>

using namespace sc_core;
namespace bench = tensim::bench;
namespace cfg = tensim::cfg;
namespace op = tensim::isa::encode;

constexpr unsigned kRows = 32;
constexpr unsigned kRowsPerPacr = 4;
constexpr uint32_t kBuffer = 0x10000;

// What goes to L1 must be what the packer has read from DEST, whichever rows those were.
struct Scoreboard : tlm::tlm_analysis_if<bench::DestTransaction>,
                    tlm::tlm_analysis_if<bench::L1Transaction> {
  void write(const bench::DestTransaction& read) override {
    for (const uint32_t datum : read.datums)
      expected.push_back(bench::from_dest(bench::Format::fp32, datum));
    if (!read.remap) return;
    std::cout << "  cycle " << read.cycle << ": row " << read.row << " is read from storage row "
              << read.storage_row << '\n';
  }

  void write(const bench::L1Transaction& access) override {
    for (size_t at = 0; at < access.bytes.size(); at += sizeof(uint32_t), ++checked) {
      if (std::memcmp(&access.bytes[at], &expected.at(checked), sizeof(uint32_t)) != 0)
        SC_REPORT_ERROR("scoreboard", "the packer wrote a value that it had not read");
    }
  }

  std::vector<uint32_t> expected;
  size_t checked = 0;
};

class PackBench : public sc_module {
 public:
  SC_HAS_PROCESS(PackBench);
  explicit PackBench(const sc_module_name& name) : sc_module(name) {
    backend_.clock(clock_);
    monitor_.packer.dest.bind(scoreboard_);
    monitor_.packer.l1.bind(scoreboard_);
    SC_THREAD(run);
  }

 private:
  void run() {
    configure();
    // Each datum is the number of its row.
    for (unsigned row = 0; row < 2 * kRows; ++row) {
      bench::Row datums;
      datums.fill(bench::to_dest(bench::Format::fp32, std::bit_cast<uint32_t>(float(row))));
      backend_.dest.write(row, datums, /*wide=*/true);
    }
    std::cout << "flipping once the packer has drained:\n";
    pack_and_flip(true);
    std::cout << "flipping as soon as the last PACR has issued:\n";
    pack_and_flip(false);
    std::cout << "the scoreboard checked " << scoreboard_.checked << " values\n";
    sc_stop();
  }

  void configure() {
    backend_.set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, 1);
    backend_.set(cfg::ALU_FORMAT_SPEC_REG2_Dstacc, bench::Format::fp32);
    backend_.set(cfg::THCON_SEC0_REG1_In_data_format, bench::Format::fp32);
    backend_.set(cfg::THCON_SEC0_REG1_Out_data_format, bench::Format::fp32);
    backend_.set(cfg::THCON_SEC0_REG1_Disable_zero_compress, 1);
    backend_.set(cfg::THCON_SEC0_REG1_L1_Dest_addr, kBuffer / 16 - 1);  // Less a header's line.
    backend_.set(cfg::PCK_EDGE_OFFSET_SEC0_mask, 0xFFFF);
    backend_.set(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride, sizeof(bench::Row));
    // Address mode 0 goes on to the next rows, and mode 1 back to the first.
    backend_.set(cfg::ADDR_MOD_PACK_SEC0_YsrcIncr, kRowsPerPacr);
    backend_.set(cfg::ADDR_MOD_PACK_SEC0_YsrcClear, 1, /*words=*/1);
    backend_.packer.issue(op::SETADCXX(/*the packer's*/ 0b100, /*x_end*/ 15, /*x_start*/ 0));
  }

  void set_mapping(bool on) {
    backend_.set(cfg::DEST_ACCESS_CFG_remap_addrs, on);
    backend_.set(cfg::DEST_ACCESS_CFG_swizzle_32b, on);
  }

  void pack_and_flip(bool drains) {
    set_mapping(false);
    for (unsigned row = 0; row < kRows; row += kRowsPerPacr) {
      const bool last = row + kRowsPerPacr == kRows;
      backend_.packer.issue(op::PACR(0, 0, 0, /*addr_mode*/ last, 0, 0, 0, 0, 0, 0, 0, last));
    }
    if (drains) backend_.packer.drain();
    set_mapping(true);
    backend_.packer.drain();

    std::cout << "  L1 holds rows";
    for (unsigned row = 0; row < kRows; ++row) {
      std::array<uint8_t, sizeof(float)> first{};
      backend_.read_l1(kBuffer + row * sizeof(bench::Row), first);
      std::cout << ' ' << std::bit_cast<float>(first);
    }
    std::cout << '\n';
  }

  sc_clock clock_{"clock", 1, SC_NS};
  bench::Backend backend_{"backend"};
  bench::Monitor monitor_{"monitor", backend_};
  Scoreboard scoreboard_;
};

int sc_main(int /*argc*/, char* /*argv*/[]) {
  PackBench test("test");
  sc_start();
  return 0;
}
