// One conversation with GDB, in all-stop mode. It knows neither sockets nor the simulator.
#pragma once

#include <deque>

#include "sim/debug/gdb/packets.hpp"
#include "sim/debug/gdb/target.hpp"

namespace tensim::gdb {

class Connection {
 public:
  virtual ~Connection() = default;
  // What has arrived, which without `wait` may be nothing. Empty once the other end has gone.
  virtual std::optional<std::string> receive(bool wait) = 0;
  virtual void send(std::string_view bytes) = 0;
};

enum class Parting : uint8_t { finished, detached, dropped, killed };

class Session {
 public:
  Session(Target& target, Connection& connection);

  // Answers GDB until the program has finished or GDB has left.
  Parting serve();
  // After the program has finished, GDB waits for this.
  void report_exit(int status);

 private:
  // Empty for no reply, and an empty string for a request that is not supported.
  using Reply = std::optional<std::string>;
  static constexpr const char* kDone = "OK";
  static constexpr const char* kRefused = "E01";

  // What a thread ID stands for. An empty part matches all.
  struct ThreadPattern {
    std::optional<ProcessId> process;
    std::optional<ThreadId> thread;
  };

  // session.cpp
  void listen(bool wait);
  void respond_to(const Input& input);
  void send(std::string_view payload);
  void tell_user(std::string_view text);
  Reply dispatch(Fields fields);
  ThreadPattern read_pattern(Fields& fields) const;
  bool matches(const ThreadPattern& pattern, ThreadId thread) const;
  ThreadId read_thread(Fields& fields) const;
  std::string id_of(ThreadId thread) const;
  ProcessId current_process() const { return inventory_.threads[current_].process; }

  // commands.cpp
  Reply read_registers();
  Reply write_registers(Fields& fields);
  Reply read_register(Fields& fields);
  Reply write_register(Fields& fields);
  unsigned register_number(Fields& fields) const;
  Reply read_memory(Fields& fields);
  Reply write_memory(Fields& fields, bool in_hex);
  Reply change_point(Fields& fields, bool inserts);
  Reply resume_as_listed(Fields& fields);
  Reply resume_current(Motion::Kind kind);
  Reply resume(std::span<const Motion> motions);
  std::string stop_reply();

  // queries.cpp
  Reply query(Fields& fields);
  Reply transfer(Fields& fields);
  std::string thread_list();
  std::string library_list() const;
  Reply access_file(Fields& fields);

  Target& target_;
  Connection& connection_;
  const Inventory& inventory_;
  PacketReader reader_;
  std::deque<Input> inputs_;
  std::string last_sent_;
  std::string thread_list_;            // It is read in pieces.
  std::vector<const Program*> files_;  // A file's descriptor is its position here.
  bool acknowledges_ = true;
  bool names_processes_ = false;
  bool closed_ = false;
  std::optional<Parting> parting_;
  Stop stop_;
  ThreadId current_ = 0;   // Whose registers and memory the packets mean.
  ThreadId selected_ = 0;  // As far as the packets tell, the one that the user is looking at.
};

}  // namespace tensim::gdb
