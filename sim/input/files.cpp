#include "sim/input/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>

#include "sim/input/input_error.hpp"

namespace tensim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& file, std::string_view reason) {
  throw InputError(fmt::format("cannot {} {}: {}", action, display_path(file), reason));
}

std::string last_system_error() { return std::generic_category().message(errno); }

bool write_all(const fs::path& file, std::string_view contents) {
  std::ofstream stream(file, std::ios::binary);
  stream.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  stream.close();
  return !stream.fail();
}

}  // namespace

std::string display_path(const fs::path& file) {
  std::error_code ignored;
  const fs::path relative = file.lexically_relative(fs::current_path(ignored));
  return (relative.empty() || *relative.begin() == ".." ? file : relative).string();
}

fs::path identity_of(const fs::path& file) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(file), error);
  return error ? file : real;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail("make the folder", folder, error.message());
}

void require_regular_file(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (error) fail("read", file, error.message());
  if (fs::is_directory(status)) fail("read", file, "it is a folder");
  if (!fs::is_regular_file(status)) fail("read", file, "it is not a regular file");
}

std::string read_file(const fs::path& file, unsigned max_mebibytes) {
  require_regular_file(file);
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail("read", file, last_system_error());
  const uintmax_t size = fs::file_size(file);
  if (size > uintmax_t{max_mebibytes} << 20) {
    fail("read", file, fmt::format("it is larger than the limit of {} MiB", max_mebibytes));
  }
  std::string contents(size, '\0');
  if (!stream.read(contents.data(), static_cast<std::streamsize>(size))) {
    fail("read", file, "it ended early");
  }
  return contents;
}

StagedFile::StagedFile(const fs::path& file, std::string_view contents) : target_(file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (!fs::status_known(status)) fail("write", file, error.message());
  if (fs::is_directory(status)) fail("write", file, "it is a folder");
  if (fs::exists(status) && access(file.c_str(), W_OK) != 0) {
    fail("write", file, last_system_error());
  }
  if (fs::is_other(status)) {
    stream_contents_ = contents;
    return;
  }
  if (fs::exists(status)) target_ = fs::canonical(file);  // A link keeps pointing at the file.

  std::random_device random;
  temporary_ = target_.parent_path() / fmt::format(".tensim-{:08x}{:08x}", random(), random());
  if (!write_all(temporary_, contents)) {
    const std::string reason = errno == ENOENT ? "its folder does not exist" : last_system_error();
    fs::remove(temporary_, error);
    fail("write", file, reason);
  }
  if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), error);
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void StagedFile::sync() const {
  if (temporary_.empty()) return;
  const int file = open(temporary_.c_str(), O_RDONLY | O_CLOEXEC);
  const std::string problem = file >= 0 && fsync(file) == 0 ? "" : last_system_error();
  close(file);
  if (!problem.empty()) fail("write", target_, problem);
}

void StagedFile::commit() {
  if (temporary_.empty()) {
    if (!write_all(target_, stream_contents_)) fail("write", target_, last_system_error());
    return;
  }
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail("write", target_, error.message());
}

void require_writable(const fs::path& file) { const StagedFile trial(file, ""); }

}  // namespace tensim
