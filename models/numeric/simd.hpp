// The choice between the readable references and their fast twins, and of the twins' instruction
// set. It is made for the whole process, and changes neither a bit nor a cycle.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tensim {

enum class SimdTarget : uint8_t { reference, sse4, avx2, avx512, neon };
inline constexpr std::array<std::string_view, 5> kSimdTargetNames = {"reference", "sse4", "avx2",
                                                                     "avx512", "neon"};

constexpr std::string_view name_of(SimdTarget target) {
  return kSimdTargetNames[static_cast<unsigned>(target)];
}

// Those that this build can run on this host, from the reference to the fastest.
std::vector<SimdTarget> host_simd_targets();

// One of those. Change it only while no chip exists.
inline SimdTarget simd_target = host_simd_targets().back();

// Whether every fast path must stand aside, vectorised or not.
inline bool uses_references() { return simd_target == SimdTarget::reference; }

// A function, once for each SimdTarget.
template <typename Signature>
struct Twins;

template <typename Result, typename... Arguments>
struct Twins<Result(Arguments...)> {
  std::array<Result (*)(Arguments...), kSimdTargetNames.size()> by_target;

  Result operator()(Arguments... arguments) const {
    return by_target[static_cast<unsigned>(simd_target)](arguments...);
  }
};

namespace detail {

template <auto kFunction>
struct Recompiled;

template <typename Result, typename... Arguments, Result (*kFunction)(Arguments...)>
struct Recompiled<kFunction> {
#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,bmi,bmi2")]] static Result avx2(Arguments... arguments) {
    return kFunction(arguments...);
  }
  [[gnu::flatten, gnu::target("avx2,bmi,bmi2,avx512f,avx512vl,avx512dq,avx512bw")]] static Result
  avx512(Arguments... arguments) {
    return kFunction(arguments...);
  }
#else
  static constexpr auto avx2 = kFunction;
  static constexpr auto avx512 = kFunction;
#endif
  static constexpr Twins<Result(Arguments...)> kTwins{
      {kFunction, kFunction, avx2, avx512, kFunction}};
};

// A member function takes its object as the first argument.
template <auto kMember, typename Result, typename Object, typename... Arguments>
Result call_member(Object& object, Arguments... arguments) {
  return (object.*kMember)(arguments...);
}

template <typename Result, typename Object, typename... Arguments,
          Result (Object::*kMember)(Arguments...)>
struct Recompiled<kMember> : Recompiled<&call_member<kMember, Result, Object, Arguments...>> {};

}  // namespace detail

// Twins that the compiler makes, for a function whose loops it can vectorise by itself.
template <auto kFunction>
inline constexpr auto kRecompiled = detail::Recompiled<kFunction>::kTwins;

}  // namespace tensim
