#include "sim/job/kernel_builder.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "sim/input/files.hpp"
#include "sim/job/breakable_lines.hpp"
#include "sim/job/digest.hpp"
#include "sim/job/print_records.hpp"
#include "sim/job/subprocess.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCompiler = "riscv64-unknown-elf-g++";
constexpr const char* kLinkerScript = "llk/boot/kernel.ld";
constexpr unsigned kMaxMebibytes = 256;
constexpr std::array<std::string_view, kCores> kCoreMacros = {
    "LLK_BRISC", "LLK_TRISC_UNPACK", "LLK_TRISC_MATH", "LLK_TRISC_PACK", "LLK_NCRISC"};

class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code error;
    std::string name = (fs::temp_directory_path(error) / "tensim-XXXXXX").string();
    if (error || mkdtemp(name.data()) == nullptr) {
      throw InputError("cannot make a temporary folder to compile in; check TMPDIR");
    }
    path_ = name;
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  fs::path operator/(const char* name) const { return path_ / name; }

 private:
  fs::path path_;
};

std::optional<fs::path> cache_folder() {
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  if (cache_home != nullptr && cache_home[0] == '/') return fs::path(cache_home) / "tensim";
  const char* home = std::getenv("HOME");
  if (home != nullptr && home[0] == '/') return fs::path(home) / ".cache/tensim";
  return std::nullopt;
}

// A cache that is missing, damaged or read-only costs time and nothing else.
std::shared_ptr<const ElfFile> load_cached(const std::string& key) {
  const std::optional<fs::path> folder = cache_folder();
  try {
    return folder ? std::make_shared<ElfFile>(*folder / (key + ".elf")) : nullptr;
  } catch (const InputError&) {
    return nullptr;
  }
}

bool store_cached(const std::string& key, const std::string& contents) {
  const std::optional<fs::path> folder = cache_folder();
  if (!folder) return false;
  try {
    fs::create_directories(*folder);
    StagedFile(*folder / (key + ".elf"), contents).commit();
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

// The preprocessor starts each file with a line like: # 1 "path"
std::set<fs::path> files_in(const std::string& preprocessed) {
  constexpr std::string_view kMarker = "# 1 ";
  std::set<fs::path> files;
  std::istringstream lines(preprocessed);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kMarker)) continue;
    std::string name;
    std::istringstream(line.substr(kMarker.size())) >> std::quoted(name);
    if (name.starts_with('/')) files.insert(name);
  }
  return files;
}

std::vector<std::string> joined(std::vector<std::string> first,
                                std::initializer_list<std::string> second) {
  first.insert(first.end(), second);
  return first;
}

}  // namespace

KernelBuilder::KernelBuilder(const fs::path& library_root, const ChipDescription& chip)
    : chip_(chip), root_(library_root) {
  const std::optional<fs::path> compiler = find_on_path(kCompiler);
  if (!compiler) {
    throw InputError(fmt::format(
        "{} is not on PATH; on Debian, install the package gcc-riscv64-unknown-elf", kCompiler));
  }
  compiler_ = *compiler;

  const char* chip_flags =
      chip.generation == Generation::wormhole ? "wormhole_flags.txt" : "blackhole_flags.txt";
  for (const char* file : {"compile_flags.txt", chip_flags}) {
    std::istringstream lines(read_file(root_ / "llk/boot" / file, 1));
    for (std::string flag; std::getline(lines, flag);) {
      boost::trim(flag);
      if (!flag.empty()) flags_.push_back(flag);
    }
  }

  // The assembler would give each inline Tensix word the source line of what comes before it.
  flags_.emplace_back("-gno-as-loc-support");

  const ScratchFolder scratch;
  run_program(compiler_, {"--version"}, scratch / "version");
  for (const fs::path& file : {scratch / "version", compiler_, root_ / kLinkerScript}) {
    toolchain_digest_ += digest(read_file(file, kMaxMebibytes));
  }
}

// Every path is absolute, so none can be taken for a flag or depend on the working directory.
std::vector<std::string> KernelBuilder::arguments_for(const KernelSpec& kernel, CoreId core) const {
  std::vector<std::string> arguments =
      joined(flags_, {"-I" + (root_ / "llk/include").string(), "-I" + root_.string(),
                      fmt::format("-D{}", kCoreMacros[index_of(core)])});
  // The linker script gives brisc and ncrisc twice this.
  arguments.push_back(
      fmt::format("-Wl,--defsym=TENSIM_TRISC_RAM={}",
                  is_trisc(core) ? chip_.trisc_ram_bytes : chip_.brisc_ram_bytes / 2));
  // Otherwise a line of a template that only calls an inlined function has no address.
  if (kernel.line_marks == LineMarks::for_dumps) arguments.emplace_back("-ginline-points");
  if (kernel.line_marks == LineMarks::for_gdb) arguments.emplace_back("-gas-loc-support");
  for (const NamedFile& folder : kernel.include_folders) {
    arguments.push_back("-I" + folder.path.string());
  }
  for (const std::string& define : kernel.defines) arguments.push_back("-D" + define);
  return arguments;
}

BuiltKernel KernelBuilder::build(const KernelSpec& kernel, CoreId core) const {
  const std::vector<std::string> flags = arguments_for(kernel, core);
  const std::string start = root_ / "llk/boot/start.cpp";
  const std::vector<std::string> from_source =
      joined(flags, {"-x", "c++", kernel.file.path, start});
  std::vector<std::string> arguments = from_source;
  const ScratchFolder scratch;
  const fs::path log = scratch / "log";
  const auto compiler_output = [&](std::initializer_list<std::string> more) {
    const bool succeeded = run_program(compiler_, joined(arguments, more), log);
    return std::pair(succeeded, read_file(log, kMaxMebibytes));
  };
  // The preprocessed text stands for every header, and notices a new one that hides an old one.
  const auto preprocess = [&] {
    run_program(compiler_, joined(from_source, {"-E", "-w", "-fno-working-directory"}), log);
    return read_file(log, kMaxMebibytes);
  };

  const std::string preprocessed = preprocess();
  const std::string command = fmt::format("{}", fmt::join(arguments, "\n"));
  const std::string key = digest(toolchain_digest_ + digest(command) + preprocessed);
  BuiltKernel built{load_cached(key), files_in(preprocessed), ""};
  if (built.elf) return built;

  // If this fails, so does the step below, which says why.
  const fs::path assembly = scratch / "kernel.s";
  const auto assembles = [&](const char* debug_level) {
    return run_program(
        compiler_,
        joined(flags, {debug_level, "-S", "-o", assembly, "-x", "c++", kernel.file.path}), log);
  };
  if (std::ranges::count(kernel.defines, kPrintDefine) != 0 &&
      std::ranges::any_of(built.sources, is_print_header) && assembles("-g0")) {
    StagedFile(assembly, with_print_records(read_file(assembly, kMaxMebibytes))).commit();
    arguments = joined(flags, {"-g0", assembly, start});
  } else if (kernel.line_marks == LineMarks::for_gdb && assembles("-g")) {
    const std::string plain = read_file(assembly, kMaxMebibytes);
    StagedFile(assembly, with_breakable_lines(plain, kernel.file.path, root_)).commit();
    arguments = joined(flags, {assembly, start});
  }

  const fs::path output = scratch / "kernel.elf";
  const auto [succeeded, messages] =
      compiler_output({"-T", root_ / kLinkerScript, "-o", output,
                       fmt::format("-Wl,--defsym=TENSIM_CORE={}", index_of(core))});
  const std::string name = display_path(kernel.file.path);
  if (!succeeded) {
    throw InputError(fmt::format("{} does not compile for {}:\n{}", name, name_of(core),
                                 boost::trim_right_copy(messages)));
  }
  const std::string contents = read_file(output, kMaxMebibytes);
  built.elf = std::make_shared<ElfFile>(contents, name);
  built.warnings = messages;
  // A file that was saved during the build must not be cached under its earlier text.
  if (preprocess() == preprocessed) store_cached(key, contents);
  return built;
}

}  // namespace tensim::job
