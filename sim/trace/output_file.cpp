#include "sim/trace/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::trace {

OutputFile::OutputFile(const std::filesystem::path& file)
    : OutputFile(file, std::fopen(file.c_str(), "wbe")) {}

OutputFile::OutputFile(std::filesystem::path file, std::FILE* stream)
    : file_(std::move(file)), stream_(stream, std::fclose) {
  note(stream != nullptr);
  throw_if_failed();
}

OutputFile OutputFile::scratch_for(const std::filesystem::path& file) {
  const std::filesystem::path folder = identity_of(file).parent_path();
  const int descriptor = std::filesystem::is_regular_file(file)
                             ? open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
                             : -1;
  return {file, descriptor >= 0 ? fdopen(descriptor, "w+b") : std::tmpfile()};
}

void OutputFile::note(bool succeeded) {
  if (!succeeded && error_ == 0) error_ = errno;
}

void OutputFile::throw_if_failed() const {
  if (error_ == 0) return;
  throw InputError(fmt::format("cannot write {}: {}", display_path(file_),
                               std::generic_category().message(error_)));
}

void OutputFile::write(std::string_view text) {
  if (error_ == 0) note(std::fwrite(text.data(), 1, text.size(), stream_.get()) == text.size());
  size_ += text.size();
}

void OutputFile::overwrite(uint64_t offset, std::string_view text) {
  note(std::fflush(stream_.get()) == 0);
  note(pwrite(fileno(stream_.get()), text.data(), text.size(), static_cast<off_t>(offset)) >= 0 ||
       errno == ESPIPE);
}

void OutputFile::append(OutputFile& scratch) {
  std::FILE* source = scratch.stream_.get();
  scratch.note(std::fseek(source, 0, SEEK_SET) == 0);
  std::array<char, 1 << 16> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), source))
    write({block.data(), count});
  scratch.note(std::ferror(source) == 0);
  scratch.close();
}

void OutputFile::close() {
  note(std::fclose(stream_.release()) == 0);
  throw_if_failed();
}

}  // namespace tensim::trace
