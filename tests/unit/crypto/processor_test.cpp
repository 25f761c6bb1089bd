#include "models/crypto/okada/okada.hpp"

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "tests/unit/support/openssl.hpp"
#include "tests/unit/support/test_bench.hpp"

namespace tandem {
namespace {

using namespace ecc;
using math::Polynomial;
using test::from_bignum;
using test::to_bignum;

constexpr std::uint64_t kLongEnough = 100'000'000;
const Polynomial kB163LowTerms{{0xC9}};

class OkadaTest : public test::TestBench {
 protected:
  void wire(const Okada::Settings& settings = {}) {
    auto& ecc = make<Okada>("ecc", settings);
    ecc.irq.bind(irq_);
    host().socket.bind(ecc.socket);
    advance(1);
    select_field(163, kB163LowTerms);
  }

  void select_field(unsigned degree, const Polynomial& low_terms) {
    host().write(kDegree.offset, degree);
    write_words(kPolynomial.offset, low_terms);
  }

  void write_words(std::uint32_t offset, const Polynomial& value) {
    for (unsigned word = 0; word < kElementWords; ++word)
      host().write(offset + 4 * word, value.word32(word));
  }
  static std::uint32_t operand_offset(unsigned number) {
    return kOperands.offset + 4 * kOperandStride * number;
  }
  void set_operand(unsigned number, const Polynomial& value) {
    write_words(operand_offset(number), value);
  }
  Polynomial operand(unsigned number) {
    Polynomial value;
    for (unsigned word = 0; word < kElementWords; ++word)
      value.set_word32(word, host().read(operand_offset(number) + 4 * word));
    return value;
  }

  void start(std::uint32_t operation, std::uint32_t to = 0, std::uint32_t a = 0,
             std::uint32_t b = 0) {
    host().write(kCommand.offset, kOperation.of(operation) | kTo.of(to) | kA.of(a) | kB.of(b));
  }
  std::uint32_t status() { return host().read(kStatus.offset); }
  bool irq() const { return irq_.read(); }

  /// Runs a command to its end, and gives the cycles until its interrupt.
  std::uint64_t perform(std::uint32_t operation, std::uint32_t to = 0, std::uint32_t a = 0,
                        std::uint32_t b = 0) {
    host().write(kControl.offset, kInterrupt.mask());
    start(operation, to, a, b);
    Kernel::settle();
    EXPECT_FALSE(irq());
    const std::uint64_t taken =
        environment().clock.cycles_covering(sc_core::sc_time_to_pending_activity());
    advance(taken);
    EXPECT_TRUE(irq());
    return taken;
  }

  /// Expects ERROR for this cause, and clears it.
  void expect_error(Mistake cause) {
    EXPECT_EQ(status() & (kError.mask() | kCause.mask()), kError.mask() | kCause.of(cause));
    host().write(kStatus.offset, kError.mask());
    EXPECT_EQ(status() & (kError.mask() | kCause.mask()), 0U);
  }

 private:
  sc_core::sc_signal<bool>& irq_ = signal();
};

TEST_F(OkadaTest, FieldCommandsEqualOpenSslAndTakeThePapersCycles) {
  wire({.w1 = 82, .w2 = 4});
  std::mt19937_64 random(3);
  const Polynomial a = test::random_polynomial(random, 163);
  const Polynomial b = test::random_polynomial(random, 163);
  set_operand(1, a);
  set_operand(13, b);

  EXPECT_EQ(perform(kAdd, 2, 1, 13), 2U);
  EXPECT_EQ(operand(2), a + b);
  EXPECT_EQ(perform(kMultiply, 15, 1, 13), 2U * 41 + 4);
  EXPECT_EQ(operand(15), test::openssl_product(163, kB163LowTerms, a, b));
  EXPECT_EQ(perform(kSquare, 13, 13), 2U * 41 + 4);
  EXPECT_EQ(operand(13), test::openssl_product(163, kB163LowTerms, b, b));
  perform(kInvert, 1, 1);
  EXPECT_EQ(test::openssl_product(163, kB163LowTerms, operand(1), a), Polynomial{{1}});
}

TEST_F(OkadaTest, InvertsEveryElementOfSmallFields) {
  wire({.w1 = 3, .w2 = 2, .processor = {.arithmetic = Arithmetic::kStepped}});
  for (const auto& [degree, low_terms] : {std::pair(2U, 0b11U), {3, 0b11}, {5, 0b101}, {8, 0x1B}}) {
    select_field(degree, {{low_terms}});
    for (std::uint64_t element = 0; element < 1U << degree; ++element) {
      set_operand(0, {{element}});
      perform(kInvert, 14, 0);
      const Polynomial check =
          element == 0 ? operand(14)
                       : test::openssl_product(degree, {{low_terms}}, operand(14), {{element}});
      ASSERT_EQ(check, Polynomial{{element == 0 ? 0U : 1U}}) << element << " of degree " << degree;
    }
  }
}

TEST_F(OkadaTest, ConvertsAsInThePapersExample) {
  // Section 2.7, modulo x^5 + x^2 + 1 on 8 x 8. Its figures are ours moved up by three places.
  wire({.w1 = 8, .w2 = 8, .processor = {.program = R"(
    command 16
      r2 = convert r0
      r3 = convert r1
      r4 = r2 * r3
      r5 = restore r4
      r6 = r0 * r1
    end)"}});
  select_field(5, {{0b101}});
  set_operand(0, {{0b10001}});
  set_operand(1, {{0b10011}});
  EXPECT_EQ(perform(16), 2 * (3 + 2) + 3 * (1 + 4U));
  EXPECT_EQ(operand(2) << 3, Polynomial{{0b1010'0000}});
  EXPECT_EQ(operand(3) << 3, Polynomial{{0b1110'1000}});
  EXPECT_EQ(operand(4) << 3, Polynomial{{0b1111'0000}});
  EXPECT_EQ(operand(5), Polynomial{{0b1011}});
  EXPECT_EQ(operand(6), Polynomial{{0b1011}});
}

TEST_F(OkadaTest, BitsAboveTheFieldAreIgnored) {
  wire();
  select_field(8, {{0xF1B}});
  set_operand(0, {{0xFF57}});
  set_operand(1, {{0x183, 1}});
  perform(kMultiply, 2, 0, 1);
  EXPECT_EQ(operand(2), Polynomial{{0xC1}});  // FIPS 197, section 4.2.
}

TEST_F(OkadaTest, BadCommandsAreReportedAndStartNothing) {
  wire();
  start(0);
  expect_error(kBadCommand);
  start(kTauNaf + 1);
  expect_error(kBadCommand);
  start(kAdd, 0, 0, 16);
  expect_error(kBadOperand);
  start(kInvert, 0, 14);
  expect_error(kBadOperand);
  host().write(kLength.offset, 577);
  start(kLadder);
  expect_error(kBadLength);
  for (const std::uint32_t degree : {1U, 572U}) {
    host().write(kDegree.offset, degree);
    start(kAdd);
    expect_error(kBadDegree);
  }
  EXPECT_EQ(status(), 0U);
}

TEST_F(OkadaTest, AWriteWhileBusyIsReportedAndChangesNothing) {
  wire();
  set_operand(0, {{3}});
  start(kSquare, 1, 0);
  for (const Register* target :
       {&kCommand, &kDegree, &kLength, &kPolynomial, &kScalar, &kOperands}) {
    host().write(target->offset, kAdd);
    expect_error(kWriteWhileBusy);
  }
  EXPECT_EQ(status(), kBusy.mask());
  EXPECT_EQ(operand(1), Polynomial{});
  advance(kLongEnough);
  EXPECT_EQ(status(), kDone.mask());
  EXPECT_EQ(operand(0), Polynomial{{3}});
  EXPECT_EQ(operand(1), Polynomial{{5}});
  EXPECT_EQ(host().read(kDegree.offset), 163U);
}

TEST_F(OkadaTest, TheInterruptFollowsItsEnableAndAnErrorRaisesItToo) {
  wire();
  start(0);
  advance(1);
  EXPECT_FALSE(irq());
  host().write(kControl.offset, kInterrupt.mask());
  advance(1);
  EXPECT_TRUE(irq());
  expect_error(kBadCommand);
  advance(1);
  EXPECT_FALSE(irq());
}

TEST_F(OkadaTest, AnEightBitHostStartsACommandWithItsTopByte) {
  wire();
  set_operand(5, {{3}});
  host().write(kCommand.offset + 1, 5, 1);
  host().write(kCommand.offset, 6, 1);
  EXPECT_EQ(status(), 0U);
  host().write(kCommand.offset + 3, kSquare, 1);
  advance(kLongEnough);
  EXPECT_EQ(operand(6), Polynomial{{5}});
}

class LadderTest : public OkadaTest, public testing::WithParamInterface<int> {
 protected:
  using Point = std::pair<Polynomial, Polynomial>;

  const EC_GROUP* group() const { return group_.get(); }

  /// Infinity is (0, 0), as the coprocessor gives it.
  Point openssl_multiple(const Polynomial& k) const {
    const std::unique_ptr<EC_POINT, decltype(&EC_POINT_free)> point(EC_POINT_new(group()),
                                                                    EC_POINT_free);
    EC_POINT_mul(group(), point.get(), to_bignum(k).get(), nullptr, nullptr, nullptr);
    const auto x = to_bignum({});
    const auto y = to_bignum({});
    if (EC_POINT_is_at_infinity(group(), point.get()) == 0) {
      EC_POINT_get_affine_coordinates(group(), point.get(), x.get(), y.get(), nullptr);
    }
    return {from_bignum(x.get()), from_bignum(y.get())};
  }

 private:
  std::unique_ptr<EC_GROUP, decltype(&EC_GROUP_free)> group_{EC_GROUP_new_by_curve_name(GetParam()),
                                                             EC_GROUP_free};
};

TEST_P(LadderTest, EqualsOpenSslInTheSameTimeForEveryScalar) {
  wire();
  const auto degree = static_cast<unsigned>(EC_GROUP_get_degree(group()));
  const auto modulus = to_bignum({});
  const auto b = to_bignum({});
  EC_GROUP_get_curve(group(), modulus.get(), nullptr, b.get(), nullptr);
  select_field(degree, from_bignum(modulus.get()));
  const Point generator = openssl_multiple({{1}});
  set_operand(0, generator.first);
  set_operand(1, generator.second);
  set_operand(2, from_bignum(b.get()));
  host().write(kLength.offset, degree);

  std::mt19937_64 random(4);
  const Polynomial order = from_bignum(EC_GROUP_get0_order(group()));
  const Polynomial minus_one = order + Polynomial{{1}};  // The order is odd.
  const std::uint64_t taken = perform(kLadder);
  for (const Polynomial& k :
       {Polynomial{}, Polynomial{{1}}, Polynomial{{2}}, minus_one, order,
        test::random_polynomial(random, degree), test::random_polynomial(random, degree)}) {
    write_words(kScalar.offset, k);
    EXPECT_EQ(perform(kLadder), taken);
    EXPECT_EQ(Point(operand(3), operand(4)), openssl_multiple(k));
    EXPECT_EQ(kInfinity.in(status()) != 0, k.is_zero() || k == order);
  }

  // Six multiplications, five squarings, three additions and the loop's two instructions a step.
  const std::uint64_t product = ((degree + 81) / 82) * ((degree + 3) / 4) + 4;
  write_words(kScalar.offset, {{0xFF5}});
  host().write(kLength.offset, 4);
  EXPECT_EQ(taken - perform(kLadder), (degree - 4) * (11 * product + 6 + 2));
  EXPECT_EQ(Point(operand(3), operand(4)), openssl_multiple({{5}}));
}

INSTANTIATE_TEST_SUITE_P(Curves, LadderTest,
                         testing::Values(NID_sect113r1, NID_sect163k1, NID_sect163r2, NID_sect233r1,
                                         NID_sect283k1, NID_sect409r1, NID_sect571r1));

}  // namespace
}  // namespace tandem
