#include "models/dsp/mac2424/instruction_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tandem::mac2424 {
namespace {

constexpr std::uint32_t kPlaceTag = 1 << 24;

// By code. One code names nothing.
constexpr std::array<std::string_view, kPlaceCount> kPlaces{
    "A",          "B",          "AL",        "BL",        "AH",         "BH",        "AG",
    "BG",         "R0",         "R1",        "R2",        "R3",         "R4",        "R5",
    "R6",         "R7",         "DATA",      "",          "MODE",       "FLAGS",     "X0",
    "X1",         "Y0",         "Y1",        "X0_STEP",   "X1_STEP",    "Y0_STEP",   "Y1_STEP",
    "X0_MODULO",  "X1_MODULO",  "Y0_MODULO", "Y1_MODULO", "X0_AT",      "X0_INC",    "X0_DEC",
    "X0_BY_STEP", "X1_AT",      "X1_INC",    "X1_DEC",    "X1_BY_STEP", "Y0_AT",     "Y0_INC",
    "Y0_DEC",     "Y0_BY_STEP", "Y1_AT",     "Y1_INC",    "Y1_DEC",     "Y1_BY_STEP"};
constexpr auto kConditions = std::to_array<std::string_view>(
    {"ALWAYS", "IF_ZERO", "IF_NOT_ZERO", "IF_NEGATIVE", "IF_NOT_NEGATIVE", "IF_POSITIVE",
     "IF_NOT_POSITIVE", "IF_GUARD", "IF_OVERFLOW"});

std::vector<Mnemonic> mnemonics() {
  using enum Opcode;
  const auto code = [](Opcode opcode) { return static_cast<std::uint32_t>(opcode); };
  const Field* const acc = &kAccumulatorField;
  const Field* const s = &kSField;
  const Field* const t = &kTField;
  return {{"NOP", code(kNop), {}, "Nothing."},
          {"MOVE", code(kMove), {t, s}, "t = s, as a word."},
          {"LOAD", code(kLoad), {acc, s}, "acc = s."},
          {"ADD", code(kAdd), {acc, s}, "acc += s."},
          {"SUB", code(kSub), {acc, s}, "acc -= s."},
          {"COMPARE", code(kCompare), {acc, s}, "Sets the flags by acc - s."},
          {"MUL", code(kMul), {acc, s, t}, "acc = s * t."},
          {"MAC", code(kMac), {acc, s, t}, "acc += s * t."},
          {"MSU", code(kMsu), {acc, s, t}, "acc -= s * t."},
          {"SHIFT", code(kShift), {acc, s}, "Left by s places, or right if s is negative."},
          {"DIVIDE", code(kDivide), {acc, s}, "One step of a division by s."},
          {"NEGATE", code(kNegate), {acc}, "acc = -acc."},
          {"ABS", code(kAbs), {acc}, "acc = its magnitude."},
          {"ROUND", code(kRound), {acc}, "Rounds to the high word."},
          {"LIMIT", code(kLimit), {acc}, "Saturates to the high and low words."},
          {"LOOP", code(kLoop), {s, &kLengthField}, "Runs the next length instructions s times."},
          {"JUMP", code(kJump), {&kConditionField, s}, "Goes s instructions on from this one."},
          {"CALL", code(kCall), {s}, "Calls the address s, or starts the stored program there."},
          {"RETURN", code(kReturn), {}, "Ends a call, or the stored program."}};
}

std::vector<NamedValue> constants() {
  std::vector<NamedValue> all;
  for (std::uint32_t code = 0; code < kPlaces.size(); ++code) {
    if (!kPlaces.at(code).empty()) all.push_back({kPlaces.at(code), code | kPlaceTag, "A place."});
  }
  for (std::uint32_t code = 0; code < kConditions.size(); ++code)
    all.push_back({kConditions.at(code), code, "A condition."});
  all.insert(all.end(),
             {{"PLACE_TAG", kPlaceTag,
               "Tells a place from a number in firmware. It is no part of an instruction."},
              {"UNSIGNED_BIT", kUnsignedBit, "Makes a source unsigned."},
              {"NUMBER_BIT", kNumberBit, "Makes the 18 bits below it a signed constant for s."},
              {"MODE_NARROW", kNarrow, "Words of 16 bits, and not 24."},
              {"MODE_FRACTIONAL", kFractional, "Words are fractions."},
              {"MODE_SATURATE", kSaturate, "What does not fit is limited."},
              {"MODE_CONVERGENT", kConvergent, "A half is rounded to even."},
              {"FLAG_ZERO", kZero, "The last result is zero."},
              {"FLAG_NEGATIVE", kNegative, "It is below zero."},
              {"FLAG_GUARD", kGuard, "It needs the guard bits."},
              {"FLAG_OVERFLOW", kOverflow, "Something did not fit since FLAGS was written."}});
  return all;
}

std::string spell_argument(const Field* field, std::uint32_t value) {
  if (field == &kConditionField && value < kConditions.size())
    return std::string(kConditions.at(value));
  if (field == &kConditionField || field == &kLengthField) return std::to_string(value);
  if ((value & kNumberBit) != 0) return fmt::format("NUMBER({})", number_in(value));
  return spell_place(value);
}

}  // namespace

const InstructionSet& instruction_set() {
  static const InstructionSet kSet{
      .prefix = "DSP", .mnemonics = mnemonics(), .constants = constants(), .spoiled = kSpoiled};
  return kSet;
}

const Mnemonic* mnemonic_of(std::uint32_t word) {
  const std::vector<Mnemonic>& all = instruction_set().mnemonics;
  const auto found = std::ranges::find(all, kCodeField.in(word), &Mnemonic::code);
  return found == all.end() ? nullptr : &*found;
}

std::string spell_place(std::uint32_t place) {
  const std::uint32_t code = place & ~kUnsignedBit;
  if (code >= kPlaces.size() || kPlaces.at(code).empty()) return std::to_string(place);
  return code == place ? std::string(kPlaces.at(code))
                       : fmt::format("UNSIGNED({})", kPlaces.at(code));
}

std::string spell(std::uint32_t word) {
  const Mnemonic* mnemonic = mnemonic_of(word);
  if (mnemonic == nullptr) return fmt::format("{:#010x}", word);
  if (is_spoiled(word)) return std::string(mnemonic->name);
  std::vector<std::string> arguments;
  arguments.reserve(mnemonic->arguments.size());
  for (const Field* field : mnemonic->arguments)
    arguments.push_back(spell_argument(field, field->in(word)));
  return fmt::format("{}({})", mnemonic->name, fmt::join(arguments, ", "));
}

}  // namespace tandem::mac2424
