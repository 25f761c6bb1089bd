// The semantics run on a machine that knows no guest value, as a translator to host code must.
#include <gtest/gtest.h>

#include <optional>
#include <random>
#include <regex>
#include <set>
#include <string>
#include <type_traits>

#include "models/cpu/arm7tdmi/isa.hpp"
#include "models/cpu/mcs51/isa.hpp"
#include "tests/unit/support/arm_timing_table.hpp"

namespace tandem::test {
namespace {

/// Only a constant is known. Whatever is computed is not.
struct Opaque {
  std::optional<std::uint32_t> constant{};

  Opaque operator~() const { return {}; }
  Opaque operator+(Opaque /*other*/) const { return {}; }
  Opaque operator-(Opaque /*other*/) const { return {}; }
  Opaque operator*(Opaque /*other*/) const { return {}; }
  Opaque operator&(Opaque /*other*/) const { return {}; }
  Opaque operator|(Opaque /*other*/) const { return {}; }
  Opaque operator^(Opaque /*other*/) const { return {}; }
  Opaque operator<<(Opaque /*other*/) const { return {}; }
  Opaque operator>>(Opaque /*other*/) const { return {}; }
};

/// Writes down cycles in the letters of TimingRow, with "?" for a number of internal cycles that
/// depends on a value. It takes the arm of `when` that it is told to.
class Recorder {
 public:
  using Word = Opaque;

  Recorder(std::uint32_t location, bool conditions_hold)
      : location_(location), conditions_hold_(conditions_hold) {}

  const std::string& cycles() const { return cycles_; }
  bool skipped() const { return skipped_; }
  bool called() const { return called_; }

  static Word constant(std::uint32_t value) { return {value}; }
  Word get(Slot /*slot*/) { return note(""); }
  void set(Slot /*slot*/, Word /*value*/) { note(""); }
  Word get_byte(Word /*index*/) { return note(""); }
  void set_byte(Word /*index*/, Word /*value*/) { note(""); }

  static Word shift_right_signed(Word /*value*/, Word /*places*/) { return {}; }
  static Word rotate_right(Word /*value*/, Word /*places*/) { return {}; }
  static Word product_high(Word /*a*/, Word /*b*/, bool /*is_signed*/) { return {}; }
  static Word equal(Word /*a*/, Word /*b*/) { return {}; }
  static Word below(Word /*a*/, Word /*b*/) { return {}; }
  static Word select(Word /*condition*/, Word /*then*/, Word /*otherwise*/) { return {}; }
  static Word evaluate(Function /*function*/, Word /*a*/, Word /*b*/) { return {}; }

  void fetch(Cycle kind) {
    if (kind == Cycle::kDiscarded) {
      note("j");
    } else {
      note(kind == Cycle::kSequential ? "S" : "N");
    }
  }
  void idle(Word count) { note(count.constant ? std::string(*count.constant, 'I') : "?"); }
  Word load(unsigned /*bytes*/, Cycle kind, Word /*address*/) { return access(kind); }
  void store(unsigned /*bytes*/, Cycle kind, Word /*address*/, Word /*value*/) { access(kind); }

  std::uint32_t location() const { return location_; }
  template <class Then, class Otherwise>
  void when(Word /*condition*/, Then then, Otherwise otherwise) {
    conditions_hold_ ? then() : otherwise();
  }
  void jump(Word /*location*/) {
    note("Jj");
    left_ = true;
  }
  void branch(std::uint32_t location) { jump(constant(location)); }
  void skip() { left_ = skipped_ = true; }
  Word call(Helper /*helper*/, Word /*first*/, Word /*second*/) {
    called_ = true;
    return note("");
  }
  Word ask(Helper helper, Word first, Word second) { return call(helper, first, second); }
  static void operate(Datapath /*unit*/, Word /*a*/, Word /*b*/) {}
  Word offer(Helper helper, std::uint32_t instruction, Word operand) {
    return call(helper, constant(instruction), operand);
  }

 private:
  Word access(Cycle kind) { return note(kind == Cycle::kSequential ? "s" : "n"); }
  Word note(const std::string& letters) {
    EXPECT_FALSE(left_) << "a jump, a branch or a skip must come last";
    cycles_ += letters;
    return {};
  }

  std::uint32_t location_;
  bool conditions_hold_;
  std::string cycles_;
  bool left_ = false;
  bool skipped_ = false;
  bool called_ = false;
};

static_assert(Machine<Recorder>);
static_assert(!std::is_constructible_v<bool, Recorder::Word>, "not even explicitly");
static_assert(!std::is_constructible_v<std::uint32_t, Recorder::Word>);
static_assert(!std::equality_comparable<Recorder::Word>);

arm::Instruction decode(const Opcode& opcode) {
  return arm::Isa::decode(opcode.bits, opcode.location_at(kCodeBase));
}

/// The visit instantiates every operation.
Recorder record(const Opcode& opcode, bool conditions_hold = true) {
  const arm::Instruction instruction = decode(opcode);
  Recorder recorder(opcode.location_at(kCodeBase), conditions_hold);
  const auto execute = [&](const auto& operation) {
    operation.execute(recorder, instruction.operands);
  };
  if (instruction.guard) std::visit(execute, *instruction.guard);
  if (!recorder.skipped()) std::visit(execute, instruction.operation);
  return recorder;
}

/// Encodings that reach `format`, rather than an entry before it.
std::vector<Opcode> samples_of(const arm::Format& format, bool thumb, std::mt19937& random) {
  std::vector<Opcode> samples;
  for (int draw = 0; draw < 500; ++draw) {
    const std::uint32_t free_bits = static_cast<std::uint32_t>(random()) & (thumb ? 0xFFFF : ~0U);
    const Opcode opcode{
        .bits = format.pattern | (free_bits & ~format.mask), .text = format.name, .thumb = thumb};
    if (&arm::Isa::format(opcode.bits, opcode.location_at(0)) == &format) samples.push_back(opcode);
  }
  return samples;
}

void expect_well_formed(const Opcode& opcode) {
  const Recorder recorder = record(opcode);
  const std::string& cycles = recorder.cycles();
  if (cycles.empty()) {
    EXPECT_TRUE(recorder.called()) << "only a helper that traps may take no fetch: " << opcode.bits;
    return;
  }
  EXPECT_EQ(cycles.find_first_of("SNj"), 0U) << "a fetch comes first: " << opcode.bits;
  EXPECT_EQ(cycles.find_first_of("SN", 1), std::string::npos) << "and only one: " << opcode.bits;
  EXPECT_EQ(cycles.starts_with('j'), cycles.ends_with("Jj"))
      << "a jump, and nothing else, discards its fetch: " << opcode.bits;
}

TEST(ArmRecordingMachine, RunsEveryDecoderEntryAndEveryOperation) {
  std::mt19937 random(1);
  std::set<std::size_t> kinds;
  for (const bool thumb : {false, true}) {
    for (const arm::Format& format : thumb ? arm::thumb_formats() : arm::arm_formats()) {
      SCOPED_TRACE(format.name);
      const std::vector<Opcode> samples = samples_of(format, thumb, random);
      EXPECT_FALSE(samples.empty());
      for (const Opcode& opcode : samples) {
        expect_well_formed(opcode);
        const arm::Instruction instruction = decode(opcode);
        kinds.insert(instruction.operation.index());
        if (instruction.guard) kinds.insert(instruction.guard->index());
      }
    }
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<arm::Operation>);
}

TEST(ArmRecordingMachine, CyclesComeInTheOrderOfTheTable) {
  for (const TimingRow& row : kTimingTable) {
    const bool needs_z = row.opcode.text.find("eq ") != std::string_view::npos;
    EXPECT_EQ(record(row.opcode, !needs_z).cycles(), row.cycles) << row.opcode.text;
  }
}

TEST(ArmRecordingMachine, CyclesThatDependOnAValueFollowTheFetch) {
  EXPECT_EQ(record(a32(0xE0A10392, "umlal r0, r1, r2, r3")).cycles(), "S?");
  EXPECT_EQ(record(t16(0x4348, "muls r0, r1")).cycles(), "S?");
}

// The port adds what a coprocessor stalls, which timing_test.cpp checks.
TEST(ArmRecordingMachine, CoprocessorInstructionsStateTheCoresOwnCycles) {
  EXPECT_EQ(record(a32(0xEE000500, "cdp p5, 0, c0, c0, c0, 0")).cycles(), "S");
  EXPECT_EQ(record(a32(0xEE000510, "mcr p5, 0, r0, c0, c0, 0")).cycles(), "NI");
  EXPECT_EQ(record(a32(0xEE100510, "mrc p5, 0, r0, c0, c0, 0")).cycles(), "SII");
}

TEST(Mcs51RecordingMachine, EveryOpcodeFetchesFirstAndGoesOverTheBusLast) {
  const std::regex well_formed("S(I{12}|I{24}(Jj)?|I{48}|I{23}n)");
  std::set<std::size_t> kinds;
  // RAM, PSW, a device and the host calls, as operands.
  for (const std::uint32_t rest : {0x2020U, 0xD0D0U, 0x8888U, 0x00A5U, 0x01A5U, 0x02A5U}) {
    for (std::uint32_t opcode = 0; opcode < 256; ++opcode) {
      const mcs51::Instruction instruction = mcs51::Isa{}.decode(rest << 8 | opcode, 0x100);
      Recorder recorder(0x100, true);
      std::visit([&](const auto& operation) { operation.execute(recorder, instruction.operands); },
                 instruction.operation);
      EXPECT_TRUE(std::regex_match(recorder.cycles(), well_formed))
          << opcode << ": " << recorder.cycles();
      kinds.insert(instruction.operation.index());
    }
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<mcs51::Operation>);
}

}  // namespace
}  // namespace tandem::test
