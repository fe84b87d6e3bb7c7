#include "models/numeric/simd.hpp"

namespace tensim {

// Highway's own test is in its shared library, which spends milliseconds timing the clock as it
// loads. These are the features that it compiles each target for.
std::vector<SimdTarget> host_simd_targets() {
  using enum SimdTarget;
  std::vector<SimdTarget> targets = {reference};
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("aes") ||
      !__builtin_cpu_supports("pclmul")) {
    return targets;
  }
  targets.push_back(sse4);
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma")) {
    return targets;
  }
  targets.push_back(avx2);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    targets.push_back(avx512);
  }
#elif defined(__aarch64__)
  targets.push_back(neon);
#endif
  return targets;
}

}  // namespace tensim
