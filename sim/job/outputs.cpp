#include "sim/job/outputs.hpp"

#include <list>

#include "sim/input/files.hpp"
#include "sim/job/buffer_access.hpp"

namespace tensim::job {

namespace fs = std::filesystem;

void check_outputs(const Plan& plan, const RunOptions& options) {
  std::set<fs::path> inputs;
  for (const fs::path& input : plan.input_files) inputs.insert(identity_of(input));
  if (!options.suppressions.empty()) inputs.insert(identity_of(options.suppressions));
  std::set<fs::path> outputs;
  const auto check = [&](const fs::path& file) {
    const fs::path identity = identity_of(file);
    if (inputs.contains(identity)) {
      throw InputError("writing " + display_path(file) + " would overwrite an input of the job");
    }
    if (!outputs.insert(identity).second) {
      throw InputError(display_path(file) + " would be written twice");
    }
    require_writable(file);
  };
  for (const Buffer& buffer : plan.buffers) {
    if (const auto& save = buffer.spec.save) save->origin.blame([&] { check(save->path); });
  }
  if (!options.report.empty()) check(options.report);
  for (const fs::path& view : options.views.files()) check(view);
}

void write_outputs(const Plan& plan, const RunOptions& options, const Outcome& outcome,
                   Simulator& simulator) {
  std::list<StagedFile> files;
  for (const Buffer& buffer : plan.buffers) {
    if (!buffer.spec.save || outcome.exit_status != kExitPassed) continue;
    const NamedFile& save = *buffer.spec.save;
    const Bytes bytes = read_buffer(buffer, buffer.places[0], simulator);
    save.origin.blame(
        [&] { files.emplace_back(save.path, file_contents(buffer, bytes, save.path)); });
  }
  if (!options.report.empty()) files.emplace_back(options.report, report_json(outcome.report));
  for (StagedFile& file : files) file.commit();
}

}  // namespace tensim::job
