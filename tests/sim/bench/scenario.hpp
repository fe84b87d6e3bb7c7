// A scenario elaborates its modules, and then runs a function in a thread.
#pragma once

#define SC_INCLUDE_DYNAMIC_PROCESSES

#include <functional>
#include <map>
#include <systemc>
#include <tensim/options.hpp>
#include <tlm>
#include <utility>

#define CHECK(...) ::scenario::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_REFUSED(problem, ...) \
  CHECK(::scenario::refusal_of([&] { __VA_ARGS__; }).find(problem) != std::string::npos)
#define SCENARIO(name)                                                        \
  void name(const tensim::bench::Options& options);                           \
  const bool name##_is_known = ::scenario::all().emplace(#name, name).second; \
  void name(const tensim::bench::Options& options)

namespace scenario {

struct Reported {
  std::string type;
  std::string text;
  sc_core::sc_time time;
};

std::map<std::string, void (*)(const tensim::bench::Options&)>& all();
void check(bool holds, const char* text, const char* file, int line);
std::string refusal_of(const std::function<void()>& work);
// Cycle N is at N + 0.5 ns.
sc_core::sc_clock& the_clock();
void pass(unsigned cycles);
void run(const std::function<void()>& body);
// Those of tensim since the last call. A scenario must leave none.
std::vector<Reported> take_reports();
bool reported_only(const std::string& type, const std::string& words);

template <typename Transaction>
struct Log : tlm::tlm_analysis_if<Transaction>, std::vector<Transaction> {
  explicit Log(tlm::tlm_analysis_port<Transaction>& port) { port.bind(*this); }
  void write(const Transaction& transaction) override { this->push_back(transaction); }
};

}  // namespace scenario
