#include "platform/firmware/unwinder.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <gelf.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

namespace tandem {
namespace {

using ElfHandle = std::unique_ptr<Elf, int (*)(Elf*)>;

constexpr Dwarf_Addr kModuleEnd = Dwarf_Addr{1} << 32;
constexpr pid_t kOnlyThread = 1;

/// libdwfl takes the first segment for the lowest, and finds no code below it. Without segments
/// it takes every address as it was linked.
bool hide_segments(Elf* elf) {
  GElf_Ehdr header;
  if (gelf_getehdr(elf, &header) == nullptr) return false;
  header.e_phnum = 0;
  return gelf_update_ehdr(elf, &header) != 0;
}

/// Up to the instruction at `end`, the frame starts `offset` bytes above the register `base`.
struct FrameRule {
  Dwarf_Addr end;
  Dwarf_Word base;
  Dwarf_Word offset;
};

std::optional<FrameRule> rule_at(Dwfl_Module* module, Dwarf_Addr pc) {
  Dwarf_Addr bias = 0;
  Dwarf_Frame* found = nullptr;
  if (dwarf_cfi_addrframe(dwfl_module_dwarf_cfi(module, &bias), pc, &found) != 0)
    return std::nullopt;
  const std::unique_ptr<Dwarf_Frame, void (*)(void*)> frame(found, std::free);
  Dwarf_Addr end = 0;
  Dwarf_Op* rule = nullptr;
  std::size_t length = 0;
  if (dwarf_frame_info(found, nullptr, &end, nullptr) < 0 ||
      dwarf_frame_cfa(found, &rule, &length) != 0 || length != 1 || rule->atom != DW_OP_bregx) {
    return std::nullopt;
  }
  return FrameRule{.end = end, .base = rule->number, .offset = rule->number2};
}

/// A push that overflows the stack may still move the stack pointer. It is known by a frame that
/// grows with this instruction, and a store that failed in the part that it grew by.
void undo_failed_push(Dwfl_Module* module, StoppedCore& core) {
  constexpr Dwarf_Addr kLongestInstruction = 4;
  const auto before = rule_at(module, core.pc);
  if (!core.failed_store || !before || before->end - core.pc > kLongestInstruction) return;
  const auto after = rule_at(module, before->end);
  if (!after || after->base != before->base || after->offset <= before->offset ||
      before->base >= core.registers.size()) {
    return;
  }
  const auto pushed = static_cast<std::uint32_t>(after->offset - before->offset);
  std::uint32_t& pointer = core.registers[before->base];
  if (*core.failed_store - pointer < pushed) pointer += pushed;
}

/// What libdwfl's callbacks share.
struct Walk {
  using Frame = std::pair<Dwarf_Addr, std::vector<Dwarf_Word>>;

  StoppedCore core;
  std::size_t most;
  std::optional<Frame> previous{};
  std::vector<std::uint32_t> addresses{};
};

int visit_frame(Dwfl_Frame* state, void* shared) {
  Walk& walk = *static_cast<Walk*>(shared);
  Walk::Frame frame(0, walk.core.registers.size());
  auto& [pc, registers] = frame;
  if (!dwfl_frame_pc(state, &pc, nullptr)) return DWARF_CB_ABORT;
  for (unsigned number = 0; number < registers.size(); ++number)
    dwfl_frame_reg(state, number, &registers[number]);
  // A function that never saved its return address seems to be its own caller, without end.
  if (frame == walk.previous || walk.addresses.size() == walk.most) return DWARF_CB_ABORT;
  if (walk.previous) walk.addresses.push_back(static_cast<std::uint32_t>(pc));
  walk.previous = std::move(frame);
  return DWARF_CB_OK;
}

pid_t next_thread(Dwfl* /*session*/, void* walk, void** thread) {
  return std::exchange(*thread, walk) == nullptr ? kOnlyThread : 0;
}

bool read_memory(Dwfl* /*session*/, Dwarf_Addr address, Dwarf_Word* result, void* walk) {
  const auto word = static_cast<Walk*>(walk)->core.read_word(static_cast<std::uint32_t>(address));
  *result = word.value_or(0);
  return word.has_value();
}

bool set_registers(Dwfl_Thread* thread, void* walk) {
  const StoppedCore& core = static_cast<Walk*>(walk)->core;
  const std::vector<Dwarf_Word> values(core.registers.begin(), core.registers.end());
  dwfl_thread_state_register_pc(thread, core.pc);
  return dwfl_thread_state_registers(thread, 0, static_cast<unsigned>(values.size()),
                                     values.data());
}

/// Hands libdwfl the file in a module's user data, which it then owns.
int find_elf(Dwfl_Module* /*module*/, void** user_data, const char* /*name*/, Dwarf_Addr /*base*/,
             char** /*path*/, Elf** elf) {
  *elf = static_cast<ElfHandle*>(*user_data)->release();
  return -1;
}

constexpr Dwfl_Callbacks kFileCallbacks{
    .find_elf = find_elf,
    // The standard search would look on the host's disk, and ask servers.
    .find_debuginfo = [](auto...) { return -1; },
    .section_address = nullptr,
    .debuginfo_path = nullptr};

constexpr Dwfl_Thread_Callbacks kThreadCallbacks{.next_thread = next_thread,
                                                 .get_thread = nullptr,
                                                 .memory_read = read_memory,
                                                 .set_initial_registers = set_registers,
                                                 .detach = nullptr,
                                                 .thread_detach = nullptr};

}  // namespace

std::vector<std::uint32_t> return_addresses(std::string_view elf_bytes, const StoppedCore& core,
                                            std::size_t most) {
  if (!elf_bytes.starts_with(ELFMAG)) return {};
  std::string copy(elf_bytes);
  elf_version(EV_CURRENT);
  ElfHandle elf(elf_memory(copy.data(), copy.size()), elf_end);
  if (!elf || !hide_segments(elf.get())) return {};

  Walk walk{.core = core, .most = most};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&kFileCallbacks), dwfl_end);
  if (!session) return {};
  Dwfl_Module* whole = dwfl_report_module(session.get(), "firmware", 0, kModuleEnd);
  if (whole == nullptr || dwfl_report_end(session.get(), nullptr, nullptr) != 0) return {};
  void** user_data = nullptr;
  dwfl_module_info(whole, &user_data, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  *user_data = &elf;

  if (!dwfl_attach_state(session.get(), elf.get(), kOnlyThread, &kThreadCallbacks, &walk))
    return {};
  undo_failed_push(whole, walk.core);
  // An error is how most stacks end, so the frames up to it stand.
  dwfl_getthread_frames(session.get(), kOnlyThread, visit_frame, &walk);
  return walk.addresses;
}

}  // namespace tandem
