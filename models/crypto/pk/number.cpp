#include "models/crypto/pk/number.hpp"

namespace tandem::pk {

Number from_limbs(std::span<const std::uint64_t> limbs) {
  Number number;
  if (!limbs.empty())
    import_bits(number, limbs.data(), limbs.data() + limbs.size(), 64, /*msv_first=*/false);
  return number;
}

}  // namespace tandem::pk
