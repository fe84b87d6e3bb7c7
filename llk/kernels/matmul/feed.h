// Brings an operand to the cores that share it: one reads each slice, and multicasts it.
#pragma once

#include "../common/pages.h"
#include "../common/plan_argument.h"
#include "plan.h"

namespace tensim::kernels::matmul {

class Feed {
 public:
  // Common arguments 0 and 1 are the operand's address, and whether it is in DRAM.
  Feed(const Plan& plan, bool is_b)
      : plan_(plan),
        operand_(is_b ? plan.b : plan.a),
        cb_(is_b ? kCbB : kCbA),
        buffer_(common_buffer(0, page_bytes_of(cb_))),
        slice_pages_(is_b ? plan.b_pages() : plan.a_pages()) {
    if (operand_.is_sender && operand_.receivers != 0) {
      noc_semaphore_set(word_at(get_semaphore(operand_.arrived_semaphore)), VALID);
    }
  }

  // Feeds all that a block needs, and calls `after_slice` with the number of slices done.
  void push_block(const Block& block, auto after_slice) const {
    const Span lines = cb_ == kCbB ? block.columns : block.rows;
    const uint32_t corner = first_page_of(block.batch) + lines.first * operand_.line_stride;
    for (uint32_t slice = 0; slice < plan_.slices; ++slice) {
      const Span depth = plan_.slice_at(slice);
      const uint32_t first = corner + depth.first * operand_.depth_stride;
      const Run across{lines.count, operand_.line_stride},
          along{depth.count, operand_.depth_stride};
      push(cb_ == kCbB ? PageGrid{first, along, across} : PageGrid{first, across, along});
      after_slice(slice + 1);
    }
  }

 private:
  struct Run {
    uint32_t count, stride;
  };
  struct PageGrid {
    uint32_t first;
    Run rows, columns;
  };

  static volatile uint32_t* word_at(uint32_t address) { return ckernel::register_at(address); }

  uint32_t first_page_of(uint32_t batch) const {
    uint32_t page = 0;
    for (uint32_t axis = 0; axis < plan_.batch_axes; ++axis) {
      page += batch % plan_.batch_lengths[axis] * operand_.batch_strides[axis];
      batch /= plan_.batch_lengths[axis];
    }
    return page;
  }

  void push(const PageGrid& pages) const {
    cb_reserve_back(cb_, slice_pages_);
    const uint32_t slot = get_write_ptr(cb_);
    if (operand_.is_sender) {
      read(pages, slot);
    } else {
      receive();
    }
    cb_push_back(cb_, slice_pages_);
    if (operand_.is_sender && operand_.receivers != 0) {
      send(slot, pages.rows.count * pages.columns.count * buffer_.page_size);
    }
  }

  void read(const PageGrid& pages, uint32_t to) const {
    const InterleavedBuffer buffer = buffer_;
    for (uint32_t row = 0; row < pages.rows.count; ++row) {
      uint32_t page = pages.first + row * pages.rows.stride;
      for (uint32_t left = pages.columns.count; left != 0; --left) {
        noc::read(noc_index, buffer.get_noc_addr(page), to, buffer.page_size);
        page += pages.columns.stride;
        to += buffer.page_size;
      }
    }
    noc_async_read_barrier();
  }

  void receive() const {
    volatile uint32_t* arrived = word_at(get_semaphore(operand_.arrived_semaphore));
    noc_semaphore_set(arrived, INVALID);
    noc_semaphore_inc(
        get_noc_addr(operand_.sender_x, operand_.sender_y, get_semaphore(operand_.ready_semaphore)),
        1);
    noc_semaphore_wait(arrived, VALID);
  }

  // The next slice is read while this one is on its way.
  void send(uint32_t slot, uint32_t bytes) const {
    const Operand& to = operand_;
    const uint64_t team = get_noc_multicast_addr(to.first_x, to.first_y, to.last_x, to.last_y, 0);
    const uint32_t arrived = get_semaphore(to.arrived_semaphore);
    volatile uint32_t* ready = word_at(get_semaphore(to.ready_semaphore));
    noc_async_writes_flushed();  // That next slice takes the slot of the one before.
    noc_semaphore_wait(ready, to.receivers);
    noc_semaphore_set(ready, 0);
    noc_async_write_multicast(slot, team | slot, bytes, to.receivers, true);
    noc_semaphore_set_multicast(arrived, team | arrived, to.receivers);
  }

  const Plan& plan_;
  const Operand& operand_;
  uint32_t cb_;
  InterleavedBuffer buffer_;
  uint32_t slice_pages_;
};

}  // namespace tensim::kernels::matmul
