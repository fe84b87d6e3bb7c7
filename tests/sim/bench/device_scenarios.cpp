// A Tile and a Chip: their sockets, reset and reports.
#include "tests/sim/bench/scenario.hpp"
// That comes first, for dynamic processes.
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <tensim/chip.hpp>
#include <tensim/monitor.hpp>
#include <tensim/tile.hpp>

namespace scenario::devices {

using namespace tensim::bench;
using namespace tlm;
using Bytes = std::vector<uint8_t>;

constexpr uint32_t kSoftReset = 0xFFB121B0;
constexpr uint32_t kWallClock = 0xFFB121F0;
constexpr uint32_t kFree = 0x40000;

class Host : public sc_core::sc_module {
 public:
  Host(const sc_core::sc_module_name& name, Device& device) : sc_module(name) {
    device.clock(the_clock());
    device.reset(reset);
    socket.bind(device.socket);
    socket.register_invalidate_direct_mem_ptr(this, &Host::invalidate);
    device.host_memory.bind(memory_socket);
    memory_socket.register_b_transport(this, &Host::serve);
  }

  tlm_response_status access(tlm_command command, uint64_t address, Bytes& data, Bytes enables = {},
                             unsigned width = 0) {
    describe(command, address, data);
    payload.set_byte_enable_ptr(enables.empty() ? nullptr : enables.data());
    payload.set_byte_enable_length(enables.size());
    if (width != 0) payload.set_streaming_width(width);
    socket->b_transport(payload, delay);
    payload.set_byte_enable_ptr(nullptr);
    const sc_core::sc_time cycle = std::exchange(delay, {});
    CHECK(cycle > sc_core::SC_ZERO_TIME);
    CHECK(payload.is_response_ok() || reported_only("tensim/bad-access", ""));
    return payload.get_response_status();
  }
  tlm_response_status write(uint64_t address, Bytes data, Bytes enables = {}, unsigned width = 0) {
    return access(TLM_WRITE_COMMAND, address, data, std::move(enables), width);
  }
  Bytes read(uint64_t address, size_t count, Bytes enables = {}) {
    Bytes data(count, 0xEE);
    CHECK(access(TLM_READ_COMMAND, address, data, std::move(enables)) == TLM_OK_RESPONSE);
    return data;
  }
  // The bytes that went through.
  Bytes debug(tlm_command command, uint64_t address, Bytes data) {
    describe(command, address, data);
    data.resize(socket->transport_dbg(payload));
    return data;
  }
  uint32_t* pointer_to(uint64_t address, tlm_command command = TLM_WRITE_COMMAND) {
    payload.set_command(command);
    payload.set_address(address);
    if (!socket->get_direct_mem_ptr(payload, dmi)) return nullptr;
    return reinterpret_cast<uint32_t*>(dmi.get_dmi_ptr() + (address - dmi.get_start_address()));
  }
  void pulse_reset() {
    reset = true;
    pass(2);
    reset = false;
  }

  sc_core::sc_signal<bool> reset;
  tlm_utils::simple_initiator_socket<Host> socket;
  tlm_utils::simple_target_socket<Host> memory_socket;
  tlm_generic_payload payload;
  sc_core::sc_time delay;
  tlm_dmi dmi;
  unsigned invalidations = 0;
  std::map<uint64_t, uint8_t> memory;

 private:
  void describe(tlm_command command, uint64_t address, Bytes& data) {
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data.data());
    payload.set_data_length(data.size());
    payload.set_streaming_width(data.size());
    payload.set_response_status(TLM_INCOMPLETE_RESPONSE);
  }
  void invalidate(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) { ++invalidations; }
  void serve(tlm_generic_payload& request, sc_core::sc_time& /*delay*/) {
    for (unsigned index = 0; index < request.get_data_length(); ++index) {
      uint8_t& held = memory[request.get_address() + index];
      uint8_t& data = request.get_data_ptr()[index];
      held = data = request.is_write() ? data : held;
    }
    request.set_response_status(TLM_OK_RESPONSE);
  }
};

SCENARIO(transport) {
  Tile tile("tile", options);
  Host host("host", tile);
  run([&] {
    constexpr uint8_t kOn = TLM_BYTE_ENABLED;
    CHECK(host.write(kFree + 1, {1, 2, 3, 4, 5}) == TLM_OK_RESPONSE);
    CHECK(host.payload.is_dmi_allowed());
    host.write(kFree + 1, {6, 7, 8, 9}, {0, kOn});
    CHECK(host.read(kFree, 7) == Bytes{0, 1, 7, 3, 9, 5, 0});
    CHECK(host.read(address_at({1, 2}, kFree + 1), 3, {kOn, 0, kOn}) == Bytes{1, 0xEE, 3});
    host.write(kFree, {1, 2, 3, 4, 5}, {}, 2);
    CHECK(host.read(kFree, 3) == Bytes{5, 4, 7});

    CHECK(host.pointer_to(kFree, TLM_READ_COMMAND) != nullptr && !host.dmi.is_write_allowed());
    const uint64_t last = host.dmi.get_end_address();
    CHECK(host.write(last, {1, 2}) == TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(host.read(last, 1) == Bytes{0});
    CHECK(host.write(last + 1, Bytes(4)) == TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(host.write(kFree, {}) == TLM_BURST_ERROR_RESPONSE);
    CHECK(host.write(address_at({2, 2}, 0), {1}) == TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(host.write(address_at({99, 2}, 0), {1}) == TLM_ADDRESS_ERROR_RESPONSE);

    CHECK(host.read(kSoftReset, 4) == Bytes{0, 0x78, 4, 0} && !host.payload.is_dmi_allowed());
    CHECK(host.write(kSoftReset + 1, Bytes(4)) == TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(host.write(kSoftReset, Bytes(2)) == TLM_BURST_ERROR_RESPONSE);
    CHECK(host.write(kSoftReset, Bytes(4), {kOn, 0}) == TLM_BYTE_ENABLE_ERROR_RESPONSE);
    CHECK(host.write(kSoftReset, Bytes(4), {0}) == TLM_OK_RESPONSE);
    CHECK(host.write(0xFFB13000, Bytes(4)) == TLM_GENERIC_ERROR_RESPONSE);  // Not modelled.
    CHECK(host.write(0xFFD00000, Bytes(4)) == TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(host.pointer_to(kSoftReset) == nullptr);

    const uint64_t dram = address_at({0, 0}, 0x1000);
    host.write(dram, {7, 8});
    CHECK(host.debug(TLM_READ_COMMAND, dram, Bytes(3)) == Bytes{7, 8, 0});
    CHECK(host.pointer_to(dram) == nullptr);
    CHECK(host.debug(TLM_WRITE_COMMAND, last, {1, 2}) == Bytes{1});
    CHECK(host.debug(TLM_READ_COMMAND, last - 1, Bytes(4)) == Bytes{0, 1});
    CHECK(host.debug(TLM_READ_COMMAND, kSoftReset + 1, Bytes(2)) == Bytes{0x78, 4});
    CHECK(host.debug(TLM_READ_COMMAND, kWallClock, Bytes(4)).empty());  // A read would latch.
    CHECK(host.debug(TLM_WRITE_COMMAND, kSoftReset, Bytes(4)).empty());
    CHECK(sc_core::sc_time_stamp() == sc_core::SC_ZERO_TIME);

    // An access takes effect at the initiator's local time, and at an edge before that cycle.
    host.delay = {100, sc_core::SC_NS};
    CHECK(host.read(kWallClock, 4)[0] == 100);
    sc_core::wait(the_clock().posedge_event());
    CHECK(tile.read_word(kWallClock) == 100);
  });
}

// poll.elf waits at `loop` for `flag`, and then copies `input` to `output`.
SCENARIO(dmi) {
  Tile tile("tile", options);
  Host host("host", tile);
  run([&] {
    enum Way { kSocket, kPointerTakenEarly, kPointerTakenLate };
    const auto cycles_with = [&](Way way, const char* symbol, uint32_t value, unsigned after) {
      host.pulse_reset();
      tile.load_elf(Core::trisc1, "poll.elf");
      const auto address = [&](const char* name) { return tile.address_of(Core::trisc1, name); };
      const auto store = [&](uint64_t to, uint32_t word) {
        if (way == kSocket) return tile.write_word(to, word);
        *host.pointer_to(to) = word;
      };
      uint32_t* early = way == kPointerTakenEarly ? host.pointer_to(address(symbol)) : nullptr;
      tile.start();
      pass(after);
      CHECK(tile.idle && !tile.done);
      store(kFree, 1234);
      if (early != nullptr) *early = value;
      if (early == nullptr) store(address(symbol), value);
      CHECK(tile.wait_until_done(1000));
      CHECK(tile.read_word(address("output")) == 1234);
      sc_core::wait(0.5, sc_core::SC_NS);
      return tile.cycles();
    };
    constexpr uint32_t kNop = 0x13;
    for (const auto& [symbol, value] : {std::pair{"flag", 1U}, {"branch", kNop}}) {
      for (const unsigned after : {700, 703}) {
        const uint64_t cycles = cycles_with(kSocket, symbol, value, after);
        CHECK(cycles > after && cycles < after + 100);
        CHECK(cycles_with(kPointerTakenEarly, symbol, value, after) == cycles);
        CHECK(cycles_with(kPointerTakenLate, symbol, value, after) == cycles);
      }
    }
  });
}

// atomic.elf's ATCAS sleeps until the word at kFree is 1, and no core is running meanwhile.
SCENARIO(dmi_wakes_an_atomic) {
  Tile tile("tile", {.chip = options.chip, .check = false});
  Host host("host", tile);
  tile.load_elf(Core::trisc0, "atomic.elf");
  tile.start();
  run([&] {
    uint32_t* word = host.pointer_to(kFree);
    pass(500);
    CHECK(tile.idle && *word == 0);
    *word = 1;
    pass(100);
    CHECK(*word == 2);
  });
}

SCENARIO(reset) {
  Tile tile("tile", {.chip = options.chip, .resets = 2});
  Host host("host", tile);
  Monitor monitor("monitor", tile);
  Log issued(monitor.packer.instructions);
  run([&] {
    const auto run_job = [&] {
      issued.clear();
      tile.load_job("job.yaml");
      tile.start();
      CHECK(tile.wait_until_done());
      return std::tuple(tile.cycles(), tile.read_buffer("result"), issued.size());
    };
    host.reset = true;
    pass(5);
    CHECK(tile.cycle == 0);
    host.reset = false;
    const auto first = run_job();
    CHECK(std::get<1>(first) == tile.read_buffer("source") && !issued.empty());
    CHECK_REFUSED("only while the device is idle", tile.load_job("job.yaml"));
    pass(200);
    CHECK(tile.idle);
    CHECK(std::get<1>(run_job()) == std::get<1>(first));

    host.pulse_reset();
    tile.load_job("job.yaml");
    tile.start();
    const uint64_t source = tile.address_of_buffer("source");
    pass(std::get<0>(first) / 2);
    CHECK(tile.describe_waits().find("stages.h:") != std::string::npos);
    CHECK(monitor.running[1] && !tile.idle && tile.read_word(source) != 0);
    host.pulse_reset();
    CHECK(!monitor.running[1] && tile.idle && tile.cycle == 0 && tile.read_word(source) == 0);
    CHECK(host.invalidations == 2);
    CHECK_REFUSED("again after a reset", tile.start());
    CHECK(run_job() == first);

    host.pulse_reset();
    CHECK(tile.faulted && reported_only("tensim/reset", "only 2"));
  });
}

SCENARIO(faults_and_hangs) {
  Tile tile("tile", options);
  Host host("host", tile);
  CHECK_REFUSED("no Tensix tile at 0,0", Tile("other", options, {0, 0}));
  CHECK_REFUSED("missing.elf", tile.load_elf(Core::brisc, "missing.elf"));
  CHECK_REFUSED("before sc_start", tile.read_word(0));
  run([&] {
    tile.load_elf(Core::ncrisc, "wild.elf");
    CHECK_REFUSED("already has an ELF", tile.load_elf(Core::ncrisc, "poll.elf"));
    CHECK_REFUSED("no ELF with the symbol 'x'", tile.address_of(Core::ncrisc, "x"));
    tile.start();
    CHECK(!tile.wait_until_done() && tile.faulted);
    const std::vector<Reported> reports = take_reports();
    CHECK(reports.size() == 1 && reports.at(0).type == "tensim/undefined");
    CHECK(reports.at(0).time == sc_core::sc_time(double(tile.cycles()) + 0.5, sc_core::SC_NS));

    host.pulse_reset();
    CHECK(!tile.faulted);
    tile.load_elf(Core::brisc, "poll.elf");
    tile.start();
    CHECK(!tile.wait_until_done(5) && reported_only("tensim/hang", "in 5 cycles"));
    CHECK(!tile.wait_until_done() && reported_only("tensim/hang", "deadlock"));
    CHECK(tile.describe_waits().find("flag") != std::string::npos);
  });
}

// count.elf reads a word that nothing has written, which only one of the tiles may report.
SCENARIO(two_tiles) {
  Tile tile("tile", options);
  Tile quiet("quiet", {.chip = options.chip, .suppressions = "known.yaml"}, {2, 3});
  Host host("host", tile);
  Host other_host("other_host", quiet);
  for (Tile* each : {&tile, &quiet}) {
    each->load_elf(Core::ncrisc, "count.elf");
    each->start();
  }
  run([&] {
    CHECK(tile.wait_until_done() && quiet.wait_until_done());
    CHECK(reported_only("tensim/undefined", "tile: warning"));
    std::cout << "took " << tile.cycles() << " cycles\n";
  });
}

SCENARIO(grid) {
  Chip chip("chip", {.chip = options.chip, .resets = 0});
  Host host("host", chip);
  constexpr Place kFar{4, 5};
  Monitor monitor("monitor", chip, kFar);
  for (const Place place : {Place{1, 2}, kFar}) {
    chip.load_elf(place, Core::trisc2, "poll.elf");
    chip.write_word(address_at(place, kFree), place.x);
  }
  chip.start();
  run([&] {
    CHECK(host.write(kFree, {1}) == TLM_ADDRESS_ERROR_RESPONSE);
    const auto address = [&](Place at, const char* name) {
      return chip.address_of(at, Core::trisc2, name);
    };
    host.write(address({1, 2}, "flag"), {1});
    pass(300);
    CHECK(!chip.done && monitor.running[3] && !monitor.running[0]);
    CHECK(address_at(kFar, monitor.pc[3]) - address(kFar, "loop") <= 12);
    *host.pointer_to(address(kFar, "flag")) = 1;
    CHECK(chip.wait_until_done());
    CHECK(chip.read_word(address({1, 2}, "output")) == 1);
    CHECK(chip.read_word(address(kFar, "output")) == kFar.x);
  });
}

// The job reads 64 bytes of the host's at 0x100 and writes them to 0x200.
SCENARIO(host_memory) {
  Tile tile("tile", options);
  Host host("host", tile);
  tile.load_job("job.yaml");
  tile.start();
  run([&] {
    host.memory[0x13F] = 42;
    CHECK(tile.wait_until_done());
    CHECK(host.memory[0x23F] == 42);
  });
}

}  // namespace scenario::devices
