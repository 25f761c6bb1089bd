#include "platform/simulation/injection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "platform/config/quantity.hpp"
#include "platform/config/suggest.hpp"
#include "platform/simulation/functions.hpp"
#include "platform/simulation/simulation.hpp"

namespace tandem {
namespace {

using NamedTargets = std::map<std::string, InjectionTarget>;

constexpr std::uint64_t kMostTargetBytes = 1 << 24;

std::string as_part(std::string_view component, std::string_view part) {
  return fmt::format("{}.{}", component, part);
}

unsigned register_bits(Core& core, std::string_view name) {
  if (core.internal_ram().empty()) return 32;
  return name == "pc" || name == "dptr" ? 16 : 8;
}

/// All that is named as a component's part: "cpu.r3", "cpu.iram", "pk.sum".
NamedTargets parts_of(const Simulation& simulation) {
  NamedTargets parts;
  Core& main = simulation.core();
  for (std::size_t index = 0; const auto& [name, value] : main.registers()) {
    parts[as_part(kMainCore, name)] = {.place = InjectionTarget::CoreRegister{index++},
                                       .bits = register_bits(main, name)};
  }
  for (const auto& component : simulation.chip().components()) {
    if (auto* core = dynamic_cast<Core*>(component.get());
        core != nullptr && !core->internal_ram().empty()) {
      parts[as_part(core->basename(), "iram")] = {
          .place = InjectionTarget::Bytes{.core = core, .is_internal = true, .address = 0},
          .bits = 8 * core->internal_ram().size()};
    }
    auto* model = dynamic_cast<Upsettable*>(component.get());
    if (model == nullptr) continue;
    for (std::size_t index = 0; const auto& [name, bits] : model->parts()) {
      parts[as_part(component->basename(), name)] = {
          .place =
              InjectionTarget::Datapath{
                  .model = model, .clock = &component->clock(), .part = index++},
          .bits = bits};
    }
  }
  return parts;
}

bool is_a_register(const Core& core, std::string_view name) {
  return std::ranges::any_of(core.registers(),
                             [name](const auto& each) { return each.first == name; });
}

InjectionTarget bytes_on_the_bus(const CoreView& view, std::uint64_t address, std::uint64_t size,
                                 const Json& name) {
  if (!view.is_in_memory(address, size)) {
    name.refuse(
        fmt::format("{} is not all in a RAM or ROM; see `tandem check` for the map", name.shown()));
  }
  return {.place = InjectionTarget::Bytes{.core = &view.core,
                                          .is_internal = false,
                                          .address = static_cast<std::uint32_t>(address)},
          .bits = 8 * size};
}

/// "0x100" is one byte, and "0x100@4" four.
InjectionTarget target_at_address(const CoreView& view, std::string_view text, const Json& name) {
  const auto number = [&name](std::string_view digits, std::uint64_t least, std::uint64_t most) {
    Json piece = name;
    piece.text = digits;
    return read_whole_number(piece, least, most);
  };
  const std::size_t at = text.find('@');
  const std::uint64_t address = number(text.substr(0, at), 0, 0xFFFF'FFFF);
  const std::uint64_t size =
      at == std::string_view::npos ? 1 : number(text.substr(at + 1), 1, kMostTargetBytes);
  return bytes_on_the_bus(view, address, size, name);
}

InjectionTarget target_in_firmware(const Program& program, std::string_view plain,
                                   const Json& name) {
  const CoreView& view = program.view();
  const Symbols& symbols = program.image().symbols();
  if (const auto entries = symbols.entries(plain); !entries.empty()) {
    const std::uint64_t address = std::uint64_t{view.core.code_base()} + entries.front();
    const Symbol* function = symbols.function_at(entries.front());
    if (entries.size() > 1 || function == nullptr || function->size == 0) {
      name.refuse(fmt::format(
          R"({} is not one function of a known size; give an address and bytes, as in "{:#x}@4")",
          name.shown(), address));
    }
    return bytes_on_the_bus(view, address, function->size, name);
  }
  const Variable variable = program.variable(plain, name);
  return {.place = InjectionTarget::Bytes{.core = &view.core,
                                          .is_internal = !variable.is_on_the_bus(),
                                          .address = variable.address()},
          .bits = 8 * variable.type().size};
}

[[noreturn]] void refuse_target(Simulation& simulation, const NamedTargets& parts,
                                const Json& name) {
  const std::string owner = name.text.substr(0, name.text.find_first_of(".:"));
  for (const CoreView& view : simulation.chip().cores()) {
    if (view.config.name() == owner && owner != kMainCore && owner != name.text &&
        is_a_register(view.core, name.text.substr(owner.size() + 1)))
      name.refuse(R"(only the registers of "cpu" take faults; choose a variable of this core)");
  }
  std::vector<std::string> known;
  for (const auto& [part, target] : parts) {
    if (part.starts_with(owner + '.')) known.push_back(part);
  }
  if (known.empty() || name.text.find(':') != std::string::npos) {
    known = register_targets(simulation);
    for (const auto& [part, target] : parts) known.push_back(part);
    for (const Program& program : simulation.programs()) {
      for (const Symbol& symbol : program.image().symbols().all())
        known.push_back(program.prefix() + symbol.name);
    }
  }
  name.refuse(fmt::format("{} is no register, variable, function or part of a datapath; {}",
                          name.shown(), suggest(name.text, known)));
}

}  // namespace

InjectionTarget find_injection_target(Simulation& simulation, const Json& name) {
  const NamedTargets parts = parts_of(simulation);
  if (const auto part = parts.find(name.text); part != parts.end()) return part->second;
  if (is_a_register(simulation.core(), name.text)) {
    if (has_name(simulation.main_program().image(), name.text)) {
      name.refuse(fmt::format(R"("{0}" is both a register and a name in the firmware; write )"
                              R"("cpu.{0}" for the register, or "cpu:{0}" for the other)",
                              name.text));
    }
    return parts.at(as_part(kMainCore, name.text));
  }
  const auto [program, plain] = simulation.split(name.text, name);
  if (!plain.empty() && std::isdigit(static_cast<unsigned char>(plain.front())) != 0)
    return target_at_address(program.view(), plain, name);
  if (has_name(program.image(), plain)) return target_in_firmware(program, plain, name);
  // As in `Platform.registers`.
  if (program.prefix().empty() && is_a_register(simulation.core(), plain))
    return parts.at(as_part(kMainCore, plain));
  refuse_target(simulation, parts, name);
}

Injection find_injection(Simulation& simulation, const Json& fault) {
  Injection found{.cycle = read_whole_number(*fault.find("cycle")),
                  .kind = read_injection_kind(*fault.find("kind"))};
  if (found.kind == InjectionKind::kSkip) return found;
  const Json& name = *fault.find("target");
  found.target = find_injection_target(simulation, name);
  for (const Json& bit : fault.find("bits")->children) {
    const std::uint64_t number = read_whole_number(bit);
    if (number >= found.target.bits) {
      bit.refuse(fmt::format("{} has no bit {}; use 0 to {}", name.shown(), number,
                             found.target.bits - 1));
    }
    found.bits.push_back(static_cast<unsigned>(number));
  }
  return found;
}

std::vector<std::string> register_targets(Simulation& simulation) {
  std::vector<std::string> names;
  for (const auto& [name, value] : simulation.core().registers()) {
    if (name == "zero") continue;  // It has no bits to strike.
    const bool is_taken = has_name(simulation.main_program().image(), name);
    names.push_back(is_taken ? as_part(kMainCore, name) : name);
  }
  return names;
}

}  // namespace tandem
