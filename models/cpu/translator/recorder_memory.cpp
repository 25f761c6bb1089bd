// Loads and stores. Accesses near one address share one look at the page table, and one check of
// their alignment.
#include <algorithm>
#include <bit>
#include <utility>

#include "models/cpu/translator/page_table.hpp"
#include "models/cpu/translator/recorder.hpp"

namespace tandem::translator {
namespace {

using enum Op;
using Word = Recorder::Word;

/// Wider ones would more often touch a page that is not direct.
constexpr std::uint32_t kWidestReach = DirectMemory::kPageBytes / 2;

bool is_low_mask(std::uint32_t mask) { return mask == 1 || mask == 3; }

}  // namespace

/// The part of `address` that decides its low bits, and what is added to that.
Alignment Recorder::root_of(Value address, std::uint32_t mask) {
  std::uint32_t added = 0;
  while (values_[address].op == kAdd) {
    const Node sum = values_[address];
    if (values_.is_constant(sum.b)) {
      added += values_.number(sum.b);
      address = sum.a;
    } else if ((values_.bits(sum.b) & mask) == 0) {
      address = sum.a;
    } else if ((values_.bits(sum.a) & mask) == 0) {
      address = sum.b;
    } else {
      break;
    }
  }
  return {.value = address, .mask = mask, .residue = added & mask};
}

bool Recorder::is_aligned(Value address, std::uint32_t mask) {
  const Alignment root = root_of(address, mask);
  if ((values_.bits(root.value) & mask) == 0) return root.residue == 0;
  const auto shows_it = [&](const Alignment& known) {
    return known.value == root.value && known.mask >= mask &&
           ((known.residue + root.residue) & mask) == 0;
  };
  const auto [first, end] = alignments_.equal_range(root.value);
  return std::ranges::any_of(outcome_.alignments, shows_it) ||
         std::any_of(first, end, [&](const auto& entry) { return shows_it(entry.second); });
}

void Recorder::learn_from(Value comparison) {
  const Node test = values_[comparison];
  const Node low_bits = values_[test.a];
  if (test.detail != relation::kEqual || !values_.is(test.b, 0) || low_bits.op != kAnd ||
      !values_.is_constant(low_bits.b) || !is_low_mask(values_.number(low_bits.b))) {
    return;
  }
  Alignment root = root_of(low_bits.a, values_.number(low_bits.b));
  root.residue = (0 - root.residue) & root.mask;
  outcome_.alignments.push_back(root);
}

Word Recorder::masked(Word a, Word b) {
  if (!values_.is_constant(b.value) || values_.is_constant(a.value)) return binary(kAnd, a, b);
  const std::uint32_t mask = values_.number(b.value);
  if (is_low_mask(mask)) {
    if (is_aligned(a.value, mask)) return constant(0);
    const Alignment root = root_of(a.value, mask);
    return binary(kAnd, word(root.value) + constant(root.residue), b);
  }
  if (!is_low_mask(~mask)) return binary(kAnd, a, b);
  if (is_aligned(a.value, ~mask)) return a;
  rounding_ = {.result = binary(kAnd, a, b).value, .whole = a.value, .mask = ~mask};
  return word(rounding_.result);
}

/// Bets that an address which this instruction has rounded was aligned anyway.
Value Recorder::unrounded(Value address) {
  const Node sum = values_[address];
  const bool has_offset = sum.op == kAdd && values_.is_constant(sum.b);
  if ((has_offset ? sum.a : address) != rounding_.result) return address;
  require(values_.is_zero(masked(word(rounding_.whole), constant(rounding_.mask)).value));
  return has_offset ? values_.binary(kAdd, rounding_.whole, sum.b) : rounding_.whole;
}

Recorder::Address Recorder::split(Value address, bool may_index) {
  const Node node = values_[address];
  const Value zero = values_.constant(0);
  if (node.op == kConstant)
    return {.base = zero, .index = kNone, .offset = values_.number(address)};
  const auto is_index = [&](Value value) {
    return may_index && values_.bits(value) < kWidestReach - 4;
  };
  if (is_index(address)) return {.base = zero, .index = address, .offset = 0};
  if (node.op == kAdd && values_.is_constant(node.b)) {
    Address inner = split(node.a, may_index);
    inner.offset += values_.number(node.b);
    return inner;
  }
  if (node.op == kAdd && (is_index(node.a) || is_index(node.b))) {
    Address inner = split(is_index(node.b) ? node.a : node.b, false);
    inner.index = is_index(node.b) ? node.b : node.a;
    return inner;
  }
  return {.base = address, .index = kNone, .offset = 0};
}

Value Recorder::pointer_to(const Address& address, unsigned bytes, bool writing, bool is_aligned) {
  const Reach wanted{.first = address.offset,
                     .bytes = bytes + values_.bits(address.index),
                     .writing = writing,
                     .in_one_page = is_aligned && address.index == kNone,
                     .route = lines_ != nullptr ? instruction_.seen_route : -1};
  const auto widen = [&](Value pointer) {
    if (values_[pointer].a != address.base || trace_.is_cautious) return false;
    Reach& reach = trace_.reaches.at(pointer);
    const std::int64_t from = static_cast<std::int32_t>(wanted.first - reach.first);
    const std::int64_t first = std::min<std::int64_t>(from, 0);
    const std::int64_t width = std::max<std::int64_t>(from + wanted.bytes, reach.bytes) - first;
    if (reach.writing != writing || reach.route != wanted.route ||
        std::cmp_greater(width, kWidestReach))
      return false;
    reach.in_one_page = reach.in_one_page && std::cmp_equal(width, reach.bytes);
    reach.first += static_cast<std::uint32_t>(first);
    reach.bytes = static_cast<std::uint32_t>(width);
    return true;
  };
  for (const auto* known : {&outcome_.pointers, &pointers_}) {
    if (const auto found = std::ranges::find_if(*known, widen); found != known->end())
      return *found;
  }

  const Value pointer = define({.op = kPointer,
                                .detail = static_cast<std::uint8_t>(2 * bytes + (writing ? 1 : 0)),
                                .a = address.base,
                                .c = address.index,
                                .number = address.offset},
                               ~0U);
  // The instruction's other way may have made it, and widened it since.
  trace_.reaches.emplace(pointer, wanted).first->second.in_one_page &= wanted.in_one_page;
  outcome_.pointers.push_back(pointer);
  return pointer;
}

void Recorder::spend_on_access(Value address, unsigned bytes, Cycle kind, bool writing) {
  const std::size_t index = AccessCycles<std::uint8_t>::index(bytes, kind);
  const auto [least, most] = pages_.cycles_of(writing, index);
  if (least >= most) {  // With no direct page at all, no pointer holds.
    outcome_.cycles += std::max<std::uint32_t>(most, 1);
  } else {
    spend(values_.node({.op = kPageByte, .a = address, .number = PageTable::cycles(writing, index)},
                       std::bit_ceil(most + 1U) - 1));
  }
  gathered_.behind = 1;
}

Value Recorder::read(Value pointer, const Address& address, unsigned bytes) {
  return define({.op = kLoad,
                 .detail = static_cast<std::uint8_t>(bytes),
                 .a = pointer,
                 .b = address.index,
                 .number = address.offset},
                ~0U >> (32 - 8 * bytes));
}

Word Recorder::load(unsigned bytes, Cycle kind, Word address) {
  // This instruction's own stores have not happened yet.
  if (kind == Cycle::kReserving ||
      std::ranges::count(outcome_.effects, Action::Kind::kStore, &Action::kind) != 0) {
    return give_up();
  }
  const Value whole = unrounded(address.value);
  const Address parts = split(whole, /*may_index=*/!trace_.is_cautious);
  const Value value =
      read(pointer_to(parts, bytes, false, is_aligned(whole, bytes - 1)), parts, bytes);
  if (lines_ != nullptr) report_access(whole, value, kNone);
  spend_on_access(whole, bytes, kind, false);
  return word(value);
}

void Recorder::store(unsigned bytes, Cycle kind, Word address, Word value) {
  const Value whole = unrounded(address.value);
  // A page is granted for writing only once it is written, so a bound on an index would not do.
  const Address parts = split(whole, /*may_index=*/false);
  const Value pointer = pointer_to(parts, bytes, true, is_aligned(whole, bytes - 1));
  if (lines_ != nullptr) {
    report_access(whole, values_.binary_with(kAnd, value.value, ~0U >> (32 - 8 * bytes)),
                  read(pointer, parts, bytes));
  }
  outcome_.effects.push_back({.kind = Action::Kind::kStore,
                              .a = value.value,
                              .b = pointer,
                              .bytes = static_cast<std::uint8_t>(bytes),
                              .offset = parts.offset});
  spend_on_access(whole, bytes, kind, true);
}

}  // namespace tandem::translator
