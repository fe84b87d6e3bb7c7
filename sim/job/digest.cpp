#include "sim/job/digest.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

namespace tensim::job {

std::string digest(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace tensim::job
