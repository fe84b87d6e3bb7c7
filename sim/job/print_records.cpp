#include "sim/job/print_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <sstream>

#include "models/riscv/extensions/register_names.hpp"
#include "sim/input/input_error.hpp"
#include "sim/input/text.hpp"

namespace tensim::job {
namespace {

// The linker keeps a section with such a name, but no function for its sake.
constexpr const char* kPrintSection = ".debug_tensim_print";

std::optional<unsigned> register_called(std::string_view name) {
  for (unsigned number = 0; number < 32; ++number) {
    if (riscv::integer_register_name(number) == name) return number;
  }
  return std::nullopt;
}

// GCC names its jump targets .L1, .L2 and so on, and its strings .LC1, .LC2.
std::vector<std::string> labels_in(const std::string& text, const std::string& prefix) {
  std::vector<std::string> labels;
  for (size_t at = 0; (at = text.find(prefix, at)) != std::string::npos; at += prefix.size()) {
    const size_t end =
        std::min(text.size(), text.find_first_not_of("0123456789", at + prefix.size()));
    if (end > at + prefix.size()) labels.push_back(text.substr(at, end - at));
  }
  return labels;
}

class PrintRecorder {
 public:
  explicit PrintRecorder(const std::string& assembly) {
    std::istringstream text(assembly);
    for (std::string whole; std::getline(text, whole);) {
      Line& line = lines_.emplace_back(Line{whole});
      std::istringstream words(whole);
      words >> line.head;
      std::getline(words, line.rest);
    }
    find_sites();
    find_bypasses();
    take_literals();
    keep_symbols();
  }

  std::string assembly() const {
    std::string text;
    for (const Line& line : lines_) text += line.text + '\n';
    text += fmt::format("\t.section {},\"\",@progbits\n", kPrintSection);
    for (size_t index = 0; index < sites_.size(); ++index) {
      const auto& [words, bypasses] = sites_[index];
      text += fmt::format("\t.4byte .Lprint{}, {}, {}, {}, {}\n", index, words.at(0), words.at(1),
                          bypasses.size(), words.size() - 2);
      for (const size_t jump : bypasses) text += fmt::format("\t.4byte .Lpast{} - 4\n", jump);
      for (const std::string& operand : std::span(words).subspan(2)) text += record_of(operand);
    }
    return text;
  }

 private:
  struct Line {
    std::string text;
    std::string head = {};  // Its first word.
    std::string rest = {};

    bool is_site() const { return head == TENSIM_PRINT_COMMENT; }
    bool jumps() const { return head.starts_with('b') || head.starts_with('j'); }
    bool is_text() const { return head == ".string" || head == ".ascii"; }
    bool is_nothing() const {
      return head.empty() || head[0] == '#' || head.ends_with("align") || head.starts_with(".cfi");
    }
  };
  struct Site {
    std::vector<std::string> words;
    std::vector<size_t> bypasses = {};  // Numbers of lines.
  };

  // A jump table or inline assembly reaches its label in ways that the records cannot name, so a
  // nop sets such a label apart from the sites before it.
  void find_sites() {
    std::set<std::string> tabled;
    for (const Line& line : lines_) {
      if (line.jumps()) continue;
      for (const std::string& label : labels_in(line.rest, ".L")) tabled.insert(label + ":");
    }
    std::vector<size_t> since_instruction;
    for (Line& line : lines_) {
      const bool is_label = line.head.find(':') != std::string::npos;
      if (line.is_site()) {
        std::istringstream words(line.rest);
        since_instruction.push_back(sites_.size());
        line.text = fmt::format(".Lprint{}:", sites_.size());
        sites_.push_back({{std::istream_iterator<std::string>(words), {}}});
      } else if (is_label && line.head.starts_with(".L") && !tabled.contains(line.head)) {
        sites_before_[line.head] = since_instruction;
      } else if (!line.is_nothing()) {
        if (is_label && !since_instruction.empty()) line.text.insert(0, "\tnop\n");
        since_instruction.clear();
      }
    }
  }

  // The assembler makes two instructions of a far branch, of which the second is the jump.
  void find_bypasses() {
    for (size_t number = 0; number < lines_.size(); ++number) {
      Line& line = lines_[number];
      const std::vector<std::string> targets = labels_in(line.rest, ".L");
      if (!line.jumps() || targets.empty()) continue;
      for (const size_t site : sites_before_[targets[0] + ":"])
        sites_[site].bypasses.push_back(number);
      line.text += fmt::format("\n.Lpast{}:", number);
    }
  }

  // A string that only prints use would move the kernel's other data.
  void take_literals() {
    std::set<std::string> needed;
    for (const Line& line : lines_) {
      for (const std::string& label : labels_in(line.rest, ".LC")) {
        if (!line.is_site() || (line.rest + " ").find(" " + label + " ") == std::string::npos ||
            !takes_text(line))
          needed.insert(label);
      }
    }
    for (auto line = lines_.begin(); line != lines_.end(); ++line) {
      const std::string label = line->head.substr(0, line->head.find(':'));
      if (!label.starts_with(".LC") || needed.contains(label)) continue;
      while (line + 1 != lines_.end() && line[1].is_text())
        literals_[label] += std::exchange((++line)->text, "") + '\n';
    }
  }

  // The linker would drop a variable whose address only the records have.
  void keep_symbols() {
    for (Line& line : lines_) {
      std::istringstream operands(line.is_site() ? line.rest : "");
      for (std::string operand; operands >> operand;) {
        if (!parse_integer(operand) && !register_called(operand) && !operand.ends_with(')') &&
            !literals_.contains(operand))
          line.text += "\n\t.reloc ., R_RISCV_NONE, " + operand;
      }
    }
  }

  static bool takes_text(const Line& site) {
    const auto item = static_cast<print::Item>(std::stoi(site.rest));
    return item == print::Item::text || item == print::Item::format;
  }

  // A register, a constant, "8(sp)" or "%lo(name)(a5)".
  std::string record_of(const std::string& operand) const {
    using Kind = PrintOperand::Kind;
    const auto record = [](Kind kind, unsigned base, std::string_view offset) {
      return fmt::format("\t.4byte {}, {}, {}\n", static_cast<int>(kind), base, offset);
    };
    if (const auto literal = literals_.find(operand); literal != literals_.end())
      return record(Kind::literal, 0, "2f - 1f") + "1:\n" + literal->second + "2:\n";
    if (const auto number = register_called(operand)) return record(Kind::value, *number, "0");
    if (!operand.ends_with(')')) return record(Kind::value, 0, operand);
    const size_t open = operand.rfind('(');
    // The linker may drop the instruction that loads the upper bits.
    if (operand.starts_with("%lo")) return record(Kind::memory, 0, operand.substr(3, open - 3));
    return record(Kind::memory,
                  register_called(operand.substr(open + 1, operand.size() - open - 2)).value_or(0),
                  operand.substr(0, open));
  }

  std::vector<Line> lines_;
  std::vector<Site> sites_;
  std::map<std::string, std::vector<size_t>>
      sites_before_;                             // By label, with no instruction between.
  std::map<std::string, std::string> literals_;  // Their directives, by label.
};

}  // namespace

bool is_print_header(const std::filesystem::path& file) {
  return file.filename() == "tensim_print.h";
}

std::string with_print_records(const std::string& assembly) {
  return PrintRecorder(assembly).assembly();
}

PrintSites read_print_records(const ElfFile& elf) {
  std::string_view rest = elf.section_contents(kPrintSection);
  const auto take = [&rest](size_t count) {
    if (count > rest.size()) throw InputError("the records of a kernel's prints are damaged");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  };
  const auto take_word = [&take] {
    uint32_t word = 0;
    std::memcpy(&word, take(sizeof word).data(), sizeof word);
    return word;
  };
  PrintSites sites;
  while (!rest.empty()) {
    const uint32_t address = take_word();
    PrintSite site{static_cast<print::Item>(take_word()), take_word()};
    const uint32_t bypasses = take_word();
    const uint32_t operands = take_word();
    while (site.bypasses.size() < bypasses) site.bypasses.push_back(take_word());
    while (site.operands.size() < operands) {
      PrintOperand& operand = site.operands.emplace_back(PrintOperand{
          static_cast<PrintOperand::Kind>(take_word()), take_word() % 32, take_word()});
      if (operand.kind == PrintOperand::Kind::literal) operand.literal = take(operand.offset);
    }
    if (address != 0) sites[address].push_back(std::move(site));  // Or the linker has dropped it.
  }
  return sites;
}

}  // namespace tensim::job
