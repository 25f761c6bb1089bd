#pragma once

#include <cstdint>
#include <memory>

#include <span>
#include <systemc>

#include "models/base/clock.hpp"

namespace tandem {

/// The far side of a core's coprocessor port: a synchronous call, made in the core's thread.
class Coprocessor : public virtual sc_core::sc_interface {
 public:
  enum class Encoding : std::uint8_t { kArm, kRiscV };

  /// The near side.
  class Host {
   public:
    virtual ~Host() = default;
    virtual const Clock& clock() const = 0;
    /// Waits for the kernel to reach that cycle of the core, which a coprocessor must do before it
    /// changes what others can see. The cycle lies within the stall that it goes on to reply.
    virtual void synchronise_at(std::uint64_t cycle) = 0;
  };

  struct Request {
    Encoding encoding;
    std::uint32_t instruction;
    std::uint32_t operand;  ///< The core's register, if the instruction sends one.
    std::uint64_t cycle;    ///< The core's, which may be ahead of the kernel.
    Host* host;
  };

  struct Reply {
    std::uint32_t value = 0;  ///< For the core's register, if the instruction takes one.
    std::uint32_t stall_cycles = 0;
    std::uint32_t words = 1;  ///< How many a load or store moves, from 1 to 16.
    /// The core then asks the next coprocessor, and at last traps.
    bool undefined = false;
  };

  struct QuickReply {
    std::uint32_t value = 0;
    /// A word, so that the pair returns in one register without repacking.
    std::uint32_t done = 0;
  };

  /// Instructions that follow each other in the core's code, decoded once.
  class Batch {
   public:
    virtual ~Batch() = default;
    /// Takes as many of them as `execute_quickly` would without an operand, and says how many.
    virtual std::size_t run(std::size_t first, std::size_t count) = 0;
  };

  virtual Reply execute(const Request& request) = 0;

  /// A shortcut that the core may try first, for an instruction that neither stalls nor needs to
  /// know the time. Unless it is done, `execute` follows.
  virtual QuickReply execute_quickly(std::uint32_t /*instruction*/, std::uint32_t /*operand*/) {
    return {};
  }

  /// The same for a run of instructions that give the core nothing. It may be null.
  virtual std::unique_ptr<Batch> prepare(Encoding /*encoding*/, const Host& /*host*/,
                                         std::span<const std::uint32_t> /*instructions*/) {
    return nullptr;
  }

  /// The words of a load or store that `execute` has accepted.
  virtual void take_word(unsigned /*index*/, std::uint32_t /*word*/) {}
  virtual std::uint32_t give_word(unsigned /*index*/) { return 0; }
};

}  // namespace tandem
