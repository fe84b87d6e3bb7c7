#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tensim::regress {

// Holds a folder against other processes. Where the file system has no locks, it holds nothing.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  void take() const;
  bool try_to_take() const;

 private:
  int descriptor_;
};

// An empty folder that no other case uses, not even in another regression that runs at once.
class CaseFolder {
 public:
  CaseFolder(const std::filesystem::path& output, const std::string& case_name);
  ~CaseFolder();
  CaseFolder(const CaseFolder&) = delete;
  CaseFolder& operator=(const CaseFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path log() const { return path_ / "log.txt"; }
  // For the files that a killed compiler leaves behind. It goes with this object.
  std::filesystem::path temporary() const { return path_ / ".tmp"; }

 private:
  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
};

}  // namespace tensim::regress
