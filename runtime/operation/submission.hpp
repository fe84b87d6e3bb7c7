// The part of dispatch that does not depend on the operation. Internal.
#pragma once

#include <any>
#include <mutex>

#include "runtime/errors.hpp"
#include "runtime/profile/operation_record.hpp"
#include "runtime/tensor/tensor.hpp"

namespace tensim::runtime::detail {

struct Command;

// Everything that a program depends on, in full: two programs never share a key by chance.
using ProgramKey = std::vector<uint64_t>;

struct CacheEntry {
  std::shared_ptr<const OperationInfo> info;
  std::any program;  // A variant, with an alternative for each of the operation's factories.
};

// Commands that are enqueued together or, if it ends without commit(), not at all. One that is made
// while another lives becomes part of that.
class Submission {
 public:
  Submission(const Device& device, QueueId queue);
  ~Submission();
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  // Throws unless the tensor is alive and on this device.
  void admit(const Tensor& tensor) const;
  Tensor allocate(const TensorSpec& spec) const;

  CacheEntry* find_program(const ProgramKey& key) const;
  CacheEntry& store_program(CacheEntry entry) const;
  // Builds the kernels, if they are not yet.
  void prepare(const Program& program) const;
  void launch(const Program& program, const CacheEntry& entry, bool cache_hit) const;
  // The last command reads or writes this.
  void use(const Tensor& tensor) const;

  void commit();

 private:
  const Device& device_;
  std::lock_guard<std::recursive_mutex> lock_;
  QueueId queue_;
  size_t staged_before_;
  bool committed_ = false;
};

// Call this in a handler. Puts the name in front of the message of a caller's mistake.
[[noreturn]] void rethrow_as_error_of(std::string_view operation, const Device& device);

}  // namespace tensim::runtime::detail
