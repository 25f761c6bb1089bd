#pragma once

#include <cstdint>
#include <tlm>

#include "models/base/access_extension.hpp"
#include "models/base/clock.hpp"
#include "models/base/parameter.hpp"

namespace tandem {

/// The time that a bus takes over an access: a beat for each `data_width` bits, of at least a clock
/// each. It passes accesses on to a target, and adds that time to the target's own.
class Beats {
 public:
  using Target = tlm::tlm_fw_transport_if<>;

  struct Settings {
    std::uint32_t data_width = 32;
    std::uint32_t wait_states = 0;

    void declare(ParameterBinder& binder);
  };

  Beats(const Clock& clock, const Settings& settings);

  /// With no target, the answer is an address error. Returns how long the bus is taken.
  sc_core::sc_time transport(Target* target, tlm::tlm_generic_payload& payload,
                             sc_core::sc_time& delay) const;
  bool get_direct_mem_ptr(Target& target, tlm::tlm_generic_payload& payload,
                          tlm::tlm_dmi& dmi) const;

 private:
  sc_core::sc_time transport(Target* target, tlm::tlm_generic_payload& payload,
                             AccessExtension& extension, sc_core::sc_time& delay) const;
  AccessTime added_to(const AccessTime& time) const;

  unsigned beat_bytes_;
  sc_core::sc_time period_;
  sc_core::sc_time wait_;
};

}  // namespace tandem
