#include "models/cpu/engine/dummy_cycles.hpp"

#include <string>

#include "models/base/random_stream.hpp"

namespace tandem {
namespace {

constexpr std::uint64_t kWholePercent = 100;

}  // namespace

void DummyCycles::Settings::declare(ParameterBinder& binder) {
  binder.bind(percent,
              {.name = std::string(kParameter),
               .help = "The chance, in percent, that a cycle of an instruction draws a "
                       "dummy cycle, against power analysis. The core is then interpreted.",
               .maximum = kWholePercent});
}

DummyCycles::DummyCycles(const Settings& settings, std::uint32_t clocks_each, std::uint64_t seed,
                         std::string_view name)
    : percent_(checked(settings).percent), clocks_each_(clocks_each), counter_(scrambled(seed)) {
  for (const char letter : name) counter_ = scrambled(static_cast<std::uint8_t>(letter), counter_);
  branch(0);
}

std::uint64_t DummyCycles::after(std::uint64_t worked) {
  std::uint64_t added = 0;
  for (; due_in_ <= worked; due_in_ += draw_gap()) added += clocks_each_;
  due_in_ -= worked;
  clocks_ += added;
  return added;
}

void DummyCycles::branch(std::uint64_t seed) {
  if (!is_on()) return;
  counter_ = scrambled(counter_, seed);
  // Each cycle draws for itself, so a gap may begin anywhere.
  due_in_ = draw_gap();
}

std::uint64_t DummyCycles::draw_gap() {
  std::uint64_t cycles = 1;
  while (scrambled(++counter_) % kWholePercent >= percent_) ++cycles;
  return cycles * clocks_each_;
}

}  // namespace tandem
