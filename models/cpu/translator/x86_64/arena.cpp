#include "models/cpu/translator/x86_64/arena.hpp"

#include <sys/mman.h>

namespace tandem::translator::x86_64 {

std::span<std::uint8_t> Arena::open() {
  std::uint8_t* const page = code() + used_ / kPageBytes * kPageBytes;
  if (mprotect(page, kMostBytes + kPageBytes, PROT_READ | PROT_WRITE) != 0) return {};
  return {code() + used_, kMostBytes};
}

bool Arena::seal(std::size_t bytes) {
  constexpr std::size_t kAlignment = 32;
  const std::size_t first = used_ / kPageBytes * kPageBytes;
  used_ += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  return mprotect(code() + first, used_ - first, PROT_READ | PROT_EXEC) == 0;
}

}  // namespace tandem::translator::x86_64
