#include "sim/job/library_root.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <cstdlib>
#include <optional>

#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"

// Absent from tensim's own programs, so that they hold no path. See share_folder.hpp.
extern "C" [[gnu::weak]] const char* const tensim_share_folder;

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

// cmake/Kernels.cmake gives it to the compiler.
constexpr std::string_view kStandInRoot = "/tensim-library/";

// The program or shared object that this code was linked into.
fs::path own_binary() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(&kStandInRoot, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  return identity_of(is_program ? "/proc/self/exe" : object->l_name);
}

bool holds_library(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_directory(folder / "llk", ignored);
}

std::optional<fs::path> find_library_root() {
  if (const char* edited = std::getenv(kEditedLibrary)) return fs::absolute(edited);
  if (&tensim_share_folder != nullptr && holds_library(tensim_share_folder)) {
    return tensim_share_folder;
  }
  for (fs::path above = own_binary(); above.has_relative_path();) {
    above = above.parent_path();
    if (holds_library(above / "share/tensim")) return above / "share/tensim";
  }
  return std::nullopt;
}

}  // namespace

fs::path library_root() {
  if (const std::optional<fs::path> root = find_library_root()) return *root;
  throw InputError(
      fmt::format("cannot find tensim's device library from {}; set {} to the folder share/tensim "
                  "of an installation",
                  own_binary().string(), kEditedLibrary));
}

fs::path with_library_root(const fs::path& source) {
  if (!source.native().starts_with(kStandInRoot)) return source;
  const std::optional<fs::path> root = find_library_root();
  return root ? *root / source.native().substr(kStandInRoot.size()) : source;
}

}  // namespace tensim::job
