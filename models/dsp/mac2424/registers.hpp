#pragma once

#include "models/base/register.hpp"
#include "models/dsp/mac2424/instruction_set.hpp"
#include "models/dsp/mac2424/refusal.hpp"

namespace tandem::mac2424 {

inline const Field kBusy{"BUSY", 0, 1, "A stored program is running."};
inline const Field kDone{"DONE", 1, 1,
                         "One has ended, other than by ABORT. Write 1 to clear it; the next start "
                         "does too."};
inline const Field kError{"ERROR", 2, 1,
                          "An instruction was refused. Write 1 to clear it, CAUSE and FAILED_*."};
inline const Field kCause{
    "CAUSE",
    8,
    3,
    "Why ERROR was first set.",
    {{"WHILE_BUSY", kWhileBusy, "A stored program was running."},
     {"BAD_INSTRUCTION", kBadInstruction, "It is no instruction, or none for the host."},
     {"BAD_OPERAND", kBadOperand, "It cannot have that place or number."},
     {"BAD_ADDRESS", kBadAddress, "An address lies outside its memory or ring."},
     {"STACK_FULL", kStackFull, "A ninth call or loop."}}};

inline const Field kInterrupt{"INTERRUPT", 0, 1, "DONE or ERROR raises the interrupt."};
inline const Field kAbort{"ABORT", 1, 1, "Write 1 to stop a stored program. It reads as 0."};

inline const Register kStatus{
    "STATUS", 0x000, Rights::kReadWrite, "What has happened.", {kBusy, kDone, kError, kCause}};
inline const Register kControl{
    "CONTROL", 0x004, Rights::kReadWrite, "How the host is told.", {kInterrupt, kAbort}};
inline const Register kInstruction{
    "INSTRUCTION", 0x008, Rights::kWrite,
    "Writing the highest byte issues the word, so an 8-bit host writes that last."};
inline const Register kProgramAddress{"PROGRAM_ADDRESS", 0x00C, Rights::kReadWrite,
                                      "Where PROGRAM_DATA goes."};
inline const Register kProgramData{
    "PROGRAM_DATA", 0x010, Rights::kWrite,
    "Writing the highest byte stores an instruction, and adds 1 to PROGRAM_ADDRESS."};
inline const Register kFailedInstruction{"FAILED_INSTRUCTION", 0x014, Rights::kRead,
                                         "The word that set ERROR; for a put or get, its MOVE."};
inline const Register kFailedAddress{
    "FAILED_ADDRESS", 0x018, Rights::kRead,
    "Its program address, or where it was to be stored; 0xFFFF_FFFF if the host issued it."};
inline const Register kPlaces{
    "PLACES",
    0x200,
    Rights::kReadWrite,
    "A word for each place. Writing its highest byte puts, and reading its lowest gets; the other "
    "bytes read as those of the latest get.",
    {},
    2 * kUnsignedBit};

}  // namespace tandem::mac2424
