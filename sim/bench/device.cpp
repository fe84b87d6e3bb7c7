#include <tensim/device.hpp>

#include "sim/bench/device_parts.hpp"
#include "sim/bench/support.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/job/buffer_access.hpp"

namespace tensim::bench {
namespace {

void require_simulation(const char* what) {
  detail::require(detail::is_elaborated(), "{} cannot be called before sc_start", what);
}

}  // namespace

Device::Device(const sc_core::sc_module_name& name, const Options& options,
               std::optional<Place> only_tile)
    : sc_module(name), parts_(std::make_unique<Parts>("models", *this, options, only_tile)) {}

Device::~Device() {
  detail::warning_of_failure([this] { write_coverage(); });
}

void Device::load_job(const std::filesystem::path& file) {
  const auto launch = std::make_shared<detail::Launch>(parts_->description, file);
  const job::Plan& plan = launch->plan();
  for (const job::TilePlan& tile : plan.tiles) parts_->require_tile(tile.place);
  for (const job::Buffer& buffer : plan.buffers) {
    for (const job::Bank& bank : buffer.banks) {
      if (!bank.dram_channel) parts_->require_tile(bank.place);
    }
  }
  parts_->when_elaborated([launch](Simulator& simulator) { launch->load_job(simulator); });
  parts_->launch = launch;
  for (const job::TilePlan& tile : plan.tiles) {
    for (const job::CoreImage& image : tile.images.cores)
      parts_->chip().remember(tile.place, image.core, image.elf);
  }
  if (!plan.compiler_warnings.empty())
    detail::report(*this, {"compiler", Severity::warning, plan.compiler_warnings, {}});
}

void Device::load_elf(Place place, Core core, const std::filesystem::path& file) {
  const GridPoint tile = detail::point_of(place);
  const auto id = static_cast<CoreId>(core);
  parts_->require_tile(tile);
  const auto launch = parts_->launch->started_at
                          ? std::make_shared<detail::Launch>(parts_->description)
                          : parts_->launch;
  detail::require(!launch->is_job(), "an ELF cannot join a job that is loaded");
  parts_->when_elaborated(
      [tile, id, writes = launch->plan_elf(tile, id, file)](Simulator& simulator) {
        detail::Launch::load_elf(simulator, tile, id, writes);
      });
  parts_->launch = launch;
  parts_->chip().remember(tile, id, launch->plan().find(tile)->images.find(id)->elf);
}

uint64_t Device::address_of(Place place, Core core, const std::string& symbol) const {
  const auto id = static_cast<CoreId>(core);
  const job::ElfFile* elf = parts_->chip().elf_of(detail::point_of(place), id);
  const std::optional<job::Symbol> found = elf != nullptr ? elf->find_symbol(symbol) : std::nullopt;
  if (!found) {
    throw InputError(fmt::format("{} at {},{} has no ELF with the symbol '{}'", name_of(id),
                                 place.x, place.y, symbol));
  }
  const uint32_t offset = job::host_address(id, found->address);
  return parts_->only_tile ? offset : address_at(place, offset);
}

void Device::start() {
  const std::shared_ptr<detail::Launch> launch = parts_->launch;
  detail::require(!launch->started_at && !launch->plan().kernel_tiles().empty(),
                  "start() needs load_job() or load_elf() first, and again after a reset");
  parts_->when_elaborated([launch](Simulator& simulator) { launch->release_cores(simulator); });
  launch->started_at = parts_->chip().cycles();
  parts_->errors_since_start = 0;
}

bool Device::wait_until_done(uint64_t max_cycles) { return parts_->wait_until_done(max_cycles); }

uint64_t Device::cycles() const {
  const uint64_t end = parts_->launch->finished_at.value_or(parts_->chip().cycles());
  return end - parts_->launch->started_at.value_or(end);
}

std::string Device::describe_waits() {
  require_simulation("describe_waits()");
  return explain::text_of(parts_->explain_waits(fmt::format("after {} cycles", cycles())));
}

uint64_t Device::address_of_buffer(const std::string& name) const {
  const job::Buffer& buffer = parts_->launch->buffer(name);
  detail::require(buffer.banks.empty(), "'{}' is interleaved, so it has no one address", name);
  const GridPoint place = buffer.places[0];
  return place == parts_->only_tile ? buffer.address
                                    : address_at(detail::place_of(place), buffer.address);
}

std::vector<uint8_t> Device::read_buffer(const std::string& name) {
  require_simulation("read_buffer()");
  parts_->catch_up();
  const job::Buffer& buffer = parts_->launch->buffer(name);
  return job::read_buffer(buffer, buffer.places[0], *detail::PoweredChip::Use(parts_->chip()));
}

void Device::write(uint64_t address, std::span<const uint8_t> bytes) {
  parts_->when_elaborated(
      [this, address, copy = std::vector(bytes.begin(), bytes.end())](Simulator&) mutable {
        parts_->access(tlm::TLM_WRITE_COMMAND, address, copy);
      });
}

void Device::read(uint64_t address, std::span<uint8_t> bytes) {
  require_simulation("read()");
  parts_->catch_up();
  parts_->access(tlm::TLM_READ_COMMAND, address, bytes);
}

void Device::write_word(uint64_t address, uint32_t value) { write(address, bytes_of(value)); }

uint32_t Device::read_word(uint64_t address) {
  std::array<uint8_t, 4> bytes{};
  read(address, bytes);
  return load_as<uint32_t>(bytes.data());
}

void Device::write_coverage() { parts_->write_coverage(); }

void Device::trace(sc_core::sc_trace_file* file) const {
  const auto add = [file](const auto&... signals) {
    (sc_core::sc_trace(file, signals, signals.name()), ...);
  };
  add(clock, reset, cycle, done, idle, faulted);
}

}  // namespace tensim::bench
