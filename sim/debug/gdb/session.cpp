#include "sim/debug/gdb/session.hpp"

#include <fmt/format.h>

namespace tensim::gdb {

Session::Session(Target& target, Connection& connection)
    : target_(target), connection_(connection), inventory_(target.inventory()) {
  for (const std::vector<Program>& programs : inventory_.processes) {
    for (const Program& program : programs) files_.push_back(&program);
  }
}

Parting Session::serve() {
  while (!parting_) {
    if (!inputs_.empty()) {
      const Input input = std::move(inputs_.front());
      inputs_.pop_front();
      respond_to(input);
    } else if (closed_) {
      parting_ = Parting::dropped;
    } else {
      listen(true);
    }
  }
  return *parting_;
}

void Session::report_exit(int status) {
  const std::string process = fmt::format(";process:{:x}", current_process() + 1);
  send(fmt::format("W{:02x}{}", status, names_processes_ ? process : ""));
}

void Session::listen(bool wait) {
  const std::optional<std::string> bytes = connection_.receive(wait);
  closed_ |= !bytes;
  for (const char byte : bytes.value_or("")) {
    if (std::optional<Input> input = reader_.take(byte)) inputs_.push_back(std::move(*input));
  }
}

void Session::respond_to(const Input& input) {
  if (input.kind == Input::Kind::interrupt) return;  // It has crossed a stop.
  if (input.kind == Input::Kind::resend) {
    if (acknowledges_) connection_.send(last_sent_);
    return;
  }
  if (acknowledges_) connection_.send(input.kind == Input::Kind::damaged ? "-" : "+");
  if (input.kind == Input::Kind::damaged && acknowledges_) return;
  if (input.kind != Input::Kind::packet) return send(kRefused);
  try {
    if (const Reply reply = dispatch(Fields(input.payload))) send(*reply);
  } catch (const Fields::Malformed&) {
    send(kRefused);
  }
}

void Session::send(std::string_view payload) {
  last_sent_ = framed(payload);
  connection_.send(last_sent_);
}

// GDB takes these only while it waits for a stop or for a monitor command.
void Session::tell_user(std::string_view text) {
  constexpr size_t kPieceBytes = 1024;
  for (size_t at = 0; at < text.size(); at += kPieceBytes)
    send('O' + to_hex(text.substr(at, kPieceBytes)));
}

Session::Reply Session::dispatch(Fields fields) {
  if (fields.skip("?")) return stop_reply();
  if (fields.skip("g")) return read_registers();
  if (fields.skip("G")) return write_registers(fields);
  if (fields.skip("p")) return read_register(fields);
  if (fields.skip("P")) return write_register(fields);
  if (fields.skip("m")) return read_memory(fields);
  if (fields.skip("M")) return write_memory(fields, true);
  if (fields.skip("X")) return write_memory(fields, false);
  if (fields.skip("Z")) return change_point(fields, true);
  if (fields.skip("z")) return change_point(fields, false);
  if (fields.skip("vCont?")) return "vCont;c;C;s;S;r";
  if (fields.skip("vCont;")) return resume_as_listed(fields);
  if (fields.rest() == "c") return resume_current(Motion::Kind::runs);
  if (fields.rest() == "s") return resume_current(Motion::Kind::steps);
  if (fields.skip("q")) return query(fields);
  if (fields.skip("vFile:")) return access_file(fields);
  if (fields.skip("Hg") || fields.skip("Hc")) {
    current_ = read_thread(fields);
    return kDone;
  }
  if (fields.skip("T")) {  // Asking whether a thread lives is all that the `thread` command sends.
    selected_ = read_thread(fields);
    return kDone;
  }
  if (fields.skip("QStartNoAckMode")) {
    acknowledges_ = false;
    return kDone;
  }
  if (fields.skip("D")) {
    parting_ = Parting::detached;
    return kDone;
  }
  if (fields.skip("vKill")) {
    parting_ = Parting::killed;
    return kDone;
  }
  if (fields.skip("k")) {
    parting_ = Parting::killed;
    return std::nullopt;
  }
  return "";
}

// "pPROCESS.THREAD", "pPROCESS" or "THREAD", each from 1. Both -1 and 0 match all.
Session::ThreadPattern Session::read_pattern(Fields& fields) const {
  const auto read_part = [&fields]() -> std::optional<size_t> {
    const uint32_t number = fields.skip("-1") ? 0 : fields.number();
    return number == 0 ? std::nullopt : std::optional<size_t>(number - 1);
  };
  ThreadPattern pattern;
  const bool has_process = fields.skip("p");
  if (has_process) pattern.process = read_part();
  if (!has_process || fields.skip(".")) pattern.thread = read_part();
  return pattern;
}

bool Session::matches(const ThreadPattern& pattern, ThreadId thread) const {
  const ProcessId process = inventory_.threads[thread].process;
  return pattern.thread.value_or(thread) == thread && pattern.process.value_or(process) == process;
}

ThreadId Session::read_thread(Fields& fields) const {
  const ThreadPattern pattern = read_pattern(fields);
  if (matches(pattern, current_)) return current_;
  for (ThreadId thread = 0; thread < inventory_.threads.size(); ++thread) {
    if (matches(pattern, thread)) return thread;
  }
  throw Fields::Malformed();
}

std::string Session::id_of(ThreadId thread) const {
  if (!names_processes_) return fmt::format("{:x}", thread + 1);
  return fmt::format("p{:x}.{:x}", inventory_.threads[thread].process + 1, thread + 1);
}

}  // namespace tensim::gdb
