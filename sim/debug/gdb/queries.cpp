// The packets that tell GDB what it is debugging: registers, threads, programs and their files.
#include <fmt/format.h>

#include <algorithm>

#include "sim/debug/gdb/session.hpp"

namespace tensim::gdb {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

// With no operating system, GDB lets the target step and takes its list of libraries.
std::string target_description(bool has_float_registers) {
  std::string xml =
      "<target><architecture>riscv:rv32</architecture><osabi>none</osabi>"
      R"(<feature name="org.gnu.gdb.riscv.cpu">)";
  const auto add = [&xml](const std::string& name, std::string_view type) {
    xml += fmt::format(R"(<reg name="{}" bitsize="32" type="{}"/>)", name, type);
  };
  for (unsigned number = 0; number < kPc; ++number) add(fmt::format("x{}", number), "int");
  add("pc", "code_ptr");
  if (has_float_registers) {
    xml += R"(</feature><feature name="org.gnu.gdb.riscv.fpu">)";
    for (unsigned number = 0; number < kFcsr - kFirstFloat; ++number)
      add(fmt::format("f{}", number), "ieee_single");
    add("fcsr", "int");
  }
  return xml + "</feature></target>";
}

// Escapes can double its size.
std::string_view piece_of(std::string_view whole, size_t offset, size_t length) {
  constexpr size_t kMostBytes = kMaxPacketBytes / 2 - 16;
  return whole.substr(std::min(offset, whole.size()), std::min(length, kMostBytes));
}

// The protocol's own `struct stat`, which is big-endian. GDB looks only at the mode and the size.
std::string file_status(size_t size) {
  constexpr unsigned kReadOnlyFile = 0100444;
  return from_hex(fmt::format("{0:016x}{1:08x}{0:032x}{2:016x}{0:056x}", 0, kReadOnlyFile, size))
      .value_or("");
}

}  // namespace

Session::Reply Session::query(Fields& fields) {
  if (fields.skip("Supported")) {
    names_processes_ = inventory_.processes.size() > 1 &&
                       fields.rest().find("multiprocess+") != std::string_view::npos;
    return fmt::format(
        "PacketSize={:x};QStartNoAckMode+;vContSupported+;qXfer:features:read+;qXfer:threads:read+;"
        "qXfer:libraries:read+;qXfer:exec-file:read+{}",
        kMaxPacketBytes, names_processes_ ? ";multiprocess+" : "");
  }
  if (fields.skip("Xfer:")) return transfer(fields);
  if (fields.skip("Attached")) return "1";  // So GDB detaches when it quits.
  if (fields.rest() == "C") return "QC" + id_of(current_);
  if (fields.skip("Rcmd,")) {
    tell_user(target_.monitor(fields.bytes(), selected_));
    return kDone;
  }
  return "";
}

Session::Reply Session::transfer(Fields& fields) {
  const std::string_view object = fields.until(':');
  if (!fields.skip("read:")) return "";
  Fields annex(fields.until(':'));
  const uint32_t offset = fields.number();
  fields.expect(",");
  const uint32_t length = fields.number();

  std::string whole;
  if (object == "features") {
    annex.expect("target.xml");
    whole = target_description(inventory_.has_float_registers);
  } else if (object == "threads") {
    if (offset == 0) thread_list_ = thread_list();
    whole = thread_list_;
  } else if (object == "libraries") {
    whole = library_list();
  } else if (object == "exec-file") {
    const ProcessId process = annex.rest().empty() ? current_process() : annex.number() - 1;
    if (process >= inventory_.processes.size()) return kRefused;
    whole = inventory_.processes[process][0].path;
  } else {
    return "";
  }
  const std::string_view piece = piece_of(whole, offset, length);
  return (offset + piece.size() < whole.size() ? 'm' : 'l') + std::string(piece);
}

std::string Session::thread_list() {
  std::string xml = "<threads>";
  for (ThreadId thread = 0; thread < inventory_.threads.size(); ++thread) {
    xml +=
        fmt::format(R"(<thread id="{}" name="{}">{}</thread>)", id_of(thread),
                    xml_text(inventory_.threads[thread].name), xml_text(target_.status_of(thread)));
  }
  return xml + "</threads>";
}

// A process's first program is its executable, and the others pass for shared libraries.
std::string Session::library_list() const {
  std::string xml = "<library-list>";
  for (const Program& program : std::span(inventory_.processes[current_process()]).subspan(1)) {
    xml += fmt::format(R"(<library name="{}"><segment address="{:#x}"/></library>)",
                       xml_text(program.path), program.first_segment);
  }
  return xml + "</library-list>";
}

// The programs are the only files, and come from memory.
Session::Reply Session::access_file(Fields& fields) {
  constexpr const char* kNoSuchFile = "F-1,2";
  constexpr const char* kBadDescriptor = "F-1,9";
  constexpr const char* kReadOnly = "F-1,1e";
  const auto with_data = [](std::string_view data) {
    return fmt::format("F{:x};{}", data.size(), data);
  };
  if (fields.skip("setfs:") || fields.skip("close:")) return "F0";
  if (fields.skip("open:")) {
    const auto file = std::ranges::find(files_, fields.bytes(','), &Program::path);
    if (file == files_.end()) return kNoSuchFile;
    return fields.number() != 0 ? kReadOnly : fmt::format("F{:x}", file - files_.begin());
  }
  const bool reads = fields.skip("pread:");
  if (!reads && !fields.skip("fstat:")) return "";
  const uint32_t descriptor = fields.number();
  if (descriptor >= files_.size()) return kBadDescriptor;
  const std::string_view contents = files_[descriptor]->contents;
  if (!reads) return with_data(file_status(contents.size()));
  fields.expect(",");
  const uint32_t length = fields.number();
  fields.expect(",");
  return with_data(piece_of(contents, fields.number(), length));
}

}  // namespace tensim::gdb
