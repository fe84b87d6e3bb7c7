#include "sim/regress/case_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cctype>

#include "sim/input/files.hpp"
#include "sim/job/digest.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

// The digest keeps names apart that differ only in what is replaced or cut off. It also makes sure
// that the folder, which gets emptied, is none of the user's.
std::string folder_name_for(const std::string& case_name) {
  constexpr size_t kLetters = 100;
  constexpr size_t kDigits = 8;
  std::string name = case_name.substr(0, kLetters);
  if (name.ends_with(']')) name.pop_back();
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '=') letter = '_';
  }
  return name + "-" + job::digest(case_name).substr(0, kDigits);
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

FolderLock::~FolderLock() { close(descriptor_); }

void FolderLock::take() const { flock(descriptor_, LOCK_EX); }

bool FolderLock::try_to_take() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

CaseFolder::CaseFolder(const fs::path& output, const std::string& case_name) {
  const std::string name = folder_name_for(case_name);
  for (unsigned user = 1; !lock_ || !lock_->try_to_take(); ++user) {
    path_ = fs::absolute(output) / (user == 1 ? name : name + "-" + std::to_string(user));
    make_folder(path_);
    lock_.emplace(path_);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) fs::remove_all(entry);
  make_folder(temporary());
}

CaseFolder::~CaseFolder() {
  std::error_code ignored;
  fs::remove_all(temporary(), ignored);
}

}  // namespace tensim::regress
