#pragma once

#include <catch2/catch.hpp>
#include <optional>
#include <string>

#include "models/numeric/simd.hpp"

namespace tensim::test {

// Runs `check` with the references, and then with each instruction set that the host has.
template <typename Check>
void on_every_target(Check check) {
  struct Restore {
    SimdTarget before = simd_target;
    ~Restore() { simd_target = before; }
  } const restore;
  static const std::vector<SimdTarget> targets = host_simd_targets();
  for (const SimdTarget target : targets) {
    INFO("target " << std::string(name_of(target)));
    simd_target = target;
    check();
  }
}

// `run` must return the same on every target as with the references.
template <typename Run>
void require_same_on_every_target(Run run) {
  std::optional<decltype(run())> expected;
  on_every_target([&] {
    if (expected) {
      REQUIRE(run() == *expected);
    } else {
      expected = run();
    }
  });
}

}  // namespace tensim::test
