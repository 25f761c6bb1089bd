#include "models/cpu/rv32/illegal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/cpu/engine/coprocessor_port.hpp"
#include "models/cpu/rv32/isa.hpp"
#include "models/cpu/rv32/machine_mode.hpp"

namespace tandem::rv32 {
namespace {

using Word = std::uint32_t;

/// Instructions of an extension that the core never has.
struct Foreign {
  Word mask;
  Word value;
  std::string_view extension;
};

constexpr std::string_view kFloat = "f or d (floating point)";
constexpr auto kForeign = std::to_array<Foreign>({
    {0x0000'2001, 0x0000'2000, kFloat},  // The compressed loads and stores.
    {0x0000'605F, 0x0000'2007, kFloat},  // The others.
    {0x0000'0073, 0x0000'0043, kFloat},  // Fused multiplications.
    {0x0000'007F, 0x0000'0053, kFloat},
    {0x0000'007F, 0x0000'0057, "v"},
    {0xFE00'305F, 0x4800'1013, "zbs"},
    {0xBE00'705F, 0x2800'1013, "zbs"},
    {0xFE00'707F, 0x2800'2033, "zbkx"},
    {0xFE00'707F, 0x2800'4033, "zbkx"},
    {0x3A00'707F, 0x2200'0033, "zkne"},
    {0x3A00'707F, 0x2A00'0033, "zknd"},
    {0xFFC0'707F, 0x1000'1013, "zknh"},
    {0xF000'707F, 0x5000'0033, "zknh"},
    {0x3A00'707F, 0x3000'0033, "zksed"},
    {0xFFE0'707F, 0x1080'1013, "zksh"},
    {0xFE00'507F, 0x0E00'5033, "zicond"},
});

/// CSRs that other cores' start-up code likes to use.
std::string_view purpose_of_csr(Word number) {
  if (number >= 0x001 && number <= 0x003) return " (floating point)";
  if (number >= 0x3A0 && number <= 0x3EF) return " (physical memory protection)";
  if ((number >> 8 & 3) == 1 || number == 0x302 || number == 0x303) return " (supervisor mode)";
  return "";
}

std::string why_no_csr(const CoreState& state, Word number) {
  if (read_csr(state, number))
    return fmt::format("it writes CSR {:#05x}, which is read-only", number);
  return fmt::format(R"(the core has no CSR {:#05x}{}, whatever its "isa")", number,
                     purpose_of_csr(number));
}

std::string lacks(std::string_view name, unsigned needed) {
  return fmt::format(
      R"({} needs the extension {}; add it to the core's "isa", or build without it)", name,
      name_of_any(needed));
}

}  // namespace

std::string why_illegal(const CoreState& state, unsigned extensions) {
  Word bits = state.slots[kIllegalBits];
  const auto matches = [&bits](const auto& format) { return format.matches(bits); };
  if (Isa::size(bits, 0) == 2) {
    bits &= 0xFFFF;
    const auto forms = compressed_formats();
    const auto form = std::ranges::find_if(forms, matches);
    if (form != forms.end() && form->decode({.bits = bits, .location = 0}) != 0)
      return lacks(form->name, kC & ~extensions);
  }
  std::string_view name;
  unsigned needed = 0;
  for (const Format& format : formats()) {
    if (!matches(format)) continue;
    name = format.name;
    needed |= format.extensions;
  }
  if (name.starts_with("custom")) return std::string(CoprocessorPort::kNobodyReplied);
  if (name.starts_with("csr")) return why_no_csr(state, bits >> 20);
  if (needed != 0) return lacks(name, needed);
  const auto* const foreign = std::ranges::find_if(
      kForeign, [bits](const Foreign& each) { return (bits & each.mask) == each.value; });
  if (foreign == kForeign.end()) return R"(it is in no extension that the core's "isa" can name)";
  return fmt::format(
      R"(it needs the extension {}, which no "isa" of this core has; build without it)",
      foreign->extension);
}

}  // namespace tandem::rv32
