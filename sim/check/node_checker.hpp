// Takes the events of one tile or DRAM channel to its clocks and its rules.
#pragma once

#include <functional>

#include "models/observe/observer.hpp"
#include "sim/check/lookahead.hpp"
#include "sim/check/rules/circular_buffers.hpp"
#include "sim/check/rules/config.hpp"
#include "sim/check/rules/dest.hpp"
#include "sim/check/rules/frontend.hpp"
#include "sim/check/rules/gprs.hpp"
#include "sim/check/rules/mailboxes.hpp"
#include "sim/check/rules/noc.hpp"
#include "sim/check/rules/semaphores.hpp"
#include "sim/check/rules/src_banks.hpp"
#include "sim/check/rules/stale_state.hpp"
#include "sim/check/rules/vector_latency.hpp"

namespace tensim::check {

class NodeChecker final : public NodeObserver {
 public:
  NodeChecker(NodeId id, const Floorplan& floorplan, const Agenda& agenda, HostOrder& host,
              const SamplingTable& sampling, std::function<CounterBits()> look_at_counters);

  void on(const event::CoreReset& reset) override;
  void on(const event::CoreLoad& load) override;
  void on(const event::CoreStore& store) override;
  void on(const event::CoreFence& fence) override { node_.core(fence.core).note_fence(); }
  void on(const event::ThreadSeenIdle& idle) override { synchronise(idle.core); }
  void on(const event::HostAccess& access) override;
  void on(const event::Push& push) override;
  void on(const event::MopExpanded& expanded) override { frontend_.expanded(expanded); }
  void on(const event::Issue& issue) override;
  void on(const event::WaitMet& met) override;
  void on(const event::ConfigWrite& write) override;
  void on(const event::DestAccess& access) override;
  void on(const event::CoreDestAccess& access) override;
  void on(const event::DestClear& clear) override;
  void on(const event::UnpackStart& start) override;
  void on(const event::SrcAction& action) override;
  void on(const event::UnitAccess& access) override;
  void on(const event::MoverWrite& write) override {
    memory_.overwrite(write.address, write.bytes);
  }
  void on(const event::MacroScheduled& macro) override;
  void on(const event::NocStart& start) override;
  void on(const event::NocSent& sent) override { noc_.sent(sent.packet); }
  void on(const event::NocArrival& arrival) override { noc_.arrive(arrival.packet); }

  CircularBufferRule& circular_buffers() { return buffers_; }
  NodeOrder& order() { return node_; }
  // With what would be wrong if the kernels ended here.
  FindingLog log_with_leftovers() const;
  std::vector<Access> writers(uint64_t address);

 private:
  std::span<const ConfigReads::Bits> relevant_reads(const event::Issue& issue);
  void synchronise(CoreId trisc);
  void load_from_sync_page(const event::CoreLoad& load);
  void load_config(const Act& act, const event::CoreLoad& load);
  void write_config(const Act& act, unsigned bank, uint32_t word, uint32_t mask, uint32_t value);

  NodeOrder node_;
  TestedLoads tested_;
  std::vector<ConfigReads::Bits> relevant_;
  uint32_t running_triscs_ = 0;
  MemoryRule memory_;
  RegisterRule registers_{node_};
  NocRule noc_;
  SemaphoreRule semaphores_{node_};
  CircularBufferRule buffers_{node_};
  MailboxRule mailboxes_{node_};
  ConfigRule config_;
  GprRule gprs_{node_};
  DestRule dest_{node_};
  SrcBankRule src_banks_{node_};
  VectorLatencyRule vector_{node_};
  FrontendRule frontend_{node_};
  StaleStateRule stale_{node_};
  std::function<CounterBits()> look_at_counters_;
};

}  // namespace tensim::check
