// The one piece through which every front end gets the views, the stall accounts and coverage.
#pragma once

#include "sim/job/report.hpp"
#include "sim/job/view_options.hpp"
#include "sim/profile/stall_accounting.hpp"
#include "sim/trace/view.hpp"

namespace tensim::coverage {
class Collector;
}

namespace tensim::trace {

class Timeline;

// A report's findings and wrong results.
std::vector<Remark> remarks_on(const Report& report);

// Make it before the simulator's first access, and do not run that after finish(). With nothing to
// record, it does not listen and so costs nothing. Its members throw InputError.
class Recorder {
 public:
  // The page needs the accounts, so it implies `accounts_stalls`.
  Recorder(Simulator& simulator, const ViewOptions& options, bool accounts_stalls);
  // Completes the files if that has not been done, and says nothing of a failure.
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // For each program in this order. The cycles between the first two do not count.
  void start_loading();
  void start_program(profile::LineAt line_at = {});
  // `line_at` is not used after this.
  std::optional<profile::Stalls> end_program();
  void describe_program(const std::string& name, const std::optional<profile::Stalls>& stalls,
                        std::span<const Remark> remarks);

  void finish();

 private:
  Simulator& simulator_;
  Views views_;
  std::unique_ptr<Timeline> timeline_;
  std::optional<profile::StallAccounting> accounting_;
  std::unique_ptr<coverage::Collector> coverage_;
  std::filesystem::path coverage_file_;  // Empty once it is written.
  profile::LineAt line_at_;
  Cycle program_start_ = 0;
  Cycle program_end_ = 0;
};

}  // namespace tensim::trace
