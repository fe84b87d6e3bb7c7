// The data movement interface. The first argument chooses a scenario of test_dataflow.py.
#include "api/dataflow/dataflow_api.h"

namespace {

uint32_t arg(uint32_t index) { return get_arg_val<uint32_t>(index + 1); }

volatile tt_l1_ptr uint32_t* words_at(uint32_t address) {
  return reinterpret_cast<volatile tt_l1_ptr uint32_t*>(address);
}

// Reads every page in three ways, each into a plain buffer, and writes one copy back out.
template <bool kFromDram>
void copy_pages() {
  const uint32_t address = arg(1), pages = arg(2), bytes = arg(3), banks = arg(4), local = arg(5);
  constexpr uint32_t kLocalStride = 128;
  const uint32_t stride = (bytes + DRAM_ALIGNMENT - 1) / DRAM_ALIGNMENT * DRAM_ALIGNMENT;
  const InterleavedAddrGen<kFromDram> plain = {.bank_base_address = address, .page_size = bytes};
  const InterleavedAddrGenFast<kFromDram> fast = {
      .bank_base_address = address, .page_size = bytes, .data_format = DataFormat::UInt32};
  for (uint32_t page = 0; page < pages; ++page) {
    const uint32_t to = local + page * kLocalStride, next = pages * kLocalStride;
    noc_async_read(get_noc_addr(page, plain), to, bytes);
    noc_async_read_page(page, fast, to + next);
    noc_async_read(
        get_noc_addr_from_bank_id<kFromDram>(page % banks, address + page / banks * stride),
        to + 2 * next, bytes);
  }
  noc_async_read_barrier();
  const tensim::InterleavedBuffer output(arg(6), bytes, !kFromDram);
  for (uint32_t page = 0; page < pages; ++page) {
    noc_async_write_page(page, output, local + page * kLocalStride);
  }
  noc_async_write_barrier();
}

// Each block of pages starts with its number.
void produce() {
  const uint32_t blocks = arg(0), pages = arg(1);
  for (uint32_t block = 0; block < blocks; ++block) {
    cb_reserve_back(tt::CBIndex::c_31, pages);
    *words_at(get_write_ptr(tt::CBIndex::c_31)) = block;
    cb_push_back(tt::CBIndex::c_31, pages);
  }
}

// It is slow, so that the producer fills the buffer.
void consume() {
  const uint32_t blocks = arg(0), pages = arg(1);
  for (uint32_t block = 0; block < blocks; ++block) {
    cb_wait_front(tt::CBIndex::c_31, pages);
    noc_async_read(get_noc_addr(MEM_ZEROS_BASE), arg(2) + block * 16, 16);
    noc_async_read_barrier();
    words_at(arg(2))[block * 4] = *words_at(get_read_ptr(tt::CBIndex::c_31));
    cb_pop_front(tt::CBIndex::c_31, pages);
  }
}

// Once the others are ready, sends a block to them, another to itself too, and then a flag.
void broadcast() {
  const uint32_t others = arg(4), source = arg(5), bytes = arg(6);
  const uint64_t rectangle = get_noc_multicast_addr(arg(0), arg(1), arg(2), arg(3), 0);
  noc_semaphore_wait_min(words_at(get_semaphore(0)), others);
  noc_async_write_multicast(source, rectangle | arg(7), bytes, others, true);
  noc_async_write_multicast_loopback_src(source, rectangle | arg(8), bytes, others + 1);
  noc_semaphore_set(words_at(get_semaphore(1)), VALID);
  noc_semaphore_set_multicast(get_semaphore(1), rectangle | get_semaphore(1), others);
  noc_semaphore_inc_multicast(rectangle | get_semaphore(2), 5, others);
  noc_async_full_barrier();
}

// Shows that the data came before the flag, by copying its end.
void receive() {
  noc_semaphore_inc(get_noc_addr(arg(0), arg(1), get_semaphore(0)), 1);
  noc_semaphore_wait(words_at(get_semaphore(1)), VALID);
  words_at(arg(3))[0] = *words_at(arg(2));
  noc_semaphore_wait(words_at(get_semaphore(2)), 12);
  noc_async_atomic_barrier();
}

void describe() {
  volatile uint32_t* out = words_at(arg(0));
  constexpr uint32_t kSecond = get_compile_time_arg_val(1);
  const auto report = [&out](auto... words) { ((*out++ = static_cast<uint32_t>(words)), ...); };
  report(kSecond, get_common_arg_val<uint32_t>(1), arg(1), arg(2), arg(3), my_x[1], my_y[1]);
  report(get_tile_size(3), get_dataformat(3), get_local_cb_interface(3).fifo_page_size,
         cb_pages_reservable_at_back(3, 3), cb_pages_available_at_front(3, 1));
}

void push_across_the_end() {
  for (uint32_t turn = 0; turn < 2; ++turn) cb_push_back(tt::CBIndex::c_31, 2);
}

}  // namespace

void kernel_main() {
  switch (get_arg_val<uint32_t>(0)) {
    case 0: return arg(0) != 0 ? copy_pages<true>() : copy_pages<false>();
    case 1: return produce();
    case 2: return consume();
    case 3: return broadcast();
    case 4: return receive();
    case 5: return describe();
    default: return push_across_the_end();
  }
}
