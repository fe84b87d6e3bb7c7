#include "sim/job/breakable_lines.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

namespace tensim::job {
namespace {

struct LineRow {
  unsigned file = 0;
  unsigned line = 0;
  unsigned column = 0;
  bool is_statement = true;  // A directive that does not say keeps that of the one before.

  void read(std::istream& words) {
    words >> file >> line >> column;
    for (std::string word; words >> word;) {
      if (word == "is_stmt") words >> is_statement;
    }
  }
  std::string text(bool as_statement) const {
    return fmt::format("\t.loc {} {} {} is_stmt {:d}\n", file, line, column, as_statement);
  }
};

enum class Author { library, user_header, kernel };

// All that comes between two instructions.
class Preamble {
 public:
  void add(const LineRow& row, Author author) {
    text_ += row.text(row.is_statement);
    last_ = row;
    if (!row.is_statement || author == Author::library) return;
    if (author > caller_author_) {
      caller_author_ = author;
      caller_file_ = row.file;
      caller_rows_.clear();
    }
    if (row.file != caller_file_) return;
    caller_rows_ += row.text(true);
    text_ += std::exchange(callee_scopes_, "");
  }

  // GCC's labels .LBBn and .LBEn begin and end a scope.
  void add(const std::string& line) {
    const bool is_callee_scope =
        (line.starts_with(".LBB") && !caller_rows_.empty()) ||
        (line.starts_with(".LBE") &&
         callee_scopes_.find(".LBB" + line.substr(4)) != std::string::npos);
    (is_callee_scope ? callee_scopes_ : text_) += line + '\n';
  }

  // The assembler holds a row back until an instruction or another row comes, and a Tensix word is
  // neither. So the last row comes again, and once more for the instructions that follow.
  std::string around(const std::string& instruction) const {
    const std::string again = last_ ? last_->text(false) : "";
    return text_ + caller_rows_ + again + instruction + '\n' + callee_scopes_ + again;
  }

 private:
  std::string text_;
  std::optional<LineRow> last_;
  Author caller_author_ = Author::library;
  unsigned caller_file_ = 0;
  std::string caller_rows_;
  std::string callee_scopes_;
};

// It may repeat or skip its lines, so nothing can go between them.
std::string rest_of_asm_statement(std::istream& lines) {
  std::string text;
  for (std::string line; line != R"(# 0 "" 2)" && std::getline(lines, line);) text += '\n' + line;
  return text;
}

bool takes_no_room(const std::string& first_word) {
  return first_word.empty() || first_word.starts_with('#') || first_word.starts_with(".cfi") ||
         first_word == ".file" || first_word.ends_with(':');
}

}  // namespace

std::string with_breakable_lines(const std::string& assembly, const std::filesystem::path& kernel,
                                 const std::filesystem::path& library) {
  std::string text;
  std::map<unsigned, Author> authors;
  LineRow row;
  Preamble preamble;
  std::istringstream lines(assembly);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string head;
    words >> head;
    unsigned file = 0;
    if (std::string path; head == ".file" && words >> file >> std::quoted(path)) {
      const bool is_library = path.starts_with((library / "llk/").native()) ||
                              path.starts_with((library / "models/").native());
      authors[file] = path == kernel ? Author::kernel
                      : is_library   ? Author::library
                                     : Author::user_header;
    }
    if (head == ".loc") {
      row.read(words);
      preamble.add(row, authors[row.file]);
    } else if (head == "#" && line.ends_with("\" 1")) {
      text += std::exchange(preamble, {}).around(line + rest_of_asm_statement(lines));
    } else if (takes_no_room(head)) {
      preamble.add(line);
    } else {
      text += std::exchange(preamble, {}).around(line);
    }
  }
  return text + preamble.around("");
}

}  // namespace tensim::job
