// Any bytes from GDB. The target checks that a session asks only for what exists, and the
// connection that it sends only whole packets of a size that GDB takes.
#include <algorithm>
#include <cstdlib>

#include "sim/debug/gdb/session.hpp"

namespace {

using namespace tensim::gdb;

void require(bool condition) {
  if (!condition) std::abort();
}

class CheckingTarget final : public Target {
 public:
  const Inventory& inventory() const override { return inventory_; }
  std::string status_of(ThreadId thread) override { return inventory_.threads.at(thread).name; }

  uint32_t read_register(ThreadId thread, unsigned number) override {
    require(thread < inventory_.threads.size() && number <= kFcsr);
    return number;
  }
  bool write_register(ThreadId thread, unsigned number, uint32_t value) override {
    return read_register(thread, number) != value;
  }

  std::string read_memory(ThreadId thread, uint32_t address, uint32_t count) override {
    require_extent(thread, address, count);
    return std::string(address % 2 == 0 ? count : 0, '#');
  }
  bool write_memory(ThreadId thread, uint32_t address, std::string_view bytes) override {
    require_extent(thread, address, bytes.size());
    require(!bytes.empty());
    return address % 2 == 0;
  }

  bool insert(const Point& point, ThreadId selected) override {
    require(selected < inventory_.threads.size() && point.process < inventory_.processes.size());
    require(point.kind <= Point::Kind::access);
    require((point.length != 0) == (point.kind >= Point::Kind::write));
    if (point.length != 0) watchpoint_ = point;
    return point.address % 2 == 0;
  }
  void remove(const Point& /*point*/) override { watchpoint_.reset(); }

  std::string monitor(std::string_view command, ThreadId selected) override {
    return std::string(command) + status_of(selected);
  }

  Stop resume(std::span<const Motion> motions,
              const std::function<bool()>& is_interrupted) override {
    require(motions.size() == inventory_.threads.size());
    const auto moves = [](const Motion& motion) { return motion.kind != Motion::Kind::held; };
    const auto mover =
        static_cast<ThreadId>(std::ranges::find_if(motions, moves) - motions.begin());
    require(mover < motions.size());
    if (motions[mover].kind == Motion::Kind::runs && is_interrupted())
      return {Stop::Reason::interrupt, mover};
    constexpr unsigned kReasons = static_cast<unsigned>(Stop::Reason::finished) + 1;
    return {static_cast<Stop::Reason>(resumes_++ % kReasons), mover, watchpoint_, "a message\n"};
  }

 private:
  void require_extent(ThreadId thread, uint32_t address, uint64_t count) const {
    require(thread < inventory_.threads.size() && count <= kMaxPacketBytes);
    require(address + count <= uint64_t{1} << 32);
  }

  // Every byte of it needs an escape.
  const std::string contents_ = std::string(3 * kMaxPacketBytes, '}');
  const Inventory inventory_{{{{"/a", contents_, 0}, {"/b<", contents_, 0x4000}}, {{"/c", "", 0}}},
                             {{0, "one"}, {0, "<two>"}, {1, "three"}},
                             true};
  std::optional<Point> watchpoint_;
  unsigned resumes_ = 0;
};

// Gives the input line by line. A line that starts with '!' goes as it is, and any other as a
// packet, since mutation would seldom find a checksum.
class ScriptedConnection final : public Connection {
 public:
  explicit ScriptedConnection(std::string_view script) : lines_(script) {}

  std::optional<std::string> receive(bool /*wait*/) override {
    if (lines_.rest().empty()) return std::nullopt;
    const std::string_view line = lines_.until('\n');
    return line.starts_with('!') ? std::string(line.substr(1)) : framed(line);
  }

  void send(std::string_view bytes) override {
    if (bytes.empty() || bytes == "+" || bytes == "-") return;
    require(bytes.size() <= kMaxPacketBytes + std::string_view("$#00").size());
    PacketReader reader;
    for (const char byte : bytes.substr(0, bytes.size() - 1)) require(!reader.take(byte));
    const std::optional<Input> whole = reader.take(bytes.back());
    require(whole && whole->kind == Input::Kind::packet);
  }

 private:
  Fields lines_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  CheckingTarget target;
  ScriptedConnection connection({reinterpret_cast<const char*>(data), size});
  Session session(target, connection);
  if (session.serve() == Parting::finished) session.report_exit(0);
  return 0;
}
