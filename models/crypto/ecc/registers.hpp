#pragma once

#include <cstdint>

#include "models/base/register.hpp"

namespace tandem::ecc {

constexpr std::uint32_t kHighestDegree = 571;
constexpr std::uint32_t kElementWords = 18;
/// So many are within reach of the bus.
constexpr std::uint32_t kWindowOperands = 16;
/// Operand n starts this many words after operand n - 1.
constexpr std::uint32_t kOperandStride = 32;

enum Operation : std::uint8_t {
  kAdd = 1,
  kMultiply = 2,
  kSquare = 3,
  kInvert = 4,
  kLadder = 5,
  kDoubleAndAdd = 6,
  kNaf = 7,
  kTauNaf = 8,
  /// From here up they are left to users' programs.
  kFirstOwnCommand = 16,
};
enum Mistake : std::uint8_t {
  kBadCommand = 1,
  kBadOperand,
  kBadDegree,
  kBadLength,
  kWriteWhileBusy,
  kBadField,
};

inline const Field kOperation{
    "OPERATION",
    24,
    8,
    "Writing this byte starts the command, so an 8-bit host writes it last. 16 to 255 are for a "
    "`program`.",
    {{"ADD", kAdd, "TO = A + B."},
     {"MULTIPLY", kMultiply, "TO = A * B."},
     {"SQUARE", kSquare, "TO = A * A."},
     {"INVERT", kInvert,
      "TO = 1 / A, or 0 for 0. It overwrites operands 14 and 15, which A may not be."},
     {"LADDER", kLadder,
      "Operands 3 and 4 take SCALAR times the affine point in operands 0 and 1, on the curve whose "
      "b is operand 2. It overwrites operands 5 to 15."},
     {"DOUBLE_AND_ADD", kDoubleAndAdd,
      "The same in Jacobian coordinates, with the curve's a in operand 5."},
     {"NAF", kNaf,
      "The same on converted operands. A digit of SCALAR is -1 where operand 6 has a 1 too."},
     {"TAU_NAF", kTauNaf,
      "As NAF, with digits that count powers of the Frobenius map of a Koblitz curve."}}};
inline const Field kTo{"TO", 0, 8, "The operand that takes the result."};
inline const Field kA{"A", 8, 8, "The first source operand."};
inline const Field kB{"B", 16, 8, "The second source operand."};

inline const Field kBusy{"BUSY", 0, 1, "A command is running."};
inline const Field kDone{"DONE", 1, 1,
                         "A command has finished. Write 1 to clear it; the next command does too."};
inline const Field kError{
    "ERROR", 2, 1, "A write was refused, and changed nothing. Write 1 to clear it and CAUSE."};
inline const Field kInfinity{
    "INFINITY", 3, 1, "The last command was a multiplication that gave the point at infinity."};
inline const Field kCause{
    "CAUSE",
    8,
    3,
    "Why ERROR was first set.",
    {{"BAD_COMMAND", kBadCommand, "OPERATION is unknown."},
     {"BAD_OPERAND", kBadOperand, "TO, A or B is out of range."},
     {"BAD_DEGREE", kBadDegree, "DEGREE is out of range."},
     {"BAD_LENGTH", kBadLength, "LENGTH is out of range."},
     {"WRITE_WHILE_BUSY", kWriteWhileBusy, "Only STATUS and CONTROL may be written while BUSY."},
     {"BAD_FIELD", kBadField, "The hardware is wired for another DEGREE or POLYNOMIAL."}}};

inline const Field kInterrupt{"INTERRUPT", 0, 1, "DONE or ERROR raises the interrupt."};

inline const Register kCommand{
    "COMMAND", 0x000, Rights::kReadWrite, "What to do.", {kTo, kA, kB, kOperation}};
inline const Register kStatus{"STATUS",
                              0x004,
                              Rights::kReadWrite,
                              "What has happened.",
                              {kBusy, kDone, kError, kInfinity, kCause}};
inline const Register kControl{
    "CONTROL", 0x008, Rights::kReadWrite, "How the host is told.", {kInterrupt}};
inline const Register kDegree{"DEGREE", 0x00C, Rights::kReadWrite,
                              "The field's degree m, 2 to 571."};
inline const Register kLength{"LENGTH", 0x010, Rights::kReadWrite,
                              "How many low bits of SCALAR a multiplication takes, 0 to 576."};
inline const Register kBank{
    "BANK", 0x014, Rights::kReadWrite,
    "OPERANDS shows those from 16 times this up. Those that do not exist read as zero."};
inline const Register kPolynomial{
    "POLYNOMIAL",
    0x080,
    Rights::kReadWrite,
    "The terms of the irreducible polynomial below x^m, low word first.",
    {},
    kElementWords};
inline const Register kScalar{
    "SCALAR", 0x100,        Rights::kReadWrite, "What a point is multiplied by, low word first.",
    {},       kElementWords};
inline const Register kOperands{"OPERANDS",
                                0x800,
                                Rights::kReadWrite,
                                "Sixteen field elements, 0x80 bytes apart, each of 18 words with "
                                "the low one first. Commands ignore "
                                "the bits from x^m up. They read as zero while BUSY.",
                                {},
                                kWindowOperands * kOperandStride};

}  // namespace tandem::ecc
