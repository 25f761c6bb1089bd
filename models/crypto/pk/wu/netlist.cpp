#include "models/crypto/pk/wu/netlist.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace tandem::pk::wu {
namespace {

/// For each bit of the result, which coefficients of the plain product add up to it.
std::vector<std::vector<unsigned>> columns(unsigned m, unsigned k) {
  std::vector<std::vector<unsigned>> terms(m);
  for (unsigned term = 0; term + 1 < 2 * m; ++term) {
    if (term < k) {  // 1 / x^k is x^(m - k) + 1.
      terms[term].push_back(term);
      terms[term + m - k].push_back(term);
    } else if (term - k < m) {
      terms[term - k].push_back(term);
    } else {  // x^m is x^k + 1.
      terms[term - k - m].push_back(term);
      terms[term - m].push_back(term);
    }
  }
  return terms;
}

}  // namespace

Netlist Netlist::multiplier(unsigned m, unsigned k) {
  Netlist netlist(m);
  std::vector<std::vector<Wire>> products(2 * std::size_t{m} - 1);
  for (Wire i = 0; i < m; ++i) {
    for (Wire j = 0; j < m; ++j) products[i + j].push_back(netlist.add_gate({i, m + j, true}));
  }
  std::vector<Wire> coefficients;
  coefficients.reserve(products.size());
  for (const auto& terms : products) coefficients.push_back(netlist.sum(terms));

  std::map<std::pair<Wire, Wire>, Wire> shared;
  for (std::vector<unsigned>& column : columns(m, k)) {
    // Of equally deep ones, the outermost are joined first. For k = m / 2, two columns share them.
    std::ranges::sort(column, {},
                      [&](unsigned term) { return std::pair(products[term].size(), term); });
    std::vector<Wire> wires;
    wires.reserve(column.size());
    for (const unsigned term : column) wires.push_back(coefficients[term]);
    netlist.outputs_.push_back(netlist.sum(std::move(wires), &shared));
  }
  return netlist;
}

Netlist Netlist::squarer(unsigned m, unsigned k) {
  Netlist netlist(m);
  std::map<std::pair<Wire, Wire>, Wire> shared;
  for (const std::vector<unsigned>& column : columns(m, k)) {
    // A square has a's bits at the even places, and zeros between.
    std::vector<Wire> wires;
    for (const unsigned term : column) {
      if (term % 2 == 0) wires.push_back(term / 2);
    }
    // b is held at zero, for a column that has no term.
    netlist.outputs_.push_back(wires.empty() ? m : netlist.sum(std::move(wires), &shared));
  }
  return netlist;
}

Netlist::Wire Netlist::add_gate(Gate gate) {
  gates_.push_back(gate);
  ands_ += gate.is_and ? 1 : 0;
  const int deepest = std::max(depths_[gate.left], depths_[gate.right]);
  depths_.push_back(static_cast<std::uint8_t>(gate.is_and ? deepest : deepest + 1));
  return static_cast<Wire>(depths_.size() - 1);
}

Netlist::Wire Netlist::sum(std::vector<Wire> wires, std::map<std::pair<Wire, Wire>, Wire>* shared) {
  // By depth, and then by place among `wires`.
  using Entry = std::pair<unsigned, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting;
  for (std::size_t i = 0; i < wires.size(); ++i) waiting.emplace(depths_[wires[i]], i);
  const auto take = [&] {
    const Wire wire = wires[waiting.top().second];
    waiting.pop();
    return wire;
  };
  while (waiting.size() > 1) {
    const Wire first = take();
    const Wire second = take();
    const std::pair inputs(std::min(first, second), std::max(first, second));
    const bool known = shared != nullptr && shared->contains(inputs);
    wires.push_back(known ? shared->at(inputs) : add_gate({first, second, false}));
    if (shared != nullptr) shared->emplace(inputs, wires.back());
    waiting.emplace(depths_[wires.back()], wires.size() - 1);
  }
  return take();
}

std::vector<std::uint8_t> Netlist::evaluate(const Number& a, const Number& b) const {
  std::vector<std::uint8_t> levels(depths_.size());
  for (unsigned i = 0; i < m_; ++i) {
    levels[i] = bit_test(a, i) ? 1 : 0;
    levels[m_ + i] = ands_ != 0 && bit_test(b, i) ? 1 : 0;
  }
  std::size_t wire = 2 * std::size_t{m_};
  for (const Gate& gate : gates_) {
    const std::uint8_t left = levels[gate.left];
    const std::uint8_t right = levels[gate.right];
    levels[wire++] = gate.is_and ? left & right : left ^ right;
  }
  return levels;
}

Number Netlist::output(const std::vector<std::uint8_t>& levels) const {
  Number value;
  for (unsigned i = 0; i < m_; ++i) {
    if (levels[outputs_[i]] != 0) bit_set(value, i);
  }
  return value;
}

unsigned Netlist::depth() const { return std::ranges::max(depths_); }

}  // namespace tandem::pk::wu
