#include "models/crypto/pk/goodman/sha1.hpp"

#include <array>
#include <bit>

namespace tandem::pk::goodman {
namespace {

std::uint32_t word_of(const Number& number, unsigned index) {
  return static_cast<std::uint32_t>(digit_of(number, index, 32));
}

/// The round's function of three words, with its constant.
std::uint32_t mixed(unsigned round, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  if (round < 20) return ((b & c) | (~b & d)) + 0x5A82'7999;
  if (round < 40) return (b ^ c ^ d) + 0x6ED9'EBA1;
  if (round < 60) return ((b & c) | (b & d) | (c & d)) + 0x8F1B'BCDC;
  return (b ^ c ^ d) + 0xCA62'C1D6;
}

}  // namespace

Number compress(Run& run, Place place, const Number& state, const Number& block) {
  std::array<std::uint32_t, 80> words{};
  Latch working(run, place, kSha1StateBits, state);
  for (unsigned i = 0; i < 16; ++i) {
    if (i > 0) run.tick();
    words[i] = word_of(block, 15 - i);
    run.spend(run.now(), std::uint64_t{i == 0 ? 0 : words[i - 1]}, std::uint64_t{words[i]});
  }
  for (unsigned round = 0; round < words.size(); ++round) {
    run.tick();
    if (round >= 16) {
      words[round] =
          std::rotl(words[round - 3] ^ words[round - 8] ^ words[round - 14] ^ words[round - 16], 1);
    }
    const auto word = [&working](unsigned index) { return word_of(working.get(), 4 - index); };
    Number next =
        std::rotl(word(0), 5) + mixed(round, word(1), word(2), word(3)) + word(4) + words[round];
    for (const std::uint32_t moved : {word(0), std::rotl(word(1), 30), word(2), word(3)})
      next = next << 32 | moved;
    working.set(std::move(next));
  }
  Number sum;
  for (unsigned i = 0; i < 5; ++i)
    sum |= Number(word_of(state, i) + word_of(working.get(), i)) << 32 * i;
  return sum;
}

}  // namespace tandem::pk::goodman
