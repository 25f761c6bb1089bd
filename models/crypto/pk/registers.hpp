#pragma once

#include <cstdint>

#include "models/base/register.hpp"

namespace tandem::pk {

/// The bits of the widest number, and the words from one number to the next.
constexpr unsigned kWidest = 2048;
constexpr std::uint32_t kNumberWords = kWidest / 32;
/// Barrett's reciprocal is up to three words of 64 bits longer, and a carry-save sum by a bit.
constexpr unsigned kWidestStored = kWidest + 3 * 64;
constexpr unsigned kMostOperands = 16;
constexpr unsigned kLanes = 2;

// The operations that several units have. A number, below 64, means the same on every unit.
constexpr NamedValue kMultiply{"MULTIPLY", 1, "TO = A * B / 2^SHIFT modulo MODULUS."};
constexpr NamedValue kGfMultiply{"GF_MULTIPLY", 2,
                                 "TO = A * B / x^GF_SHIFT over GF(2), modulo x^LENGTH + MODULUS."};
constexpr NamedValue kPower{
    "POWER", 3,
    "TO = A^EXPONENT modulo MODULUS. Unless SHIFT is 0, B holds 2^(2 SHIFT) modulo MODULUS."};
constexpr NamedValue kPowerPair{
    "POWER_PAIR", 4, "POWER, and at once the same from A + 1 to TO + 1 in the second lane."};

enum Mistake : std::uint8_t {
  kBadCommand = 1,
  kBadOperand,
  kBadLength,
  kBadModulus,
  kWriteWhileBusy,
  kBadConstant,
  kBadValue,
};

// Each type's COMMAND lists its own operations.
inline const Field kOperation{
    "OPERATION", 24, 8, "Writing this byte starts the command, so an 8-bit host writes it last."};
inline const Field kTo{"TO", 0, 4, "The operand that takes the result."};
inline const Field kA{"A", 4, 4, "The first source operand."};
inline const Field kB{"B", 8, 4, "The second source operand."};
inline const Field kC{"C", 12, 12, "What else an operation says that it takes."};

inline const Field kBusy{"BUSY", 0, 1, "A command is running."};
inline const Field kDone{"DONE", 1, 1,
                         "A command has finished. Write 1 to clear it; the next command does too."};
inline const Field kError{
    "ERROR", 2, 1, "A write was refused, and changed nothing. Write 1 to clear it and CAUSE."};
inline const Field kAlarm{
    "ALARM", 3, 1, "A product has failed the residue check at every try. Write 1 to clear it."};
inline const Field kGreater{"GREATER", 4, 1, "The last comparison found A above B."};
inline const Field kEqual{"EQUAL", 5, 1, "The last comparison found them equal."};
inline const Field kCause{
    "CAUSE",
    8,
    3,
    "Why ERROR was first set.",
    {{"BAD_COMMAND", kBadCommand, "The unit has no such OPERATION."},
     {"BAD_OPERAND", kBadOperand, "TO, A, B or C is out of range."},
     {"BAD_LENGTH", kBadLength, "LENGTH or EXPONENT_LENGTH is out of range."},
     {"BAD_MODULUS", kBadModulus, "The datapath cannot take this MODULUS."},
     {"WRITE_WHILE_BUSY", kWriteWhileBusy, "Only STATUS and CONTROL may be written while BUSY."},
     {"BAD_CONSTANT", kBadConstant, "A constant does not belong to MODULUS."},
     {"BAD_VALUE", kBadValue, "An operand is out of range, such as not below MODULUS."}}};

inline const Field kInterrupt{"INTERRUPT", 0, 1, "DONE or ERROR raises the interrupt."};

inline const Register kStatus{"STATUS",
                              0x004,
                              Rights::kReadWrite,
                              "What has happened.",
                              {kBusy, kDone, kError, kAlarm, kGreater, kEqual, kCause}};
inline const Register kControl{
    "CONTROL", 0x008, Rights::kReadWrite, "How the host is told.", {kInterrupt}};
inline const Register kLength{"LENGTH", 0x00C, Rights::kReadWrite,
                              "The bits of the modulus, or a binary field's degree. Commands "
                              "ignore the bits of numbers from there up."};
inline const Register kExponentLength{"EXPONENT_LENGTH", 0x010, Rights::kReadWrite,
                                      "How many low bits of EXPONENT count."};
inline const Register kMaxLength{"MAX_LENGTH", 0x014, Rights::kRead, "The highest LENGTH."};
inline const Register kShift{"SHIFT", 0x018, Rights::kRead,
                             "At this LENGTH, MULTIPLY divides by 2 to this power."};
inline const Register kGfShift{"GF_SHIFT", 0x01C, Rights::kRead,
                               "At this LENGTH, GF_MULTIPLY divides by x to this power."};
inline const Register kReciprocalShift{"RECIPROCAL_SHIFT", 0x020, Rights::kRead,
                                       "At this LENGTH, what RECIPROCAL is scaled by. With 0, the "
                                       "unit needs none."};
inline const Register kOperations{
    "OPERATIONS", 0x028, Rights::kRead, "Bit n is set if the unit has OPERATION n.", {}, 2};
inline const Register kInverse{"INVERSE",
                               0x030,
                               Rights::kReadWrite,
                               "-1 / MODULUS modulo 2^64, for Montgomery's method on digits.",
                               {},
                               2};
inline const Register kModulus{"MODULUS",
                               0x100,
                               Rights::kReadWrite,
                               "One for each of two lanes. Each number has 64 words, the low one "
                               "first, and reads as zero while BUSY.",
                               {},
                               kLanes * kNumberWords};
inline const Register kExponent{
    "EXPONENT",           0x300, Rights::kReadWrite, "The exponent or scalar of each lane.", {},
    kLanes * kNumberWords};
inline const Register kReciprocal{
    "RECIPROCAL",
    0x500,
    Rights::kReadWrite,
    "For each lane, 2^RECIPROCAL_SHIFT / MODULUS, rounded down, for Barrett's method. It has "
    "RECIPROCAL_SHIFT - LENGTH + 2 bits, so these are 128 words apart.",
    {},
    2 * kLanes * kNumberWords};
inline const Register kOperands{"OPERANDS",
                                0x1000,
                                Rights::kReadWrite,
                                "Up to sixteen numbers. One that the unit lacks reads as zero.",
                                {},
                                kMostOperands * kNumberWords};

}  // namespace tandem::pk
