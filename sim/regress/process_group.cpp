#include "sim/regress/process_group.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>

#include "sim/regress/names.hpp"

namespace tensim::regress {
namespace {

[[noreturn]] void become(ProcessGroup::Launch launch, int lifeline) {
  constexpr int kCannotRun = 127;
  setpgid(0, 0);
  // When the pipe's other end closes, as when the parent is killed, the kernel kills the group.
  fcntl(lifeline, F_SETOWN, -getpid());
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC);
  fcntl(lifeline, F_SETFD, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  std::vector<char*> words(launch.command.size() + 1);
  for (size_t i = 0; i < launch.command.size(); ++i) words[i] = launch.command[i].data();
  if (!launch.temporary_folder.empty()) setenv("TMPDIR", launch.temporary_folder.c_str(), 1);
  const int log = open(launch.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 &&
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
      (launch.working_folder.empty() || chdir(launch.working_folder.c_str()) == 0)) {
    execv(words[0], words.data());
  }
  std::perror(words[0]);
  _exit(kCannotRun);
}

}  // namespace

ProcessGroup::ProcessGroup(const Launch& launch) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // So that end() can wait for orphans too.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0 || (leader_ = fork()) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start " + launch.command[0]);
  }
  if (leader_ == 0) become(launch, ends[0]);
  setpgid(leader_, leader_);  // The child may not have run yet.
  close(ends[0]);
  lifeline_ = ends[1];
}

// The program stays a zombie, which keeps the group's number from being given to another.
bool ProcessGroup::has_ended() const {
  siginfo_t info{};
  return status_ || waitid(P_PID, leader_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

int ProcessGroup::end() {
  if (status_) return *status_;
  kill(-leader_, SIGKILL);
  int status = 0;
  waitpid(leader_, &status, 0);
  while (waitpid(-leader_, nullptr, 0) > 0) continue;
  close(lifeline_);
  return status_.emplace(status);
}

std::string read_log(const std::filesystem::path& log) {
  constexpr std::streamsize kPartBytes = 8192;
  std::ifstream file(log, std::ios::binary | std::ios::ate);
  const std::streamsize size = file.tellg();
  const auto part = [&file](std::streamsize start, std::streamsize length) {
    std::string text(length, '\0');
    file.seekg(start).read(text.data(), length);
    return printable(text);
  };
  if (size <= 2 * kPartBytes) return size > 0 ? part(0, size) : "";
  return part(0, kPartBytes) + "\n[...]\n" + part(size - kPartBytes, kPartBytes);
}

}  // namespace tensim::regress
