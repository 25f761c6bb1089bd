#include "models/crypto/pk/run.hpp"

#include <algorithm>

namespace tandem::pk {

bool Run::watched(std::uint64_t cycles) const {
  return stepped_ || traced(cycles) || std::ranges::any_of(upsets_, [&](const Upset& upset) {
           return acts(upset, now_, now_ + cycles);
         });
}

Storage& Run::storage() {
  storage_.settle(upsets_, now_);
  return storage_;
}

void Run::write(Place place, const Number& value, unsigned bits) {
  if (!traced(1)) return storage().set(place, value, bits);
  const Storage::Words old = storage().numbers[place];
  storage_.set(place, value, bits);
  for (std::size_t i = 0; i < old.size(); ++i)
    add(now_, tracing_->registers.overwrite(old[i], storage_.numbers[place][i]));
}

void Run::add(std::uint64_t cycle, Femtojoules energy) {
  Window& window = tracing_->window;
  if (cycle >= window.first && cycle < window.end()) window.energy[cycle - window.first] += energy;
}

void Run::spend(std::uint64_t cycle, std::uint64_t old, std::uint64_t value) {
  if (tracing_ != nullptr) add(cycle, tracing_->datapath.overwrite(old, value));
}

void Run::spend(std::uint64_t cycle, const Number& old, const Number& value) {
  if (tracing_ == nullptr) return;
  const auto limbs = static_cast<unsigned>(std::max(limbs_of(old).size(), limbs_of(value).size()));
  Femtojoules energy = 0;
  for (unsigned i = 0; i < limbs; ++i)
    energy += tracing_->datapath.overwrite(digit_of(old, i, 64), digit_of(value, i, 64));
  add(cycle, energy);
}

void Run::stream(const Number& number, unsigned digit, unsigned digits) {
  if (!traced(digits)) return;
  std::uint64_t lines = 0;
  for (unsigned i = 0; i < digits; ++i) {
    const std::uint64_t next = digit_of(number, i, digit);
    spend(now_ + i, std::exchange(lines, next), next);
  }
}

void Run::work(unsigned columns, unsigned cycles) {
  if (!traced(cycles)) return;
  for (unsigned i = 0; i < cycles; ++i)
    add(now_ + i, tracing_->work.overwrite(0, (std::uint64_t{1} << columns) - 1));
}

void Run::suffer(Place place, unsigned bits, std::uint64_t first, Number& value) const {
  for (const Upset& upset : upsets_) {
    if (upset.part != place || !acts(upset, first, now_)) continue;
    for (const unsigned index : upset.bits) {
      if (index < bits && changes(upset, bit_test(value, index))) bit_flip(value, index);
    }
  }
}

Latch Latch::stored(Run& run, Place place, unsigned bits) {
  Latch latch(run, place, bits);
  latch.value_ = run.storage().number(place, bits);
  latch.pass(run.now() + 1);
  return latch;
}

void Latch::set_by_digits(Number value, unsigned digit, unsigned digits) {
  if (run_.traced(digits)) {
    for (unsigned i = 0; i < digits; ++i)
      run_.spend(run_.now() + i, digit_of(value_, i, digit), digit_of(value, i, digit));
  }
  set_quietly(std::move(value));
}

}  // namespace tandem::pk
