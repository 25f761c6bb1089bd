#include "models/cpu/translator/backend.hpp"

#include <unordered_map>

#include "models/cpu/translator/x86_64/emitter.hpp"

namespace tandem::translator {
namespace x86_64 {
namespace {

using namespace Xbyak::util;

class Host final : public Backend {
 public:
  /// False if the host will not run what was written.
  bool prepare() {
    runtime_.data = &arena_.data();
    runtime_.link_to = std::bind_front(&Host::link_to, this);
    if (write(std::bind_front(&Host::emit_runtime, this)) == nullptr) return false;
    runtime_bytes_ = arena_.used();
    data().returns[0] = 1;  // An empty entry must match no address that leads to it.
    clear();
    return true;
  }

  Code emit(const Trace& trace) override {
    return write([&](Xbyak::CodeGenerator& code) { emit_trace(code, trace, runtime_); });
  }

  bool is_forbidden() const override { return is_forbidden_; }
  bool full() const override {
    return arena_.full() || links_.size() > Data::kLinks - kMostLinksOfATrace;
  }

  void clear() override {
    arena_.rewind(runtime_bytes_);
    for (const auto& [location, link] : links_) data().jumps[Data::index_of(location)] = {};
    data().jumps[0].location = 2;  // An empty entry must match no location that leads to it.
    links_.clear();
  }

  void link(std::uint32_t location, Code code) override {
    *link_to(location) = code;
    Data::Jump& jump = data().jumps[Data::index_of(location)];
    if (jump.location == location) jump.code = code;
  }

  void expect_jump(std::uint32_t location, std::uint32_t refill_cycles) override {
    data().jumps[Data::index_of(location)] = {
        .location = location, .refill_cycles = refill_cycles, .code = *link_to(location)};
  }

  void expect_return(std::uint32_t address) override {
    data().returns[address % Data::kReturns] = address;
  }

  Ended run(Code code, CoreState& state, std::int64_t time, const std::uint8_t* pages,
            Femtojoules* ring) override {
    return enter_(code, &state, time, pages, ring);
  }
  std::uint32_t jumped_from() const override { return runtime_.data->jumped_from; }
  Mirror::Words mirrored() override { return data().mirrored; }
  const Visit* visits() const override { return data().visits.data(); }

 private:
  using Enter = Ended (*)(Code, CoreState*, std::int64_t, const std::uint8_t*, Femtojoules*);
  static constexpr std::size_t kMostLinksOfATrace = 1024;

  Data& data() const { return *runtime_.data; }

  Code* link_to(std::uint32_t location) {
    const auto [known, is_new] = links_.try_emplace(location, &data().links.at(links_.size()));
    if (is_new) *known->second = runtime_.ending(Ending::kArrived);
    return known->second;
  }

  Code write(const std::function<void(Xbyak::CodeGenerator&)>& emit) {
    const std::span<std::uint8_t> room = arena_.open();
    is_forbidden_ = room.empty();
    if (is_forbidden_) return nullptr;
    Xbyak::CodeGenerator code(room.size(), room.data());
    try {
      emit(code);
    } catch (const Xbyak::Error& error) {
      is_forbidden_ = !arena_.seal(0);
      if (error != Xbyak::ERR_CODE_IS_TOO_BIG) throw;
      return nullptr;
    }
    is_forbidden_ = !arena_.seal(code.getSize());
    return is_forbidden_ ? nullptr : room.data();
  }

  /// By the System V calling convention.
  void emit_runtime(Xbyak::CodeGenerator& code) {
    const std::array kept{rbx, rbp, r12, r13, r14, r15};
    const std::array scratch{rcx, rdx, rsi, rdi, r8, r9, r10, r11};
    const auto save = [&](const auto& registers, unsigned more_bytes) {
      for (const Xbyak::Reg64& each : registers) code.push(each);
      code.sub(rsp, more_bytes + 8);  // With the return address, that aligns the stack.
    };
    const auto restore_and_return = [&](const auto& registers, unsigned more_bytes) {
      code.add(rsp, more_bytes + 8);
      for (auto each = registers.rbegin(); each != registers.rend(); ++each) code.pop(*each);
      code.ret();
    };

    enter_ = code.getCurr<Enter>();
    save(kept, 8 * kSpills);
    code.mov(kState, rsi);
    code.mov(kTime, rdx);
    code.mov(kPages, rcx);
    code.mov(kRing, r8);
    code.jmp(rdi);

    for (std::uint32_t ending = 0; ending < runtime_.endings.size(); ++ending) {
      runtime_.endings.at(ending) = code.getCurr();
      code.mov(rax, kTime);
      code.mov(edx, ending);
      restore_and_return(kept, 8 * kSpills);
    }

    runtime_.call = code.getCurr();
    save(scratch, 0);
    code.mov(edi, dword[rip + data().arguments.data()]);
    code.mov(esi, dword[rip + &data().arguments[1]]);
    code.call(rax);
    restore_and_return(scratch, 0);
  }

  Arena arena_;
  Runtime runtime_;
  Enter enter_ = nullptr;
  std::size_t runtime_bytes_ = 0;
  bool is_forbidden_ = false;
  std::unordered_map<std::uint32_t, Code*> links_;
};

}  // namespace
}  // namespace x86_64

std::unique_ptr<Backend> Backend::for_this_host() {
  if (!__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt")) return nullptr;
  auto host = std::make_unique<x86_64::Host>();
  return host->prepare() ? std::move(host) : nullptr;
}

}  // namespace tandem::translator
