#include "sim/debug/tile_printer.hpp"

#include <fmt/format.h>

#include "models/riscv/integer_ops.hpp"
#include "sim/debug/print_operands.hpp"

namespace tensim::debug {
namespace {

constexpr size_t kMaxLineBytes = 4096;

bool is_slice(const job::PrintSite& site) {
  return site.item == print::Item::dest_slice || site.item == print::Item::l1_slice;
}

// What unpack has waited for is there already, and it is others that will overwrite it.
bool reads_own_results(const job::PrintSite& site, CoreId core) {
  return site.item == print::Item::dest_slice || (is_slice(site) && core == CoreId::trisc2);
}

}  // namespace

void TilePrinter::load(const CoreView& view, std::shared_ptr<const job::PrintSites> sites) {
  cores_[index_of(view.id)] = PrintingCore{view, std::move(sites)};
}

void TilePrinter::on(const event::CoreExecute& execute) {
  if (held_back_ > 0) catch_up(agenda_.now() + 1);
  std::optional<PrintingCore>& core = cores_[index_of(execute.access.core)];
  if (!core) return;
  const riscv::Decoded& instruction = execute.instruction;
  const uint32_t pc = execute.access.pc;
  if (core->awaited && core->awaited->instruction.rd == instruction.rd)
    core->awaited->is_in_register = false;
  if (std::exchange(core->answered_pc, {}) != pc && is_scalar_load(instruction) &&
      !core->view.core->is_local(execute.access.address))
    core->awaited = {pc, instruction, instruction.rd != 0};

  const CoreRegisters after = core->view.core->registers().value_or(CoreRegisters());
  const bool jumped =
      instruction.format == riscv::Format::branch
          ? riscv::branch_taken(instruction.op, after.x[instruction.rs1], after.x[instruction.rs2])
          : instruction.format == riscv::Format::jump || instruction.op == riscv::Op::jalr;
  // Fused Tensix words take the core past several addresses at once.
  for (uint64_t address = jumped ? after.pc : pc + 4; address <= after.pc; address += 4) {
    const auto sites = core->sites->find(address);
    if (sites == core->sites->end()) continue;
    const auto later_words = static_cast<uint32_t>(after.pc - address) / 4;
    for (const job::PrintSite& site : sites->second) {
      if (jumped && std::ranges::count(site.bypasses, pc) != 0) continue;
      pass(*core, site, after);
      core->passed.back().mark -= later_words;
    }
    catch_up(agenda_.now() + 1);
  }
}

void TilePrinter::pass(PrintingCore& core, const job::PrintSite& site,
                       const CoreRegisters& registers) {
  Passed& passed = core.passed.emplace_back(
      Passed{&site, agenda_.now(), registers.x, mark(core.view), math_offset_of(core.view)});
  passed.awaits_thread = is_slice(site);
  ++held_back_;
  if (!core.awaited || !core.awaited->is_in_register ||
      std::ranges::count(site.operands, core.awaited->instruction.rd,
                         &job::PrintOperand::base_register) == 0)
    passed.value = read_operands(site, registers.x, core.view);
}

void TilePrinter::on(const event::CoreLoad& load) {
  std::optional<PrintingCore>& core = cores_[index_of(load.access.core)];
  if (!core) return;
  if (!core->awaited || core->awaited->pc != load.access.pc) {
    core->answered_pc = load.access.pc;
    return;
  }
  const riscv::Decoded instruction = core->awaited->instruction;
  core->awaited.reset();
  for (Passed& passed : core->passed) {
    if (passed.value) continue;
    passed.registers[instruction.rd] =
        riscv::extend_loaded(instruction, load.word >> load.access.address % 4 * 8);
    passed.value = read_operands(*passed.site, passed.registers, core->view);
  }
  catch_up(agenda_.now() + 1);
}

// Threads and cores act after the units in a cycle.
void TilePrinter::on(const event::Issue& issue) {
  Backlog::on(issue);
  if (held_back_ == 0) return;
  if (std::optional<PrintingCore>& core = cores_[index_of(issue.instruction.core)]) {
    for (Passed& passed : core->passed) {
      if (issue.instruction.push_number <= passed.mark)
        passed.math_offset = math_offset_of(core->view);
    }
  }
  catch_up(agenda_.now() + 1);
}

void TilePrinter::on(const event::WaitMet& wait) {
  Backlog::on(wait);
  if (held_back_ > 0) catch_up(agenda_.now() + 1);
}

void TilePrinter::on(const event::Completion& completion) {
  Backlog::on(completion);
  if (held_back_ > 0) catch_up(agenda_.now());
}

void TilePrinter::catch_up(Cycle units_at, bool is_end) {
  for (std::optional<PrintingCore>& core : cores_) {
    if (!core) continue;
    for (Passed& passed : core->passed) {
      if (is_end && !passed.value) {
        passed.value = {.item = passed.site->item, .problem = "<its load never got an answer>"};
      }
      if (!passed.value || !passed.awaits_thread) continue;
      const bool is_ready = !reads_own_results(*passed.site, core->view.id) ||
                            has_finished(core->view, passed.mark, units_at);
      if (!is_ready && !is_end) break;
      passed.awaits_thread = false;
      if (!is_ready) passed.value->problem = "<the Tensix thread never got here>\n";
      if (passed.value->problem.empty()) read_tile(*passed.value, core->view, passed.math_offset);
    }
    for (; !core->passed.empty(); core->passed.pop_front(), --held_back_) {
      const Passed& first = core->passed.front();
      if (!first.value || first.awaits_thread) break;
      add_text(*core, first.cycle, core->writer.write(*first.value));
    }
  }
}

void TilePrinter::add_text(PrintingCore& core, Cycle cycle, std::string_view text) {
  core.line.cycle = cycle;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '\n' || core.line.text.size() >= kMaxLineBytes) end_line(core);
    if (letter == '\n') continue;
    if (std::iscntrl(code) != 0 && letter != '\t') {
      core.line.text += fmt::format("\\x{:02x}", code);
    } else {
      core.line.text += letter;
    }
  }
}

void TilePrinter::end_line(PrintingCore& core) {
  lines_.push_back(
      {core.line.cycle, core.view.tile->place(), core.view.id, std::exchange(core.line.text, "")});
}

Cycle TilePrinter::collect(std::vector<PrintedLine>& lines, bool is_end) {
  if (held_back_ > 0) catch_up(agenda_.now(), is_end);
  Cycle first_held = kNever;
  for (std::optional<PrintingCore>& core : cores_) {
    if (!core) continue;
    if (!core->passed.empty()) first_held = std::min(first_held, core->passed.front().cycle);
    if (is_end && !core->line.text.empty()) end_line(*core);
  }
  std::ranges::move(lines_, std::back_inserter(lines));
  lines_.clear();
  return first_held;
}

}  // namespace tensim::debug
