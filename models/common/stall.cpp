#include "models/common/stall.hpp"

namespace tensim {

std::string_view describe(StallReason reason) {
  using enum StallReason;
  switch (reason) {
    case none: break;
    case unit_busy: return "its unit to accept it";
    case previous_instruction: return "the previous instruction to let go of the thread";
    case wait_release: return "the wait gate to open";
    case semaphore: return "a semaphore";
    case mutex: return "a mutex";
    case srca_data: return "unpacker 0 to hand over a SrcA bank";
    case srcb_data: return "unpacker 1 to hand over a SrcB bank";
    case srca_space: return "the matrix unit to give back a SrcA bank";
    case srcb_space: return "the matrix unit to give back a SrcB bank";
    case unpacker0_room: return "room in the queue of unpacker 0";
    case unpacker1_room: return "room in the queue of unpacker 1";
    case dest_hazard: return "an earlier write to the same DEST rows";
    case move_shadow: return "an earlier move to clear the matrix unit";
    case scalar_drain: return "the scalar unit to finish";
    case unpacker0_drain: return "unpacker 0 to finish";
    case unpacker1_drain: return "unpacker 1 to finish";
    case packer_drain: return "the packer to finish";
    case matrix_drain: return "the matrix unit to finish";
    case vector_drain: return "the vector unit to finish";
    case vector_result: return "the result of an earlier vector instruction";
    case dest_half: return "another unit to let go of that half of DEST";
    case mover_drain: return "the mover to finish";
    case mover_room: return "room in the mover's command queue";
    case l1_condition: return "the L1 words that its atomic tests to change";
    case stream: return "a stream register to reach its target";
    case auto_sync: return "Auto TTSync to let it pass";
    case config_drain: return "the configuration unit to finish";
    case register_store: return "a store to configuration or a GPR to land";
    case frontend_drain: return "its Tensix thread to finish (tensix_sync)";
    case mop_drain: return "its MOP expander to finish (mop_sync)";
    case fifo_full: return "room in the instruction FIFO";
    case mailbox_empty: return "a word in a mailbox";
    case mailbox_full: return "room in a mailbox";
    case pc_buffer_empty: return "a word in its PC buffer";
    case pc_buffer_full: return "room in a PC buffer";
    case pc_buffer_barrier: return "a TRISC to wait at its empty PC buffer";
    case store_queue: return "its earlier stores to leave";
  }
  return "nothing";
}

}  // namespace tensim
