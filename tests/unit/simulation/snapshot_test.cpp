#include <gtest/gtest.h>

#include <random>
#include <string>

#include "models/crypto/ecc/registers.hpp"
#include "models/peripherals/interrupt_controller/interrupt_controller.hpp"
#include "platform/config/document.hpp"
#include "platform/simulation/simulation.hpp"

namespace tandem {
namespace {

constexpr std::uint32_t kEcc = 0x4001'0000;
constexpr std::uint32_t kController = 0x4000'2000;

Config interrupted_ladder() {
  Json document = load_document("parallel-ecdsa", BUNDLED_CONFIGS);
  override_firmware(document, option_text(INTERRUPTED_LADDER, "test"));
  apply_override(document, "inputs", "null", "test");
  apply_override(document, "outputs", R"(["ticks", "history", "x"])", "test");
  apply_override(document, "regions", R"(["multiply", "irq_handler"])", "test");
  return read_config(document);
}

/// Two cores and a DMA controller, which often find the bus taken.
Config crowd() {
  Json document = load_document(CROWD_CONFIG, BUNDLED_CONFIGS);
  for (const char* path : {"cpu.firmware", "cpu2.firmware"})
    apply_override(document, path, CROWD, "test");
  return read_config(document);
}

std::string flatten(const Json& value) {
  std::string text = value.key + "=" + value.text + "(";
  for (const Json& child : value.children) text += flatten(child);
  return text + ")";
}

class SnapshotTest : public testing::Test {
 protected:
  explicit SnapshotTest(Config config = interrupted_ladder()) : chip_(std::move(config)) {}

  void SetUp() override {
    whole_ = finish();
    cycles_ = chip_.core().state().cycles;
    ASSERT_EQ(chip_.result().find("exit_code")->text, "0");
    chip_.reset();
  }

  Simulation& chip() { return chip_; }
  const std::string& whole_run() const { return whole_; }
  std::uint64_t cycles_of_whole_run() const { return cycles_; }

  std::string finish() {
    chip_.run_until(std::numeric_limits<std::uint64_t>::max());
    return flatten(chip_.result());
  }

  std::uint8_t peek(std::uint32_t address) { return chip_.peek(address, 1).at(0); }

 private:
  Simulation chip_;
  std::string whole_;
  std::uint64_t cycles_ = 0;
};

TEST_F(SnapshotTest, RestoredInMidLadderWithAnInterruptPendingItEndsAsTheWholeRun) {
  const auto pending_for_long = [this] {
    const SampledLines& lines = chip().core().state().lines;
    return lines.latest != 0 && chip().core().state().cycles > lines.seen_from + 1000;
  };
  while (!pending_for_long()) ASSERT_TRUE(chip().run_until(chip().core().state().cycles + 500));
  ASSERT_NE(peek(kController + InterruptController::kIrqPending.offset), 0);
  ASSERT_EQ(ecc::kBusy.in(peek(kEcc + ecc::kStatus.offset)), 1U);

  const Simulation::Snapshot saved = chip().snapshot();
  EXPECT_EQ(finish(), whole_run());
  chip().restore(saved);
  EXPECT_EQ(finish(), whole_run());
  chip().reset();
  chip().restore(saved);
  EXPECT_EQ(finish(), whole_run());
}

class AnyChipsSnapshots : public SnapshotTest, public testing::WithParamInterface<Config (*)()> {
 protected:
  AnyChipsSnapshots() : SnapshotTest(GetParam()()) {}
};

INSTANTIATE_TEST_SUITE_P(, AnyChipsSnapshots, testing::Values(interrupted_ladder, crowd));

TEST_P(AnyChipsSnapshots, TakenAnywhereCanBeRestoredInAnyOrder) {
  std::mt19937_64 random(5);
  std::vector<Simulation::Snapshot> snapshots;
  do {
    snapshots.push_back(chip().snapshot());
  } while (chip().run_until(chip().core().state().cycles + 1 +
                            random() % (cycles_of_whole_run() / 100)));
  EXPECT_EQ(flatten(chip().result()), whole_run());

  std::ranges::shuffle(snapshots, random);
  for (const Simulation::Snapshot& saved : snapshots) {
    chip().restore(saved);
    ASSERT_EQ(finish(), whole_run()) << "from cycle " << saved.cycle;
  }
}

TEST_P(AnyChipsSnapshots, PausesAtEveryInstructionChangeNothing) {
  while (chip().run_until(chip().core().state().cycles + 1)) {
  }
  EXPECT_EQ(flatten(chip().result()), whole_run());
}

TEST_F(SnapshotTest, SoCanOnesFromEachInstructionAroundAnInterrupt) {
  // Asleep, the core can stop at every cycle, the one of the timer's event included.
  while (!chip().core().state().asleep) chip().run_until(chip().core().state().cycles + 1);
  const Simulation::Snapshot asleep = chip().snapshot();
  while (chip().core().state().lines.latest == 0)
    chip().run_until(chip().core().state().cycles + 1);
  const std::uint64_t raised = chip().core().state().cycles;

  for (std::uint64_t cycle = raised - 3; cycle < raised + 150; ++cycle) {
    chip().restore(asleep);
    chip().run_until(cycle);
    const Simulation::Snapshot saved = chip().snapshot();
    chip().reset();
    chip().restore(saved);
    ASSERT_EQ(finish(), whole_run()) << "from cycle " << cycle;
  }
}

}  // namespace
}  // namespace tandem
