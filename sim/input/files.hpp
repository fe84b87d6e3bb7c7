// Reading and replacing whole files. Every failure is an InputError that names the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tensim {

// Relative to the working directory if it lies below it.
std::string display_path(const std::filesystem::path& file);
// The same for every spelling of a file's name, whether or not it exists yet.
std::filesystem::path identity_of(const std::filesystem::path& file);

// With those above it, unless it exists.
void make_folder(const std::filesystem::path& folder);

void require_regular_file(const std::filesystem::path& file);
std::string read_file(const std::filesystem::path& file, unsigned max_mebibytes);

// New contents for a file, which stays as it was until commit().
class StagedFile {
 public:
  StagedFile(const std::filesystem::path& file, std::string_view contents);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  // Waits until the contents are on the disk, so that not even a loss of power tears the file.
  void sync() const;
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::string stream_contents_;  // For a pipe or a device, which a rename would destroy.
};

// Finds out early, and without a trace, whether a StagedFile could replace this file.
void require_writable(const std::filesystem::path& file);

}  // namespace tensim
