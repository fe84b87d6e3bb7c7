#include <numeric>

#include "tests/models/riscv/extensions/vector_bench.hpp"

namespace tensim::riscv {
namespace {

// Each byte of memory holds its own address.
struct AccessBench : VectorBench {
  AccessBench() {
    std::iota(memory.data.begin(), memory.data.end(), 0);
    x[kA0] = 0x10;
    configure(kE8, 4);
  }
};

TEST_CASE_METHOD(AccessBench, "Vector loads find their elements") {
  SECTION("unit stride, with the instruction's own width and a mask") {
    set(0, {0b1011});
    CHECK(run(0x00055107, "vle16.v v2,(a0),v0.t") == 2);
    CHECK(get(2) == Words{0x1312'1110, 0x1716'0000});
  }
  SECTION("fault-only-first") {
    run(0x03050107, "vle8ff.v v2,(a0)");
    CHECK(get(2) == Words{0x1312'1110});
  }
  SECTION("a negative stride") {
    x[kA1] = -2;
    CHECK(run(0x0ab50107, "vlse8.v v2,(a0),a1") == 4);
    CHECK(get(2) == Words{0x0a0c'0e10});
  }
  SECTION("indices wider than the data") {
    set(4, {0x0000'0007, 0x0001'0020});
    run(0x06455107, "vluxei16.v v2,(a0),v4");
    CHECK(get(2) == Words{0x1130'1017});
  }
  SECTION("segments") {
    run(0x42050087, "vlseg3e8.v v1,(a0)");
    CHECK(get(1) == Words{0x1916'1310});
    CHECK(get(3) == Words{0x1b18'1512});
  }
  SECTION("a mask, in whole bytes") {
    configure(kE8, 9);
    run(0x02b50087, "vlm.v v1,(a0)");
    CHECK(get(1) == Words{0x1110});
  }
  SECTION("whole registers, whatever vl is") {
    run(0x22855107, "vl2re16.v v2,(a0)");
    CHECK(get(3)[3] == 0x2f2e'2d2c);
  }
}

TEST_CASE_METHOD(AccessBench, "Vector stores write only their active elements") {
  set(2, {0xa3a2'a1a0, 0xffff'ffff});
  set(3, {0xb3b2'b1b0});
  SECTION("strided segments") {
    set(0, {0b10});
    x[kA1] = 3;
    run(0x28b50127, "vssseg2e8.v v2,(a0),a1,v0.t");
    CHECK(memory.load(0x12, 4) == 0x15b1'a112);
    CHECK(memory.load(0x10, 2) == 0x1110);
  }
  SECTION("the last of equal indices wins") {
    set(4, {0x0003'0100});
    run(0x0e450127, "vsoxei8.v v2,(a0),v4");
    CHECK(memory.load(0x10, 4) == 0xa212'a1a3);
  }
}

TEST_CASE_METHOD(AccessBench, "Reserved vector accesses are undefined") {
  CHECK(is_undefined(0x02056107, "vle32.v v2,(a0)"));      // Unaligned group.
  CHECK(is_undefined(0x42056207, "vlseg3e32.v v4,(a0)"));  // Twelve registers.
  CHECK(is_undefined(0x42050f07, "vlseg3e8.v v30,(a0)"));
  CHECK(is_undefined(0x00050007, "vle8.v v0,(a0),v0.t"));
  CHECK(is_undefined(0x26350107, "vluxseg2ei8.v v2,(a0),v3"));
  x[kA0] = 0x11;
  CHECK(is_undefined(0x02055127, "vse16.v v2,(a0)"));
}

}  // namespace
}  // namespace tensim::riscv
