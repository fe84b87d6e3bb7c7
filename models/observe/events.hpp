// What the models announce. An event, and all that it refers to, lasts only for its call.
#pragma once

#include <span>

#include "models/observe/parts.hpp"

namespace tensim {

enum class FormatCode : uint8_t;
enum class StallReason : uint8_t;
struct ConfigReads;
struct DestMapping;
struct DestRows;
struct Instruction;
struct MatrixMode;
struct Packet;
namespace riscv {
struct BusAccess;
struct Decoded;
}  // namespace riscv
namespace sfpu {
struct MacroStep;
}

}  // namespace tensim

namespace tensim::event {

// ---- Cores and the host. A core's own local RAM is not announced. ----

// It follows the write to the soft reset register.
struct CoreReset {
  CoreId core;
  bool held;
};

// A load has its answer. The fast scheduler skips the repeats of a parked loop, so a listener that
// wants the same result from both schedulers must not count loads.
struct CoreLoad {
  const riscv::BusAccess& access;
  uint32_t word;                            // The aligned one around the address.
  std::span<const uint32_t, 32> registers;  // Before the load.
  std::span<const uint8_t> l1;
  std::span<const uint8_t> local_ram;
  bool stale = false;                 // From the data cache, and L1 has another value.
  bool flushes_periodically = false;  // That cache does.
  bool auto_synced = false;           // Auto TTSync tracks it.
};

// A store leaves its queue. Pushes are not among these, and merged stores to L1 come as one.
struct CoreStore {
  const riscv::BusAccess& access;
  uint32_t word;      // The aligned one around the address.
  uint32_t old_word;  // Known for L1, GPRs and the MOP configuration.
  bool changes = true;
  bool atomic = false;
  bool auto_synced = false;
};

// The store queue has emptied for a fence.
struct CoreFence {
  CoreId core;
};

// A status CSR has shown a TRISC that its thread has nothing left to do.
struct ThreadSeenIdle {
  CoreId core;
};

// A write before it takes effect, and a read after.
struct HostAccess {
  uint64_t address;
  uint64_t bytes;
  bool writes;
};

// ---- An instruction's way through the coprocessor ----

struct Push {
  const Instruction& instruction;
  bool fused;
};

// The expander has emitted the last word of a MOP.
struct MopExpanded {
  const Instruction& mop;
  std::span<const uint32_t> config;
  const Instruction* last;  // Null if the expansion was empty.
};

// It has passed the wait gate. What it did as it issued has been announced just before.
struct Issue {
  const Instruction& instruction;
  const ConfigReads& reads;
  unsigned config_bank;
};

// The conditions of a latched STALLWAIT, SEMWAIT or STREAMWAIT hold.
struct WaitMet {
  const Instruction& instruction;
};

// A unit has finished it, or will have in cycle `at`. Each of Wormhole's packers says so for
// itself. There is none for an instruction that does all its work as it issues.
struct Completion {
  const Instruction& instruction;
  Cycle at;
};

// ---- What instructions do ----

// Announced once the value is known, which can be before it lands.
struct ConfigWrite {
  const Instruction& instruction;
  unsigned bank;
  uint32_t word;
  uint32_t mask;
  uint32_t value;
};

enum class Use : uint8_t { read, write, update, clear };

struct DestAccess {
  const Instruction& instruction;
  const DestRows& rows;
  const DestMapping& mapping;
  Use use;
};

// Through Blackhole's window.
struct CoreDestAccess {
  const riscv::BusAccess& access;
  const DestRows& rows;
  Use use;
};

// ZEROACC of a half or all of DEST, in storage rows.
struct DestClear {
  const Instruction& instruction;
  unsigned first_row;
  unsigned rows;
};

// An unpacker takes up an instruction, having waited for whichever bank it waits for.
struct UnpackStart {
  enum class Waits : uint8_t { no, for_own_bank, for_matrix_bank };
  const Instruction& instruction;
  Waits waits;
  bool unpacks_to_src;
  bool unpacks_to_dest;
  bool clears_src;
};

// `src` is 0 for SrcA and 1 for SrcB, and the bank is the one that the side points at.
struct SrcAction {
  enum class What : uint8_t {
    hand_over,     // The unpacker's side gives it away and flips.
    scalar_write,  // STOREIND
    read,          // The matrix unit's side, like all below.
    move_into,
    release,
    flip,
  };
  const Instruction& instruction;
  unsigned src;
  What what;
};

// To L1, or before it takes effect to a register.
struct UnitAccess {
  const Instruction& instruction;
  uint64_t address;
  uint32_t bytes;
  Use use;
  uint32_t value = 0;  // Of a write to a register.
};

// Of a transfer or a command, as it starts.
struct MoverWrite {
  uint32_t address;
  uint32_t bytes;
};

struct MacroScheduled {
  const Instruction& instruction;
  const sfpu::MacroStep& step;
};

// ---- What the data goes through. Only if a listener sets `follows_data`. ----

// As an unpack starts, from L1's format; at each beat of a packer, from the intermediate one.
struct Conversion {
  Part unit;
  FormatCode from;
  FormatCode to;
  bool unpacks_to_dest = false;
};

struct MatrixArithmetic {
  const MatrixMode& mode;
};

// The oldest of the matrix unit's results has just been written to DEST.
struct ResultLanded {};

// The vector unit has just made an access that it announced as the instruction issued.
struct VectorDestAccess {
  DestAccess access;
};

// ---- The NoC. A request's packets and their responses share the notes attached to it. ----

// It follows the write to NOC_CMD_CTRL. The request has the length of the whole transfer.
struct NocStart {
  Packet& request;
  const uint64_t* source;  // Of a write's data; null if the packet holds it.
  uint32_t packets;
};

// The last flit of a write has left.
struct NocSent {
  const Packet& packet;
};

// The last flit of a request or response has arrived, and is about to take effect.
struct NocArrival {
  const Packet& packet;
};

// ---- Where the time goes. Only if a listener sets `times_parts`. ----
// The clocked scheduler repeats a stall in every cycle, and the fast one does not.

// A thread or a unit works for `busy` cycles from this one, or for as long as it was going to. From
// then until its next event it is in the state `then`, where none means that it stays busy.
struct Activity {
  Part part;
  uint32_t busy;
  StallReason then;
  // What it works on or is held up by: for a thread behind a latched wait, that wait.
  const Instruction* instruction = nullptr;
  const Instruction* held = nullptr;  // At a stalled thread's gate.
  uint32_t datums = 0;                // That an unpacker or a packer moves in these cycles.
};

// A core executes an instruction in this cycle, and from the next is in the state `then`.
struct CoreExecute {
  const riscv::BusAccess& access;  // The address is that of a load or store, local ones too.
  const riscv::Decoded& instruction;
  uint32_t operand;  // What a store stores.
  StallReason then;
};

// A core cannot execute in this cycle. With `store_queue`, see the last StoreOffered.
struct CoreStall {
  const riscv::BusAccess& access;  // The instruction that waits, or the load that it waits for.
  StallReason reason;
};

// The head of a core's store queue has been refused for a reason, or taken.
struct StoreOffered {
  const riscv::BusAccess& access;
  StallReason refusal;
};

// From the next cycle the core repeats a loop, of which nothing is heard until CoreUnparked.
struct CoreParked {
  const riscv::BusAccess& access;  // A load of the loop's if it polls, and otherwise its head.
  bool polls;
};

// The core is anywhere in its loop, and something that it reads may be about to change.
struct CoreUnparked {
  CoreId core;
};

// A store by a core comes as an instruction with no word.
struct SemaphoreChange {
  const Instruction& instruction;
  unsigned index;
  unsigned value;
};

// A bank of SrcA (0) or SrcB (1) goes to the matrix unit or to its unpacker. The SrcAction just
// before, if any, has the instruction.
struct SrcOwnerChange {
  unsigned src;
  unsigned bank;
  bool to_matrix;
};

}  // namespace tensim::event

// clang-format off
#define TENSIM_EVENTS(X) \
  X(CoreReset) X(CoreLoad) X(CoreStore) X(CoreFence) X(ThreadSeenIdle) X(HostAccess) X(Push) \
  X(MopExpanded) X(Issue) X(WaitMet) X(Completion) X(ConfigWrite) X(DestAccess) \
  X(CoreDestAccess) X(DestClear) X(UnpackStart) X(SrcAction) X(UnitAccess) X(MoverWrite) \
  X(MacroScheduled) X(NocStart) X(NocSent) X(NocArrival) X(Activity) X(CoreExecute) X(CoreStall) \
  X(StoreOffered) X(CoreParked) X(CoreUnparked) X(SemaphoreChange) X(SrcOwnerChange) \
  X(Conversion) X(MatrixArithmetic) X(ResultLanded) X(VectorDestAccess)
// clang-format on
