#include "runtime/device/command_processor.hpp"

#include "runtime/errors.hpp"

namespace tensim::runtime::detail {
namespace {

// Data lands in pieces, so a program that does not wait for a transfer really sees part of it.
uint64_t pages_in_piece(const TensorSpec& spec, uint64_t pages_moved) {
  constexpr uint64_t kPieceBytes = 32 << 10;
  return std::clamp<uint64_t>(kPieceBytes / spec.page_bytes(), 1, spec.page_count() - pages_moved);
}

}  // namespace

CommandProcessor::CommandProcessor(const Geometry& geometry, const DeviceOptions& options,
                                   const explain::Suppressions& suppressions)
    : geometry_(geometry),
      launcher_(geometry, options, suppressions),
      queues_(options.num_command_queues) {}

bool CommandProcessor::every_queue_is_busy() const {
  return std::ranges::none_of(queues_, [](const Queue& queue) { return queue.commands.empty(); });
}

std::optional<Command> CommandProcessor::step(Cycle horizon) {
  Queue* first = nullptr;
  Cycle next_pages_at = kNever;
  for (Queue& queue : queues_) {
    next_pages_at = std::min(next_pages_at, queue.next_pages_at);
    if (can_act(queue) &&
        (first == nullptr || queue.commands[0].sequence < first->commands[0].sequence)) {
      first = &queue;
    }
  }
  if (first != nullptr) return act(*first) ? std::optional(retire(*first)) : std::nullopt;
  if (!launcher_.run_until(std::min(horizon, next_pages_at), next_pages_at != kNever))
    return std::nullopt;
  return retire(*std::exchange(launching_, nullptr));
}

bool CommandProcessor::can_act(const Queue& queue) const {
  if (queue.commands.empty()) return false;
  if (queue.started) return queue.next_pages_at <= now();
  const Command& command = queue.commands[0];
  for (QueueId other = 0; other < queues_.size(); ++other) {
    if (other != command.queue && queues_[other].finished < command.after[other]) return false;
  }
  return !std::holds_alternative<Launch>(command.work) || !launcher_.is_running();
}

bool CommandProcessor::act(Queue& queue) {
  Command& command = queue.commands[0];
  const bool starts = !std::exchange(queue.started, true);
  if (auto* launch = std::get_if<Launch>(&command.work)) {
    launcher_.start(*launch);
    launching_ = &queue;
    return false;
  }
  const auto* transfer = std::get_if<Transfer>(&command.work);
  if (transfer == nullptr) return true;
  if (!starts) move_pages(queue, *transfer);
  if (queue.pages_moved == transfer->spec.page_count()) return true;
  request_pages(queue, *transfer, now() + (starts ? geometry_.chip.pcie.latency : 0));
  return false;
}

void CommandProcessor::request_pages(Queue& queue, const Transfer& transfer, Cycle earliest) {
  const ChipDescription& chip = geometry_.chip;
  const uint64_t bytes =
      pages_in_piece(transfer.spec, queue.pages_moved) * transfer.spec.page_bytes();
  const uint64_t rate = uint64_t{chip.pcie.megabytes_per_second} * chip.pcie.efficiency_percent;
  Cycle& free_at = link_free_at_[transfer.direction];
  free_at = std::max(free_at, earliest) + (bytes * chip.clock_mhz * 100 + rate - 1) / rate;
  queue.next_pages_at = free_at;
}

void CommandProcessor::move_pages(Queue& queue, const Transfer& transfer) try {
  const TensorSpec& spec = transfer.spec;
  job::Bytes bytes(spec.page_bytes());
  for (uint64_t left = pages_in_piece(spec, queue.pages_moved); left > 0; --left) {
    const uint64_t page = queue.pages_moved++;
    const auto [tile, address] = geometry_.place_of_page(spec, transfer.address, page);
    if (transfer.direction == Transfer::to_device) {
      launcher_.simulator().write(tile, address, encode_page(spec, page, *transfer.values));
    } else {
      launcher_.simulator().read(tile, address, bytes);
      decode_page(spec, page, bytes, *transfer.values);
    }
  }
} catch (const std::bad_alloc&) {
  throw DeviceError(DeviceError::Kind::host,
                    fmt::format("the transfer of {}: the host is out of memory", transfer.spec));
}

Command CommandProcessor::retire(Queue& queue) {
  Command command = std::move(queue.commands[0]);
  queue.commands.pop_front();
  queue.finished = command.sequence;
  queue.started = false;
  queue.pages_moved = 0;
  queue.next_pages_at = kNever;
  return command;
}

}  // namespace tensim::runtime::detail
