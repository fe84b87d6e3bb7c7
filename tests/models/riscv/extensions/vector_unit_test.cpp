#include <random>

#include "tests/models/riscv/extensions/vector_bench.hpp"

namespace tensim::riscv {
namespace {

using Kind = ExtensionOperands::Kind;
using Sources = std::array<uint8_t, 3>;

// An instruction and what it leaves in v2.
struct VectorCase {
  uint32_t word;
  const char* text;
  Words result;
};

// Each case starts from the same state.
void check(const VectorBench& start, std::initializer_list<VectorCase> cases) {
  for (const VectorCase& test : cases) {
    CAPTURE(test.text);
    VectorBench bench = start;
    bench.run(test.word, test.text);
    CHECK(bench.get(2) == test.result);
  }
}

TEST_CASE_METHOD(VectorBench, "vset* choose vl") {
  x[kA1] = 100;
  run(0x0c95f557, "vsetvli a0,a1,e16,m2,ta,ma");
  CHECK(x[kA0] == 16);
  CHECK(unit.read_csr(kVtype) == 0xc9U);
  run(0xc061f557, "vsetivli a0,3,e8,mf4,tu,mu");
  CHECK(x[kA0] == 3);
  run(0x01007057, "vsetvli zero,zero,e32,m1,tu,mu");
  CHECK(unit.read_csr(kVl) == 3U);
  x[kA1] = kE8 | kM8;
  run(0x80b07557, "vsetvl a0,zero,a1");
  CHECK(x[kA0] == 128);

  CHECK(is_undefined(0x00007057, "vsetvli zero,zero,e8,m1,tu,mu"));
  CHECK(is_undefined(0x01b5f557, "vsetvli a0,a1,e64,m8,tu,mu"));
  CHECK(is_undefined(0x0175f557, "vsetvli a0,a1,e32,mf2,tu,mu"));
}

TEST_CASE_METHOD(VectorBench, "Vector CSRs have Blackhole's quirks") {
  CHECK(unit.read_csr(kVlenb) == 16U);
  for (const uint32_t number : {kVstart, kVxsat, kVxrm, kVlenb})
    CHECK(unit.write_csr(number, 0xff));
  CHECK(unit.read_csr(kVstart) == 0U);
  CHECK(unit.read_csr(kVxsat) == 1U);
  CHECK(unit.read_csr(kVxrm) == 3U);
  CHECK(unit.read_csr(kVlenb) == 0xffU);
  constexpr uint32_t kVcsr = 0x00f;
  CHECK_FALSE(unit.read_csr(kVcsr));
  CHECK_FALSE(unit.write_csr(kVcsr, 0));
}

TEST_CASE_METHOD(VectorBench, "Vector integer arithmetic") {
  configure(kE8 | kMf2, 4);
  set(0, {0b0101});
  set(2, {0x0403'0201});
  set(4, {0x80ff'7f05, 0x1111'1111});  // 5, 127, -1, -128, and a tail.
  set(6, {0xff02'0103});               // 3, 1, 2, -1
  x[kA1] = 0x102;
  check(*this, {
                   {0x02430157, "vadd.vv v2,v4,v6", {0x7f01'8008}},
                   {0x0045c157, "vadd.vx v2,v4,a1,v0.t", {0x0401'0207}},
                   {0x0e4fb157, "vrsub.vi v2,v4,-1", {0x7f00'80fa}},
                   {0x40430157, "vadc.vvm v2,v4,v6,v0", {0x7f02'8009}},
                   {0x46430157, "vmadc.vv v2,v4,v6", {0x0403'020c}},
                   {0x4c420157, "vmsbc.vvm v2,v4,v4,v0", {0x0403'0205}},
                   {0x16430157, "vmin.vv v2,v4,v6", {0x80ff'0103}},
                   {0x12430157, "vminu.vv v2,v4,v6", {0x8002'0103}},
                   {0x7e403157, "vmsgt.vi v2,v4,0", {0x0403'0203}},
                   {0xa64cb157, "vsra.vi v2,v4,25", {0xc0ff'3f02}},
                   {0x9e432157, "vmulh.vv v2,v4,v6", {0x00ff'0000}},
                   {0x9a432157, "vmulhsu.vv v2,v4,v6", {0x80ff'0000}},
                   {0xb645e157, "vmacc.vx v2,a1,v4", {0x0401'000b}},
                   {0xae45e157, "vnmsub.vx v2,a1,v4", {0x78f9'7b03}},
                   {0xc6432157, "vwadd.vv v2,v4,v6", {0x0080'0008, 0xff7f'0001}},
                   {0xe2432157, "vwmulu.vv v2,v4,v6", {0x007f'000f, 0x7f80'01fe}},
                   {0xb2443157, "vnsrl.wi v2,v4,8", {0x1111'807f}},
                   {0x5c44b157, "vmerge.vim v2,v4,9,v0", {0x8009'7f09}},
                   {0x86430157, "vsadd.vv v2,v4,v6", {0x8001'7f08}},
                   {0x8a430157, "vssubu.vv v2,v4,v6", {0x00fd'7e02}},
                   {0x26432157, "vaadd.vv v2,v4,v6", {0xc001'4004}},
                   {0x9e420157, "vsmul.vv v2,v4,v4", {0x7f00'7e00}},
                   {0xbe43b157, "vnclip.wi v2,v4,7", {0x2222'807f}},
                   {0x00432157, "vredsum.vs v2,v4,v6,v0.t", {0x0403'0207}},
                   {0xc6430157, "vwredsum.vs v2,v4,v6", {0x0403'0106}},
               });
  configure(kE32, 2);
  check(*this, {{0x4a62a157, "vsext.vf4 v2,v6", {3, 1}},
                {0x4a43a157, "vsext.vf2 v2,v4", {0x7f05, 0xffff'80ff}}});
}

TEST_CASE_METHOD(VectorBench, "Fixed point rounds by vxrm and records saturation in vxsat") {
  configure(kE32, 4);
  set(4, {9, 10, 14, 11});  // In quarters: 2.25, 2.5, 3.5, 2.75
  const std::array<Words, 4> by_mode = {{{2, 3, 4, 3}, {2, 2, 4, 3}, {2, 2, 3, 2}, {3, 3, 3, 3}}};
  for (unsigned mode = 0; mode < 4; ++mode) {
    unit.write_csr(kVxrm, mode);
    run(0xaa413157, "vssrl.vi v2,v4,2");
    CHECK(get(2) == by_mode[mode]);
  }
  CHECK(unit.read_csr(kVxsat) == 0U);
  run(0x824b3157, "vsaddu.vi v2,v4,-10");
  CHECK(unit.read_csr(kVxsat) == 1U);
}

TEST_CASE_METHOD(VectorBench, "Vector masks and permutations") {
  configure(kE32, 3);
  set(0, {0b1110});
  set(1, {0b1011});
  set(2, {90, 91, 92, 93});
  set(4, {10, 11, 12, 13});
  set(6, {3, 4, 0, 1});
  x[kA1] = -1;
  check(*this, {
                   {0x3a40b157, "vslideup.vi v2,v4,1", {90, 10, 11, 93}},
                   {0x3e413157, "vslidedown.vi v2,v4,2", {12, 13, 0, 93}},
                   {0x3e45c157, "vslidedown.vx v2,v4,a1", {0, 0, 0, 93}},
                   {0x3a45e157, "vslide1up.vx v2,v4,a1", {~0U, 10, 11, 93}},
                   {0x3e45e157, "vslide1down.vx v2,v4,a1", {11, 12, ~0U, 93}},
                   {0x32430157, "vrgather.vv v2,v4,v6", {13, 0, 10, 93}},
                   {0x3a430157, "vrgatherei16.vv v2,v4,v6", {13, 10, 0, 93}},
                   {0x5e402157, "vcompress.vm v2,v4,v0", {11, 12, 92, 93}},
                   {0x50182157, "viota.m v2,v1,v0.t", {90, 0, 1, 93}},
                   {0x5208a157, "vid.v v2", {0, 1, 2, 93}},
                   {0x4205e157, "vmv.s.x v2,a1", {~0U, 91, 92, 93}},
                   {0x9e403157, "vmv1r.v v2,v4", {10, 11, 12, 13}},
                   {0x6200a157, "vmandn.mm v2,v0,v1", {88 | 0b100, 91, 92, 93}},
                   {0x5200a157, "vmsbf.m v2,v0", {88 | 0b001, 91, 92, 93}},
                   {0x5201a157, "vmsif.m v2,v0", {88 | 0b011, 91, 92, 93}},
                   {0x52112157, "vmsof.m v2,v1", {88 | 0b001, 91, 92, 93}},
               });
  run(0x42182557, "vcpop.m a0,v1");
  CHECK(x[kA0] == 2);
  run(0x4018a557, "vfirst.m a0,v1,v0.t");
  CHECK(x[kA0] == 1);
  run(0x43f8a557, "vfirst.m a0,v31");
  CHECK(x[kA0] == ~0U);
}

TEST_CASE_METHOD(VectorBench, "Vector floating point has the scalar unit's arithmetic") {
  configure(kE32, 2);
  set(2, {0xbf80'0002, 0x4080'0000});  // -(1 + 2^-22), 4
  set(4, {0x3f80'0001, 0xbfc0'0000});  // 1 + 2^-23, -1.5
  floats.f[1] = 0x4000'0000;           // 2
  check(*this, {
                   {0xb2421157, "vfmacc.vv v2,v4,v4", {0x3280'0000, 0x40c8'0000}},
                   {0xa640d157, "vfnmadd.vf v2,ft1,v4", {0x3f80'0003, 0xc0d0'0000}},
                   {0x9e40d157, "vfrsub.vf v2,v4,ft1", {0x3f7f'fffe, 0x4060'0000}},
                   {0x7640d157, "vmfgt.vf v2,v4,ft1", {0xbf80'0000, 0x4080'0000}},
                   {0x16411157, "vfredmin.vs v2,v4,v2", {0xbfc0'0000, 0x4080'0000}},
                   {0x4a409157, "vfcvt.x.f.v v2,v4", {1, -2U}},
                   {0x4a439157, "vfcvt.rtz.x.f.v v2,v4", {1, -1U}},
                   {0x4a431157, "vfcvt.rtz.xu.f.v v2,v4", {1, 0}},
               });
  configure(kE16 | kMf2, 2);
  set(6, {0xc000'3c00});  // 1 and -2 in FP16; 2^-7 and -2 in BF16.
  check(*this, {
                   {0x4a4a1157, "vfncvt.f.f.w v2,v4", {0xbe00'3c00, 0x4080'0000}},
                   {0x4a4a9157, "vfncvt.rod.f.f.w v2,v4", {0xbe00'3c01, 0x4080'0000}},
                   {0x4a4b9157, "vfncvt.rtz.x.f.w v2,v4", {0xffff'0001, 0x4080'0000}},
                   {0x4a679157, "vfwcvt.rtz.x.f.v v2,v6", {1, -2U}},
                   {0xe2631157, "vfwmul.vv v2,v6,v6", {0x3f80'0000, 0x4080'0000}},
               });
  cfg0 = 1U << 30;
  check(*this, {{0xe2631157, "vfwmul.vv v2,v6,v6", {0x3880'0000, 0x4080'0000}}});
  run(0x426010d7, "vfmv.f.s ft1,v6");
  CHECK(floats.f[1] == 0xffff'3c00);
}

TEST_CASE_METHOD(VectorBench, "Micro-ops follow the registers or the elements, not vl") {
  configure(kE16 | kM2, 1);
  CHECK(run(0x02430157, "vadd.vv v2,v4,v6") == 2);
  CHECK(run(0x624300d7, "vmseq.vv v1,v4,v6") == 2);
  CHECK(run(0xc6432457, "vwadd.vv v8,v4,v6") == 4);
  CHECK(run(0x42402557, "vmv.x.s a0,v4") == 1);
  CHECK(run(0x1e40a0d7, "vredmax.vs v1,v4,v1") == 16);
  CHECK(run(0x32430157, "vrgather.vv v2,v4,v6") == 32);
}

TEST_CASE_METHOD(VectorBench, "Reserved vector operands are undefined") {
  configure(kE8 | kM2, 1);
  CHECK(is_undefined(0x02530157, "vadd.vv v2,v5,v6"));
  CHECK(is_undefined(0x00430057, "vadd.vv v0,v4,v6,v0.t"));
  CHECK(is_undefined(0x3a20b157, "vslideup.vi v2,v2,1"));
  CHECK(is_undefined(0x02431157, "vfadd.vv v2,v4,v6"));
  CHECK(is_undefined(0x4a432157, "vzext.vf2 v2,v4"));
  CHECK(is_undefined(0xc6442257, "vwadd.vv v4,v4,v8"));
  CHECK_FALSE(is_undefined(0xc6642257, "vwadd.vv v4,v6,v8"));
  CHECK(is_undefined(0xb2403357, "vnsrl.wi v6,v4,0"));
  CHECK_FALSE(is_undefined(0xb2403257, "vnsrl.wi v4,v4,0"));
  configure(kE32, 1);
  CHECK(is_undefined(0xc6432157, "vwadd.vv v2,v4,v6"));
  configure(kE32, 5);
  CHECK(is_undefined(0x02430157, "vadd.vv v2,v4,v6"));
}

TEST_CASE("The vector decoder names the scalar registers and refuses what the core lacks") {
  const auto decodes_to = [](uint32_t word, Sources sources, unsigned destination, Kind kind) {
    const ExtensionOperands found = VectorUnit::decode(word).value();
    return found.sources == sources && found.destination == destination && found.kind == kind;
  };
  CHECK(decodes_to(0x0240d157, {33}, 0, Kind::arithmetic));      // vfadd.vf v2,v4,ft1
  CHECK(decodes_to(0x424010d7, {}, 33, Kind::arithmetic));       // vfmv.f.s ft1,v4
  CHECK(decodes_to(0x0ab50107, {10, 11}, 0, Kind::load));        // vlse8.v v2,(a0),a1
  CHECK(decodes_to(0x06450127, {10}, 0, Kind::store));           // vsuxei8.v v2,(a0),v4
  CHECK(decodes_to(0x80c5f557, {11, 12}, 10, Kind::configure));  // vsetvl a0,a1,a2

  CHECK_FALSE(VectorUnit::decode(0x86432157));  // vdiv.vv
  CHECK_FALSE(VectorUnit::decode(0x4e401157));  // vfsqrt.v
  CHECK_FALSE(VectorUnit::decode(0x02057107));  // vle64.v
  CHECK_FALSE(VectorUnit::decode(0x00052007));  // flw
}

TEST_CASE_METHOD(VectorBench, "Any vector word under any vtype runs or raises a fault") {
  std::mt19937 random(1);
  constexpr std::array<uint32_t, 4> kOpcodes = {0x07, 0x27, 0x57, 0x57};
  unsigned completed = 0;
  unsigned faults = 0;
  for (int i = 0; i < 50'000; ++i) {
    const uint32_t word = (random() & ~0x7fU) | kOpcodes[random() % 4];
    if (!VectorUnit::decode(word)) continue;
    configure(random() % 32, random() % 256 >> random() % 8);
    for (uint32_t& value : x) value = random() >> random() % 32;
    try {
      const unsigned micro_ops = unit.execute(word, x, floats, random(), memory);
      REQUIRE(micro_ops >= 1);
      ++completed;
    } catch (const Fault&) {
      ++faults;
    }
  }
  CHECK(completed > 1000);
  CHECK(faults > 1000);
}

}  // namespace
}  // namespace tensim::riscv
