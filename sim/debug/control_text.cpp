// The part of state_text.hpp that shows configuration, counters and queues.
#include <fmt/format.h>

#include "llk/include/tensim_context.h"
#include "llk/include/tensim_page_counters.h"
#include "models/tile/tensix_tile.hpp"
#include "sim/check/named_fields.hpp"
#include "sim/debug/state_text.hpp"
#include "sim/input/input_error.hpp"
#include "sim/input/text.hpp"

namespace tensim::debug {
namespace {

// In each bank, or for each thread.
std::vector<uint32_t> values_of(const NamedField& named, const ConfigState& config) {
  const cfg::Field field = named.place.on(config.chip);
  std::vector<uint32_t> values(named.per_thread ? kThreads : config.banks.size());
  for (size_t index = 0; index < values.size(); ++index) {
    values[index] = field.extract(named.per_thread ? config.threads[index][field.word]
                                                   : config.banks[index][field.word]);
  }
  return values;
}

std::string field_value_text(std::string_view lower_name, unsigned width, uint32_t value) {
  const job::DataFormat* format = format_of_code(value);
  if (width == 4 && lower_name.find("format") != std::string_view::npos && format != nullptr)
    return fmt::format("{} ({})", value, format->name);
  return width < 16 || value < 10 ? fmt::format("{}", value) : fmt::format("{:#x}", value);
}

std::string words_text(std::string_view name, const WordQueue& queue) {
  if (queue.size() == 0) return "";
  return fmt::format("  {}: {:#x}\n", name, fmt::join(queue.words(), " "));
}

}  // namespace

std::string config_text(const Coprocessor& tensix, std::string_view pattern) {
  const ConfigState& config = tensix.config.state();
  std::string shared;
  std::string own;
  for (const NamedField& named : kNamedFields) {
    const std::string name = lower_case(named.name);
    const cfg::Field field = named.place.on(config.chip);
    if (!field.exists() || name.find(lower_case(pattern)) == std::string::npos) continue;
    const std::vector<uint32_t> values = values_of(named, config);
    if (pattern.empty() && std::ranges::max(values) == 0) continue;
    std::string& text = named.per_thread ? own : shared;
    text += fmt::format("  {:<52}", named.name);
    for (const uint32_t value : values)
      text += fmt::format(" {:>12}", field_value_text(name, field.width, value));
    text += '\n';
  }
  if (!pattern.empty() && shared.empty() && own.empty())
    throw InputError(
        fmt::format("no configuration field of this chip has '{}' in its name", pattern));
  return fmt::format("Configuration in banks 0 and 1; the threads use banks {}, {} and {}\n{}{}{}",
                     config.bank_of(0), config.bank_of(1), config.bank_of(2), shared,
                     own.empty() ? "" : "Configuration of threads 0, 1 and 2\n", own);
}

std::string gprs_text(const Coprocessor& tensix) {
  constexpr unsigned kPerLine = 8;
  std::string text;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    text += fmt::format("GPRs of thread{}\n", thread);
    for (unsigned first = 0; first < kGprsPerThread; first += kPerLine) {
      text += fmt::format("  {:2}:", first);
      for (unsigned index = first; index < first + kPerLine; ++index)
        text += fmt::format(" {:#010x}", tensix.gprs.read(thread, index));
      text += '\n';
    }
  }
  return text;
}

std::string counters_text(const Coprocessor& tensix) {
  constexpr std::array kUsers = {"unpacker0", "unpacker1", "packer"};
  std::string text;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    const RowCounters& rows = tensix.matrix_unit.row_counters(thread);
    text +=
        fmt::format("Counters of thread{}\n  RWC: srca {} srcb {} dest {} phase {}\n", thread,
                    rows.srca.value(), rows.srcb.value(), rows.dest.value(), rows.phase.value());
    for (size_t user = 0; user < kUsers.size(); ++user) {
      const AddressCounters& own = tensix.misc_unit.counters(thread, static_cast<AdcUser>(user));
      for (size_t index = 0; const auto& [x, y, z, w] : own.channel) {
        text += fmt::format("  ADC {} channel {}: x {} y {} z {} w {}\n", kUsers[user], index++,
                            x.value(), y.value(), z.value(), w.value());
      }
    }
  }
  return text;
}

std::string semaphores_text(const Coprocessor& tensix) {
  constexpr unsigned kMutexes = 8;
  const SyncUnit& unit = tensix.sync_unit;
  std::string text = "Semaphores\n";
  for (unsigned index = 0; index < kSemaphoreCount; ++index) {
    const SemaphoreHistory history = unit.history(index);
    text +=
        fmt::format("  {}: value {} max {} posts {} gets {}\n", index, unit.semaphore_value(index),
                    unit.semaphore_max(index), history.posts, history.gets);
  }
  for (unsigned index = 0; index < kMutexes; ++index) {
    if (const std::optional<unsigned> holder = unit.mutex_holder(index))
      text += fmt::format("  mutex {}: held by thread{}\n", index, *holder);
  }
  return text;
}

std::string fifos_text(const TensixTile& tile) {
  std::string text;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    std::vector<Instruction> queued = tile.coprocessor().threads[thread].queued();
    std::ranges::stable_sort(queued, {}, &Instruction::push_number);
    text += fmt::format("FIFO of thread{}: {} instructions\n", thread, queued.size());
    for (const Instruction& instruction : queued) {
      text += fmt::format("  pc {:#x}: {}\n", instruction.pc,
                          isa::disassemble(instruction.word, instruction.chip));
    }
  }
  std::string words;
  for (unsigned from = 0; from < Mailboxes::kPeers; ++from) {
    for (unsigned to = 0; to < Mailboxes::kPeers; ++to) {
      words += words_text(fmt::format("mailbox from {} to {}", kCoreNames[from], kCoreNames[to]),
                          tile.bus().mailboxes().queue(from, to));
    }
  }
  for (unsigned thread = 0; thread < kThreads; ++thread)
    words += words_text(fmt::format("PC buffer of trisc{}", thread), tile.bus().pc_buffer(thread));
  return text + "Mailboxes and PC buffers" + (words.empty() ? ": empty\n" : "\n" + words);
}

std::string waits_text(TensixTile& tile) {
  std::string text = "Cores and threads\n";
  for (const Wait& wait : tile.waits()) {
    text += fmt::format("  {} {} (pc {:#x}: {})\n", wait.who, wait.what, wait.site.pc,
                        wait.site.instruction);
  }
  return text;
}

std::string circular_buffers_text(TensixTile& tile, const job::TilePlan& plan) {
  const Generation chip = tile.coprocessor().config.state().chip;
  const auto count = [&tile](uint32_t address) {
    return static_cast<uint16_t>(tile.peek(CoreId::brisc, address).value_or(0));
  };
  std::string text;
  for (uint32_t index = 0; plan.context && index < context::kCircularBuffers; ++index) {
    const context::CircularBuffer& buffer = plan.context->circular_buffers[index];
    if (buffer.pages == 0) continue;
    const uint16_t pushed = count(context::pushed_pages_register(chip, index));
    const uint16_t popped = count(context::popped_pages_register(chip, index));
    text += fmt::format("  {}: holds {} of {} pages, pushed {} popped {}; {} at {:#x}\n", index,
                        static_cast<uint16_t>(pushed - popped), buffer.pages, pushed, popped,
                        format_of_code(buffer.format)->name, buffer.address);
  }
  return text.empty() ? "Circular buffers: none\n" : "Circular buffers\n" + text;
}

}  // namespace tensim::debug
