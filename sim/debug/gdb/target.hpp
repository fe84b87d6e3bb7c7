// What GDB's remote protocol needs from the thing that is debugged.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tensim::gdb {

// Both count from 0, as positions in an Inventory.
using ThreadId = size_t;
using ProcessId = size_t;

// x0 to x31 come first. f0 to f31 and fcsr exist only on some targets.
inline constexpr unsigned kPc = 32;
inline constexpr unsigned kFirstFloat = 33;
inline constexpr unsigned kFcsr = 65;

struct Program {
  std::string path;  // GDB asks for the file by this name, which need not exist on any disk.
  std::string_view contents;
  uint32_t first_segment = 0;  // Its address.
};

struct Thread {
  ProcessId process = 0;
  std::string name;
};

struct Inventory {
  std::vector<std::vector<Program>> processes;  // Each has at least one program and one thread.
  std::vector<Thread> threads;
  bool has_float_registers = false;
};

struct Point {
  // In the protocol's order.
  enum class Kind : uint8_t { breakpoint, hardware_breakpoint, write, read, access };

  Kind kind = Kind::breakpoint;
  ProcessId process = 0;
  uint32_t address = 0;
  uint32_t length = 0;                             // Of a watchpoint.
  auto operator<=>(const Point&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Motion {
  enum class Kind : uint8_t { held, runs, steps };

  Kind kind = Kind::held;
  // A step goes on while the PC is from `begin` up to `end`.
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Stop {
  enum class Reason : uint8_t { trap, interrupt, fault, deadlock, cycle_limit, finished };

  Reason reason = Reason::trap;
  ThreadId thread = 0;  // One that was not held.
  std::optional<Point> watchpoint = {};
  std::string message = {};  // Whole lines, for the user.
};

class Target {
 public:
  virtual ~Target() = default;

  virtual const Inventory& inventory() const = 0;
  virtual std::string status_of(ThreadId thread) = 0;

  virtual uint32_t read_register(ThreadId thread, unsigned number) = 0;
  virtual bool write_register(ThreadId thread, unsigned number, uint32_t value) = 0;
  // As many of the bytes as can be read.
  virtual std::string read_memory(ThreadId thread, uint32_t address, uint32_t count) = 0;
  virtual bool write_memory(ThreadId thread, uint32_t address, std::string_view bytes) = 0;

  // `selected` is the thread that the user is looking at.
  virtual bool insert(const Point& point, ThreadId selected) = 0;
  virtual void remove(const Point& point) = 0;
  virtual std::string monitor(std::string_view command, ThreadId selected) = 0;

  // Takes a motion for each thread, of which at least one is not held. Asks now and then whether
  // it is interrupted.
  virtual Stop resume(std::span<const Motion> motions,
                      const std::function<bool()>& is_interrupted) = 0;
};

}  // namespace tensim::gdb
