// Random instruction streams do on the model what they do on Unicorn.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>
#include <set>
#include <typeinfo>

#include "models/cpu/arm7tdmi/isa.hpp"
#include "tests/unit/support/arm_rig.hpp"
#include "tests/unit/support/arm_streams.hpp"
#include "tests/unit/support/arm_unicorn.hpp"

namespace tandem::test {
namespace {

using namespace arm;

constexpr std::uint32_t kSeed = 7;
constexpr unsigned kStreams = 2000;
constexpr unsigned kPiecesInAStream = 24;
constexpr std::array kBankedModes{kFiq, kIrq, kSupervisor, kAbort, kUndefined, kSystem};
constexpr std::array<std::uint8_t, 4> kReturnFromSwi{0x0E, 0xF0, 0xB0, 0xE1};  // movs pc, lr

/// The model, with the methods of UnicornArm.
class Model : public ArmRig {
 public:
  void set_reg(unsigned number, std::uint32_t value) { reg(number) = value; }
  void set_spsr(std::uint32_t value) { spsr() = value; }

  Registers registers() {
    Registers all{};
    std::copy_n(state().slots.begin(), kPc, all.begin());
    all[kPc] = pc();
    all[kCpsrIndex] = cpsr();
    return all;
  }
};

/// All that a stream can change.
struct Snapshot {
  std::array<std::array<std::uint32_t, kPc>, kBankedModes.size()> registers{};
  std::array<std::uint32_t, kBankedModes.size() - 1> spsrs{};
  std::uint32_t cpsr = 0;
  std::vector<std::uint8_t> data;
};

template <class Cpu>
void restore(Cpu& cpu, const Snapshot& snapshot) {
  for (std::size_t bank = 0; bank < kBankedModes.size(); ++bank) {
    cpu.set_cpsr(kBankedModes.at(bank));
    for (unsigned number = 0; number < kPc; ++number)
      cpu.set_reg(number, snapshot.registers.at(bank).at(number));
    if (bank < snapshot.spsrs.size()) cpu.set_spsr(snapshot.spsrs.at(bank));
  }
  cpu.set_cpsr(snapshot.cpsr);
  cpu.write_bytes(kDataBase, snapshot.data);
}

template <class Cpu>
Snapshot snapshot_of(Cpu& cpu) {
  Snapshot snapshot{.cpsr = cpu.cpsr(), .data = cpu.read_bytes(kDataBase, kDataBytes)};
  for (std::size_t bank = 0; bank < kBankedModes.size(); ++bank) {
    cpu.set_cpsr(kBankedModes.at(bank));
    for (unsigned number = 0; number < kPc; ++number)
      snapshot.registers.at(bank).at(number) = cpu.reg(number);
    if (bank < snapshot.spsrs.size()) snapshot.spsrs.at(bank) = cpu.spsr();
  }
  return snapshot;
}

bool passes(std::uint32_t condition, std::uint32_t cpsr) {
  // For each condition, a bit for each value of NZCV.
  static constexpr std::array<std::uint16_t, 15> kTruth{0xF0F0, 0x0F0F, 0xCCCC, 0x3333, 0xFF00,
                                                        0x00FF, 0xAAAA, 0x5555, 0x0C0C, 0xF3F3,
                                                        0xAA55, 0x55AA, 0x0A05, 0xF5FA, 0xFFFF};
  return (kTruth.at(condition) >> (cpsr >> 28) & 1) != 0;
}

/// What has been executed. An instruction whose condition failed counts only for its guard.
class Coverage {
 public:
  void add(std::uint32_t bits, std::uint32_t location, std::uint32_t cpsr) {
    const arm::Instruction instruction = arm::Isa::decode(bits, location);
    if (instruction.guard) operations_.insert(*instruction.guard);
    if (!is_thumb(location) && !passes(bits >> 28, cpsr)) return;
    formats_.insert(&arm::Isa::format(bits, location));
    operations_.insert(instruction.operation);
  }

  void expect_all(std::span<const arm::Format> formats) const {
    for (const arm::Format& format : formats)
      EXPECT_TRUE(formats_.contains(&format)) << format.name;
  }

  template <class... Kinds>
  void expect_all_common(std::type_identity<std::variant<Kinds...>> /*kinds*/) const {
    (expect_each(Kinds::common()), ...);
  }

 private:
  template <class Kind>
  void expect_each(const std::vector<Kind>& common) const {
    for (const Kind& value : common) {
      EXPECT_TRUE(operations_.contains(value))
          << typeid(Kind).name() << " " << testing::PrintToString(value);
    }
  }

  std::set<const arm::Format*> formats_;
  std::set<Operation> operations_;
};

class ArmAgainstUnicorn : public testing::Test {
 protected:
  ArmAgainstUnicorn() { write_code(0x08, kReturnFromSwi); }

  void compare(const Stream& stream) {
    write_code(stream.origin, stream.code);
    const Snapshot start = random_start(stream);
    const std::uint32_t entry = stream.origin | (stream.starts_in_thumb ? 1 : 0);
    restore(unicorn_, start);
    const UnicornArm::Run expected = unicorn_.run(entry, stream.end());
    const Snapshot end = snapshot_of(unicorn_);

    // Stepping shows a wrong result before it is overwritten. It also chains the blocks, which the
    // second pass then runs through without a pause.
    for (const bool stepping : {true, false}) {
      restore(model_, start);
      model_.go_to(entry);
      if (stepping) follow(expected.trace);
      if (HasFatalFailure()) return;
      ASSERT_EQ(model_.run().reason, expected.trapped ? Stop::Reason::kFault : Stop::Reason::kHalt)
          << fmt::format("{:08x}", bits_at(model_.state().location));
      ASSERT_EQ(model_.pc() + (expected.trapped ? size_at(model_.state().location) : 0),
                stream.end());
      expect_state(end);
    }
  }

  StreamWriter writer{kSeed};
  Coverage coverage;

 private:
  void write_code(std::uint32_t address, std::span<const std::uint8_t> code) {
    model_.write_bytes(address, code);
    unicorn_.write_bytes(address, code);
  }

  Snapshot random_start(const Stream& stream) {
    Snapshot start{.cpsr = (writer.status() & ~kModeBits) | stream.first_mode,
                   .data = std::vector<std::uint8_t>(kDataBytes)};
    for (auto& bank : start.registers)
      std::ranges::generate(bank, [this] { return writer.operand(); });
    std::ranges::generate(start.spsrs, [this] { return writer.status(); });
    for (std::size_t offset = 0; offset < kDataBytes; offset += 4) {
      const std::uint32_t word = writer.operand();
      std::memcpy(&start.data[offset], &word, 4);
    }
    return start;
  }

  std::uint32_t bits_at(std::uint32_t location) {
    return model_.read(address_of(location), 1).front() & (is_thumb(location) ? 0xFFFF : ~0U);
  }

  std::uint32_t step() {
    const std::uint32_t location = model_.state().location;
    const std::uint32_t bits = bits_at(location);
    coverage.add(bits, location, model_.cpsr());
    model_.step();
    return bits;
  }

  void follow(const std::vector<Registers>& trace) {
    std::uint32_t last = 0;
    for (const Registers& expected : trace) {
      const bool within_thumb_call = last >> 11 == 0x1E && model_.pc() != expected[kPc];
      if (within_thumb_call) step();
      ASSERT_TRUE(model_.registers() == expected)
          << fmt::format("after {:08x}\nmodel   {:08x}\nUnicorn {:08x}", last,
                         fmt::join(model_.registers(), " "), fmt::join(expected, " "));
      last = step();
    }
  }

  void expect_state(const Snapshot& expected) {
    const Snapshot actual = snapshot_of(model_);
    EXPECT_EQ(actual.registers, expected.registers);
    EXPECT_EQ(actual.spsrs, expected.spsrs);
    EXPECT_EQ(actual.cpsr, expected.cpsr);
    EXPECT_EQ(actual.data, expected.data);
  }

  Model model_;
  UnicornArm unicorn_;
};

TEST_F(ArmAgainstUnicorn, RandomStreamsAgreeAndReachEveryDecoderEntryAndHandler) {
  std::uint32_t origin = kCodeBase;
  for (unsigned index = 0; index < kStreams; ++index) {
    const Stream stream = writer.write(origin, kPiecesInAStream);
    compare(stream);
    ASSERT_FALSE(HasFailure()) << "in stream " << index;
    origin = (stream.end() + 8) & ~3U;
  }
  coverage.expect_all(arm_formats());
  coverage.expect_all(thumb_formats());
  coverage.expect_all_common(std::type_identity<Operation>{});
}

}  // namespace
}  // namespace tandem::test
