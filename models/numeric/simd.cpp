#include "models/numeric/simd.hpp"

#include <utility>

#include "models/numeric/highway_targets.hpp"

namespace tensim {

std::vector<SimdTarget> host_simd_targets() {
  using enum SimdTarget;
  const int64_t supported = hwy::SupportedTargets() & HWY_TARGETS;
  std::vector<SimdTarget> targets = {reference};
  for (const auto& [target, bit] :
       {std::pair{sse4, HWY_SSE4}, {avx2, HWY_AVX2}, {avx512, HWY_AVX3}, {neon, HWY_NEON}}) {
    if ((supported & bit) != 0) targets.push_back(target);
  }
  return targets;
}

}  // namespace tensim
