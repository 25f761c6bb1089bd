#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "models/cpu/engine/core.hpp"
#include "models/cpu/engine/step.hpp"

namespace tandem {

/// Runs of steps that only pass an instruction to a coprocessor, which takes a run in one call.
template <class Isa>
class Batches {
 public:
  using Step = tandem::Step<Isa>;

  struct Run {
    std::unique_ptr<Coprocessor::Batch> batch;
    /// The `retired` of its first step.
    std::uint32_t first;
    std::uint32_t length;
    std::uint32_t cycles_each;
    /// The handler that each step has by itself.
    typename Step::Handler alone;
  };

  explicit Batches(Core& core) : core_(core) {}

  const Run& of(const Step& step) const { return runs_[step.run]; }
  void clear() { runs_.clear(); }

  /// Gives each step of a run `handler`. A watched step has `watched`, and belongs to none.
  void gather(std::span<Step> block, typename Step::Handler handler,
              typename Step::Handler watched) {
    // A step that is traced must run by itself.
    if constexpr (
        requires { Isa::kCoprocessorEncoding; } && !requires { typename Isa::CarefulMachine; }) {
      const auto passes = [&](const Step& step) {
        const bool guarded =
            &step != block.data() && (&step)[-1].position.retired == step.position.retired;
        return !step.is_marker && step.handler != watched && !guarded && Isa::passes_on(step);
      };
      for (auto first = block.begin(); first != block.end();) {
        first = std::find_if(first, block.end(), passes);
        const auto end = std::find_if_not(first, block.end(), passes);
        if (end - first > 1) add({first, end}, handler);
        first = end;
      }
    }
  }

  /// Gives the steps their own handlers back.
  void dissolve(std::span<Step> block, typename Step::Handler handler) const {
    for (Step& step : block) {
      if (step.handler == handler) step.handler = of(step).alone;
    }
  }

 private:
  void add(std::span<Step> steps, typename Step::Handler handler) {
    std::vector<std::uint32_t> instructions;
    for (const Step& step : steps) instructions.push_back(step.operands.immediate);
    auto batch = core_.coprocessors.prepare(Isa::kCoprocessorEncoding, instructions);
    if (batch == nullptr || runs_.size() > std::numeric_limits<decltype(Step::run)>::max()) return;
    const Step& first = steps.front();
    const auto index = static_cast<decltype(Step::run)>(runs_.size());
    runs_.push_back({.batch = std::move(batch),
                     .first = first.position.retired,
                     .length = static_cast<std::uint32_t>(steps.size()),
                     .cycles_each = Isa::passing_cycles(first),
                     .alone = first.handler});
    for (Step& step : steps) {
      step.handler = handler;
      step.run = index;
    }
  }

  Core& core_;
  std::vector<Run> runs_;
};

}  // namespace tandem
