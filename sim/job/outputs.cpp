#include "sim/job/outputs.hpp"

#include <list>

#include "sim/input/files.hpp"
#include "sim/job/buffer_access.hpp"
#include "sim/job/digest.hpp"

namespace tensim::job {

namespace fs = std::filesystem;

namespace {

// Every buffer is an output, but for a mere input that the run left as it was.
std::map<std::string, std::string> output_digests(const Plan& plan, Simulator& simulator) {
  std::map<std::string, std::string> digests;
  for (const Buffer& buffer : plan.buffers) {
    bool is_output = !buffer.spec.input || buffer.spec.expect || buffer.spec.save;
    std::string copies;
    for (const GridPoint place : buffer.places) {
      const Bytes bytes = read_buffer(buffer, place, simulator);
      is_output = is_output || bytes != buffer.initial;
      copies += digest({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    if (is_output) digests[buffer.spec.name] = buffer.places.size() == 1 ? copies : digest(copies);
  }
  return digests;
}

}  // namespace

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
  if (!options.report.empty()) {
    Report report = outcome.report;
    if (outcome.finished) report.outputs = output_digests(plan, simulator);
    files.emplace_back(options.report, report_json(report));
  }
  for (StagedFile& file : files) file.commit();
}

}  // namespace tensim::job
