// A file that is written as a run goes on.
#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <memory>

namespace tensim::trace {

// A failure to write must not stop the simulation, so only opening and closing throw InputError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& file);
  // One without a name, on the same disk if it can be.
  static OutputFile scratch_for(const std::filesystem::path& file);

  template <typename... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::memory_buffer text;
    fmt::format_to(fmt::appender(text), format, std::forward<Arguments>(arguments)...);
    write({text.data(), text.size()});
  }
  void write(std::string_view text);
  uint64_t size() const { return size_; }
  // Has no effect on a pipe.
  void overwrite(uint64_t offset, std::string_view text);
  void append(OutputFile& scratch);
  void close();

 private:
  OutputFile(std::filesystem::path file, std::FILE* stream);
  void note(bool succeeded);
  void throw_if_failed() const;

  std::filesystem::path file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  uint64_t size_ = 0;
  int error_ = 0;
};

}  // namespace tensim::trace
