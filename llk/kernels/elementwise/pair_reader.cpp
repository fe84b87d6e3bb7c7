// For each data tile of the result, reads the one of each operand that it is made from.
#include "../common/pages.h"
#include "arguments.h"

namespace {

using namespace tensim::elementwise;
using namespace tensim::kernels;

// A place in the result, and the pages of the operands that go with it.
class Cursor {
 public:
  Cursor(const PairReaderArguments& arguments, uint32_t page) : arguments_(arguments) {
    for (uint32_t axis = 0; axis < arguments.rank; ++axis) {
      const Dimension& dimension = arguments.dimensions[axis];
      const uint32_t outer = page / dimension.extent;
      index_[axis] = page - outer * dimension.extent;
      move(dimension, index_[axis]);
      page = outer;
    }
  }

  uint32_t page_of(uint32_t operand) const { return pages_[operand]; }

  void advance() {
    for (uint32_t axis = 0; axis < arguments_.rank; ++axis) {
      const Dimension& dimension = arguments_.dimensions[axis];
      move(dimension, 1);
      if (++index_[axis] < dimension.extent) return;
      index_[axis] = 0;
      move(dimension, 0 - dimension.extent);
    }
  }

 private:
  void move(const Dimension& dimension, uint32_t steps) {
    pages_[0] += steps * dimension.strides[0];
    pages_[1] += steps * dimension.strides[1];
  }

  const PairReaderArguments& arguments_;
  uint32_t index_[kMaxDimensions];
  uint32_t pages_[2] = {};
};

}  // namespace

void kernel_main() {
  const auto& arguments = *reinterpret_cast<const PairReaderArguments*>(get_common_arg_addr(0));
  const auto buffer_of = [&](uint32_t cb) {
    const Buffer& buffer = arguments.buffers[cb];
    return tensim::InterleavedBuffer{buffer.address, page_bytes_of(cb), buffer.in_dram != 0};
  };
  const auto first = buffer_of(kFirstBuffer), second = buffer_of(kSecondBuffer);
  Cursor cursor(arguments, get_arg_val<uint32_t>(0));
  for (uint32_t left = get_arg_val<uint32_t>(1); left != 0;) {
    // The two circular buffers have the same number of pages.
    const uint32_t to_first = get_write_ptr(kFirstBuffer), to_second = get_write_ptr(kSecondBuffer);
    const uint32_t batch = next_batch(kFirstBuffer, to_first, left);
    cb_reserve_back(kFirstBuffer, batch);
    cb_reserve_back(kSecondBuffer, batch);
    for (uint32_t page = 0; page < batch; ++page, cursor.advance()) {
      noc_async_read_page(cursor.page_of(0), first, to_first + page * first.page_size);
      noc_async_read_page(cursor.page_of(1), second, to_second + page * second.page_size);
    }
    noc_async_read_barrier();
    cb_push_back(kFirstBuffer, batch);
    cb_push_back(kSecondBuffer, batch);
    left -= batch;
  }
}
