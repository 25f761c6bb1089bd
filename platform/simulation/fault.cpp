#include "platform/simulation/fault.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/cpu/arm7tdmi/arm7tdmi.hpp"
#include "models/cpu/arm7tdmi/state.hpp"
#include "models/cpu/mcs51/mcs51.hpp"
#include "models/cpu/rv32/extensions.hpp"
#include "models/cpu/rv32/illegal.hpp"
#include "models/cpu/rv32/rv32.hpp"
#include "platform/simulation/callers.hpp"
#include "platform/simulation/instructions.hpp"

namespace tandem {
namespace {

std::string explain_undefined(std::uint32_t address, Core& core) {
  std::string message = "undefined instruction ";
  std::array<std::uint8_t, 4> bytes{};
  const std::size_t readable = core.memory().peek(core.code_base() + address, bytes);
  // The 8051's one undefined opcode is longer only as a call of the host, which this was not.
  const bool is_8051 = dynamic_cast<const Mcs51*>(&core) != nullptr;
  if (const std::size_t size = is_8051 ? 1 : instruction_size(core, bytes.front());
      size <= readable) {
    message += "0x";
    for (std::size_t index = size; index-- > 0;) message += fmt::format("{:02x}", bytes.at(index));
    message += ' ';
  }
  message += fmt::format("at {:#010x}", address);
  if (const auto* risc_v = dynamic_cast<const Rv32*>(&core))
    message += ": " + rv32::why_illegal(core.state(), risc_v->extensions());
  const bool arm_state =
      dynamic_cast<const Arm7tdmi*>(&core) != nullptr && instruction_size(core, 0) == 4;
  // LDC, STC, CDP, MCR and MRC have these bits 27:24.
  if (const unsigned group = bytes.back() & 0xFU; arm_state && group >= 0xC && group <= 0xE)
    message += fmt::format(": {}", CoprocessorPort::kNobodyReplied);
  return message;
}

/// Compressed code may jump to such an address before any of its short instructions has run.
std::string_view hint_at_compression(const Trap& trap, const Core& core) {
  const auto* risc_v = dynamic_cast<const Rv32*>(&core);
  return risc_v != nullptr && trap.cause == Trap::Cause::kFetch &&
                 (risc_v->extensions() & rv32::kC) == 0
             ? R"( without the extension c; add it to the core's "isa", or build without it)"
             : "";
}

std::string explain(const Trap& trap, const CoreView& view) {
  if (trap.cause == Trap::Cause::kUndefinedInstruction)
    return explain_undefined(trap.address, view.core);
  if (trap.cause == Trap::Cause::kBrownOut) return "brown-out";
  if (trap.cause == Trap::Cause::kBreakpoint)
    return fmt::format("breakpoint instruction at {:#010x}", trap.address);
  if (trap.cause == Trap::Cause::kNeedsTime) {
    return trap.refusal == Trap::Refusal::kNone
               ? "a function that an accelerator replaces waits, uses a coprocessor, or has run "
                 "more instructions than "
                 "the limit has cycles"
               : fmt::format(
                     "a function that an accelerator replaces may use only memory, and this one "
                     "accesses {:#010x}",
                     trap.address);
  }
  static constexpr std::array kAccesses{"fetch from", "load from", "store to"};
  const std::string access =
      fmt::format("{} {:#010x}", kAccesses.at(static_cast<std::size_t>(trap.cause)), trap.address);
  if (trap.refusal == Trap::Refusal::kMisaligned)
    return fmt::format("{}, which is misaligned{}", access, hint_at_compression(trap, view.core));
  const auto owner = std::ranges::find_if(view.memory_map, [&trap](const MapEntry& entry) {
    return entry.base <= trap.address && trap.address < entry.end();
  });
  if (owner == view.memory_map.end()) return access + ", where nothing is mapped";
  const std::string& name = owner->name();
  if (trap.refusal == Trap::Refusal::kReadOnly)
    return fmt::format(R"({}, which is read-only in "{}")", access, name);
  if (trap.refusal == Trap::Refusal::kUnmapped && owner->kind == MapEntry::Kind::kRegisters) {
    return fmt::format(R"({}, where "{}" has no register)", access, name);
  }
  return fmt::format(R"({}, which "{}" refused)", access, name);
}

/// Sets `pc`, and says where `instruction` is in the source.
void locate(Json& record, std::uint32_t pc, std::uint32_t instruction, const Image& image) {
  const Symbol* function = image.symbols().function_at(instruction);
  const auto source = image.debug_info().line_at(instruction);
  record.set("pc", Json::address(pc));
  record.set("function", function != nullptr ? Json::string(function->name) : Json{});
  record.set("file", source ? Json::string(source->file) : Json{});
  record.set("line", source ? Json::integer(source->line) : Json{});
}

}  // namespace

Json describe_position(std::uint32_t pc, const Image& image) {
  Json position = Json::object();
  locate(position, pc, pc, image);
  return position;
}

Json describe_fault(const Stop& stop, const CoreView& view, const Image& image) {
  static constexpr std::array kCauses{
      "fetch",    "load", "store", "undefined_instruction", "breakpoint", "replaced_function",
      "brown_out"};
  Json fault = Json::object();
  fault.set("cause", Json::string(kCauses.at(static_cast<std::size_t>(stop.trap.cause))));
  fault.set("message", Json::string(explain(stop.trap, view)));
  fault.set("address", Json::address(stop.trap.address));

  // Thumb code calls through a pointer by way of a stub that belongs to no function.
  const bool in_stub = stop.trap.cause == Trap::Cause::kFetch && stop.pc != stop.trap.address &&
                       image.symbols().function_at(stop.pc) == nullptr;
  const std::uint32_t culprit = in_stub ? view.core.call_frame().return_address - 1 : stop.pc;
  locate(fault, stop.pc, culprit, image);

  Json& registers = fault.set("registers", Json::object());
  for (const auto& [name, value] : view.core.registers()) registers.set(name, Json::address(value));

  std::vector<Json>& frames = fault.set("backtrace", Json::array()).children;
  locate(frames.emplace_back(Json::object()), stop.pc, culprit, image);
  // A return address may already belong to the next line, or to the next function.
  for (const std::uint32_t address : callers(stop, culprit, view, image))
    locate(frames.emplace_back(Json::object()), address, address - 1, image);
  return fault;
}

}  // namespace tandem
