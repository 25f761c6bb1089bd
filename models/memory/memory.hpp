#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>

#include "models/base/parameter.hpp"
#include "models/base/target.hpp"
#include "models/memory/page_store.hpp"

namespace tandem {

/// RAM and ROM. The memory sees every write coming, whoever makes it, because it grants DMI for
/// writing only within one page and never over bytes that a core has decoded, or that are stuck.
/// So it knows its dirty pages, and invalidates DMI before code changes.
class Memory : public Target {
 public:
  struct Settings {
    std::uint64_t size = 0;
    std::uint32_t wait_states = 0;
    std::optional<std::uint32_t> sequential_wait_states{};

    void declare(ParameterBinder& binder);
  };

  bool writable() const { return writable_; }
  /// From now on those bits of one byte have the value of the same bits of `levels`, whoever
  /// writes.
  void stick(std::uint64_t offset, std::uint8_t mask, std::uint8_t levels);
  std::any save() override;

 protected:
  Memory(const sc_core::sc_module_name& name, Environment environment, const Settings& settings,
         bool writable);

 private:
  static constexpr std::uint64_t kPageBytes = PageStore::kPageBytes;
  static constexpr std::uint64_t kWordBytes = 4;
  using CodeWords = std::bitset<kPageBytes / kWordBytes>;

  struct Stuck {
    std::uint8_t mask = 0;
    std::uint8_t levels = 0;
  };
  /// By offset.
  using StuckBytes = std::map<std::uint64_t, Stuck>;

  tlm::tlm_response_status read(std::uint64_t offset, Bytes data,
                                const sc_core::sc_time& delay) override;
  tlm::tlm_response_status write(std::uint64_t offset, Bytes data,
                                 const sc_core::sc_time& delay) override;
  std::size_t peek(std::uint64_t offset, Bytes data) override;
  std::size_t poke(std::uint64_t offset, Bytes data) override;
  bool grant(const tlm::tlm_generic_payload& request, tlm::tlm_dmi& dmi) override;
  bool grants_dmi(const tlm::tlm_generic_payload& request) const override;
  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;

  /// Ranges below are [begin, end).
  void prepare_to_write(std::uint64_t begin, std::uint64_t end);
  /// Its word has no stuck bit.
  void grant_writing(std::uint64_t offset, tlm::tlm_dmi& dmi);
  void revoke_writing(std::uint64_t begin, std::uint64_t end);
  void mark_code(std::uint64_t begin, std::uint64_t end);
  bool word_is_stuck(std::uint64_t offset) const;
  bool is_code(std::uint64_t offset) const;
  /// Of two versions of a page.
  static bool differs_in_code(const CodeWords& code, const std::uint8_t* a, const std::uint8_t* b);
  void drop_code(std::uint64_t page);

  bool writable_;
  PageStore store_;
  StuckBytes stuck_;
  std::map<std::uint64_t, CodeWords> code_;              // By page.
  std::map<std::uint64_t, std::uint64_t> write_grants_;  // From begin to end.
};

class Ram : public Memory {
 public:
  Ram(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
      : Memory(name, std::move(environment), settings, true) {}
};

/// Only debug transport writes it, which is how firmware is loaded.
class Rom : public Memory {
 public:
  Rom(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
      : Memory(name, std::move(environment), settings, false) {}
};

}  // namespace tandem
